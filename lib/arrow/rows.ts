// `filter` and `take`, on a table or a vector. A batch of a table is a chunk of structs.

import type { Bool, Data, DataType, Float64, Int, RecordBatch, Struct, Table, Vector } from 'apache-arrow';
import { requireSameLength } from '../checks/arrays';
import { readPlainIntegers } from '../checks/indices';
import { refuseOptions } from '../checks/options';
import { typeError, wrongKind, wrongLength } from '../errors';
import { packMask } from '../kernels/logic';
import { integersIn, resolvePlain } from '../kernels/take';
import { where } from '../kernels/where';
import type { Bitmask, IntegerArray, Mask, Scalar } from '../types';
import { Arena } from './layout/arena';
import { joinBits, positions, type Validity } from './layout/bits';
import { vectorOf } from './layout/build';
import { truthOf, validityOf, valuesOf } from './layout/chunks';
import { gather, unpadded } from './layout/gather';
import { admit, arrow, libraryOf } from './layout/library';
import { asUint32, byIndices, byMask, checkIndices, NO_ROW } from './layout/selection';
import { rootClassOf } from './layout/stand-in';
import { isTable, isVector, readCondition, readVector, requireOneType } from './vectors';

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
  if (!isTable(source)) throw wrongKind(fn, 'the first argument', 'an Arrow Table, RecordBatch or Vector', source);
  const { schema, numRows, data } = source;
  const chunks = [data].flat();
  admit(fn, 'the table', source);
  const library = libraryOf(schema.fields[0]?.type ?? chunks[0]?.type ?? new arrow.Null());
  // The source's own classes are those of its copy of Arrow, even where `library` only stands in for that.
  const [firstBatch] = 'batches' in source ? source.batches : [source];
  const Batch = firstBatch ? rootClassOf<typeof RecordBatch>(firstBatch) : library.RecordBatch;
  // Before 21.2 a batch has no metadata, and refuses a third argument.
  const metadata = [(source as RecordBatch).metadata].filter(Boolean) as [Map<string, string>];
  const batchOf = (chunk: Data): RecordBatch => new Batch(schema, chunk as Data<Struct>, ...metadata);
  return {
    name: 'the table',
    length: numRows,
    type: new library.Struct(schema.fields),
    chunks,
    rebuild: (kept) =>
      Array.isArray(data) ? new (rootClassOf<typeof Table>(source))(schema, kept.map(batchOf)) : batchOf(kept[0]),
  };
}

/** The entries of `masks`, in a mask for each chunk. */
function cutLike(chunks: readonly Data[], masks: readonly Bitmask[]): readonly Bitmask[] {
  if (masks.length === chunks.length && masks.every(({ length }, i) => length === chunks[i].length)) return masks;
  let { bits, offset } = joinBits(masks);
  return chunks.map(({ length }) => {
    offset += length;
    return { bits, offset: offset - length, length };
  });
}

/**
 * The rows whose condition is true, as pyarrow's `filter`. False and null both drop a row.
 *
 * @example
 * filter(flights, compare(flights.getChild('delay')!, '>', 60));
 */
export function filter<S extends Source>(source: S, condition: Vector<Bool> | Mask): S;
export function filter(source: Source, condition: unknown, options?: unknown): Source {
  refuseOptions('filter', options);
  const rows = readRows('filter', source);
  const { data, length } = readCondition('filter', 'condition', condition);
  requireSameLength('filter', { name: 'condition', length }, rows);
  const arena = new Arena(rows.chunks.length);
  const masks = cutLike(
    rows.chunks,
    data.map((chunk) => truthOf(unpadded(chunk))),
  );
  const kept: Data[] = [];
  for (const [i, chunk] of rows.chunks.entries()) {
    const selection = byMask(masks[i], arena);
    if (selection.length > 0) kept.push(gather(chunk.type, [chunk], selection));
  }
  if (kept.length === 0) kept.push(gather(rows.type, ...byIndices(rows.chunks, new Uint32Array(0))));
  return rows.rebuild(kept);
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
  if (!isVector(indices)) return [integersIn('take', indices).array as IntegerArray, undefined];
  const { type, data, length } = readVector('take', 'indices', indices);
  if (!arrow.DataType.isInt(type) && !(arrow.DataType.isFloat(type) && type.ArrayType === Float64Array))
    throw typeError('take', `indices must be of an integer type or Float64, but it is of type ${type}`);
  requireOneType('take', 'indices', type, data);
  const joined = data.length === 1 ? unpadded(data[0]) : gather(type, ...byIndices(data, positions(length)));
  const [values, validity] = [valuesOf(joined), validityOf(joined)];
  const numbers = validity && arrow.DataType.isFloat(type) ? where(validity, values, 0) : values;
  return [integersIn('take', numbers).array as IntegerArray, validity];
}

/** `take`, for the function `fn`. */
export function takeRows<S extends Source>(fn: string, source: S, indices: unknown): S {
  const rows = readRows(fn, source);
  if (rows.length >= NO_ROW) throw wrongLength(fn, rows.name, rows.length, `the limit is ${NO_ROW - 1}`);
  const [given, validity] = readIndices(indices, rows.length);
  const [chunks, selection] = byIndices(
    rows.chunks,
    asUint32(checkIndices(fn, given, validity, rows.length)),
    validity,
  );
  if (isVector(source)) requireOneType(fn, rows.name, rows.type, chunks);
  return rows.rebuild([gather(rows.type, chunks, selection)]) as S;
}

/**
 * The rows at `indices`, as pyarrow's `take`, in one chunk. A null index gives a null row. Doubles, which `argmax` gives
 * by groups, must be whole.
 *
 * @throws RangeError for an index outside the rows.
 */
export function take<S extends Source>(
  source: S,
  indices: Vector<Int | Float64> | IntegerArray | Float64Array | readonly (Scalar | null)[],
): S;
export function take(source: Source, indices: unknown, options?: unknown): Source {
  refuseOptions('take', options);
  return takeRows('take', source, indices);
}
