"""On disk and in parts, every block gives the bytes, the order and the messages that it gives in memory.
TENON_PART_BYTES sends small tables that way. For a longer search: SEEDS=200 test_parts.py TENON"""
import os
import random
import unittest
from unittest import mock

from harness import Case, node

SEEDS = range(int(os.environ.get("SEEDS", 6)))
COLUMNS = ["id", "code", "name", "amount", "real", "day", "note", "mixed"]
KEYS = ["code", "name", "amount", "real", "day"]


def make_table(rng):
    """Blanks, placeholders, numbers in two spellings, long cells, and often one key in half of the rows."""
    n_rows, n_keys = rng.choice([0, 1, 40, 300, 700]), rng.choice([3, 30, 1000])
    common, blank = rng.choice([0, 0.5]), rng.choice([0, 0.1])
    ids = rng.sample(range(2 * n_rows), n_rows)
    lines = [",".join(COLUMNS)]
    for row in range(n_rows):
        k = 1 if rng.random() < common else rng.randrange(n_keys)
        cells = [k, rng.choice([f"a rather long name {k}", f"N{k}", f"n{k}", "unknown" if k % 9 == 0 else f"é{k}"]),
                 f"{k / 4:.{rng.choice([2, 2, 3])}f}", f"{rng.randrange(-50, 50) / 7:.6e}",
                 f"2026-01-{rng.randrange(1, 29):02}",
                 rng.choice(["x", '"a, ""b""\nc"', "y" * rng.choice([253, 254, 300])]),
                 rng.choice(["1.5", "2", "2", "odd", "0.125" if row == 30 else "10"])]
        lines.append(",".join([str(ids[row])] + ["" if rng.random() < blank else str(cell) for cell in cells]))
    return "\n".join(lines) + "\n"


def some(rng, items, most=2):
    return rng.sample(items, rng.randint(1, most))


def order(rng):
    return [{"column": column, "descending": rng.random() < 0.5} for column in some(rng, KEYS, 3)]


def expectations(rng):
    return {"expect": some(rng, ["allLeftMatched", "allRightMatched", "uniqueLeftKeys", "uniqueRightKeys"])} \
        if rng.random() < 0.25 else {}


def make_steps(rng):
    """Each block with random settings, and its outputs."""
    matched = ["result", "unmatchedLeft", "unmatchedRight"]
    measures = [{"function": f, "column": c} for f in ["sum", "mean", "median", "min", "last", "countDistinct"]
                for c in ["amount", "real"]] + [{"function": "concat", "column": "id"}, {"function": "count"}]
    measures.append({"function": "count", "where": "id / (code - 1) > 2"})
    windows = [{"function": "rank"}, {"function": "rowNumber"}, {"function": "fillUp", "column": "note"},
               {"function": "previous", "column": "name"}, {"function": "runningTotal", "column": "real"},
               {"function": "movingAverage", "column": "amount", "rows": 3}, {"function": "total", "column": "amount"},
               {"function": "denseRank"}, {"function": "next", "column": "day", "rows": 2},
               {"function": "formula", "name": "f", "expression": "id / (code - 1)"}, {"function": "percentRank"},
               {"function": "tile", "tiles": rng.choice([4, 999])}, {"function": "fillDown", "column": "day"},
               {"function": "runningMax", "column": "amount"}, {"function": "runningAverage", "column": "amount"},
               {"function": "movingTotal", "column": "real", "rows": rng.choice([1, 4, 50])},
               {"function": "movingMin", "column": "name", "rows": 5}, {"function": "mean", "column": "real"},
               {"function": "countDistinct", "column": "name", "where": "id / (code - 1) > 2"},
               {"function": "last", "column": "note"}, {"name": "g", "expression": "previous(id, 30) / next(code)"},
               {"name": "h", "expression": "concat(left(previous(h, 2), 3), id / (code - 2))"},
               {"function": "movingTotal", "column": "real", "span": rng.choice(["1d", "3d", "99d"])},
               {"function": "movingMax", "column": "amount", "months": 1}, {"function": "fillUp", "column": "day"},
               {"function": "first", "column": "name"}, {"function": "next", "column": "id", "rows": 200},
               {"function": "fillDown", "column": "real"}, {"name": "amount", "function": "rowNumber"},
               {"name": "i", "expression": "previous(amount, 3) + previous(real)"},
               {"function": "countDistinct", "column": "amount"},
               {"name": "real", "function": "next", "column": "real"},
               {"function": "first", "column": "id", "where": "cast(if(id % 197 = 5, note, '1') as integer) > 0"},
               {"name": "id", "expression": "cast(if(id % 97 = 5, note, '1') as integer) + id"}]
    ranges = rng.choice([[], [], [{"left": "day", "op": "<", "right": "day"}],
                         [{"left": "name", "op": "<>", "right": "name"}],
                         [{"left": "id", "op": "between", "from": "code", "to": "id"}]])
    yield "sort", {"by": order(rng)}, ["result"]
    yield "summarize", {"by": some(rng, KEYS), "measures": some(rng, measures, 5)}, ["result"]
    yield "summarize", {"by": rng.choice([[], ["code"]]), "measures": some(rng, measures, 2) + [
        {"name": f"n_{column}", "function": "countDistinct", "column": column} for column in some(rng, COLUMNS)]}, \
        ["result"]
    yield "pivot", {"by": some(rng, ["id", "code", "name"]), "totals": rng.random() < 0.5,
                    "namesFrom": rng.choice(["day", "amount"]),
                    "valuesFrom": "real", "columnOrder": rng.choice(["appearance", "sorted"]),
                    **rng.choice([{}, {"function": "sum"}, {"function": "count"},
                                  {"function": "countDistinct"}])}, ["result"]
    yield "distinct", {"by": rng.choice([[], some(rng, KEYS), ["code"]]), "keep": rng.choice(["first", "last"]),
                       "ignore": rng.choice([[], ["case"]])}, ["result", "duplicates"]
    for by in some(rng, KEYS), ["code"], [], []:
        columns = some(rng, windows, 6)
        is_ranked = any("ank" in column.get("function", "") for column in columns)
        keys = [{"column": "day", "descending": rng.random() < 0.5}] \
            if any("span" in column or "months" in column for column in columns) else \
            order(rng) if is_ranked or rng.random() < 0.6 else []
        yield "window", {"by": by, "orderBy": keys, "columns": columns}, ["result"]
    yield "validate", {"unique": some(rng, KEYS), "notBlank": ["day"],
                       "rules": ["id / (code - 2) > 3"]}, ["result", "rejected"]
    yield "validate", {"unique": rng.choice([[], ["code"], ["id"]]), "types": {"mixed": "decimal"},
                       "rules": ["cast(mixed as text) like '%0'"]}, ["result", "rejected"]
    yield "compare", {"by": rng.choice([["id"], ["id"], ["id", "amount"], ["code"]])}, \
        ["result", "added", "removed", "changed"]
    yield "join", {"on": some(rng, KEYS) + ranges, "multiple": rng.choice(["all", "all", "first", "last"]),
                   "kind": rng.choice(["left", "inner", "right", "full", "semi", "anti"]), **expectations(rng)}, matched
    yield "lookup", {"keyColumn": rng.choice(KEYS + ["id"]), **rng.choice([{}, {"multiple": "last"}]),
                     **expectations(rng)}, matched
    for by in [], rng.choice([["code"], ["name"]]):
        yield "asofJoin", {"keyColumn": rng.choice(["day", "amount", "real", "id"]), "byColumns": by,
                           "direction": rng.choice(["backward", "forward", "nearest"]),
                           "exactMatches": rng.random() < 0.5}, matched
    yield "clean", {"trim": True, "dropEmptyColumns": True}, ["result"]
    yield "split", {"column": "name", "separator": " "}, ["result"]


