"""Records what Polars and DuckDB write by default in test/fixtures/defaults.json.gz: Arrow IPC by name, in base64.
test/fixtures/default-answers.json.gz gets pyarrow's answers for each file, in a column for each formula.

Usage: "$(scripts/conda-env python=3.12 pyarrow polars python-duckdb)/bin/python" scripts/record-default-files.py
"""

import base64
import gzip
import io
import json
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

ROWS = 300
# In SQL, by name. `n` is a row's number, scrambled, or null.
COLUMNS = {
    "tiny": "(n % 7 - 3)::tinyint",
    "whole": "n - 100",
    "unsigned": "n::ubigint",
    "id": "(n - 140) * 32000000000000001",
    "single": "(n / 100)::float",
    "double": "n / 8",
    "money": "(n / 100)::decimal(12, 2)",
    "flag": "n % 3 = 0",
    "short": "'id' || n % 270",
    "long": "'a name past twelve bytes ' || n % 11",
    "mixed": "repeat('é', n % 9)",
    "blank": "left('a', n * 0)",
    "bytes": "encode('b' || n % 5)",
    "choice": "['low', 'high', 'mid'][n % 3 + 1]::enum('low', 'mid', 'high')",
    "day": "date '1969-12-01' + n::int",
    "moment": "timestamp '2024-02-29' + to_microseconds(n * 1001)",
    "fine": "(timestamp '2024-02-29' + to_microseconds(n))::timestamp_ns",
    "zoned": "timestamptz '2024-02-29 00:00:00+00' + to_seconds(n)",
    "clock": "time '08:00:00' + to_seconds(n)",
    "list": "range(n % 4)",
    "words": "['a', 'id' || n]",
    "pair": "[n, 1]::float[2]",
    "embedding": "if(n is null, null, [(n * k % 17 - 8) / 8 for k in range(80)])::float[80]",
    "point": "{'x': n, 'name': 'p' || n % 3}",
    "nothing": "null",
}
ONLY_DUCKDB = {
    "huge": "n::hugeint * 10000000000000000000",
    "span": "to_days(n::int)",
    "map": "map {'k': n}",
    "uuid": "md5((n % 5)::varchar)::uuid",
}


def query(columns: dict[str, str]) -> duckdb.DuckDBPyRelation:
    fields = ", ".join(f'{value} as "{name}"' for name, value in columns.items())
    return duckdb.sql(f"select {fields} from (select if(i % 13 = 5, null, i * 37 % 281) n from range({ROWS}) t(i))")


def written_by_polars(frame: pl.DataFrame) -> bytes:
    file = io.BytesIO()
    frame.write_ipc(file)
    return file.getvalue()


def streamed(batches: pa.RecordBatchReader) -> bytes:
    file = io.BytesIO()
    with pa.ipc.new_stream(file, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return file.getvalue()


def answers_for(file: bytes) -> pa.Table:
    table = (pa.ipc.open_file if file.startswith(b"ARROW1") else pa.ipc.open_stream)(file).read_all()
    names = "tiny whole unsigned id money day moment fine clock"
    tiny, whole, unsigned, ids, money, day, moment, fine, clock = (table[name] for name in names.split())
    cents = pc.cast(pc.cast(money, pa.string()), pa.float64())
    answers = {
        "({ whole }) => whole * 2": pc.multiply(whole, 2.0),
        "({ whole, unsigned, tiny }) => (whole + unsigned) / 8 - tiny": pc.subtract(
            pc.divide(pc.add(whole, unsigned), 8.0), tiny
        ),
        "({ id }) => id * 1000003n + 7n": pc.add(pc.multiply(ids, 1000003), 7),
        "({ id }) => id / 1000n": pc.divide(ids, 1000),
        "({ id }) => (id >> 17n) ^ id": pc.bit_wise_xor(pc.shift_right(ids, 17), ids),
        "({ id, tiny }) => id - 1n + tiny": pc.add(pc.subtract(ids, 1), tiny),
        "({ id, whole }) => (whole === 0 ? 0n : BigInt(id) / whole)": pc.if_else(
            pc.equal(whole, 0), 0, pc.divide(ids, pc.if_else(pc.equal(whole, 0), 1, whole))
        ),
        "({ money }) => money > 1.25": pc.greater(cents, 1.25),
        "({ money, whole }) => money * whole": pc.multiply(cents, whole),
        "({ fine, moment }) => moment - fine": pc.subtract(moment, fine),
        "({ fine, moment }) => Math.max(fine, moment)": pc.max_element_wise(fine, moment.cast(fine.type)),
        "({ moment }) => moment + 1500": pc.add(moment, pa.scalar(1500, pa.duration("ms"))),
        "({ moment }) => moment": moment.cast(pa.date32()),
        "({ day }) => day": day.cast(pa.timestamp("us")),
        "({ clock }) => clock - clock": pc.subtract(clock, clock),
    }
    if "wait" in table.column_names:
        answers["({ wait }) => wait + wait"] = pc.add_checked(table["wait"], table["wait"])
        answers["({ wait, moment }) => moment - wait"] = pc.subtract_checked(moment, table["wait"])
    items = table["embedding"].to_pylist()
    answers["dot"] = pa.array(row and pc.sum(pc.multiply(row, list(range(80)))).as_py() for row in items)
    answers["isIn"] = pc.is_in(ids, ids[:40])
    return pa.table(answers)


def save(fixture: str, files: dict[str, bytes]) -> None:
    text = json.dumps({name: base64.b64encode(data).decode() for name, data in files.items()})
    path = Path(__file__).parent.parent / f"test/fixtures/{fixture}.json.gz"
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    frame = query(COLUMNS).pl()
    frame = frame.with_columns(
        category=pl.col("short").cast(pl.Categorical),
        choice=pl.col("choice").cast(pl.String).cast(pl.Enum(["low", "mid", "high"])),
        wait=pl.col("moment") - pl.col("moment").min(),
        nothing=pl.lit(None),
    )
    files = {
        "Polars": written_by_polars(frame),
        "Polars, filtered and joined end to end": written_by_polars(pl.concat([frame.filter("flag"), frame[7:200]])),
        "DuckDB": streamed(query(COLUMNS | ONLY_DUCKDB).to_arrow_reader(128)),
    }
    save("defaults", files)
    save("default-answers", {name: streamed(answers_for(file).to_reader()) for name, file in files.items()})


main()
