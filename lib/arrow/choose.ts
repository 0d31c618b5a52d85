import type { Bool, Data, DataType, Float64, Vector } from 'apache-arrow';
import { refuseOptions } from '../checks/options';
import { typeError } from '../errors';
import { where } from '../kernels/where';
import type { Bitmask, TypedArray } from '../types';
import {
  bitAt,
  bothValid,
  chooseBits,
  constantBits,
  joinBits,
  positions,
  totalLength,
  type Validity,
} from './layout/bits';
import { build } from './layout/build';
import { bitsOf, presenceOf, validityOf, valuesOf } from './layout/chunks';
import { gather } from './layout/gather';
import { libraryOf } from './layout/library';
import { byPicks } from './layout/selection';
import { hasDictionary, isSameType, layoutOf, newValues, withNewDictionaryIds } from './layout/types';
import { type ArrowScalar, isListFor, scalarChunk, typeOfScalar } from './scalars';
import { alignChunks, isVector, readBools, readVector, requireOneType, vectorOrEmpty } from './vectors';

/** A batch of rows. `x` and `y` each have a row per entry of `condition`, or one row for all. */
interface Batch {
  readonly condition: Bitmask;
  readonly known: Validity;
  readonly x: Data;
  readonly y: Data;
}

/** For any type, and any number of batches. */
function chooseByPicks(type: DataType, batches: Batch[]): Data {
  const length = totalLength(batches.map(({ condition }) => condition));
  const [chunks, rows] = [new Uint32Array(length), new Uint32Array(length)];
  let start = 0;
  for (const [i, { condition, x, y }] of batches.entries()) {
    const [end, own] = [start + condition.length, positions(condition.length)];
    const [xRows, yRows] = [x, y].map((data) => (data.length === own.length ? own : 0) as Uint32Array);
    where(condition, 2 * i, 2 * i + 1, { out: chunks.subarray(start, end) });
    where(condition, xRows, yRows, { out: rows.subarray(start, end) });
    start = end;
  }
  const validity = batches.some(({ known }) => known)
    ? joinBits(batches.map(({ known, condition }) => known ?? constantBits(condition.length, true)))
    : undefined;
  return gather(
    type,
    batches.flatMap(({ x, y }) => [x, y]),
    byPicks({ chunks, rows }, validity),
  );
}

function chooseRows(type: DataType, batch: Batch): Data {
  const { condition, known, x, y } = batch;
  const { length } = condition;
  const layout = layoutOf(type);
  const repeats = (data: Data): boolean => data.length !== length;
  const isFlat =
    layout === 'bits' || (layout === 'fixed' && (x.stride === 1 || (x.stride > 1 && !repeats(x) && !repeats(y))));
  if (!isFlat) return chooseByPicks(type, [batch]);

  const spread = (mask: Validity): Bitmask =>
    mask?.length === length ? mask : constantBits(length, !mask || bitAt(mask, 0));
  const [xValid, yValid] = [validityOf(x), validityOf(y)];
  const validity = bothValid(known, (xValid ?? yValid) && chooseBits(condition, spread(xValid), spread(yValid)));
  if (layout === 'bits')
    return build(type, length, validity, { values: chooseBits(condition, spread(bitsOf(x)), spread(bitsOf(y))).bits });

  const [ifSet, ifClear] = [x, y].map((data) => (repeats(data) ? data.values[0] : valuesOf(data)) as TypedArray);
  const out = repeats(x) && repeats(y) ? newValues(type, length) : undefined;
  return build(type, length, validity, { values: where(condition, ifSet, ifClear, { components: x.stride, out }) });
}

/** A result with dictionaries is one chunk, so that they are merged once. */
function choose(type: DataType, batches: Batch[]): Vector {
  if (!hasDictionary(type))
    return vectorOrEmpty(
      type,
      batches.map((batch) => chooseRows(type, batch)),
    );
  const renamed = withNewDictionaryIds(type);
  return vectorOrEmpty(renamed, [chooseByPicks(renamed, batches)]);
}

/** A list's scalar is a Vector too. */
const isColumn = (value: unknown, other: unknown): value is Vector =>
  isVector(value) && !(isVector(other) && !isSameType(value.type, other.type) && isListFor(other.type, value));

/**
 * `condition ? x : y` for each row, as pyarrow's `if_else`. A null condition gives null.
 *
 * `x` and `y` are vectors of one type, or scalars that fit it.
 */
export function ifElse<T extends DataType>(
  condition: Vector<Bool>,
  x: Vector<T>,
  y: Vector<T> | ArrowScalar,
): Vector<T>;
export function ifElse<T extends DataType>(condition: Vector<Bool>, x: ArrowScalar, y: Vector<T>): Vector<T>;
export function ifElse(condition: Vector<Bool>, x: number | null, y: number | null): Vector<Float64>;
export function ifElse(condition: Vector<Bool>, x: ArrowScalar, y: ArrowScalar): Vector;
export function ifElse(condition: Vector<Bool>, x: unknown, y: unknown, options?: unknown): Vector {
  refuseOptions('ifElse', options);
  const library = libraryOf(readBools('ifElse', 'condition', condition).type);
  const columns: Record<string, Vector> = {};
  if (isColumn(x, y)) columns.x = readVector('ifElse', 'x', x);
  if (isColumn(y, x)) columns.y = readVector('ifElse', 'y', y);
  const type = (columns.x ?? columns.y)?.type ?? typeOfScalar(library, x === null || typeof y === 'bigint' ? y : x);
  if (columns.y && !isSameType(type, columns.y.type))
    throw typeError('ifElse', `y must be of the type of x (${type}), but it is of type ${columns.y.type}`);
  for (const [name, { data }] of Object.entries(columns)) requireOneType('ifElse', name, type, data);

  const scalars = Object.entries({ x, y }).map(([name, value]) =>
    name in columns ? undefined : scalarChunk('ifElse', name, value, type),
  );
  const batches = alignChunks('ifElse', { condition, ...columns }).map(([truth, ...chunks]) => {
    const [ifSet, ifClear] = scalars.map((scalar) => scalar ?? (chunks.shift() as Data));
    return { condition: bitsOf(truth), known: validityOf(truth), x: ifSet, y: ifClear };
  });
  return choose(type, batches);
}

/** `vector` with `scalar` in place of its nulls, as pyarrow's `fill_null`. */
export function fillNull<T extends DataType>(vector: Vector<T>, scalar: ArrowScalar): Vector<T>;
export function fillNull<T extends DataType>(vector: Vector<T>, scalar: ArrowScalar, options?: unknown): Vector<T> {
  refuseOptions('fillNull', options);
  const { type, data } = readVector('fillNull', 'vector', vector);
  if (isVector(scalar) && isSameType(scalar.type, type))
    throw typeError('fillNull', 'scalar must be one value, but it is a Vector; use ifElse');
  requireOneType('fillNull', 'vector', type, data);
  const y = scalarChunk('fillNull', 'scalar', scalar, type);
  const batches = alignChunks('fillNull', { vector }).map(([x]) => ({
    condition: presenceOf(x),
    known: undefined,
    x,
    y,
  }));
  return choose(type, batches);
}
