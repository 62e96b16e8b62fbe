"""Seeded random expressions, as formulas and as filters, must give what DuckDB gives.

usage: against_duckdb.py TENON [ROUNDS [SEED]]
"""
import csv
import datetime
import io
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

try:
    import duckdb
except ImportError:
    sys.exit(77)

ROWS = 600
PER_ROUND = 60
WORDS = ["a", "ab", "Abc", "a,b,,c", " pad ", "Zürich", "São Paulo", "x%y", "INV-2041", "007", "12.50", "日本語", "b_c",
         "a long text of more than sixteen bytes", "a long text of more than sixteen bites"]
TYPES = {"i": "bigint", "j": "bigint", "p": "decimal(9,2)", "q": "decimal(9,3)", "f": "double", "s": "text",
         "t": "text", "b": "boolean", "d": "date", "e": "date", "w": "timestamp", "v": "timestamp", "c": "time"}

CHOICES = ["case when {B} then {_} else {_} end", "case when {B} then {_} when {B} then {_} end", "if({B}, {_}, {_})",
           "case {n} when 1 then {_} when {n} then {_} else {_} end", "coalesce({_}, {_})", "nullif({_}, {_})",
           "least({_}, {_})", "greatest({_}, {_}, {_})"]
TESTS = ["({_} {op} {_})", "({_} between {_} and {_})", "({_} not between {_} and {_})", "({_} in ({_}, {_}, null))",
         "({_} not in ({_}, {_}))", "({_} is null)", "({_} is not null)", "({_} is distinct from {_})"]

