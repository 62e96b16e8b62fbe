#!/usr/bin/env python3
"""Times one table as a clean CSV and as a German export:  saved_workloads.py TENON [ROWS] [ROUNDS]

Both are read and written again, and must give the same bytes. The export may take 1.5 times as long."""

import datetime
import filecmp
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ALLOWED = 1.5
DISTINCT_ROWS = 50_000
GERMAN_MARKS = str.maketrans(",.", ".,")


def make_files(folder, n_rows):
    """The days rise, as in a ledger, so the start of the export does not prove its date order."""
    rng = random.Random(1)
    samples = []
    for _ in range(DISTINCT_ROWS):
        amount = rng.randint(-20_000, 500_000) / 100
        region = rng.choice(["North", "South", "East", "West"])
        before = f"C{rng.randrange(100_000):06};{region};{rng.randint(1, 99)};"
        german = [before + text.translate(GERMAN_MARKS) for text in (f"{amount:.2f}", f"{amount:,.2f}")]
        samples.append((f"{before}{amount:.2f}".replace(";", ","), *german))
    days = [datetime.date(2026, 1, 1) + datetime.timedelta(day) for day in range(365)]
    styles = {"clean": (",", "%Y-%m-%d"), "decimal-comma": (";", "%d.%m.%Y"), "with-thousands": (";", "%d.%m.%Y")}
    for index, (name, (separator, date)) in enumerate(styles.items()):
        spelled = [day.strftime(date) for day in days]
        with open(folder / f"{name}.csv", "w") as file:
            print("id", "day", "customer", "region", "units", "amount", sep=separator, file=file)
            file.writelines(f"{row}{separator}{spelled[row * 365 // n_rows]}{separator}"
                            f"{samples[row % DISTINCT_ROWS][index]}\n" for row in range(n_rows))
    return list(styles)


def time_run(tenon, folder, name):
    output = folder / f"{name}.out.csv"
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    subprocess.run([tenon, "read", folder / f"{name}.csv", "--quiet", "-o", output], check=True)
    return time.perf_counter() - start


def main(tenon, n_rows="5000000", n_rounds="7"):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        names = make_files(folder, int(n_rows))
        rounds = [[time_run(tenon, folder, name) for name in names] for _ in range(int(n_rounds))]
        best = [min(times) for times in zip(*rounds)]
        for name, seconds in zip(names, best):
            if not filecmp.cmp(folder / "clean.out.csv", folder / f"{name}.out.csv", shallow=False):
                return f"{name} does not give the clean table"
            print(f"{name:15} {seconds:7.3f} s  {seconds / best[0]:5.2f}x")
    return 0 if max(best) <= ALLOWED * best[0] else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
