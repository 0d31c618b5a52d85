// Scalars, and their bytes as the addon takes them.

import type { Bits } from '../../binding';
import type { ElementType } from '../element-types';
import { wrongKind, wrongValue } from '../errors';
import type { Scalar } from '../types';

const scratch = new ArrayBuffer(8);
const asUint32 = new Uint32Array(scratch);
const asUint64 = new BigUint64Array(scratch);
const asFloat32 = new Float32Array(scratch);
const asFloat64 = new Float64Array(scratch);

export function isScalar(value: unknown): value is Scalar {
  return typeof value === 'number' || typeof value === 'bigint';
}

export function readScalar(fn: string, name: string, value: unknown): Scalar {
  if (isScalar(value)) return value;
  throw wrongKind(fn, name, 'a number or a bigint', value);
}

export function isWhole(value: Scalar): boolean {
  return typeof value === 'bigint' || Number.isInteger(value);
}

export function readWhole(fn: string, name: string, value: unknown): Scalar {
  const scalar = readScalar(fn, name, value);
  if (isWhole(scalar)) return scalar;
  throw wrongValue(fn, name, 'an integer', value);
}

/** An integer's low bits, as one element repeated. */
export function encodeInteger({ width }: ElementType, value: Scalar): Bits {
  if (width === 8) return BigInt(value);
  const low = Number(value);
  return width === 4 ? low : width === 2 ? Math.imul(low & 0xffff, 0x10001) : Math.imul(low & 0xff, 0x1010101);
}

/** The bits of the nearest float of this type. */
function roundToFloat({ width }: ElementType, value: Scalar): Bits {
  if (width === 8) {
    asFloat64[0] = Number(value);
    return asUint64[0];
  }
  const double = typeof value === 'bigint' ? roundToOdd(value) : value;
  if (width === 4) {
    asFloat32[0] = double;
    return asUint32[0];
  }
  return halfBits(double);
}

/** The bits of the nearest float16, ties to even. */
export function halfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const [sign, size] = [value < 0 || Object.is(value, -0) ? 0x8000 : 0, Math.min(Math.abs(value), 2 ** 16)];
  const exponent = Math.max(-14, Math.floor(Math.log2(size)));
  // Beside 2 ** 52 a double has no fraction, so the sum rounds. A carry moves on into the exponent.
  return sign | ((exponent + 14) * 1024 + (size * 2 ** (10 - exponent) + 2 ** 52 - 2 ** 52));
}

/** A double that rounds to the same narrower float as `value` does. `Number(value)` could round twice. */
function roundToOdd(value: bigint): number {
  const dropped = BigInt(Math.max(0, value.toString(2).length - 50));
  const kept = value >> dropped;
  return Number((kept << dropped === value ? kept : kept | 1n) << dropped);
}

/** A scalar as an element: exact for an integer type, rounded for a float type. */
export function readElement(fn: string, name: string, value: unknown, type: ElementType): Bits {
  const scalar = readScalar(fn, name, value);
  if (type.kind === 'float') return encodeInteger(type, roundToFloat(type, scalar));
  if (isWhole(scalar) && scalar >= type.min && scalar <= type.max) return encodeInteger(type, scalar);
  throw wrongValue(fn, name, `an integer from ${type.min} to ${type.max}, to fit ${type.name}`, value);
}

/** An element's bits, written signed or unsigned. */
export function readBitPattern(fn: string, name: string, value: unknown, type: ElementType): Bits {
  const pattern = readWhole(fn, name, value);
  const bits = 8 * type.width;
  if (pattern >= -(2 ** (bits - 1)) && pattern < 2 ** bits) return encodeInteger(type, pattern);
  throw wrongValue(fn, name, `a pattern of ${bits} bits, signed or unsigned`, value);
}
