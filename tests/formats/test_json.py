"""JSON in and out, and gzip out, against Python's own modules."""
import json
import os
import pty
import random
import subprocess
import unittest
import zlib

from harness import Case, read, table, write


def flatten(row: dict, prefix: str = "") -> dict:
    cells = {}
    for key, value in row.items():
        cells |= flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return cells


class Reading(Case):
    def test_random_rows_in_every_layout(self):
        draw = random.Random(3)
        values = [None, True, False, 0, -7, 2**70, 1.5, 1e-9, "", "007", 'a"\\/\n\t\x01', "é😀", [], [1, {"k": "é \n"}]]
        rows = [{key: {"x": draw.choice(values), "y": {"z": draw.choice(values)}} if key == "o" else draw.choice(values)
                 for key in draw.sample(["a", "b c", "é", "", "o"], draw.randint(0, 5))} for _ in range(500)]
        flat = [flatten(row) for row in rows]
        names = list(dict.fromkeys(name for row in flat for name in row))
        for name, content in {
            "list.json": json.dumps(rows), "indented.json": "\ufeff" + json.dumps(rows, indent=2, ensure_ascii=False),
            "lines.jsonl": "\r\n\r\n".join(map(json.dumps, rows)), "lines.json": "\n".join(map(json.dumps, rows)),
            "wrapped.json": json.dumps({"page": 1, "tags": ["a"], "data": {"items": rows}}),
        }.items():
            with self.subTest(name):
                grid = self.grid(self.file(name, content))
                self.assertEqual(grid.names, names)
                for cells, row in zip(grid.rows, flat, strict=True):
                    for cell, value in zip(cells, map(row.get, names)):
                        is_text = value is None or isinstance(value, str)
                        self.assertEqual(cell if is_text else json.loads(cell), (value or "") if is_text else value)

    def test_numbers_keep_their_digits(self):
        content = '[{"a": 1.50, "b": 123456789012345678901234567890, "c": 5e1, "d": "5", "e": NaN}]'
        grid = self.grid(self.file("a.json", content))
        self.assertEqual((grid.rows, grid.stored),
                         ([["1.50", "123456789012345678901234567890", "5e+1", "5", "NaN"]], ["vvvte"]))

    def test_a_null_object_is_no_column(self):
        grid = self.grid(self.file("a.jsonl", '{"a": null, "b": null}\n\n{"a": {"x": 1}}\n'))
        self.assertEqual((grid.names, grid.rows, grid.lines), (["b", "a.x"], [["", ""], ["", "1"]], [1, 3]))

    def test_lists_inside_one_object(self):
        self.assert_says(self.grid(self.file("one.json", '{"n": 1, "rows": [{"a": 1}]}')).said, "note", '"rows"')
        self.assertEqual(self.grid(self.file("one.jsonl", '{"n": 1, "rows": [{"a": 1}]}')).names, ["n", "rows"])
        path = self.file("two.json", '{"x": [{"a": 1}], "y": [{"b": 2}]}')
        self.assert_refused(path, '"x" and "y"', "`table`")
        self.assertEqual(self.grid(path, "--table", "y").names, ["b"])

    def test_faults_are_placed(self):
        for content, words in {
            '[{"a": 1},\n {"é": x}]': "line 2, column 8", '[{"a": 1},]': "follows a comma",
            '[{"a": 1}': "ends in the middle",
            '[{"a": 1, "a": 2}]': 'two values for "a"', '[{"a.b": 1, "a": {"b": 2}}]': 'two values for "a.b"',
            "": "is empty",
            "[1, 2]": "an object", "[{'a': 1}]": "double quotes", '[{"a": 007}]': "zero", '[{"a": "\\ud83d"}]': "half",
            '[{"a": "C:\\dir"}]': "backslash", '[{"a": "\\u0000"}]': "u0000", '[{"a": 1}] x': "column 12",
            b'[{"a":\n"\xe9"}]': "line 2: the bytes are not UTF-8",
            '[{"a": ' + "[" * 100000: "nested", '{"a": ' * 100000: "nested",
            json.dumps([{str(n): n for n in range(16385)}]): "16,384",
        }.items():
            self.assert_refused(self.file("bad.json", content), words)


class Threads(Case):
    def test_rows_read_on_several_threads(self):
        """Columns come late, and in the second round nested objects look just like rows."""
        for decoys in ([], [{"id": 0}] * 40):
            rows = [{"id": n, f"late{n // 3000}": "x" * 300, "list": decoys} for n in range(9000)]
            wanted = [[str(n), *(["x" * 300 * (n // 3000 == late)] for late in range(3))] for n in range(9000)]
            lines = [json.dumps(row) for row in rows]
            for name, content in {"a.json": "[" + ",\n".join(lines) + "]", "a.jsonl": "\n".join(lines)}.items():
                grid = self.grid(self.file(name, content))
                self.assertEqual(grid.names, ["id", "late0", "list", "late1", "late2"])
                self.assertTrue([[row[0], [row[1]], [row[3]], [row[4]]] for row in grid.rows] == wanted)
                self.assertTrue(grid.lines == list(range(1, 9001)))
                self.assert_refused(self.file(name, content.replace('"id": 5000', '"id": x')), "line 5001, column 8")


class Writing(Case):
    def test_values(self):
        self.run_nodes(table("t", 'n,"a""b",ok,day,none\n1.50,"007\n\x01\\",TRUE,2026-03-02,NA\n,é,false,,\n'),
                       write("list", "t", "out.json"), write("lines", "t", "out.txt", fileType="jsonl"))
        wanted = [{"n": "1.50", 'a"b': "007\n\x01\\", "ok": True, "day": "2026-03-02", "none": "NA"},
                  {"n": None, 'a"b': "é", "ok": False, "day": None, "none": None}]
        self.assertEqual(json.loads((self.folder / "out.json").read_bytes(), parse_float=str), wanted)
        self.assertEqual([json.loads(line, parse_float=str)
                          for line in (self.folder / "out.txt").read_bytes().splitlines()], wanted)

    def test_a_terminal_gets_no_control_characters(self):
        self.file("in.csv", "a\n\x1b[2Jé\n")
        screen, terminal = pty.openpty()
        command = [os.environ["TENON"], "read", "in.csv", "--format", "csv"]
        subprocess.run(command, cwd=self.folder, stdout=terminal, check=True)
        os.close(terminal)
        self.addCleanup(os.close, screen)
        shown = b""
        while shown.count(b"\n") < 2:
            shown += os.read(screen, 100)
        self.assertEqual(shown.decode().split(), ["a", "\\u001B[2Jé"])

    def test_gzip_is_one_member_with_the_plain_bytes(self):
        names = ["out.csv", "out.tsv", "out.json", "out.jsonl"]
        for n_rows in (0, 120000):
            self.file("in.csv", "id,name\n" + "".join(f"{n},name {n * n}\n" for n in range(n_rows)))
            self.run_nodes(read("r", "in.csv"), *(write(f"w{n}", "r", name)
                                                  for n, name in enumerate(names + [name + ".gz" for name in names])))
            self.assertEqual([row["id"] for row in json.loads((self.folder / "out.json").read_bytes())],
                             list(range(n_rows)))
            for name in names:
                inflated = zlib.decompress((self.folder / f"{name}.gz").read_bytes(), wbits=31)
                self.assertTrue(inflated == (self.folder / name).read_bytes(), name)


if __name__ == "__main__":
    unittest.main()
