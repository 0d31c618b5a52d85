import type { Bits, Flag } from '../../binding';
import { type CheckedArray, readArray, readLike } from '../checks/arrays';
import { type MaskTarget, readMaskOut } from '../checks/masks';
import { readOperator } from '../checks/options';
import { isScalar, readElement, readScalar } from '../checks/scalars';
import { encodeInteger } from '../elements/encoding';
import { type Range, valuesBetween, valuesWhere } from '../elements/ranges';
import { addon } from '../host/addon';
import { Measure, Relation } from '../host/enums';
import type { Like, MaskOut, MaskResult, Operator, OutOptions, Scalar, TypedArray } from '../types';
import { maskFor } from './internal/results';

const { less, lessOrEqual, equal } = Relation;
const RELATIONS = { '<': less, '>': less, '<=': lessOrEqual, '>=': lessOrEqual, '==': equal, '!=': equal };

function testBits<R>(x: CheckedArray, measure: Measure, inverted: Flag, low: Bits, high: Bits, target: MaskTarget): R {
  addon.between(x.length, x.type.width, measure, inverted, target.bytes, target.offset, x.array, low, high);
  return target.result as R;
}

function testRange<R>(fn: string, x: CheckedArray, range: Range | undefined, inverted: Flag, out?: MaskTarget): R {
  const target = maskFor(fn, out, x.length);
  // The empty range is what lies outside all bit patterns.
  if (range === undefined) return testBits(x, Measure.integer, inverted ? 0 : 1, 0, -1, target);
  const low = readElement(fn, 'low', range.low, x.type);
  const high = readElement(fn, 'high', range.high, x.type);
  return testBits(x, x.type.kind === 'float' ? Measure.float : Measure.integer, inverted, low, high, target);
}

/**
 * `out[i] = a[i] op b[i]`, exactly as JavaScript's operator answers it.
 *
 * A scalar `b` is never wrapped or rounded to the type of `a`. Only `!=` holds for NaN, and -0 equals 0.
 *
 * @example
 * compare(Uint8Array.of(1, 255), '<', 256); // a Bitmask: true, true
 */
export function compare<T extends TypedArray, O extends MaskOut = undefined>(
  a: T,
  op: Operator,
  b: Like<T> | Scalar,
  options?: OutOptions<O>,
): MaskResult<O> {
  const out = readMaskOut('compare', options);
  const inverted = readOperator('compare', op) === '!=' ? 1 : 0;
  const left = readArray('compare', 'a', a);
  if (isScalar(b)) return testRange('compare', left, valuesWhere(left.type, op, b), inverted, out);

  const right = readLike('compare', 'b', b, left);
  const { bytes, offset, result } = maskFor('compare', out, left.length);
  const swaps = op === '>' || op === '>=';
  addon.compare(
    left.length,
    left.type.id,
    RELATIONS[op],
    inverted,
    bytes,
    offset,
    swaps ? right : a,
    swaps ? a : right,
  );
  return result as MaskResult<O>;
}

/** `out[i] = low <= x[i] && x[i] <= high`, in one pass. The bounds are scalars, as exact as in {@link compare}. */
export function between<O extends MaskOut = undefined>(
  x: TypedArray,
  low: Scalar,
  high: Scalar,
  options?: OutOptions<O>,
): MaskResult<O> {
  const out = readMaskOut('between', options);
  const data = readArray('between', 'x', x);
  const range = valuesBetween(data.type, readScalar('between', 'low', low), readScalar('between', 'high', high));
  return testRange('between', data, range, 0, out);
}

/** Less their signs, the bits of finite floats lie below those of infinity, and the bits of NaNs above. */
const MAGNITUDES = {
  2: { infinity: 0x7c00n, greatest: 0x7fffn },
  4: { infinity: 0x7f800000n, greatest: 0x7fffffffn },
  8: { infinity: 0x7ffn << 52n, greatest: (1n << 63n) - 1n },
};

function classify<R>(fn: 'isNaN' | 'isInf' | 'isFinite', x: unknown, options?: OutOptions<unknown>): R {
  const out = readMaskOut(fn, options);
  const data = readArray(fn, 'x', x);
  if (data.type.kind !== 'float') return testRange(fn, data, undefined, fn === 'isFinite' ? 1 : 0, out);
  const { infinity, greatest } = MAGNITUDES[data.type.width as 2 | 4 | 8];
  const low = encodeInteger(data.type, fn === 'isNaN' ? infinity + 1n : infinity);
  const high = encodeInteger(data.type, fn === 'isInf' ? infinity : greatest);
  return testBits(data, Measure.magnitude, fn === 'isFinite' ? 1 : 0, low, high, maskFor(fn, out, data.length));
}

/** `out[i] = x[i] !== x[i]`. No integer is NaN. */
function areNaN<O extends MaskOut = undefined>(x: TypedArray, options?: OutOptions<O>): MaskResult<O> {
  return classify('isNaN', x, options);
}

/** `out[i] = Math.abs(x[i]) === Infinity`. No integer is infinite. */
export function isInf<O extends MaskOut = undefined>(x: TypedArray, options?: OutOptions<O>): MaskResult<O> {
  return classify('isInf', x, options);
}

/** `out[i] = Math.abs(x[i]) < Infinity`. Every integer is finite. */
function areFinite<O extends MaskOut = undefined>(x: TypedArray, options?: OutOptions<O>): MaskResult<O> {
  return classify('isFinite', x, options);
}

export { areFinite as isFinite, areNaN as isNaN };
