"""Records pyarrow's answers in test/fixtures/pyarrow.json.gz: Arrow IPC streams by name, in base64.

Usage: "$(scripts/conda-env python=3.12 pyarrow)/bin/python" scripts/record-arrow-fixtures.py
"""

import base64
import datetime
import decimal
import gzip
import hashlib
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

ROWS = 100
START, LENGTH = 3, 90  # The tests slice every input likewise.
OPERATORS = {
    "<": pc.less,
    "<=": pc.less_equal,
    ">": pc.greater,
    ">=": pc.greater_equal,
    "==": pc.equal,
    "!=": pc.not_equal,
}
WORDS = [
    "",
    "a",
    "ab",
    "b",
    "é",
    "\uffff",
    "😀",
    "thirteen long",
    "thirteen lung",
    "more than thirty-two bytes of text, by a little",
]
MOMENT = datetime.datetime(1970, 1, 3)
PROJECT = Path(__file__).parent.parent

rng = random.Random(1)


def among(*values: Any) -> Callable[[], Any]:
    return lambda: rng.choice(values)


def maybe(make: Callable[[], Any]) -> Any:
    return None if rng.random() < 0.2 else make()


def list_of(make: Callable[[], Any], length: int | None = None) -> Callable[[], list[Any]]:
    return lambda: [make() for _ in range(rng.randrange(4) if length is None else length)]


small, word, blob = among(-1, 0, 1, 2, 100), among(*WORDS), among(*(text.encode() for text in WORDS))
real = among(-0.0, 0.0, 0.5, 2.0, float("nan"), float("inf"))
ticks = among(-1, 0, 2, 172_800, 172_800_000, 172_800_000_000_000, 2**60, 2**60 + 1)

# A type, a maker of its values, and the scalar that the tests use with it.
FLAT: dict[str, tuple[pa.DataType, Callable[[], Any], Any]] = {
    "bool": (pa.bool_(), among(True, False), True),
    "int8": (pa.int8(), small, 2),
    "uint32": (pa.uint32(), among(0, 2, 2**32 - 1), 2),
    "int64": (pa.int64(), among(-1, 2, 2**53, 2**53 + 1), 2**53 + 1),
    "uint64": (pa.uint64(), among(0, 2**63, 2**64 - 1), 2**63),
    "float16": (pa.float16(), real, 0.5),
    "float32": (pa.float32(), real, 0.5),
    "float64": (pa.float64(), real, 0.5),
    "date32": (pa.date32(), small, MOMENT.date()),
    "date64": (pa.date64(), among(0, 172_800_000, -86_400_000), MOMENT.date()),
    "seconds": (pa.timestamp("s"), among(-1, 0, 172_800, 172_801), MOMENT),
    "nanoseconds": (pa.timestamp("ns"), ticks, MOMENT),
    "time": (pa.time64("us"), among(0, 2, 2**33), 2),
    "duration": (pa.duration("ns"), ticks, 2),
    "utf8": (pa.utf8(), word, "thirteen long"),
    "largeUtf8": (pa.large_utf8(), word, "é"),
    "utf8View": (pa.string_view(), word, "thirteen long"),
    "binary": (pa.binary(), blob, b"ab"),
    "dictionary": (pa.dictionary(pa.int8(), pa.utf8()), word, "b"),
}
OTHERS: dict[str, tuple[pa.DataType, Callable[[], Any]]] = {
    "null": (pa.null(), among(None)),
    "decimal": (pa.decimal128(30, 2), among(decimal.Decimal("-1.25"), decimal.Decimal(2**70))),
    "interval": (pa.month_day_nano_interval(), among((1, 2, 3), (4, 5, 2**40))),
    "fixedBinary": (pa.binary(3), among(b"abc", b"xyz")),
    "binaryView": (pa.binary_view(), blob),
    "list": (pa.list_(pa.int32()), list_of(small)),
    "largeList": (pa.large_list(pa.utf8()), list_of(lambda: maybe(word))),
    "fixedList": (pa.list_(pa.float32(), 3), list_of(real, 3)),
    "fixedListOfText": (pa.list_(pa.utf8(), 2), list_of(word, 2)),
    "map": (pa.map_(pa.utf8(), pa.int32()), lambda: [(key, maybe(small)) for key in rng.sample(WORDS, 2)]),
    "nested": (
        pa.struct({"flag": pa.bool_(), "lists": pa.list_(pa.list_(pa.utf8()))}),
        lambda: {"flag": maybe(among(True, False)), "lists": list_of(list_of(word))()},
    ),
}
COLUMNS = {name: column[:2] for name, column in FLAT.items()} | OTHERS
MIXED = [
    ("int8", "float64"),
    ("uint32", "int64"),
    ("int8", "uint32"),
    ("date32", "seconds"),
    ("utf8", "largeUtf8"),
    ("dictionary", "utf8"),
]
CONVERSIONS = [
    *((name, "float32") for name in ("int8", "uint32", "int64", "uint64", "float16", "float64", "bool")),
    *((name, "int16") for name in ("int8", "uint32", "int64", "uint64")),
    ("float32", "float16"),
    ("int8", "uint64"),
    ("decimal", "float64"),
    ("decimal", "float32"),
]

