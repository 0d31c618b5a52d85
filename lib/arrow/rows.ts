// `filter` and `take`, on a table or a vector. A batch of a table is a chunk of structs.

import type { Bool, Data, DataType, Int, RecordBatch, Struct, Table, Vector } from 'apache-arrow';
import { readIntegers, requireSameLength } from '../checks/arrays';
import { readPlainIntegers } from '../checks/indices';
import { readMask } from '../checks/masks';
import { typeError, wrongKind, wrongLength } from '../errors';
import { newBitmask } from '../kernels/internal/results';
import { A, applyTable, packMask } from '../kernels/logic';
import { resolvePlain } from '../kernels/take';
import type { Bitmask, IntegerArray, Mask, Scalar } from '../types';
import { bothValid, joinBits, positions, type Validity } from './layout/bits';
import { vectorOf } from './layout/build';
import { bitsOf, validityOf, valuesOf } from './layout/chunks';
import { gather, unpadded } from './layout/gather';
import { admit, arrow, libraryOf } from './layout/library';
import { byIndices, byMask, checkIndices, NO_ROW } from './layout/selection';
import { isVector, readBools, readVector, requireOneType } from './vectors';

type Source = Table | RecordBatch | Vector;

interface Rows {
  readonly name: string;
  readonly length: number;
  readonly type: DataType;
  readonly chunks: readonly Data[];
  /** The same kind of thing as the source. */
  rebuild(chunks: Data[]): Source;
}

function readRows(fn: string, source: unknown): Rows {
  if (isVector(source)) {
    const { length, type, data } = readVector(fn, 'the vector', source);
    return { name: 'the vector', length, type, chunks: data, rebuild: vectorOf };
  }
  if (!(source as Table | undefined)?.schema?.fields || typeof (source as Table).getChildAt !== 'function')
    throw wrongKind(fn, 'the first argument', 'an Arrow Table, RecordBatch or Vector', source);
  const { schema, numRows, data } = source as Table | RecordBatch;
  const chunks = [data].flat();
  const model = schema.fields[0]?.type ?? chunks[0]?.type ?? new arrow.Null();
  admit(fn, 'the table', model, chunks[0]);
  const library = libraryOf(model);
  // Before 21.2 a batch has no metadata, and refuses a third argument.
  const metadata = [(source as RecordBatch).metadata].filter(Boolean) as [Map<string, string>];
  const batchOf = (chunk: Data): RecordBatch => new library.RecordBatch(schema, chunk as Data<Struct>, ...metadata);
  return {
    name: 'the table',
    length: numRows,
    type: new library.Struct(schema.fields),
    chunks,
    rebuild: (kept) => (Array.isArray(data) ? new library.Table(schema, kept.map(batchOf)) : batchOf(kept[0])),
  };
}

function readCondition(condition: unknown): Bitmask {
  if (!isVector(condition)) {
    const mask = readMask('filter', 'condition', condition);
    return applyTable(A, mask, mask, newBitmask(mask.length));
  }
  const chunks = readBools('filter', 'condition', condition).data.map(unpadded);
  return joinBits(chunks.map((chunk) => bothValid(bitsOf(chunk), validityOf(chunk)) as Bitmask));
}

/**
 * The rows whose condition is true, as pyarrow's `filter`. False and null both drop a row.
 *
 * @example
 * filter(flights, compare(flights.getChild('delay')!, '>', 60));
 */
export function filter<S extends Source>(source: S, condition: Vector<Bool> | Mask): S {
  const rows = readRows('filter', source);
  const mask = readCondition(condition);
  requireSameLength('filter', { name: 'condition', length: mask.length }, rows);
  const kept: Data[] = [];
  let { offset } = mask;
  for (const chunk of rows.chunks) {
    const selection = byMask({ bits: mask.bits, offset, length: chunk.length });
    if (selection.length > 0) kept.push(gather(chunk.type, [chunk], selection));
    offset += chunk.length;
  }
  if (kept.length === 0) kept.push(gather(rows.type, ...byIndices(rows.chunks, new Uint32Array(0))));
  return rows.rebuild(kept) as S;
}

function readIndices(indices: unknown, rows: number): [IntegerArray, Validity] {
  if (Array.isArray(indices)) {
    const isValid = indices.map((index) => index !== null);
    const integers = readPlainIntegers(
      'take',
      'indices',
      indices.map((index) => (index === null ? 0 : index)),
    );
    const resolved = isValid.includes(true)
      ? resolvePlain('take', integers, rows, 'raise')
      : new Uint32Array(indices.length);
    return [resolved, isValid.includes(false) ? packMask(isValid) : undefined];
  }
  if (!isVector(indices)) return [readIntegers('take', 'indices', indices).array as IntegerArray, undefined];
  const { type, data, length } = readVector('take', 'indices', indices);
  if (!arrow.DataType.isInt(type))
    throw typeError('take', `indices must be of an integer type, but it is of type ${type}`);
  requireOneType('take', 'indices', type, data);
  const joined = data.length === 1 ? unpadded(data[0]) : gather(type, ...byIndices(data, positions(length)));
  return [valuesOf(joined) as IntegerArray, validityOf(joined)];
}

/**
 * The rows at `indices`, as pyarrow's `take`, in one chunk. A null index gives a null row.
 *
 * @throws RangeError for an index outside the rows.
 */
export function take<S extends Source>(source: S, indices: Vector<Int> | IntegerArray | readonly (Scalar | null)[]): S {
  const rows = readRows('take', source);
  if (rows.length >= NO_ROW) throw wrongLength('take', rows.name, rows.length, `the limit is ${NO_ROW - 1}`);
  const [given, validity] = readIndices(indices, rows.length);
  const [chunks, selection] = byIndices(rows.chunks, checkIndices('take', given, validity, rows.length), validity);
  if (isVector(source)) requireOneType('take', rows.name, rows.type, chunks);
  return rows.rebuild([gather(rows.type, chunks, selection)]) as S;
}
