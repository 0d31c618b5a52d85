// Masks of every kind, reduced to the two that kernels read.

import { classNameOf, lengthOf, typeOfClass } from '../elements/types';
import { rangeError, wrongKind, wrongLength } from '../errors';
import type { Bitmask, Mask, OutOptions, TypedArray } from '../types';
import { type CheckedArray, readArray } from './arrays';
import { OUT, readInteger, readOptions } from './options';

/** The offset of a mask with a byte per item. */
export const BYTE_MASK = -1;

export interface CheckedMask {
  readonly name: string;
  readonly bytes: TypedArray;
  readonly offset: number;
  readonly length: number;
}

const MASK_KINDS = 'a Bitmask, an array of bytes or a plain array';

function fromPlainArray(fn: string, name: string, values: readonly unknown[]): CheckedMask {
  const bytes = new Uint8Array(values.length);
  for (let i = 0; i < bytes.length; i++) {
    const value = values[i];
    if (typeof value !== 'boolean' && typeof value !== 'number')
      throw wrongKind(fn, `${name}[${i}]`, 'a boolean or a number', value);
    bytes[i] = value ? 1 : 0;
  }
  return { name, bytes, offset: BYTE_MASK, length: bytes.length };
}

export function isBitmask(value: unknown): value is Bitmask {
  return typeof value === 'object' && value !== null && 'bits' in value;
}

function readBitmask(fn: string, name: string, { bits, offset, length }: Bitmask): CheckedMask {
  const isSound = Number.isSafeInteger(offset) && Number.isSafeInteger(length) && offset >= 0 && length > 0;
  // Names are spelt out only for an error, since that costs as much as a short call.
  if (isSound && classNameOf(bits) === 'Uint8Array' && offset + length <= 8 * lengthOf(bits))
    return { name, bytes: bits, offset, length };
  if (classNameOf(bits) !== 'Uint8Array') throw wrongKind(fn, `${name}.bits`, 'a Uint8Array', bits);
  const needed = readInteger(fn, `${name}.offset`, offset, 0) + readInteger(fn, `${name}.length`, length, 0);
  const available = 8 * readArray(fn, `${name}.bits`, bits).length;
  if (needed > available)
    throw rangeError(fn, `${name} needs ${offset} + ${length} bits, but ${name}.bits holds ${available}`);
  return { name, bytes: bits, offset, length };
}

export function readMask(fn: string, name: string, mask: unknown): CheckedMask {
  if (classNameOf(mask) !== undefined) {
    const { array, type, length } = readArray(fn, name, mask);
    if (type.width === 1) return { name, bytes: array, offset: BYTE_MASK, length };
  } else if (Array.isArray(mask)) {
    return fromPlainArray(fn, name, mask);
  } else if (isBitmask(mask)) {
    return readBitmask(fn, name, mask);
  }
  throw wrongKind(fn, name, MASK_KINDS, mask);
}

/** Checks that `data` has an item for each entry of `mask`. */
export function requireItemPerEntry(fn: string, data: CheckedArray, mask: CheckedMask, components: number): void {
  if (data.length === mask.length * components) return;
  const items = components === 1 ? '' : ` items of ${components} components`;
  throw wrongLength(fn, data.name, data.length, `${mask.name} has ${mask.length}${items}`);
}

/** Where a mask is written, and what the caller gets back. */
export interface MaskTarget extends CheckedMask {
  readonly result: object;
}

/** The `out` of a function that makes a mask. */
export function readMaskOut(fn: string, options: OutOptions<unknown> | undefined): MaskTarget | undefined {
  const { out } = readOptions(fn, options, OUT);
  if (out === undefined) return undefined;
  const className = classNameOf(out);
  if (className === undefined ? !isBitmask(out) : typeOfClass(className).width !== 1)
    throw wrongKind(fn, 'out', 'a Bitmask or an array of bytes', out);
  const { bytes, offset, length } = readMask(fn, 'out', out);
  return { name: 'out', bytes, offset, length, result: out as object };
}

/** For bytes that lanewise itself has made or checked. */
export function byteMaskOf(bytes: TypedArray): CheckedMask {
  return { name: 'mask', bytes, offset: BYTE_MASK, length: bytes.length };
}

/** Some of a checked mask's entries, in a form whose reading runs no getter. */
export function asMask(mask: CheckedMask, first = 0, length = mask.length): Mask {
  const { bytes, offset } = mask;
  return offset === BYTE_MASK
    ? (bytes.subarray(first, first + length) as Uint8Array)
    : { bits: bytes as Uint8Array, offset: offset + first, length };
}