KEYS = [*FLAT, "null", "decimal", "fixedBinary", "binaryView"]
KEY_LISTS = [*KEYS, "bool dictionary", "utf8View float64 date32", "int64 decimal int8 binary"]
SHARES = [0, 0.1, 0.5, 0.75, 1]


def array_of(name: str, rows: int) -> pa.Array:
    data_type, make = COLUMNS[name]
    return pa.array([maybe(make) for _ in range(rows)], data_type)


def unions_of(rows: int) -> dict[str, pa.Array]:
    codes = [rng.choice([3, 7]) for _ in range(rows)]
    offsets = pa.array([codes[:row].count(code) for row, code in enumerate(codes)], pa.int32())
    names, ids = ["int8", "utf8"], pa.array(codes, pa.int8())
    children = [array_of(name, codes.count(code)) for name, code in zip(names, [3, 7], strict=True)]
    return {
        "sparse": pa.UnionArray.from_sparse(ids, [array_of(name, rows) for name in names], names, [3, 7]),
        "dense": pa.UnionArray.from_dense(ids, offsets, children, names, [3, 7]),
    }


def table_of(*chunk_rows: int) -> pa.Table:
    batches = [
        pa.record_batch({name: array_of(name, rows) for name in COLUMNS} | unions_of(rows)) for rows in chunk_rows
    ]
    return pa.Table.from_batches(batches).replace_schema_metadata({"origin": "pyarrow"})


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The same values in a type that every pyarrow kernel takes."""
    simpler = {pa.string_view(): pa.utf8(), pa.binary_view(): pa.binary(), pa.float16(): pa.float32()}
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    return column.cast(simpler[column.type]) if column.type in simpler else column


def reductions_of(left: dict[str, pa.ChunkedArray], mask: pa.ChunkedArray) -> dict[str, pa.Array]:
    """One row each, with NaN dropped, since pyarrow's extremes skip it and its sums do not."""
    added = ["bool", "int8", "uint32", "int64", "float16", "float32", "float64", "null"]
    ordered = [*added, "uint64", "date32", "date64", "seconds", "time"]
    answers = {}
    for function, names in {"sum": added, "mean": added, "min": ordered, "max": ordered}.items():
        for name in names:
            column = left[name]
            for rows, kept in {"all": column, "masked": column.filter(mask), "none": column.slice(0, 0)}.items():
                numbers = kept.filter(pc.invert(pc.is_nan(kept))) if pa.types.is_floating(kept.type) else kept
                answers[f"{function} {name} {rows}"] = pa.array([pc.call_function(function, [numbers])])
    return answers


def formulas_of(left: dict[str, pa.ChunkedArray], right: dict[str, pa.ChunkedArray]) -> dict[str, pa.ChunkedArray]:
    """The tests have the same formulas in JavaScript."""
    x, n = left["float64"], right["int8"].cast(pa.float64())
    return {
        "arithmetic": pc.add(pc.multiply(x, n), left["uint32"].cast(pa.float64())),
        "condition": pc.and_kleene(pc.greater(left["int64"], 2**53), pc.invert(right["bool"])),
        "strings": pc.or_kleene(pc.equal(left["dictionary"], "b"), pc.less(left["utf8View"], right["largeUtf8"])),
        "moments": pc.and_kleene(pc.less(left["date32"], MOMENT.date()), pc.greater_equal(right["seconds"], MOMENT)),
        "half": pc.multiply(left["float16"].cast(pa.float64()), 3),
    }


def groups_of(keys: dict[str, pa.ChunkedArray], values: pa.ChunkedArray) -> pa.Table:
    """In order of first appearance. Adding 0 joins -0 with 0, which pyarrow would keep apart."""
    joined = {name: pc.add(key, 0) if pa.types.is_floating(key.type) else key for name, key in keys.items()}
    table = pa.table(joined | {"row": pa.array(range(len(values))), "value": values})
    verbs = [("row", "min"), ("row", "count"), *(("value", verb) for verb in ("sum", "mean", "min", "max"))]
    return table.group_by(list(keys), use_threads=False).aggregate(verbs).sort_by("row_min")