# Each capital stands for an expression of one type: its leaves, then its other forms. Where Tenon's type differs
# from DuckDB's by design, «…» holds what only DuckDB is given.
GRAMMAR = {
    "I": (["i", "j", "{n}", "7", "100"],
          ["({I} + {I})", "({I} - {I})", "({I} * {n})", "({I} // {I})", "({I} % {I})", "(- {I})", "abs({I})",
           "(i + j * {n} - {I})", "length({S})", "strpos({S}, {word})", "{part}({D})", "{part}({W})", "{clock}({W})",
           "{clock}(c)", "({D} - {D})«::bigint»", "date_diff('{unit}', {W}, {W})", "date_diff('{span}', {D}, {D})",
           "date_sub('{unit}', {W}, {W})", "extract({part} from {W})", "cast({X} as bigint)", "cast({F} as bigint)",
           "cast({B} as bigint)", "try_cast({S} as bigint)", "sign({X})«::bigint»", "round({I}, -1)",
           "(epoch_ms(date_trunc('second', {W})) // 1000000)"]),
    "X": (["p", "q", "1.5", "0.25", "-12.345", "0.0"],
          ["({X} + {X})", "({X} - {I})", "({X} * {I})", "(p * {X})", "({X} % {X})", "(- {X})", "abs({X})",
           "round({X}, 1)", "round({X})", "floor({X})", "ceil({X})", "trunc({X})", "round({X}, -1)",
           "cast({I} as decimal(18, 2))", "cast({X} as decimal(18, 1))", "try_cast({S} as decimal(9, 1))",
           "round({F}, 2)«::decimal(30, 2)»"]),
    "F": (["f", "2.5e0", "1e-2"],
          ["({F} + {X})", "({F} - {F})", "({F} * {I})", "({I} / {I})", "(p / q)", "({F} / {F})", "abs({F})",
           "floor({F})", "ceil({F})", "sqrt(abs({F}))", "ln(abs({F}) + 1)", "pow({n}, 2)", "(j ^ 2)",
           "cast({I} as double)", "epoch({W})"]),
    "S": (["s", "t", "{word}", "''"],
          ["({S} || {S})", "({S} || {I})", "concat({S}, {D}, {B})", "concat_ws('-', {S}, {S})", "upper({S})",
           "lower({S})", "trim({S})", "ltrim({S}, 'a0')", "rtrim({S})", "left({S}, {n})", "right({S}, {n})",
           "substr({S}, {n})", "substr({S}, {n}, abs({n}))", "replace({S}, {word}, {S})",
           "lpad({S}, 3 + {n}«::int», 'é.')", "repeat({S}, {n})", "rpad({S}, 9, '-')", "split_part({S}, ',', {n})",
           "split_part({S}, 'a', {n})", "cast({X} as text)", "regexp_extract({S}, '{pattern}')",
           "regexp_extract({S}, '(\\w)(\\d*)', 2)", "monthname({D})", "dayname({W})",
           "regexp_replace({S}, '{pattern}', '<\\0>')", "regexp_replace({S}, '{pattern}', '_', 'gi')",
           "strftime({W}, '{format}')", "strftime({D}, '{format}')"]),
    "B": (["b", "true", "false", "(i > 0)"],
          ["({B} and {B})", "({B} or {B})", "(not {B})", "({B} or {B} and not {B})", "({B} is true)",
           "({B} is not false)", "({I} {op} {X})", "({F} {op} {X})", "({D} {op} {W})", "({D} {op} '2024-02-29')",
           "(c {op} '12:00')", "({I} in (1, 2.0, 2.5, 3, 5, 8, 13, 21, 34, -1, -2))", "({S} in ({word}, {word}))",
           "({S} like '{like}')", "({S} not in ('a', 'b', 'ab', 'c', 'd', 'e', 'f', '007', 'Zürich', 'h'))",
           "({S} not ilike '{like}')", "({S} like '%!%%' escape '!')", "contains({S}, {S})",
           "starts_with({S}, {word})", "ends_with({S}, {word})", "regexp_matches({S}, '{pattern}')",
           "regexp_full_match({S}, '{pattern}', 'i')", "({W} - {W} > interval 400 day)",
           *[test.replace("_}", f"{kind}}}") for test in TESTS for kind in "IXSDW"]]),
    "D": (["d", "e", "date '2024-02-29'", "date '1969-12-31'"],
          ["({D} + {n}«::int»)", "({D} - 400)", "last_day({W})", "cast({W} as date)",
           "date_trunc('{span}', {D})«::date»", "time_bucket(interval 5 month, {D})", "make_date(2000 + {n}, 2, 28)"]),
    "W": (["w", "v", "timestamp '2025-12-31 23:59:59.5'"],
          ["({W} + interval ({n}) {unit})", "({W} - interval '1 month 2 days 3 hours')", "({D} + interval 1 month)",
           "date_trunc('{unit}', {W})", "time_bucket(interval 90 minute, {W})", "time_bucket(interval 2 week, {W})",
           "cast({D} as timestamp)", "({D} + c)", "epoch_ms(i * 86400123)",
           "strptime(strftime({W}, '%d %b %Y %I:%M:%S %p'), '%d %b %Y %I:%M:%S %p')",
           "timezone('{zone}', timezone('{zone}', {W}))"]),
    "n": (["0", "1", "2", "3", "(-1)", "(-2)", "(-7)", "j", "j"], []),
    "word": ([f"'{word}'" for word in WORDS + ["b", ","]], []),
    "op": (["=", "<>", "<", "<=", ">", ">="], []),
    "part": (["year", "quarter", "month", "week", "day", "dayofweek", "isodow", "dayofyear", "isoyear"], []),
    "clock": (["hour", "minute", "second", "millisecond"], []),
    "span": (["year", "quarter", "month", "week", "day"], []),
    "unit": (["year", "quarter", "month", "week", "day", "hour", "minute", "second"], []),
    "like": (["a%", "%b%", "_b_", "%_c", "z_rich", "%", "%a%o%", "___"], []),
    "pattern": (["[a-c]+", "\\d+", "^a.", "b*", "\\s", "(a|o)$", "ü|本"], []),
    "format": (["%Y-%m", "%-d/%-m/%y", "%a %b %j", "%A %B", "%H%M%S.%g", "%G-W%V-%u", "%U %W %w", "%I%p %f%%"], []),
    "zone": (["Europe/London", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "UTC"], []),
}


def generate(rng, kind, depth):
    leaves, forms = GRAMMAR[kind]
    if depth <= 0 or not forms or rng.random() < 0.1:
        form = rng.choice(leaves)
    else:
        form = rng.choice(CHOICES).replace("_}", f"{kind}}}") if rng.random() < 0.15 else rng.choice(forms)
    return re.sub(r"{(\w+)}", lambda slot: generate(rng, slot[1], depth - 1), form)


