"""A table reads the same however it was saved, whether it is read whole or streams on a guess."""

import csv
import datetime
import gzip
import io
import random
import unittest

from support import Case

HEADER = ["id", "amount", "count", "day", "at", "note", "code"]
NOTES = ["", "plain", "a, b", "x;y", 'say "hi"', "two\nlines", "Zoë", "NA", "a|b"]
STREAMING_ROWS = 22000
# Sorting needs its input whole, and the rows are in order already.
WHOLE = [("sort", {"by": ["id"]})]


def make_rows(rng, count, deciding):
    """Nothing before the row `deciding` proves a decimal mark or a date order, or has a quote."""
    rows = []
    for row in range(count):
        is_open = row < deciding
        day = datetime.date(rng.randint(1990, 2030), rng.randint(1, 12), rng.randint(1, 12 if is_open else 28))
        at = datetime.datetime.combine(day, datetime.time(rng.randrange(24), rng.randrange(60), rng.randrange(60)))
        cents = rng.choice([1, -1]) * rng.randint(1, 10 ** rng.randint(1, 8))
        amount = f"{cents / 100:.2f}" if not is_open else str(abs(cents) % 1000)
        note = rng.choice(NOTES[:4] if is_open else NOTES)
        cells = [amount, str(rng.randrange(10 ** rng.randint(1, 6))), day, at]
        rows.append([str(row), *(cell if rng.random() < 0.95 else "" for cell in cells), note, f"0{row % 97}"])
    rows[deciding][1:6] = "-1234.05", "12", datetime.date(2026, 1, 31), datetime.datetime(2026, 1, 31), NOTES[4]
    return rows


class Style:
    def __init__(self, rng):
        self.rng = rng
        self.separator = rng.choice(",;;\t|")
        self.mark = rng.choice(".,")
        self.group = rng.choice(["", "", {".": ",", ",": "."}[self.mark], " ", "\u00a0", "'"])
        self.negative = rng.choice(["-{}", "-{}", "({})", "{}-", "\u2212{}"])
        self.date = rng.choice(["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%-m/%-d/%Y", "%b %-d, %Y", "%Y/%m/%d"])
        self.clock = rng.choice(["%H:%M:%S", "%H:%M:%S", "%-I:%M:%S %p"])
        self.marker = rng.choice(["", "", "NA", "null"])
        self.ends = rng.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])
        self.space, self.backslash, self.trailing, self.title, self.gaps, self.total, self.packed = (
            rng.random() < 0.25 for _ in range(7))

    def number(self, text):
        whole, point, fraction = text.lstrip("-").partition(".")
        digits = f"{int(whole):,}".replace(",", self.group) + (point and self.mark) + fraction
        return self.negative.format(digits) if text[0] == "-" else digits

    def quoted(self, cell):
        if not any(special in cell for special in (self.separator, '"', "\n")):
            return cell
        return '"' + cell.replace('"', '\\"' if self.backslash else '""') + '"'

    def line(self, cells):
        joint = self.separator + " " * self.space
        return joint.join(map(self.quoted, [*cells, *[""] * self.trailing])) + self.rng.choice(self.ends)

    def row(self, cells):
        name, amount, count, day, at, *rest = cells
        values = [amount and self.number(amount), count and self.number(count), day and day.strftime(self.date),
                  at and at.strftime(f"{self.date} {self.clock}")]
        gap = "  " + self.ends[0] if self.gaps and self.rng.random() < 0.01 else ""
        return gap + self.line([name, *(value or self.marker for value in values), *rest])

    def save(self, rows):
        text = ("Sales by day" + 2 * self.ends[0]) * self.title + self.line(HEADER) + "".join(map(self.row, rows))
        if self.total:
            cents = sum(round(float(row[1] or 0) * 100) for row in rows)
            text += self.line(["Total", self.number(f"{cents / 100:.2f}"), "", "", "", "", ""])
        return gzip.compress(text.encode(), 1) if self.packed else text


