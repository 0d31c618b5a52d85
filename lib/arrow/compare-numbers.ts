// Comparisons among Arrow's numbers and times, which are exact whatever the two types. A decimal is its nearest double.

import type { Data, DataType, Decimal } from 'apache-arrow';
import { classNameOf } from '../elements/types';
import { compare } from '../kernels/compare';
import { convert } from '../kernels/convert';
import { ANSWERS } from '../kernels/internal/columnar';
import { packMask } from '../kernels/logic';
import type { Bitmask, Operator, Scalar, TypedArray } from '../types';
import { doublesOf } from './decimals';
import { valuesOf } from './layout/chunks';
import { arrow } from './layout/library';
import { isInstant, nanosecondsPerTick, ticksOf } from './time';

export function numbersOf(data: Data): TypedArray {
  if (arrow.DataType.isDecimal(data.type)) return doublesOf(data as Data<Decimal>);
  if (!arrow.DataType.isFloat(data.type) || data.type.precision !== arrow.Precision.HALF) return valuesOf(data);
  return convert(valuesOf(data), 'float32', { from: 'float16' });
}

const isBig = (array: TypedArray): boolean => typeof array[0] === 'bigint';

/** Integers of up to 32 bits as int64, or undefined for any others. */
function widened(array: TypedArray): TypedArray | undefined {
  const className = classNameOf(array);
  if (className === 'BigInt64Array') return array;
  if (isBig(array) || className?.startsWith('Float')) return undefined;
  return convert(array, 'int64');
}

/** For the pairs that no one type holds, such as int64 and float64, or seconds and nanoseconds. */
function compareOneByOne(
  a: TypedArray,
  aScale: bigint,
  op: Operator,
  b: TypedArray,
  bScale: bigint,
  out: Bitmask,
): Bitmask {
  const scaled = (value: Scalar, scale: bigint): Scalar => (aScale === bScale ? value : BigInt(value) * scale);
  const truth = Uint8Array.from({ length: a.length }, (_, i) => {
    const [left, right] = [scaled(a[i], aScale), scaled(b[i], bScale)];
    if (Number.isNaN(left) || Number.isNaN(right)) return Number(op === '!=');
    return (ANSWERS[op] >> (Number(left >= right) + Number(left > right))) & 1;
  });
  return packMask(truth, { out });
}

export function compareNumbers(left: Data, op: Operator, right: Data, out: Bitmask): Bitmask {
  const [a, b] = [numbersOf(left), numbersOf(right)];
  const [aScale, bScale] = [nanosecondsPerTick(left.type), nanosecondsPerTick(right.type)];
  if (aScale === bScale) {
    if (classNameOf(a) === classNameOf(b)) return compare(a, op, b, { out });
    if (!isBig(a) && !isBig(b)) return compare(convert(a, 'float64'), op, convert(b, 'float64'), { out });
    const [wideA, wideB] = [widened(a), widened(b)];
    if (wideA && wideB) return compare(wideA, op, wideB, { out });
  }
  return compareOneByOne(a, aScale, op, b, bScale, out);
}

/** `op` and a bound in the column's own unit, which hold for the same rows as `op` and `scalar`. */
export function inTicks(
  fn: string,
  name: string,
  type: DataType,
  op: Operator,
  scalar: Scalar | Date,
): [Operator, Scalar] {
  if (!isInstant(type) || typeof scalar === 'bigint' || scalar === Infinity || scalar === -Infinity)
    return [op, scalar as Scalar];
  const { floor, isExact } = ticksOf(fn, name, type, scalar);
  if (isExact) return [op, floor];
  // The moment lies between two ticks.
  if (op === '==' || op === '!=') return [op, NaN];
  return op[0] === '<' ? ['<=', floor] : ['>=', floor + 1n];
}
