import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { DataType, tableFromIPC, Vector } from 'apache-arrow';

const streams = JSON.parse(gunzipSync(readFileSync(new URL('../fixtures/pyarrow.json.gz', import.meta.url))));

/** A table that scripts/record-arrow-fixtures.py wrote. */
export const recorded = (name) => tableFromIPC(Buffer.from(streams[name], 'base64'));

function plain(value) {
  if (value instanceof Vector) return valuesOf(value);
  if (ArrayBuffer.isView(value)) return [...value];
  return typeof value === 'object' && value !== null ? Array.from(value, ([key, item]) => [key, plain(item)]) : value;
}

/** A vector's values as Arrow JS reads them, but for timestamps, which it would round to milliseconds. */
export function valuesOf(vector) {
  if (!DataType.isTimestamp(vector.type))
    return Array.from({ length: vector.length }, (_, row) => plain(vector.get(row)));
  return vector.data.flatMap((data) =>
    Array.from({ length: data.length }, (_, row) => (data.getValid(row) ? data.values[row] : null)),
  );
}
