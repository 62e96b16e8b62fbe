"""The blocks on a table of many chunks, with one thread and several, beside the same work done plainly.

usage: many_chunks.py TENON
"""
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = 120000
LATE = 110001


def row_of(number):
    """Only one late row has a third part, a word in `raw`, and an id that came before."""
    late = number == LATE
    return [str(7 if late else number), f"a{number};b" + ";c" * late, "many" if late else f"0{number}",
            str(number % 50000), "x" * 20]


def check(tenon, table, arguments, rows=None, says=""):
    for threads in ("1", "4"):
        command = [tenon, arguments[0], table, *arguments[1:], "--threads", threads]
        done = subprocess.run(command, capture_output=True, text=True)
        got = [line.split(",") for line in done.stdout.splitlines()[1:]]
        if done.returncode != (rows is None) or got != (rows or []) or says not in done.stderr:
            sys.exit(f"{arguments} with {threads} threads gave status {done.returncode}, {got[:2]}…: {done.stderr}")


def main(tenon):
    rows = [row_of(number) for number in range(1, ROWS + 1)]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.csv"
        table.write_text("id,parts,raw,n,filler\n" + "".join(",".join(row) + "\n" for row in rows))
        for job in (
            (["formula", "--columns", "x = cast(raw as integer)"], None, 'row 110,001, where raw is "many"'),
            (["select", "--types", "raw = integer"], None, "row 110,001"),
            (["filter", "--where", "100 // n = 1"], [row for row in rows if 50 < int(row[3]) <= 100],
             "2 rows, first in row 50,000"),
            (["validate", "--unique", "id"], [row for row in rows if row[0] != "7"], "2 rows, first in row 7"),
            (["split", "--column", "parts", "--separator", ";"],
             [[row[0], *(row[1] + ";").split(";")[:3], *row[2:]] for row in rows], ""),
            (["rename", "--header-row", str(LATE)], rows[LATE:], "110,000 rows"),
            (["clean", "--replace", "many = few"],
             [["few" if cell == "many" else cell for cell in row] for row in rows], "1 cell"),
        ):
            check(tenon, str(table), *job)
        # Products that begin well within 64 bits and end beyond them, with blanks among them.
        pairs = [((-3) ** (number // 600), number % 7 - 3 if number % 11 else "") for number in range(20000)]
        table.write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in pairs))
        check(tenon, str(table), ["formula", "--columns", "x = (a * 1000.0 - b) * (2 - b) + 7"],
              [[str(a), str(b), f"{(a * 1000 - b) * (2 - b) + 7}.0" if b != "" else ""] for a, b in pairs])
        check(tenon, str(table), ["formula", "--columns", "x = a * 5000 - a * 5000"], None, "row 19,201")
        # Every length around the ends of MD5's blocks, with unlike lengths side by side.
        texts = ["".join(chr(97 + i % 26) for i in range(number * 37 % 200)) for number in range(200)]
        table.write_text("id,text\n" + "".join(f"1,{text}\n" for text in texts))
        check(tenon, str(table), ["formula", "--columns", "text = md5(coalesce(text, ''))"],
              [["1", hashlib.md5(text.encode()).hexdigest()] for text in texts])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
