// Sorts rows as pyarrow does: by the last key first, since each sort keeps the order of equal rows.

import type { Data, DataType, Decimal, RecordBatch, Table, Vector } from 'apache-arrow';
import { readArray } from '../checks/arrays';
import { readChoice, readInteger, refuseOptions } from '../checks/options';
import { allocate } from '../elements/allocate';
import { viewAs } from '../elements/types';
import { typeError, wrongKind } from '../errors';
import { filter } from '../kernels/filter';
import { deinterleave } from '../kernels/interleave';
import { takeBits } from '../kernels/internal/columnar';
import { logicalNot } from '../kernels/logic';
import { sortPositions } from '../kernels/order/positions';
import { take as takeElements } from '../kernels/take';
import { kindOf } from '../kinds';
import type { TypedArray } from '../types';
import { positions } from './layout/bits';
import { valuesOf } from './layout/chunks';
import { arrow } from './layout/library';
import { valueTypeOf } from './layout/types';
import { elementsOf, isNumeric, joinArrays, numberRows, planesOf } from './order/columns';
import { readKey, readKeyList, requireKey } from './order/keys';
import { type Key, selectRows } from './order/select';
import { takeRows } from './rows';
import { isTable, isVector, readVector } from './vectors';

export type Direction = 'ascending' | 'descending';

/** A column's name, for an ascending order, or its name and a direction. */
export type SortKey = string | readonly [name: string, direction: Direction];

/** The options of {@link sortIndices} and {@link sortBy}. */
export interface SortOptions {
  /** Gives only so many first rows, which is far faster than sorting all. */
  readonly limit?: number | undefined;
}

/** From such a share of the rows on, selecting them first gains nothing. */
const MOST_SELECTED = 1 / 4;

const DIRECTIONS: Direction[] = ['ascending', 'descending'];

function keyOf(fn: string, vector: Vector, name: string, direction: unknown): Key {
  if (arrow.DataType.isInterval(valueTypeOf(vector.type))) throw typeError(fn, `${vector.type} has no order`);
  return { vector, descends: readChoice(fn, name, direction, DIRECTIONS) === 1 };
}

function readKeys(fn: string, source: unknown, keys: unknown): Key[] {
  if (isVector(source))
    return [
      keyOf(
        fn,
        requireKey(fn, 'the vector', readVector(fn, 'the vector', source)),
        'the direction',
        keys === undefined ? 'ascending' : keys,
      ),
    ];
  if (!isTable(source)) throw wrongKind(fn, 'the first argument', 'an Arrow Table, RecordBatch or Vector', source);
  return readKeyList(fn, 'keys', keys, "['origin', ['delay', 'descending']]").map((key, i) => {
    if (DIRECTIONS.includes(key as Direction) && !source.schema.fields.some(({ name }) => name === key))
      throw typeError(fn, `keys[${i}] is a direction, which goes in a pair with its name, as in [['delay', '${key}']]`);
    const [name, direction] = Array.isArray(key) ? key : [key, 'ascending'];
    return keyOf(fn, readKey(fn, source, `keys[${i}]`, name)[1], `the direction of ${name}`, direction);
  });
}

/** A decimal's words, the least significant first. Only the last has a sign. */
function wordsOf({ bitWidth }: Decimal, chunks: readonly Data[]): TypedArray[] {
  const all = viewAs('Uint32Array', joinArrays(chunks.map(valuesOf)));
  const words = bitWidth === 32 ? [all] : deinterleave(all, bitWidth / 32);
  return words.with(-1, viewAs('Int32Array', words.at(-1) as TypedArray));
}

/** Arrays that have the order of the rows, where a later one counts for more. */
function comparableOf(fn: string, type: DataType, chunks: readonly Data[]): TypedArray[] {
  if (arrow.DataType.isDecimal(type)) return wordsOf(type, chunks);
  if (isNumeric(type, chunks)) return [joinArrays(chunks.map(elementsOf))];
  const [numbers, numbering] = numberRows(fn, type, chunks);
  return [takeElements(numbering.ranksOfStrings(), numbers)];
}

