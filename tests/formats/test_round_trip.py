"""The `read` block on each format: a table comes back as it was written, and as its CSV would read."""
import json
import unittest

from harness import Case

TABLE = """\
id,code,amount,barcode,long,ratio,paid,day,at,instant,clock,note
1,007,1.50,4006381333931,1234567890123456789,1.5e+300,true,2026-03-02,2026-03-02 09:30:00.25,\
2026-03-02 08:30:00Z,09:30:00,=1+1
2,12,-0.30,12,42,2.5e-30,false,1900-01-01,2026-03-03 00:00:00,2026-03-03 00:00:00Z,23:59:59,"a, ""b""
c"
3,,,,,,,,,,,NA
"""


class Reading(Case):
    def read(self, *arguments: object, **options) -> list[dict]:
        return json.loads(self.tenon("read", *arguments, "--format", "json", **options).stdout, parse_float=str)

    def test_every_format_gives_the_table_back(self):
        self.file("in.csv", TABLE)
        for name in ("t.xlsx", "t.json", "t.jsonl", "t.sqlite", "t.csv.gz", "t.json.gz", "T.JSONL.GZ"):
            with self.subTest(name):
                self.tenon("read", "in.csv", "-o", name)
                self.assertEqual(self.tenon("read", name).stdout.decode(), TABLE)
                self.assertEqual(self.read(name), self.read("in.csv"))

    def test_standard_input(self):
        self.file("in.csv", TABLE)
        for kind in ("xlsx", "json", "sqlite"):
            self.tenon("read", "in.csv", "-o", f"t.{kind}")
            content = (self.folder / f"t.{kind}").read_bytes()
            self.assertEqual(self.read("-", "--file-type", kind, input=content), self.read("in.csv"))

    def test_strings_are_no_numbers(self):
        self.file("a.json", '[{"n": "12", "ok": "true", "comma": "1,5"}]')
        self.assertEqual(self.read("a.json"), [{"n": "12", "ok": "true", "comma": "1,5"}])

    def test_a_sheet_as_people_lay_it_out(self):
        """A title, a gap, #N/A, and texts with a decimal comma beside a number that must keep its point."""
        def row(line: int, *cells: object) -> str:
            return f'<row r="{line}"><c/>' + "".join(
                f'<c t="{"e" if cell == "#N/A" else "str" if isinstance(cell, str) else "n"}"><v>{cell}</v></c>'
                for cell in cells) + "</row>"

        path = self.workbook(row(2, "Sales") + row(4, " name ", "kg", "price", "n") + row(5, "a", 1.125, "7,25", 1)
                             + row(7, "b", 12.375, "1.234,50", "#N/A"))
        self.assertEqual(self.read(path), [{"name": "a", "kg": "1.125", "price": "7.25", "n": 1},
                                           {"name": "b", "kg": "12.375", "price": "1234.50", "n": None}])
        said = self.tenon("read", path).stderr
        self.assertNotIn("warning", said)
        self.assertRegex(said, "Skipped 1 empty row .* row 6")
        self.assertEqual(self.read(path, "--range", "B4:C5"), [{"name": "a", "kg": "1.125"}])

    def test_other_spreadsheets_get_advice(self):
        for name in ("old.xls", "open.ODS"):
            self.assert_says(self.tenon("read", self.file(name, "x"), status=1).stderr, "save it as .xlsx")


if __name__ == "__main__":
    unittest.main()
