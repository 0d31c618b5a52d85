import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { DataType, tableFromIPC, tableToIPC, Vector } from 'apache-arrow';

/** By name, the bytes of the Arrow files in a fixture. */
export function filesIn(fixture) {
  const files = JSON.parse(gunzipSync(readFileSync(new URL(`../fixtures/${fixture}.json.gz`, import.meta.url))));
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text, 'base64')]));
}

const streams = filesIn('pyarrow');

/** A table that scripts/record-arrow-fixtures.py wrote. */
export const recorded = (name) => tableFromIPC(Uint8Array.from(streams[name]));

export const throughIpc = (table) => tableFromIPC(tableToIPC(table));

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