def for_tenon(expression):
    return re.sub("«[^»]*»", "", expression)


def for_duckdb(expression):
    return re.sub("[«»]", "", expression)


def write_table(rng, path):
    def day():
        return datetime.date(2024, 1, 31) + datetime.timedelta(rng.choice((0, 29, rng.randrange(-22000, 3000))))

    def clock():
        return ":".join(f"{rng.randrange(limit):02}" for limit in (24, 60, 60)) + rng.choice(("", ".5", ".000123"))

    with open(path, "w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["row", *TYPES])
        for row in range(ROWS):
            cells = [rng.randrange(-999, 999), rng.randrange(-3, 6), f"{rng.randrange(-9999, 9999) / 100:.2f}",
                     f"{rng.randrange(-8, 8) / 8:.3f}", f"{rng.uniform(-99, 99):.6e}", *rng.choices(WORDS, k=2),
                     rng.choice(("true", "false")), day(), day(), f"{day()} {clock()}", f"{day()} {clock()}", clock()]
            table.writerow([row, *("" if rng.random() < 0.1 else cell for cell in cells)])


def run(tenon, table, *arguments):
    done = subprocess.run([tenon, arguments[0], table, *arguments[1:], "--quiet"], capture_output=True)
    if done.returncode:
        sys.exit(f"{arguments[0]} failed: {done.stderr.decode()}")
    return list(csv.DictReader(io.StringIO(done.stdout.decode(), newline="")))


def agree(kind, ours, theirs):
    if kind in "FX" and ours and theirs:
        return math.isclose(float(ours), float(theirs), rel_tol=1e-12 if kind == "F" else 0)
    return ours == (theirs or "")


def check_round(tenon, table, db, rng):
    """The disagreements, and how many expressions DuckDB could answer."""
    wanted = []
    for kind in rng.choices("IXFSBBDW", k=PER_ROUND):
        expression = generate(rng, kind, rng.randrange(1, 4))
        try:
            rows = db.sql(f"select ({for_duckdb(expression)})::text from t order by row").fetchall()
        except (duckdb.OutOfRangeException, duckdb.ConversionException):
            continue
        wanted.append((kind, for_tenon(expression), [value for value, in rows]))

    formulas = [{"name": f"x{n}", "expression": expression} for n, (_, expression, _) in enumerate(wanted)]
    result = run(tenon, table, "formula", "--columns", json.dumps(formulas))
    faults = []
    for n, (kind, expression, values) in enumerate(wanted):
        pairs = zip(result, values, strict=True)
        wrong = [(row, value) for row, value in pairs if not agree(kind, row[f"x{n}"], value)]
        for row, value in wrong[:1]:
            cells = {name: row[name] for name in TYPES if re.search(rf"\b{name}\b", expression)}
            faults.append(f"{expression} gives {row[f'x{n}']!r}, not {value!r}, for {cells}")
    for _, expression, values in [item for item in wanted if item[0] == "B"][:4]:
        kept = [int(row["row"]) for row in run(tenon, table, "filter", "--where", expression)]
        if kept != [row for row, value in enumerate(values) if value == "true"]:
            faults.append(f"{expression} keeps other rows")
    return faults, len(wanted)


def main(tenon, rounds="15", seed="1"):
    rng, faults, compared = random.Random(int(seed)), [], 0
    with tempfile.TemporaryDirectory() as folder:
        table = str(Path(folder) / "table.csv")
        write_table(rng, table)
        db = duckdb.connect(config={"threads": 1, "ieee_floating_point_ops": False})
        db.sql(f"create table t as from read_csv('{table}', header = true, columns = {({'row': 'int'} | TYPES)})")
        for _ in range(int(rounds)):
            found, count = check_round(tenon, table, db, rng)
            faults += found
            compared += count
    print(*faults, f"{compared} expressions on {ROWS} rows, {len(faults)} disagree", sep="\n")
    return 1 if faults or compared < 0.9 * PER_ROUND * int(rounds) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
