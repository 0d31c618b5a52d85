// `filter` and `take`, on a table or a vector. A batch of a table is a chunk of structs.

import type { Bool, Data, Int, RecordBatch, Struct, Table, Vector } from 'apache-arrow';
import { readIntegers, requireSameLength } from '../checks/arrays';
import { readPlainIntegers } from '../checks/indices';
import { newBitmask, readMask } from '../checks/masks';
import { typeError, wrongKind } from '../errors';
import { A, applyTable, packMask } from '../kernels/logic';
import { resolvePlain } from '../kernels/take';
import type { Bitmask, IntegerArray, Mask, Scalar } from '../types';
import { bothValid, positions } from './bits';
import { concat } from './concat';
import { bitsOf, nulls, validityOf, valuesOf } from './data';
import { gather } from './gather';
import { arrow } from './library';
import { byCheckedIndices, byIndices, byMask, type Selection } from './selection';
import { isVector, readBools } from './vectors';

type Source = Table | RecordBatch | Vector;

/** Slicing out one row costs about as much as copying this many. */
const ROWS_PER_SLICE = 2000;

interface Rows {
  readonly name: string;
  readonly length: number;
  readonly type: Data['type'];
  readonly chunks: readonly Data[];
  /** The same kind of thing as the source. */
  rebuild(chunks: Data[]): Source;
}

function readRows(fn: string, source: unknown): Rows {
  if (isVector(source)) {
    const { length, type, data } = source;
    return { name: 'the vector', length, type, chunks: data, rebuild: (chunks) => new arrow.Vector(chunks) };
  }
  if (!(source instanceof arrow.Table || source instanceof arrow.RecordBatch))
    throw wrongKind(fn, 'the first argument', 'an Arrow Table, RecordBatch or Vector', source);
  const { schema, numRows } = source;
  const common = { name: 'the table', length: numRows, type: new arrow.Struct(schema.fields) };
  if (source instanceof arrow.RecordBatch)
    return {
      ...common,
      chunks: [source.data],
      rebuild: ([chunk]) => new arrow.RecordBatch(schema, chunk as Data<Struct>, source.metadata),
    };
  return {
    ...common,
    chunks: source.data,
    rebuild: (chunks) =>
      new arrow.Table(
        schema,
        chunks.map((chunk) => new arrow.RecordBatch(schema, chunk as Data<Struct>)),
      ),
  };
}

function readCondition(condition: unknown): Bitmask {
  if (!isVector(condition)) {
    const mask = readMask('filter', 'condition', condition);
    return applyTable(A, mask, mask, newBitmask(mask.length));
  }
  const truth = concat(condition.type, readBools('filter', 'condition', condition).data);
  return bothValid(bitsOf(truth), validityOf(truth)) as Bitmask;
}

/**
 * The rows whose condition is true, as pyarrow's `filter`. False and null both drop a row.
 *
 * @example
 * filter(flights, compare(flights.getChild('delay'), '>', 60));
 */
export function filter<S extends Source>(source: S, condition: Vector<Bool> | Mask): S {
  const rows = readRows('filter', source);
  const mask = readCondition(condition);
  requireSameLength('filter', { name: 'condition', length: mask.length }, rows);
  const kept: Data[] = [];
  let { offset } = mask;
  for (const chunk of rows.chunks) {
    const selection = byMask({ bits: mask.bits, offset, length: chunk.length });
    if (selection.length > 0) kept.push(gather(chunk, selection));
    offset += chunk.length;
  }
  if (kept.length === 0) kept.push(gather(rows.chunks[0] ?? nulls(rows.type, 0), byIndices(new Uint32Array(0))));
  return rows.rebuild(kept) as S;
}

function readIndices(indices: unknown, rows: number): Selection {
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
    return byCheckedIndices('take', resolved, isValid.includes(false) ? packMask(isValid) : undefined, rows);
  }
  if (!isVector(indices))
    return byCheckedIndices('take', readIntegers('take', 'indices', indices).array as IntegerArray, undefined, rows);
  if (!arrow.DataType.isInt(indices.type))
    throw typeError('take', `indices must be of an integer type, but it is of type ${indices.type}`);
  const data = concat(indices.type, indices.data);
  return byCheckedIndices('take', valuesOf(data) as IntegerArray, validityOf(data), rows);
}

function sliceRow({ type, chunks }: Rows, index: number): Data {
  let row = index;
  for (const chunk of chunks) {
    if (row < chunk.length) return chunk.slice(row, 1);
    row -= chunk.length;
  }
  return nulls(type, 1);
}

/**
 * The rows at `indices`, as pyarrow's `take`, in one chunk. A null index gives a null row.
 *
 * @throws RangeError for an index outside the rows.
 */
export function take<S extends Source>(source: S, indices: Vector<Int> | IntegerArray | readonly (Scalar | null)[]): S {
  const rows = readRows('take', source);
  const selection = readIndices(indices, rows.length);
  if (rows.chunks.length === 1 || selection.length * ROWS_PER_SLICE > rows.length)
    return rows.rebuild([gather(concat(rows.type, rows.chunks), selection)]) as S;
  const few = concat(
    rows.type,
    Array.from(selection.indices(), (index) => sliceRow(rows, index)),
  );
  // One row alone would still be a slice of the source, and keep all its memory.
  return rows.rebuild([gather(few, byIndices(positions(few.length)))]) as S;
}