def clean(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([HEADER, *rows])
    return text.getvalue()


class Messy(Case):
    def check(self, seed, count):
        rng = random.Random(seed)
        rows = make_rows(rng, count, rng.choice([0, count // 2, count - 1]))
        style = Style(rng)
        with self.subTest(seed=seed, style=vars(style)):
            self.put("messy.csv", style.save(rows))
            printed, said = self.read("messy.csv", "--threads", "3")
            self.assert_same_lines(printed, clean(rows))
            self.assertNotIn("warning", said)
            self.assertEqual(self.read("messy.csv", "--threads", "1", then=WHOLE), (printed, said))

    def test_small_files(self):
        for seed in range(100):
            self.check(seed, 2 + seed)

    def test_files_that_stream(self):
        for seed in range(1000, 1012):
            self.check(seed, STREAMING_ROWS)

    def late(self, early, last, *options, **settings):
        """Reads a long column that ends in another value, both ways. Returns its first, its last and the messages."""
        rows = "".join(f"{row};{early};{'padding ' * 5}\n" for row in range(STREAMING_ROWS))
        self.put("late.csv", f"id;value;text\n{rows}{STREAMING_ROWS};{last};x\n")
        printed, said = self.read("late.csv", *options, **settings)
        self.assertEqual(self.read("late.csv", *options, then=WHOLE, **settings), (printed, said))
        values = [row[1] for row in csv.reader(io.StringIO(printed))] or [None, None]
        return values[1], values[-1], said

    def test_a_late_value_decides(self):
        for early, last, wanted in [
            ("1.250", "7,25", ("1250", "7.25")),
            ("1.250", "7.25", ("1.250", "7.25")),
            ("03/04/2026", "01/31/2026", ("2026-03-04", "2026-01-31")),
            ("01.01.2026", "31.01.2026", ("2026-01-01", "2026-01-31")),
            ("12", " 13", ("12", "13")),
            ("NA", "4", ("", "4")),
            ("", "1,5", ("", "1.5")),
        ]:
            with self.subTest(early=early, last=last):
                self.assertEqual(self.late(early, last)[:2], wanted)

    def test_a_late_value_leaves_all_as_it_came(self):
        for early, last, word in [
            ("7,25", "many", "many"),
            ("7,25", "7,25 €", "types"),
            ("7,25", "1.5", "decimalMark"),
            ("31.01.2026", "30.02.2026", "30.02.2026"),
            ("31/01/2026", "01/31/2026", "dateOrder"),
            ("03/04/2026", "05/04/2026", "dateOrder"),
            ("01/01/2026", "01/02/2026", "dateOrder"),
        ]:
            with self.subTest(early=early, last=last):
                first, final, said = self.late(early, last)
                self.assertEqual((first, final), (early, last))
                self.assertIn(word, said)

    def test_a_late_value_fails_a_forced_type(self):
        said = self.late("7,25", "many", status=1, types={"value": "decimal"})[2]
        self.assertIn(f"line {STREAMING_ROWS + 2}: \"many\"", said)

    def test_a_late_value_keeps_an_unnamed_column(self):
        self.put("late.csv", "a,b,\n" + f"1,{'x' * 60},\n" * STREAMING_ROWS + "2,y,z\n")
        lines = self.read("late.csv")[0].splitlines()
        self.assertEqual((lines[0], lines[-1]), ("a,b,column_3", "2,y,z"))

    def test_many_last_rows_are_skipped(self):
        self.put("long.csv", "a,b\n" + "".join(f'{row},"{"x" * 50}\n"\n' for row in range(STREAMING_ROWS)))
        self.assertEqual([row["a"] for row in self.values("long.csv", skipLastRows=STREAMING_ROWS - 2)], [0, 1])

    def test_rows_that_add_up_by_chance_get_no_warning(self):
        self.put("chance.csv", "id,n\n1,10\n2,20\n3,30\n")
        self.assertEqual(self.read("chance.csv")[1], "")


if __name__ == "__main__":
    unittest.main()