def orders_of(table: pa.Table, lists: list[str]) -> dict[str, pa.Array]:
    """The directions of several keys alternate, from the one that ends the name."""
    return {
        f"{keys} {first}": pc.sort_indices(table, list(zip(keys.split(), [first, second] * 2, strict=False)))
        for keys in lists
        for first, second in [("ascending", "descending"), ("descending", "ascending")]
    }


def flights_answers() -> dict[str, pa.Table]:
    """An order of 200,000 rows is kept as the digest of its uint32 indices."""
    flights = pa.ipc.open_file(PROJECT / "node_modules/vega-datasets/data/flights-200k.arrow").read_all()
    orders = orders_of(flights, ["time", "distance delay"])
    late = {"delay": flights["delay"], "isLong": pc.greater(flights["distance"], 1000)}
    return {
        "flights by delay isLong": groups_of(late, flights["distance"]),
        "flights by time": groups_of({"time": flights["time"]}, flights["distance"]),
        "flights sorted": pa.table(
            {name: [hashlib.sha256(rows.cast(pa.uint32()).buffers()[1]).hexdigest()] for name, rows in orders.items()}
        ),
        "flights quantile": pa.table({name: pc.quantile(flights[name], SHARES) for name in flights.column_names}),
    }


def stream_of(table: pa.Table) -> str:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return base64.b64encode(sink.getvalue()).decode()


def main() -> None:
    tables = {"left": table_of(13, 70, 17), "right": table_of(50, 50)}
    picks = [maybe(lambda: rng.randrange(LENGTH)) for _ in range(ROWS)]
    tables["indices"] = pa.table({"indices": pa.chunked_array([picks[:9], picks[9:]], pa.int64())})
    left, right = (
        {name: plain(tables[side][name].slice(START, LENGTH)) for name in tables[side].column_names}
        for side in ("left", "right")
    )
    condition, indices = right["bool"], tables["indices"]["indices"].slice(START, LENGTH)
    scalars = {name: pa.scalar(column[2], left[name].type) for name, column in FLAT.items()}

    answers = {
        "filter": {name: pc.filter(column, condition) for name, column in left.items()},
        "take": {name: pc.take(column, indices) for name, column in left.items()},
        "isNull": {name: pc.is_null(column) for name, column in left.items()},
        "ifElse": {name: pc.if_else(condition, left[name], right[name]) for name in left},
        "ifElse scalar": {name: pc.if_else(condition, scalars[name], left[name]) for name in FLAT},
        "fillNull": {name: pc.fill_null(left[name], scalars[name]) for name in FLAT},
        "logic": {
            "and": pc.and_kleene(left["bool"], condition),
            "or": pc.or_kleene(left["bool"], condition),
            "not": pc.invert(condition),
        },
        "between": {
            name: pc.and_kleene(pc.greater_equal(left[name], right[name]), pc.less_equal(left[name], scalars[name]))
            for name in FLAT
        },
        "between scalars": {
            name: pc.and_(pc.greater_equal(left[name], scalars[name]), pc.less_equal(left[name], scalars[name]))
            for name in FLAT
        },
        "isIn": {name: pc.is_in(left[name], pa.array([scalars[name]])) for name in FLAT},
        "isIn with null": {name: pc.is_in(left[name], pa.array([scalars[name], None])) for name in FLAT},
        "isIn a vector": {name: pc.is_in(left[name], right[name].slice(0, 3)) for name in FLAT if "float" not in name},
        "convert": {f"{name} {to}": pc.cast(left[name], to, safe=False) for name, to in CONVERSIONS},
        "vectorize": formulas_of(left, right),
        "reduce": reductions_of(left, condition),
        "sortIndices": orders_of(pa.table({name: left[name] for name in KEYS}), KEY_LISTS),
        "quantile": {
            name: pc.quantile(left[name], SHARES)
            for name in ("int8", "uint32", "int64", "float16", "float64", "decimal")
        },
        "countTrue": {"bool": pa.array([pc.sum(condition).as_py()], pa.float64())},
        "compare": {
            f"{a} {op} {b}": compare(left[a], right[b])
            for a, b in [*((name, name) for name in FLAT), *MIXED]
            for op, compare in OPERATORS.items()
        },
        "compare scalar": {
            f"{name} {op}": compare(left[name], scalars[name]) for name in FLAT for op, compare in OPERATORS.items()
        },
    }
    tables |= {name: pa.table(columns).combine_chunks() for name, columns in answers.items()}
    for keys in KEY_LISTS:
        tables[f"by {keys}"] = groups_of({name: left[name] for name in keys.split()}, right["int8"])
    tables |= flights_answers()
    text = json.dumps({name: stream_of(table) for name, table in tables.items()})
    (PROJECT / "test/fixtures/pyarrow.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


main()
