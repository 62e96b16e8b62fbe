"""The yardstick's jobs for expressions: a filter, and formulas on money, text and dates."""
import polars as pl
from workloads import ORDERS, Workload, generated, peers, pipeline, scan

LINES = generated(table=("n(5000000)", ORDERS + ", 1 + r(6, 20) as qty"))
FORMULAS = {
    "total": "amount * qty + 4.95",
    "size": "case when total >= 5000 then 'large' when total >= 500 then 'medium' else 'small' end",
    "code": "upper(left(status, 2)) || '-' || substr(sku, 5, 4)",
    "due": "day + 30",
    "quarter": "quarter(day)",
}
CONDITION = "status in ('paid', 'shipped') and amount * qty > 5000 and day >= '2025-07-01'"

TYPES = "{'amount': 'decimal(9,2)', 'qty': 'int', 'day': 'date'}"
TABLE = f"read_csv('table.csv', all_varchar=true, types={TYPES})"


def lines():
    return scan("table", amount=pl.Decimal(18, 2), qty=pl.Int32, day=pl.Date)


def formulas_in_polars():
    total, day = pl.col("total"), pl.col("day")
    priced = lines().with_columns(total=pl.col("amount") * pl.col("qty") + pl.lit("4.95").cast(pl.Decimal(18, 2)))
    smaller = pl.when(total >= 500).then(pl.lit("medium")).otherwise(pl.lit("small"))
    return priced.with_columns(
        size=pl.when(total >= 5000).then(pl.lit("large")).otherwise(smaller),
        code=pl.col("status").str.head(2).str.to_uppercase() + "-" + pl.col("sku").str.slice(4, 4),
        due=day + pl.duration(days=30),
        quarter=day.dt.quarter(),
    )


def filter_in_polars():
    return lines().filter(
        pl.col("status").is_in(["paid", "shipped"]),
        pl.col("amount") * pl.col("qty") > 5000,
        pl.col("day") >= pl.date(2025, 7, 1),
    )


COLUMNS = [{"name": name, "expression": expression} for name, expression in FORMULAS.items()]
SELECTED = ", ".join(f"{expression} as {name}" for name, expression in FORMULAS.items())

WORKLOADS = {
    "formula": Workload(
        LINES,
        pipeline("formula", {"columns": COLUMNS}, files=("table",)),
        peers(f"select *, {SELECTED} from {TABLE}", formulas_in_polars),
    ),
    "filter": Workload(
        LINES,
        pipeline("filter", {"where": CONDITION}, files=("table",)),
        peers(f"from {TABLE} where {CONDITION}", filter_in_polars),
    ),
}