/** `rows` are in the order so far, or undefined if that is the source's. */
function sortRows(fn: string, rows: Uint32Array | undefined, { vector, descends }: Key): Uint32Array {
  const { planes, validity } = planesOf(fn, vector, (type, chunks) => comparableOf(fn, type, chunks));
  const isValid = validity && rows ? takeBits([validity], { chunks: 0, rows }) : validity;
  const all = rows ?? (isValid && positions(vector.length));
  let sorted = all && isValid ? filter(all, isValid) : all;
  for (const plane of planes) {
    const values = readArray(fn, 'the key', sorted ? takeElements(plane, sorted) : plane);
    const order = allocate<Uint32Array>('Uint32Array', values.length);
    sortPositions(values, { descends, tiesZeros: true }, order);
    sorted = sorted ? takeElements(sorted, order) : order;
  }
  return (
    all && isValid ? joinArrays([sorted as Uint32Array, filter(all, logicalNot(isValid))]) : sorted
  ) as Uint32Array;
}

const sortAll = (fn: string, keys: readonly Key[]): Uint32Array =>
  keys.reduceRight<Uint32Array | undefined>((rows, key) => sortRows(fn, rows, key), undefined) as Uint32Array;

function readLimit(fn: string, source: unknown, options: unknown): number {
  // As a callback of `map`, the function gets a position here.
  if (typeof options === 'number') return Infinity;
  const { limit, ...others } = kindOf(options) === 'Object' ? (options as SortOptions) : { limit: undefined };
  const [other] = Object.keys(others);
  const advice = isVector(source) ? '' : "; a direction goes in a pair with its name, as in [['delay', 'descending']]";
  if (other !== undefined) throw typeError(fn, `there is no option ${other}; the options are limit${advice}`);
  if (kindOf(options) !== 'Object') refuseOptions(fn, options, advice);
  return limit === undefined || limit === Infinity ? Infinity : readInteger(fn, 'limit', limit, 0);
}

function indicesFor(fn: string, source: unknown, given: unknown, options: unknown): Uint32Array {
  // A vector's direction may be left out.
  if (isVector(source) && kindOf(given) === 'Object' && options === undefined)
    return indicesFor(fn, source, undefined, given);
  const [limit, keys] = [readLimit(fn, source, options), readKeys(fn, source, given)];
  const { length } = keys[0].vector;
  if (length === 0 || limit === 0) return new Uint32Array(0);
  if (limit >= length) return sortAll(fn, keys);
  if (limit > MOST_SELECTED * length) return sortAll(fn, keys).slice(0, limit);
  const rows = selectRows(fn, keys, limit, (type, chunks) => comparableOf(fn, type, chunks));
  const selected = keys.map(({ vector, descends }) => ({ vector: takeRows(fn, vector, rows), descends }));
  return takeElements(rows, sortAll(fn, selected));
}

/**
 * The positions of the rows in order, as pyarrow's `sort_indices`: equal rows keep their order, -0 ties with 0,
 * and NaN and then null come last in either direction. Strings are in the order of their bytes.
 */
export function sortIndices(
  table: Table | RecordBatch,
  keys: readonly SortKey[],
  options?: SortOptions,
): Uint32Array<ArrayBuffer>;
export function sortIndices(vector: Vector, direction?: Direction, options?: SortOptions): Uint32Array<ArrayBuffer>;
export function sortIndices(vector: Vector, options: SortOptions): Uint32Array<ArrayBuffer>;
export function sortIndices(source: unknown, keys?: unknown, options?: unknown): Uint32Array {
  return indicesFor('sortIndices', source, keys, options);
}

/**
 * The rows in the order of {@link sortIndices}, in one chunk.
 *
 * @example
 * sortBy(flights, ['origin', ['delay', 'descending']], { limit: 10 });
 */
export function sortBy<S extends Table | RecordBatch>(table: S, keys: readonly SortKey[], options?: SortOptions): S;
export function sortBy<S extends Vector>(vector: S, direction?: Direction, options?: SortOptions): S;
export function sortBy<S extends Vector>(vector: S, options: SortOptions): S;
export function sortBy(source: Table | RecordBatch | Vector, keys?: unknown, options?: unknown): unknown {
  return takeRows('sortBy', source, indicesFor('sortBy', source, keys, options));
}
