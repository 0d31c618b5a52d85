"""The grouped jobs and the query as the peers write them."""

from collections.abc import Callable
from typing import Any

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from forms import Forms
from numpy import ndarray as Array


def versions() -> str:
    return f"DuckDB {duckdb.__version__}"


def grouped(frame: pl.DataFrame, keys: list[str], *results: pl.Expr, where: pl.Expr | None = None) -> Forms:
    """In both engines. The answer is sorted by its keys, which are then dropped."""
    rows = frame.lazy() if where is None else frame.lazy().filter(where)
    plan = rows.group_by(keys).agg(result.alias(f"{i}") for i, result in enumerate(results)).sort(keys).drop(keys)
    return {
        "Polars:in memory": lambda: plan.collect(engine="in-memory").to_numpy(),
        "Polars:streaming": lambda: plan.collect(engine="streaming").to_numpy(),
    }


def five_sums(by: Array, q: Array, p: Array, d: Array, t: Array) -> Forms:
    keys = by.astype(np.intp)

    def counted() -> Array:
        net = p * (1 - d)
        return np.stack([np.bincount(keys, weights, 4) for weights in (q, p, net, net * (1 + t), d)], 1)

    net = pl.col("p") * (1 - pl.col("d"))
    results = (pl.col("q"), pl.col("p"), net, net * (1 + pl.col("t")), pl.col("d"))
    frame = pl.DataFrame({"by": by, "q": q, "p": p, "d": d, "t": t})
    return {"NumPy": counted, **grouped(frame, ["by"], *(result.sum() for result in results))}


def one_sum(by: Array, x: Array, groups: Array) -> Forms:
    keys, plan = by.astype(np.intp), pl.DataFrame({"by": by, "x": x}).lazy().group_by("by").sum()

    def scattered() -> Array:
        sums, out = plan.collect(), np.zeros(groups[0])
        out[sums["by"].to_numpy()] = sums["x"].to_numpy()
        return out

    return {"NumPy": lambda: np.bincount(keys, x, groups[0]), "Polars": scattered}


def byte_histogram(x: Array) -> Forms:
    return {"NumPy": lambda: np.bincount(x, minlength=256), **grouped(pl.DataFrame({"x": x}), ["x"], pl.len())}


def bins(x: Array) -> Forms:
    column = pl.Series(x)
    return {
        "NumPy:histogram": lambda: np.histogram(x, 50, (-4, 4))[0],
        "NumPy:bincount": lambda: np.bincount(((x + 4) * 6.25).astype(np.intp), minlength=50),
        "Polars": lambda: column.hist(np.linspace(-4, 4, 51).tolist())["count"],
    }


def cosine(x: Array, query: Array) -> Forms:
    rows, length = x.reshape(-1, len(query)), np.linalg.norm(query)
    return {"NumPy": lambda: rows @ query / (np.sqrt(np.vecdot(rows, rows)) * length)}


def correlation(x: Array, y: Array) -> Forms:
    a, b = pl.col("x"), pl.col("y")
    sums = [each.sum().alias(f"{i}") for i, each in enumerate((a, b, a * a, b * b, a * b))]
    frame = pl.DataFrame({"x": x, "y": y})
    return {
        "NumPy": lambda: [x.sum(), y.sum(), x @ x, y @ y, x @ y],
        "Polars": lambda: frame.select(sums).row(0),
    }


def factorize(x: Array) -> Forms:
    column = pa.array(x)
    return {"pyarrow": lambda: column.dictionary_encode().indices}


QUERY_1 = """
select sum(quantity), sum(price), sum(price * (1 - discount)), sum(price * (1 - discount) * (1 + tax)),
  avg(quantity), avg(price), avg(discount), count(*)
from {} where shipped <= date '1998-09-02' group by flag, status order by flag, status
"""


def query_1(file: Array) -> Forms:
    """Each has the table in its own format before the clock starts."""
    table = pa.ipc.open_file(pa.py_buffer(file)).read_all()
    database = duckdb.connect(config={"threads": 1})
    database.register("arrow", table)
    database.execute("create table own as from arrow")
    quantity, price, discount = pl.col("quantity"), pl.col("price"), pl.col("discount")
    net = price * (1 - discount)
    sums = (each.sum() for each in (quantity, price, net, net * (1 + pl.col("tax"))))
    means = (each.mean() for each in (quantity, price, discount))
    is_shipped = pl.col("shipped") <= pl.date(1998, 9, 2)
    return {
        "DuckDB:arrow": lambda: database.execute(QUERY_1.format("arrow")).fetchall(),
        "DuckDB:own": lambda: database.execute(QUERY_1.format("own")).fetchall(),
        **grouped(pl.DataFrame(table), ["flag", "status"], *sums, *means, pl.len(), where=is_shipped),
    }


def first_rows(x: Array) -> Forms:
    table, database = pa.table({"x": x}), duckdb.connect(config={"threads": 1})
    database.register("arrow", table)
    database.execute("create table own as from arrow")
    return {
        "DuckDB": lambda: database.execute("select rowid from own order by x desc limit 10").fetchall(),
        "pyarrow": lambda: pc.select_k_unstable(table, 10, [("x", "descending")]),
    }


def among_ids(ids: Array, members: Array) -> Forms:
    column, values = pa.array(ids), pa.array(members)
    series, others = pl.Series(ids), pl.Series(members).implode()
    return {"pyarrow": lambda: pc.is_in(column, values).true_count, "Polars": lambda: series.is_in(others).sum()}


GROUPS: dict[str, Callable[..., Any]] = {
    "five sums by 4": five_sums,
    **{
        f"sum by {keys}": one_sum
        for keys in ("1,000", "a million", "1,000, one hot", "1,000, sorted", "1,000, strided")
    },
    "byte histogram": byte_histogram,
    "50 bins": bins,
    "cosine": cosine,
    "correlation": correlation,
    "factorize": factorize,
    "query 1": query_1,
    "first 10 rows": first_rows,
    "isIn, 64-bit ids": among_ids,
    # We race ourselves in these.
    **{f"groupBy, {dictionaries}": dict for dictionaries in ("one dictionary", "delta dictionaries")},
    **{f"dot by {way}, {floats}": dict for way in ("sum", "a loop") for floats in ("float32", "float16")},
}
