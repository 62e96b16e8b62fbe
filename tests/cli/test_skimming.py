"""A large file's unused columns and late rows are passed over only where that changes nothing."""
import unittest

from harness import Case, node

N_ROWS = 90000
FILLER = "x" * 100


class Skimming(Case):
    def run_on(self, first, usual, last, step, **settings):
        rows = [first, *[usual] * N_ROWS, last]
        self.write("in.csv", "used;other;filler\n" + "".join(f"{row};{FILLER}\n" for row in rows))
        self.assertGreater((self.folder / "in.csv").stat().st_size, 8 << 20)
        self.tenon("run", self.pipeline([
            node("in", "read", path="in.csv"),
            node("step", step, {"table": "in"}, **settings),
            node("slim", "select", {"table": "step"}, columns=["used"]),
            node("out", "write", {"table": "slim"}, path="out.csv"),
        ]))
        return self.read("out.csv").split()[1:]

    def test_an_unused_column_proves_the_decimal_mark(self):
        for first, last in ("1.250;1", "7;2,5"), ("7;2,5", "1.250;1"), ("7;1", "1.250;2,5"):
            values = self.run_on(first, "7;1", last, "select", drop=["filler"])
            self.assertEqual(set(values), {"7", "1250"})

    def test_an_unused_column_proves_the_date_order(self):
        values = self.run_on("03/04/2026;", ";", ";12/25/2026", "filter", where="used is not null")
        self.assertEqual(values, ["2026-03-04"])

    def test_first_rows_wait_for_what_later_ones_show(self):
        for first, last, wanted in [("1.250;1", "2,5;1", "1250"), ("NA;1", "Chile;1", "NA"), ("NA;1", "7;1", '""'),
                                    ("1.50;1", "Chile;1", "1.50")]:
            self.assertEqual(self.run_on(first, "7;1", last, "limit", rows=2), [wanted, "7"])

    def test_a_sum_has_the_type_that_late_rows_give_it(self):
        measures = [{"name": "used", "function": "sum", "column": "used"}]
        for first, usual, last, wanted in [
            ("0.03125;1", "0.5;1", "625e-4;1", "45000.09375"),
            ("0.03125;1", "0.5;1", "0.0625;625e-4", "45000.09375"),
            ("0.03125;1", "0.5;1", '0.46875;"a\n5e-1;"', "45000.50000"),
            ("0.03125;1", "0.5;1", "4.6875e-1;1", "45000.5"),
            ("1;1", "1;1", "0.50;1", "90001.50"),
            ("1;1", "1;1", f"0.5;1;{FILLER}\n" + f"1;1;{FILLER}\n" * N_ROWS + "0.25;1", "180001.75"),
        ]:
            self.assertEqual(self.run_on(first, usual, last, "summarize", measures=measures), [wanted])


unittest.main()
