"""An input that changes while it is read gives one version of it, whole, or an error that says so."""
import gzip
import json
import os
import unittest

from support import FaultCase, numbers


def shrink(path):
    data = path.read_bytes()
    os.truncate(path, data.rfind(b"\n", 0, len(data) // 2) + 1)


def overwrite(path):
    with path.open("r+b") as file:
        file.write(path.read_bytes().replace(b"row", b"new"))


def grow(path):
    with path.open("ab") as file:
        file.write(b"7")


def save_over(path):
    data = path.read_bytes().replace(b"row", b"new")
    path.unlink()
    path.write_bytes(data)


class Inputs(FaultCase):
    def check(self, name, data, wanted, changes, words=None):
        path = self.folder / name
        path.write_bytes(data)
        words = ("read", *(words or [name]), "-o", "out.csv")
        only = ["-P", path]
        points = self.points("read,pread64", *words, options=only)
        refusals = 0
        for change in changes:
            for point in sorted({*points[::max(1, len(points) // 4)], points[-1]}):
                path.write_bytes(data)
                os.utime(path, (0, 0))
                self.write("out.csv", "earlier")
                status, said = self.paused(point, lambda: change(path), *words, options=only)
                where = f"{change.__name__} after {point}: {said}"
                if status == 0:
                    self.assertTrue(self.read("out.csv") in (wanted, wanted.replace("row", "new")), where)
                else:
                    self.assertEqual((status, self.read("out.csv")), (1, "earlier"), where)
                    self.assertIn("changed while it was being read", said, where)
                    refusals += 1
        self.assertGreater(refusals, 0)

    def test_csv_that_is_held(self):
        table = numbers(20_000)
        self.check("in.csv", table.encode(), table, (shrink, overwrite, grow, save_over))

    def test_csv_that_streams(self):
        table = numbers(80_000)
        self.check("in.csv", table.encode(), table, (shrink, overwrite, save_over))

    def test_a_pattern(self):
        table = numbers(20_000)
        self.write("in2.csv", numbers(1))
        self.check("in1.csv", table.encode(), table + "0,row 0\n", (shrink, overwrite, save_over), ["in?.csv"])

    def test_gzip(self):
        table = numbers(20_000)
        self.check("in.csv.gz", gzip.compress(table.encode(), 1, mtime=0), table, (shrink,))

    def test_json_lines(self):
        lines = "".join(json.dumps({"n": n, "text": f"row {n}"}) + "\n" for n in range(100))
        self.check("in.jsonl", lines.encode(), numbers(100), (shrink, overwrite, grow))

    def test_a_workbook(self):
        self.tenon("read", self.write("in.csv", numbers(100)), "-o", "in.xlsx")
        self.check("in.xlsx", (self.folder / "in.xlsx").read_bytes(), numbers(100), (shrink,))


unittest.main()