class Parts(Case):
    def outcome(self, environment):
        for old in self.folder.glob("out-*"):
            old.unlink()
        with mock.patch.dict(os.environ, environment):
            done = self.tenon("run", "p.tenon.json", "--threads", 3, status=mock.ANY)
        said = done.stderr.splitlines()
        if done.returncode != 0:
            return done.returncode, [line for line in said if "error: " in line]
        return said, {path.name: path.read_bytes() for path in self.folder.glob("out-*")}

    def test_parts_change_nothing(self):
        n_done = 0
        for seed in SEEDS:
            rng = random.Random(seed)
            self.write("a.csv", make_table(rng))
            self.write("b.csv", make_table(rng))
            # Parquet's columns are typed.
            self.tenon("read", "a.csv", "-o", "a.parquet")
            for block, settings, ports in make_steps(rng):
                inputs = {"old": "a", "new": "b"} if block == "compare" else \
                    {"left": "a", "right": "b"} if len(ports) == 3 else {"table": "a"}
                self.pipeline([node("a", "read", path=rng.choice(["a.csv", "a.csv", "a.parquet"])),
                               node("b", "read", path="b.csv"), node("it", block, inputs, **settings)] +
                              [node(port, "write", {"table": f"it.{port}"}, path=f"out-{port}.csv")
                               for port in ports if port == "result" or rng.random() < 0.6])
                part = rng.choice(["1500", "8000", "60000"])
                with self.subTest(seed=seed, block=block, settings=settings, part=part):
                    expected = self.outcome({})
                    self.assertNotEqual(expected[0], 2, expected[1])
                    self.assertEqual(self.outcome({"TENON_PART_BYTES": part}), expected)
                    n_done += expected[0] != 1
        self.assertGreater(n_done, 8 * len(SEEDS))

    def test_packed_files_cut_their_blocks_at_the_same_rows(self):
        rng = random.Random(1)
        self.write("a.csv", "id,name\n" + "".join(f"{row},n{rng.randrange(row + 1)}\n" for row in range(140_000)))
        self.pipeline([node("a", "read", path="a.csv"), node("it", "distinct", {"table": "a"})] +
                      [node(f"w{i}", "write", {"table": "it"}, path=f"out-a.{ending}")
                       for i, ending in enumerate(["parquet", "arrow", "csv.gz", "xlsx"])])
        said, expected = self.outcome({})
        self.assertEqual((said, len(expected)), ([], 4))
        found = self.outcome({"TENON_PART_BYTES": "1000000"})[1]
        self.assertEqual([name for name in expected if found[name] != expected[name]], [])


unittest.main()
