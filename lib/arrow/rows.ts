// `filter` and `take`, on a table or a vector. A batch of a table is a chunk of structs.

import type { Bool, Data, DataType, Int, RecordBatch, Struct, Table, Vector } from 'apache-arrow';
import { readIntegers, requireSameLength } from '../checks/arrays';
import { readPlainIntegers } from '../checks/indices';
import { typeError, wrongKind, wrongLength } from '../errors';
import { packMask } from '../kernels/logic';
import { resolvePlain } from '../kernels/take';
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
export function filter<S extends Source>(source: S, condition: Vector<Bool> | Mask): S {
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
  const [chunks, selection] = byIndices(
    rows.chunks,
    asUint32(checkIndices('take', given, validity, rows.length)),
    validity,
  );
  if (isVector(source)) requireOneType('take', rows.name, rows.type, chunks);
  return rows.rebuild([gather(rows.type, chunks, selection)]) as S;
}
