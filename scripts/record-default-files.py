"""Records what Polars and DuckDB write by default in test/fixtures/defaults.json.gz: Arrow IPC by name, in base64.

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

ROWS = 300
# In SQL, by name. `n` is a row's number, scrambled, or null.
COLUMNS = {
    "tiny": "(n % 7 - 3)::tinyint",
    "whole": "n - 100",
    "unsigned": "n::ubigint",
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


def written_by_duckdb(relation: duckdb.DuckDBPyRelation) -> bytes:
    batches, file = relation.to_arrow_reader(128), io.BytesIO()
    with pa.ipc.new_stream(file, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return file.getvalue()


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
        "DuckDB": written_by_duckdb(query(COLUMNS | ONLY_DUCKDB)),
    }
    text = json.dumps({name: base64.b64encode(data).decode() for name, data in files.items()})
    path = Path(__file__).parent.parent / "test/fixtures/defaults.json.gz"
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


main()
