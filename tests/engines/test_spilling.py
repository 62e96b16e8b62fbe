"""A sort and a full join on DuckDB, of files that are each four times its memory cap."""
import hashlib
import unittest

from engine_case import EngineCase, node, skip_without_duckdb

CAP = 100_000_000
N_ROWS = 3_000_000


class Spilling(EngineCase):
    timeout = 600
    engine = ("--engine", "duckdb", "--memory", f"{CAP // 10 ** 6}MB", "--threads", "1")

    def write_rows(self, name, first_key):
        with open(self.folder / f"{name}.csv", "w") as file:
            file.write(f"key,{name}\n")
            for n in range(N_ROWS):
                file.write(f"{first_key + n * 7919 % N_ROWS},{hashlib.md5(b'%d' % n).hexdigest() * 4}\n")
            self.assertGreater(file.tell(), 4 * CAP)
        return node(name, "read", path=f"{name}.csv")

    def digest(self, *words):
        self.tenon("run", "p.tenon.json", *words)
        with open(self.folder / "out.csv", "rb") as file:
            return hashlib.file_digest(file, "sha1").hexdigest()

    def test_sort_and_full_join(self):
        inputs = [self.write_rows("a", 0), self.write_rows("b", N_ROWS // 2)]
        for step in (node("step", "sort", {"table": "a"}, by=["key"]),
                     node("step", "join", {"left": "a", "right": "b"}, on=["key"], kind="full")):
            with self.subTest(step["block"]):
                self.pipeline([*inputs, step, node("out", "write", {"table": "step"}, path="out.csv")])
                self.assertEqual(self.digest(*self.engine), self.digest())


skip_without_duckdb()
unittest.main()
