// Scalars as operands.

import type { Bits } from '../../binding';
import { encodeElement, encodeInteger } from '../elements/encoding';
import type { Element } from '../elements/types';
import { wrongKind, wrongValue } from '../errors';
import type { Scalar } from '../types';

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

/** A scalar as an element: exact for an integer type, rounded for a float type. */
export function readElement(fn: string, name: string, value: unknown, type: Element): Bits {
  const scalar = readScalar(fn, name, value);
  if (type.kind === 'float') return encodeElement(type, scalar);
  if (isWhole(scalar) && scalar >= type.min && scalar <= type.max) return encodeInteger(type, scalar);
  throw wrongValue(fn, name, `an integer from ${type.min} to ${type.max}, to fit ${type.name}`, value);
}

/** An element's bits, written signed or unsigned. */
export function readBitPattern(fn: string, name: string, value: unknown, type: Element): Bits {
  const pattern = readWhole(fn, name, value);
  const bits = 8 * type.width;
  if (pattern >= -(2 ** (bits - 1)) && pattern < 2 ** bits) return encodeInteger(type, pattern);
  throw wrongValue(fn, name, `a pattern of ${bits} bits, signed or unsigned`, value);
}
