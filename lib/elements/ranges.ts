// Reduces a comparison with a scalar to a range of the array's own type, which gives the same answers.
// JavaScript compares numbers and bigints exactly, so each bound is found by rounding and then checked.

import type { Operator, Scalar } from '../types';
import { classNamed, type Element } from './types';

/** Both ends belong to it, and are values of the element type. */
export interface Range {
  readonly low: Scalar;
  readonly high: Scalar;
}

const scratch = new ArrayBuffer(8);
const [singles, doubles] = [new Float32Array(scratch), new Float64Array(scratch)];
const words = new Uint32Array(scratch);

/** The least float of this width that is at least `bound`, or with `isStrict` above it. */
function leastFloat(width: number, bound: Scalar, isStrict: boolean): number | undefined {
  const float =
    width === 4 ? singles : width === 8 ? doubles : (new (classNamed('Float16Array'))(scratch) as Float32Array);
  float[0] = Number(bound);
  if (isStrict ? float[0] > bound : float[0] >= bound) return float[0];
  if (!(float[0] < Infinity)) return undefined;
  // Floats of one sign are in the order of their bits.
  if (float[0] === 0) float[0] = 0;
  const low = words[0] + (float[0] < 0 ? -1 : 1);
  words[0] = low;
  words[1] += Math.floor(low / 2 ** 32);
  return float[0];
}

/** The same for the integers from `min` to `max`. */
function leastInteger(min: Scalar, max: Scalar, bound: Scalar, isStrict: boolean): Scalar | undefined {
  if (bound < min) return min;
  if (!(isStrict ? bound < max : bound <= max)) return undefined;
  const floor = typeof bound === 'bigint' ? bound : Math.floor(bound);
  const step = isStrict || floor < bound ? 1 : 0;
  return typeof max === 'bigint' ? BigInt(floor) + BigInt(step) : Number(floor) + step;
}

function least(type: Element, bound: Scalar, isStrict: boolean): Scalar | undefined {
  if (type.kind === 'float') return leastFloat(type.width, bound, isStrict);
  return leastInteger(type.min, type.max, bound, isStrict);
}

function greatest(type: Element, bound: Scalar, isStrict: boolean): Scalar | undefined {
  const mirrored =
    type.kind === 'float'
      ? leastFloat(type.width, -bound, isStrict)
      : leastInteger(-type.max, -type.min, -bound, isStrict);
  return mirrored === undefined ? undefined : -mirrored;
}

function rangeOf(low: Scalar | undefined, high: Scalar | undefined): Range | undefined {
  return low !== undefined && high !== undefined && low <= high ? { low, high } : undefined;
}

/** The values with `low <= value && value <= high`, or undefined if there are none. */
export function valuesBetween(type: Element, low: Scalar, high: Scalar): Range | undefined {
  return rangeOf(least(type, low, false), greatest(type, high, false));
}

/** The values with `value op bound`. For `!=` it is the values that fail. */
export function valuesWhere(type: Element, op: Operator, bound: Scalar): Range | undefined {
  if (op === '<' || op === '<=') return rangeOf(type.min, greatest(type, bound, op === '<'));
  if (op === '>' || op === '>=') return rangeOf(least(type, bound, op === '>'), type.max);
  return valuesBetween(type, bound, bound);
}
