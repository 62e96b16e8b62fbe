"""Shapes of input that make joins slow when nobody has thought of them."""

import duckdb
import polars as pl

from workloads import CUSTOMERS, ORDERS, Workload, generated, on_customer, peers, pick, pipeline, scan, text, ticks

EVERY_IGNORE = ["case", "accents", "punctuation", "spaces", "allSpaces", "leadingZeros"]
N_FILES = 1000
N_LINKS = 250


def join_on_key(left, right, as_number=False):
    """A left join on `k`, given each file's rows and columns."""
    types = {"k": pl.Int64} if as_number else {}
    cast = "::bigint" if as_number else ""
    return Workload(
        generated(left=left, right=right),
        pipeline("join", {"on": ["k"]}),
        peers(
            f"select l.*, r.* exclude (k) from {text('left')} left join {text('right')} on l.k{cast} = r.k{cast}",
            lambda: scan("left", **types).join(scan("right", **types), on="k", how="left"),
        ),
    )


def many_columns(prefix):
    return ", ".join(f" r({c}, 1000) as {prefix}{c}" for c in range(1000))


def greek_name(number):
    letters = f"translate(substr(md5(({number})::text), 1, 12), '0123456789abcdef', 'αβγδέζηθίκλμνξόπ')"
    return f"{letters} || ' дом ' || ({number})"


def ignoring():
    def in_sql(side):
        return f"ltrim(regexp_replace(strip_accents(lower({side}.k)), '[\\pP\\s]', '', 'g'), '0')"

    def keyed(name):
        plain = pl.col("k").str.to_lowercase().str.normalize("NFD").str.replace_all(r"[\p{Mn}\pP\s]", "")
        return scan(name).with_columns(plain=plain.str.strip_chars_start("0"))

    return Workload(
        generated(
            left=("n(2000000)", f"'00' || upper({greek_name(' r(1, n(220000))')}) || '!' as k, i as visit"),
            right=("n(200000)", f"{greek_name('i')} as k, i as owner"),
        ),
        pipeline("lookup", {"keyColumn": "k", "ignore": EVERY_IGNORE}),
        peers(
            f"select l.*, owner from {text('left')} left join {text('right')} on {in_sql('l')} = {in_sql('r')}",
            lambda: keyed("left").join(keyed("right").drop("k"), on="plain", how="left").drop("plain"),
        ),
    )


def as_of_with(make, by):
    def side(name):
        return scan(name).with_columns(t=pl.col("ts").str.to_datetime("%Y-%m-%d %H:%M:%S%.f")).sort("t")

    return Workload(
        make,
        pipeline("asofJoin", {"keyColumn": "ts", "byColumns": by, "direction": "backward", "columns": ["price"]}),
        peers(
            f"""select l.* exclude (t), price from (select *, ts::timestamp t from {text("left")}) l
                asof left join (select *, ts::timestamp t from {text("right")}) r
                on {"".join(f"l.{key} = r.{key} and " for key in by)} l.t >= r.t""",
            lambda: (
                side("left")
                .join_asof(side("right").select("t", "price", *by), on="t", by=by or None, check_sortedness=False)
                .drop("t")
            ),
        ),
    )


def unequal(left, right, conditions):
    """An inner join on (left column, operator, right column) conditions."""
    methods = {"<=": "le", ">=": "ge"}
    return Workload(
        generated(left=left, right=right),
        pipeline("join", {"kind": "inner", "on": [{"left": a, "op": op, "right": b} for a, op, b in conditions]}),
        peers(
            "from 'left.csv' join 'right.csv' on " + " and ".join(" ".join(condition) for condition in conditions),
            lambda: pl.scan_csv("left.csv").join_where(
                pl.scan_csv("right.csv"), *(getattr(pl.col(a), methods[op])(pl.col(b)) for a, op, b in conditions)
            ),
        ),
    )


def small_files():
    names = [f"part{number:04}" for number in range(N_FILES)]
    return Workload(
        generated(**{name: ("n(2000)", ORDERS) for name in names}),
        pipeline("union", {}, files=names),
        peers(
            "from read_csv('part*.csv', all_varchar=true, union_by_name=true)",
            lambda: pl.concat([scan(name) for name in names], how="diagonal"),
        ),
    )


