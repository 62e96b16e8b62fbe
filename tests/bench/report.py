"""Times `tenon why` beside `tenon run` of the same pipeline, on 5,000,000 left rows. A report is meant to cost at
most one more join, which is a ratio of 2. It needs DuckDB, so run it with the peers' Python:

    python tests/bench/report.py build/app/cli/tenon [--scale 0.2] [JOB...]"""
import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from workloads import CUSTOMERS, ORDERS, generated, pipeline

ROWS = "n(5000000)"
AMOUNT = "( r(3, 99999) / 100)::decimal(9, 2) as amount, date '2025-01-01' + r(2, 730)::int as day"


def code(number):
    return f"'SKU-' || upper(substr(md5(({number})::text), 1, 10))"


def spoilt(key, one_in):
    """Of that many keys, one each is in lower case, padded, unpunctuated, mistyped and unknown."""
    return f"""case r(20, {one_in}) when 0 then lower({key}) when 1 then {key} || ' '
               when 2 then replace({key}, '-', '') when 3 then {key}[:-2] || 'Z'
               when 4 then 'NEW' || {key} else {key} end"""


def codes(n_right, one_in):
    return generated(left=(ROWS, f"i as id, {spoilt(code(f' r(1, {n_right})'), one_in)} as sku, {AMOUNT}"),
                     right=(n_right, f"{code('i')} as sku, 'Product ' || i as name"))


def ticks(salt):
    return f"timestamp '2026-03-02' + to_milliseconds( r({salt}, 86400000)) as ts, r({salt + 1}, 9999) as v{salt}"


TICKER = "'T-' || r(5, n(2000))"
JOBS = {
    "numbers": (generated(left=(ROWS, ORDERS), right=("n(500000)", CUSTOMERS)), "join", {"on": ["customer"]}),
    "codes": (codes("n(500000)", 100), "join", {"on": ["sku"]}),
    "codes-5m-right": (codes(ROWS, 100), "join", {"on": ["sku"]}),
    "codes-half-spoilt": (codes("n(500000)", 10), "join", {"on": ["sku"]}),
    "compound": (generated(left=(ROWS, f"{spoilt(code(' r(1, n(100000))'), 100)} as sku, r(4, 11) as shop, {AMOUNT}"),
                           right=("n(1000000)", f"{code('i // 10')} as sku, i % 10 as shop, i as stock")),
                 "join", {"on": ["sku", "shop"]}),
    "as-of": (generated(left=(ROWS, f"{spoilt(f'({TICKER})', 500)} as ticker, {ticks(6)}"),
                        right=(ROWS, f"{TICKER} as ticker, {ticks(8)}")),
              "asofJoin", {"keyColumn": "ts", "byColumns": ["ticker"], "direction": "backward", "tolerance": "2m"}),
}


def best_of(repeats, command):
    seconds = []
    for _ in range(repeats):
        Path("out.csv").unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tenon", type=os.path.abspath)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_intermixed_args()

    print("| Job | `tenon run` | `tenon why` | Ratio |\n|---|---|---|---|")
    for name in options.jobs or JOBS:
        make, block, settings = JOBS[name]
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            make(1, options.scale)
            Path("p.tenon.json").write_text(json.dumps({"version": 1, "nodes": pipeline(block, settings)}))
            run = best_of(options.repeats, [options.tenon, "run", "p.tenon.json"])
            why = best_of(options.repeats, [options.tenon, "why", "p.tenon.json", block])
            os.chdir("/")
        print(f"| {name} | {run:.2f} s | {why:.2f} s | {why / run:.2f} |", flush=True)


if __name__ == "__main__":
    main()
