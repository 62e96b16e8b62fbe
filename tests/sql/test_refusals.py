"""The table in docs/engines.md lists exactly what `tenon export` refuses."""
import gzip
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import limits

TENON = os.environ["TENON"]
TABLE = ("n,x,big,word,day,nano\n"
         "1,1e-05,9007199254740993,a,2026-01-31,2026-01-31 09:30:00.000000001\n")
FILES = {"a.json": b'[{"a": 1}]', "b.csv": b"a\n31/01/2026\n", "c.csv": b"a, b\n1, 2\n", "d.csv": b"a,b\n1,2\r\n3,4\n",
         "e.csv": b'"Big" report\na,b\n1,2\n', "f.csv": gzip.compress(b"a\n1\n"), "_g.csv": b"a\n1\n",
         "h\\.csv": b"a\n1\n", "i.csv": b'a\r\n"x\r\ny"\r\n'}
ADDRESS = "file:///nowhere/a.csv"
READS = [{"path": path} for path in [*FILES, "-", ADDRESS]] + [
    {"path": ADDRESS, "types": {"a": "decimal"}}, {"path": "in.csv", "encoding": "windows-1252"},
    {"path": "in.csv", "keepEmptyRows": True}, {"path": "in.csv", "skipLastRows": 1}]
FUZZY = [{"method": "jaroWinkler"}, {"method": "tfidf"}, {"alsoCompare": ["day"]}, {"statusColumn": "s"},
         {"expect": ["allReviewed"]},
         {"decisions": [{"left": {"word": "a"}, "right": {"word": "a"}, "verdict": "accepted"}]}]
NODES = [("join", {"on": [{"left": "x", "right": "big"}]}),
         ("asofJoin", {"keyColumn": "x", "direction": "nearest", "tolerance": 1}),
         *[("fuzzyMatch", {"keyColumn": "word", **settings}) for settings in FUZZY],
         ("select", {"types": {"word": "integer"}}), ("select", {"types": {"word": "decimal"}}),
         ("rename", {"headerRow": 1}), ("limit", {"rows": 3000000000}),
         ("clean", {"case": "title", "dropEmptyColumns": True}), ("split", {"column": "word", "pattern": "a+"}),
         ("clean", {"replace": [{"find": "a", "ignoreCase": True}]}), ("validate", {"types": {"word": "date"}}),
         ("write", {"path": "out.xlsx"}), ("write", {"path": "full.csv"})]
FORMULAS = ["try_cast(word as integer)", "cast(word as time)", "try_cast(x as integer)", "trunc(x)", "left(word, x)",
            "coalesce(day + 0 - nano, interval 1 day) is null", "nano + interval 1 day",
            "strftime(day, '%-y" + "".join(f"%{code}" for code in "YymbBdjaAHIpMSgfnzFTc%GVuwUW") + "')"]


def function_calls():
    """Each function's example, with each fixed part in turn made to depend on a column so that it is not folded."""
    reference = (limits.DOCS.parent / "expressions.md").read_text()
    for example in re.findall(r"(?m)^\| `\w+\(.*?` \| .* \| `(.*\))` \| .* \|$", reference):
        for literal in re.finditer(r"'\d{4}-.*?'|'.*?'|interval \d+ \w+|(?<!\w)[\d.]+", example):
            value = f"timestamp {literal[0]}" if re.match(r"'\d{4}-", literal[0]) else literal[0]
            yield f"{example[:literal.start()]}if(n = 1, {value}){example[literal.end():]}"


class Refusals(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for name, content in {**FILES, "in.csv": TABLE.encode()}.items():
            (self.folder / name).write_bytes(content)
        (self.folder / "full.csv").mkdir()
        (self.folder / "full.csv" / "precious").touch()
        self.blocks = json.loads(subprocess.check_output([TENON, "blocks", "--format", "json"]))

    def export(self, engine, block, settings):
        ports = next(found["inputs"] for found in self.blocks if found["name"] == block)
        inputs = {port["name"]: ["in", "in"] if port["name"] == "tables" else "in" for port in ports}
        nodes = [{"id": "in", "block": "read", "settings": {"path": "in.csv"}},
                 {"id": "it", "block": block, "inputs": inputs, "settings": settings}]
        (self.folder / "p.json").write_text(json.dumps({"version": 1, "nodes": nodes}))
        done = subprocess.run([TENON, "export", self.folder / "p.json", "--to", engine], capture_output=True,
                              text=True, stdin=subprocess.DEVNULL)
        if limits.REFUSAL.search(done.stderr):
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("error: it: ", done.stderr)
        return done.stderr

    def test_the_table(self):
        probes = [("read", settings) for settings in READS] + NODES
        probes += [("formula", {"columns": [{"name": "f", "expression": e}]}) for e in [*FORMULAS, *function_calls()]]
        probes += [(block["name"], block["example"]["settings"]) for block in self.blocks]
        for engine in ("duckdb", "spark"):
            said = "".join(self.export(engine, *probe) for probe in probes)
            refused = [limits.plain(what) for what in limits.REFUSAL.findall(said)]
            self.assertEqual(limits.unlisted(engine, said), [])
            self.assertEqual([pattern for pattern, engines in limits.rows() if engine in engines
                              and not any(re.fullmatch(pattern, what) for what in refused)], [])

    def test_an_engine_has_to_be_named(self):
        self.assertIn("--to duckdb", self.export("oracle", "limit", {"rows": 1}))


if __name__ == "__main__":
    unittest.main()
