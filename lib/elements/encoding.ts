// Scalars as the bits that the addon takes.

import type { Bits } from '../../binding';
import type { Scalar } from '../types';
import type { Element } from './types';

const scratch = new ArrayBuffer(8);
const asUint32 = new Uint32Array(scratch);
const asUint64 = new BigUint64Array(scratch);
const asFloat32 = new Float32Array(scratch);
const asFloat64 = new Float64Array(scratch);

/** An integer's low bits, as one element repeated. */
export function encodeInteger({ width }: Element, value: Scalar): Bits {
  if (width === 8) return BigInt(value);
  const low = Number(value);
  return width === 4 ? low : width === 2 ? Math.imul(low & 0xffff, 0x10001) : Math.imul(low & 0xff, 0x1010101);
}

/** The bits of the nearest float of this type. */
function roundToFloat({ width }: Element, value: Scalar): Bits {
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
export function roundToOdd(value: bigint): number {
  const dropped = BigInt(Math.max(0, value.toString(2).length - 50));
  const kept = value >> dropped;
  return Number((kept << dropped === value ? kept : kept | 1n) << dropped);
}

/** A scalar as one element repeated: rounded for a float type, and wrapped for an integer type. */
export function encodeElement(type: Element, value: Scalar): Bits {
  return encodeInteger(type, type.kind === 'float' ? roundToFloat(type, value) : value);
}

/** The low eight bits of an integer of any size and sign. */
export function lowByte(integer: Scalar): number {
  return typeof integer === 'bigint' ? Number(integer & 0xffn) : integer & 0xff;
}
