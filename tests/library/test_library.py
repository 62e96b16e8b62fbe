"""The shared library, through its example program:  test_library.py TENON EXAMPLE LIBRARY"""
import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from harness import NAMED, ROOT, Case, lookup_nodes, node

EXAMPLE, LIBRARY = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
WRITE = node("out", "write", {"table": "named"}, path="${name}.csv")


class Library(Case):
    def example(self, nodes, *words):
        self.write("job.json", json.dumps({"version": 1, "parameters": {"name": "usual"}, "nodes": nodes}))
        done = subprocess.run([EXAMPLE, "job.json", *words], cwd=self.folder, capture_output=True, text=True)
        return done.returncode, done.stderr

    def test_runs_a_pipeline_with_a_parameter(self):
        self.assertEqual(self.example([*lookup_nodes(), WRITE], "name", "march"), (0, ""))
        self.assertEqual((self.folder / "march.csv").read_text(), NAMED)

    def test_a_failed_change_stops_the_run(self):
        status, said = self.example([*lookup_nodes(), WRITE], "nmae", "march", "name", "april")
        self.assertEqual(status, 2)
        self.assertIn("no such parameter", said)
        self.assertEqual({path.name for path in self.folder.glob("*.csv")}, {"orders.csv", "customers.csv"})

    def test_a_missing_input_names_its_node(self):
        status, said = self.example([*lookup_nodes(), WRITE], "orders.path", "absent.csv")
        self.assertEqual(status, 1)
        self.assertRegex(said, "^orders: .*absent.csv")

    def test_refuses_a_pipeline_that_writes_nothing(self):
        status, said = self.example(lookup_nodes())
        self.assertEqual(status, 2)
        self.assertIn("no write node", said)

    def test_does_not_write_over_the_pipeline(self):
        status, said = self.example([*lookup_nodes(), WRITE], "out.path", "job.json")
        self.assertEqual(status, 2)
        self.assertIn("would destroy this pipeline", said)

    def test_exports_what_the_header_declares(self):
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", LIBRARY], text=True)
        header = (ROOT / "app/library/tenon.h").read_text()
        self.assertEqual(set(re.findall(r" (tn_\w+)", symbols)), set(re.findall(r"(tn_\w+) \(", header)))


unittest.main()
