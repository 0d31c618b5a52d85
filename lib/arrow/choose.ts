import type { Bool, Data, DataType, Float64, Vector } from 'apache-arrow';
import { typeError } from '../errors';
import { where } from '../kernels/where';
import type { Bitmask, TypedArray } from '../types';
import { bothValid, chooseBits, constantBits, positions, type Validity } from './bits';
import { concat } from './concat';
import { bitsOf, build, layoutOf, presenceOf, validityOf, valuesOf } from './data';
import { gather } from './gather';
import { arrow } from './library';
import { shifted } from './offsets';
import { type ArrowScalar, scalarChunk, typeOfScalar } from './scalars';
import { byIndices } from './selection';
import { isVector, mapChunks, readBools, readVector } from './vectors';

/** `x` and `y` each have a row per entry of `condition`, or one row for all. */
function chooseRows(type: DataType, condition: Bitmask, known: Validity, x: Data, y: Data): Data {
  const { length } = condition;
  const layout = layoutOf(type);
  const repeats = (data: Data): boolean => data.length !== length;
  const isFlat =
    layout === 'bits' || (layout === 'fixed' && (x.stride === 1 || (x.stride > 1 && !repeats(x) && !repeats(y))));
  if (!isFlat) {
    const rows = positions(length);
    const indices = where(
      condition,
      repeats(x) ? new Uint32Array(length) : rows,
      repeats(y) ? x.length : shifted(rows, x.length),
    );
    return gather(concat(type, [x, y]), byIndices(indices, known));
  }

  const spread = (mask: Validity): Bitmask =>
    mask?.length === length
      ? mask
      : constantBits(length, !mask || ((mask.bits[mask.offset >> 3] >> (mask.offset & 7)) & 1) === 1);
  const [xValid, yValid] = [validityOf(x), validityOf(y)];
  const validity = bothValid(known, (xValid ?? yValid) && chooseBits(condition, spread(xValid), spread(yValid)));
  if (layout === 'bits')
    return build(type, length, validity, { values: chooseBits(condition, spread(bitsOf(x)), spread(bitsOf(y))).bits });

  const [ifSet, ifClear] = [x, y].map((data) => (repeats(data) ? data.values[0] : valuesOf(data)) as TypedArray);
  const out = repeats(x) && repeats(y) ? (new type.ArrayType(length) as TypedArray) : undefined;
  return build(type, length, validity, { values: where(condition, ifSet, ifClear, { components: x.stride, out }) });
}

/** Above the ids that Arrow JS and IPC streams count up from 0. */
let nextDictionaryId = 2 ** 32;

/** A result can stand beside its source in a table only if its new dictionary is one, and has an id of its own. */
function withOwnDictionary<T extends DataType>(vector: Vector<T>): Vector<T> {
  const { type } = vector;
  if (!arrow.DataType.isDictionary(type)) return vector;
  const renamed = new arrow.Dictionary(type.dictionary, type.indices, nextDictionaryId++, type.isOrdered);
  return new arrow.Vector([concat(type, vector.data).clone(renamed)]) as Vector;
}

function commonType(x: unknown, y: unknown): DataType {
  if (isVector(x) && isVector(y) && (`${x.type}` !== `${y.type}` || x.stride !== y.stride))
    throw typeError('ifElse', `y must be of the type of x (${x.type}), but it is of type ${y.type}`);
  if (isVector(x)) return x.type;
  return isVector(y) ? y.type : typeOfScalar(x === null || typeof y === 'bigint' ? y : x);
}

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
export function ifElse(condition: Vector<Bool>, x: unknown, y: unknown): Vector {
  const operands: Record<string, Vector> = { condition: readBools('ifElse', 'condition', condition) };
  const type = commonType(x, y);
  const scalars = Object.entries({ x, y }).map(([name, value]) => {
    if (!isVector(value)) return scalarChunk('ifElse', name, value, type);
    operands[name] = value;
    return undefined;
  });
  const chosen = mapChunks('ifElse', type, operands, (truth, ...chunks) => {
    const [ifSet, ifClear] = scalars.map((scalar) => scalar ?? (chunks.shift() as Data));
    return chooseRows(type, bitsOf(truth), validityOf(truth), ifSet, ifClear);
  });
  return withOwnDictionary(chosen);
}

/** `vector` with `scalar` in place of its nulls, as pyarrow's `fill_null`. */
export function fillNull<T extends DataType>(vector: Vector<T>, scalar: ArrowScalar): Vector<T> {
  const { type } = readVector('fillNull', 'vector', vector);
  if (isVector(scalar) && !arrow.DataType.isList(type))
    throw typeError('fillNull', 'scalar must be one value, but it is a Vector; use ifElse');
  const fill = scalarChunk('fillNull', 'scalar', scalar, type);
  const filled = mapChunks('fillNull', type, { vector }, (data) =>
    chooseRows(type, presenceOf(data), undefined, data, fill),
  );
  return withOwnDictionary(filled);
}