def chain():
    """Each link looks a step up, moves on by it, drops a few rows and then the step."""
    nodes = pipeline("lookup", {})[:2]
    for link in range(N_LINKS):
        for block, settings in (
            ("lookup", {"keyColumn": "k"}),
            ("formula", {"columns": [{"name": "k", "expression": "(k + step) % 1000"}]}),
            ("filter", {"where": f"id <> {link}"}),
            ("select", {"drop": ["step"]}),
        ):
            last = nodes[-1]["id"] if len(nodes) > 2 else "left"
            inputs = {"left": last, "right": "right"} if block == "lookup" else {"table": last}
            nodes.append({"id": f"{block}{link}", "block": block, "inputs": inputs, "settings": settings})
    nodes.append({"id": "out", "block": "write", "inputs": {"table": nodes[-1]["id"]}, "settings": {"path": "out.csv"}})

    def in_polars():
        frame, steps = pl.read_csv("left.csv"), pl.read_csv("right.csv")
        for link in range(N_LINKS):
            frame = frame.join(steps, on="k", how="left").with_columns(k=(pl.col("k") + pl.col("step")) % 1000)
            frame = frame.filter(pl.col("id") != link).drop("step")
        frame.write_csv("out.csv")

    def in_duckdb():
        db = duckdb.connect(config={"preserve_insertion_order": False})
        db.sql("create table t as from 'left.csv'; create table steps as from 'right.csv'")
        for first in range(0, N_LINKS, 10):
            query = "from t"
            for link in range(first, first + 10):
                query = f"select id, (k + step) % 1000 as k from ({query}) left join steps using (k) where id <> {link}"
            db.sql(f"create or replace table t as {query}")
        db.sql("copy t to 'out.csv' (header)")

    make = generated(left=("n(200000)", "i as id, r(1, 1000) as k"), right=("1000", "i as k, r(2, 1000) as step"))
    return Workload(make, nodes, {"duckdb": in_duckdb, "polars": in_polars})


PREFIX = "'https://shop.example.com/catalogue/spare-parts/by-maker/and-by-model/item?id='"
NESTS = "n(400000) // 8"
WORKLOADS = {
    "skew": join_on_key(
        ("n(5000000)", "if(i % 2 = 0, 7, r(1, n(500000)) * 1009) as k, i as visit"),
        ("n(500000)", f"if(i = 0, 7, i * 1009) as k, {pick(2, 'North', 'South')} as region"),
        as_number=True,
    ),
    "distinct-keys": join_on_key(
        ("n(3000000)", "md5(i::text) as k, i as a"), ("n(3000000)", "md5(((i * 7919) % n(3300000))::text) as k, i as b")
    ),
    "long-keys": join_on_key(
        ("n(2000000)", f"{PREFIX} || r(1, n(550000)) as k, i as a"), ("n(500000)", f"{PREFIX} || i as k, i as b")
    ),
    "colliding-keys": join_on_key(
        ("n(5000000)", " r(1, n(550000)) << 32 as k, i as a"), ("n(500000)", "i << 32 as k, i as b"), as_number=True
    ),
    "wide": join_on_key(("n(20000)", f"i as k, {many_columns('a')}"), ("n(20000)", f"i as k, {many_columns('b')}")),
    "long-cells": join_on_key(
        ("n(20000)", " r(1, n(2000)) as k, repeat(md5(i::text), 320) as a"),
        ("n(2000)", "i as k, repeat(md5(i::text) || ', \"x\"', 280) as b"),
    ),
    "non-latin": ignoring(),
    "crlf": Workload(
        generated(
            left=("n(5000000)", ORDERS, r", new_line '\r\n'"), right=("n(500000)", CUSTOMERS, r", new_line '\r\n'")
        ),
        pipeline("join", {"on": ["customer"]}),
        peers(f"from {text('left')} left join {text('right')} using (customer)", on_customer),
    ),
    "huge-right": join_on_key(
        ("n(1000)", " r(1, n(11000000)) * 3 as k, i as a"),
        ("n(10000000)", "i * 3 as k, md5(i::text) as b"),
        as_number=True,
    ),
    "asof-one-group": as_of_with(ticks(1000003), []),
    "asof-many-groups": as_of_with(ticks(1000003, "n(1000000)"), ["ticker"]),
    "nested-ranges": unequal(
        ("n(1000000)", f"i as visit, r(1, {NESTS} * 1000) as point"),
        (
            "n(400000)",
            f"if(i = 0, 0, i // 8 * 1000 + i % 8 * 60) as low,"
            f" if(i = 0, {NESTS}, i // 8) * 1000 + 999 - i % 8 * 60 as high",
        ),
        [("point", ">=", "low"), ("point", "<=", "high")],
    ),
    "two-inequalities": unequal(
        ("n(2000000)", " r(1, n(1000000) * 100) as opens, r(1, n(1000000) * 100) + r(2, 200) as closes"),
        ("n(1000000)", " r(3, n(1000000) * 100) as starts, r(3, n(1000000) * 100) + r(4, 200) as ends"),
        [("opens", "<=", "ends"), ("closes", ">=", "starts")],
    ),
    "small-files": small_files(),
    "chain": chain(),
}
