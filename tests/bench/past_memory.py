"""Times each block that holds rows on inputs of ten times the memory: with room, within the budget, and in DuckDB
under the same cap. Processor time is in brackets.
DuckDB may give rows in any order unless the order is the job. Needs a Python that has duckdb.

    past_memory.py TENON [--budget MB] [--folder DIR] [--runs N] [--alone] [JOB...]"""
import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

BYTES_PER_ROW = 66
ORDERS = """select 1 + hash(i, 1) % 7 + 7 * ((i * 2654435761) % {n}) as id,
    case when {skew} and i % 2 = 0 then 0 else 1 + hash(i, 2) % ({n} // 3) end as customer,
    date '2020-01-01' + (hash(i, 3) % 2000)::int as day, 'Q' || 1 + hash(i, 4) % 4 as quarter,
    (hash(i, 5, {changed} and i % 50 = 0) % 99999 / 100)::decimal(9, 2) as amount,
    left(md5(i::text), 10) || ' ' || left(md5((-i)::text), 16) as note from range({n}) r(i)"""
# Each file's share of the input, and how it is made.
FILES = {"orders": (1, {}), "skewed": (1, {"skew": True}), "old": (0.5, {}), "new": (0.5, {"changed": True})}
BALANCE = "sum(amount) over (partition by customer order by day, id rows unbounded preceding)"
WINDOW = ["--by", "customer", "--order-by", "day,id", "--columns", "runningTotal(amount)"]
TOTALS = ["--by", "customer", "--measures", "count,sum(amount),max(day)"]
JOBS = {
    "sort": (["sort", "orders", "--by", "day,amount"], "from orders order by day, amount"),
    "sort, text": (["sort", "orders", "--by", "note"], "from orders order by note"),
    "summarize": (["summarize", "orders", *TOTALS],
                  "select customer, count(*), sum(amount), max(day) from orders group by all"),
    "pivot": (["pivot", "orders", "--by", "customer", "--names-from", "quarter", "--values-from", "amount",
               "--function", "sum"],
              "pivot orders on quarter in ('Q1', 'Q2', 'Q3', 'Q4') using sum(amount) group by customer"),
    "pivot, totals": (["pivot", "orders", "--by", "customer", "--names-from", "quarter", "--values-from", "amount",
                       "--function", "sum", "--totals"],
                      "select customer, " + "".join(f"sum(amount) filter (quarter = 'Q{q}'), " for q in "1234") +
                      "sum(amount) from orders group by rollup (customer)"),
    "distinct": (["distinct", "orders"], "select distinct * from orders"),
    "window": (["window", "orders", *WINDOW], f"select *, {BALANCE} from orders"),
    "validate": (["validate", "orders", "--unique", "id"], "from orders qualify count(*) over (partition by id) = 1"),
    "compare": (["compare", "old", "new", "--by", "id"],
                "select id, old.amount, new.amount from old full join new using (id) where (old.customer, old.day, "
                "old.quarter, old.amount, old.note) is distinct from (new.customer, new.day, new.quarter, new.amount, "
                "new.note)"),
    "join": (["join", "old", "new", "--on", "id"], "from old left join new using (id)"),
    "as-of join": (["asofJoin", "old", "new", "--key-column", "day", "--by-columns", "customer"],
                   "from old asof left join new using (customer, day)"),
    "summarize, one key in half": (["summarize", "skewed", *TOTALS],
                                   "select customer, count(*), sum(amount), max(day) from skewed group by all"),
    "join, one right key in half": (["join", "old", "skewed", "--on", "id=customer"],
                                    "from old left join skewed on old.id = skewed.customer"),
    "window, one key in half": (["window", "skewed", *WINDOW], f"select *, {BALANCE} from skewed"),
    "window, a span": (["window", "orders", "--order-by", "day", "--columns", "movingTotal(amount):7d"],
                       "select *, sum(amount) over (order by day range interval 6 day preceding) from orders"),
    "as-of join, no groups": (["asofJoin", "old", "new", "--key-column", "id"],
                              "from old asof left join new using (id)"),
}
IN_DUCKDB = """import duckdb, sys
db = duckdb.connect(config={"memory_limit": sys.argv[1], "preserve_insertion_order": False, "temp_directory": "duck"})
db.sql("set enable_progress_bar = false")
for name in sys.argv[3:]:
    db.sql(f"create view {name} as from read_csv('{name}.csv', buffer_size=2000000, max_line_size=100000, "
           "types={'amount': 'decimal(9, 2)'})")
db.sql(f"copy ({sys.argv[2]}) to 'duck.csv' (header)")"""


def make(name, budget):
    share, traits = FILES[name]
    n = int(10 * budget * 1e6 * share / BYTES_PER_ROW) | 1
    if not Path(f"{name}.csv").exists():
        duckdb.sql(f"copy ({ORDERS.format(**{'n': n, 'skew': False, 'changed': False, **traits})}) to '{name}.csv'")


def measure(command, runs, output):
    """The best time, the least processor time and the most resident megabytes; or None if it fails."""
    times, work, sizes = [], [], []
    for _ in range(runs):
        Path(output).unlink(missing_ok=True)
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=[
            (os.POSIX_SPAWN_OPEN, 2, "said.txt", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)]), 0)
        if status != 0:
            return None
        times.append(time.perf_counter() - start)
        work.append(usage.ru_utime + usage.ru_stime)
        sizes.append(usage.ru_maxrss * 1024 / 1e6)
    return min(times), min(work), max(sizes)


def show(measured):
    return f"{measured[0]:.1f} s ({measured[1]:.1f}), {measured[2]:,.0f} MB" if measured else "fails"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tenon", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("jobs", nargs="*")
    parser.add_argument("--budget", type=int, default=128, help="in MB")
    parser.add_argument("--folder", help="keeps the inputs for the next time")
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--alone", action="store_true", help="without DuckDB")
    parser.add_argument("--make", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if options.make:
        return make(options.make, options.budget)

    script, cap = Path(__file__).resolve(), f"{options.budget}MB"
    with tempfile.TemporaryDirectory(dir="/var/tmp") as temporary:
        os.chdir(options.folder or temporary)
        print("| Job | With room | Within the budget | DuckDB |\n|---|--:|--:|--:|")
        for name in options.jobs or JOBS:
            words, sql = JOBS[name]
            files = [word for word in words if word in FILES]
            for file in files:  # Apart, since a child's peak of memory begins at its parent's.
                subprocess.run([sys.executable, script, options.tenon, "--make", file, "--budget", str(options.budget)],
                               check=True)
            command = [options.tenon] + [f"{word}.csv" if word in FILES else word for word in words]
            roomy = measure([*command, "-o", "roomy.csv"], options.runs, "roomy.csv")
            tight = measure([*command, "-o", "tight.csv", "--memory", cap], options.runs, "tight.csv")
            if not (roomy and tight and filecmp.cmp("roomy.csv", "tight.csv", shallow=False)):
                sys.exit(f"{name}: the results differ, or are missing. {Path('said.txt').read_text()}")
            for result in "roomy.csv", "tight.csv":
                os.unlink(result)
            peer = [sys.executable, "-c", IN_DUCKDB, cap, sql, *files]
            print(f"| {name.capitalize()} | {show(roomy)} | {show(tight)} | "
                  f"{'' if options.alone else show(measure(peer, 1, 'duck.csv'))} |", flush=True)


main()
