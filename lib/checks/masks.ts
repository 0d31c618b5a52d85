// Masks of every kind, reduced to the two that kernels read.

import { allocate } from '../allocate';
import { classNameOf, typeOfClass } from '../element-types';
import { rangeError, wrongKind, wrongLength } from '../errors';
import type { Bitmask, OutOptions, TypedArray } from '../types';
import { type Data, readArray } from './arrays';
import { readInteger, readOptions } from './options';

/** The offset of a mask with a byte per item. */
export const BYTE_MASK = -1;

export interface MaskData {
  readonly name: string;
  readonly view: TypedArray;
  readonly offset: number;
  readonly length: number;
}

const MASK_KINDS = 'a Bitmask, an array of bytes or a plain array';

function fromPlainArray(fn: string, name: string, values: readonly unknown[]): MaskData {
  const view = new Uint8Array(values.length);
  for (let i = 0; i < view.length; i++) {
    const value = values[i];
    if (typeof value !== 'boolean' && typeof value !== 'number')
      throw wrongKind(fn, `${name}[${i}]`, 'a boolean or a number', value);
    view[i] = value ? 1 : 0;
  }
  return { name, view, offset: BYTE_MASK, length: view.length };
}

export function isBitmask(value: unknown): value is Bitmask {
  return typeof value === 'object' && value !== null && 'bits' in value;
}

function readBitmask(fn: string, name: string, { bits, offset, length }: Bitmask): MaskData {
  if (classNameOf(bits) !== 'Uint8Array') throw wrongKind(fn, `${name}.bits`, 'a Uint8Array', bits);
  const needed = readInteger(fn, `${name}.offset`, offset, 0) + readInteger(fn, `${name}.length`, length, 0);
  const available = 8 * readArray(fn, `${name}.bits`, bits).length;
  if (needed > available)
    throw rangeError(fn, `${name} needs ${offset} + ${length} bits, but ${name}.bits holds ${available}`);
  return { name, view: bits, offset, length };
}

export function readMask(fn: string, name: string, mask: unknown): MaskData {
  if (classNameOf(mask) !== undefined) {
    const { array, type, length } = readArray(fn, name, mask);
    if (type.width === 1) return { name, view: array, offset: BYTE_MASK, length };
  } else if (Array.isArray(mask)) {
    return fromPlainArray(fn, name, mask);
  } else if (isBitmask(mask)) {
    return readBitmask(fn, name, mask);
  }
  throw wrongKind(fn, name, MASK_KINDS, mask);
}

/** Checks that `data` has an item for each entry of `mask`. */
export function requireItemPerEntry(fn: string, data: Data, mask: MaskData, components: number): void {
  if (data.length === mask.length * components) return;
  const items = components === 1 ? '' : ` items of ${components} components`;
  throw wrongLength(fn, data.name, data.length, `${mask.name} has ${mask.length}${items}`);
}

/** Where a mask is written, and what the caller gets back. */
export interface MaskTarget extends MaskData {
  readonly result: object;
}

/** The `out` of a function that makes a mask. */
export function readMaskOut(fn: string, options: OutOptions<unknown> | undefined): MaskTarget | undefined {
  const { out } = readOptions(fn, options);
  if (out === undefined) return undefined;
  const className = classNameOf(out);
  if (className === undefined ? !isBitmask(out) : typeOfClass(className).width !== 1)
    throw wrongKind(fn, 'out', 'a Bitmask or an array of bytes', out);
  const { view, offset, length } = readMask(fn, 'out', out);
  return { name: 'out', view, offset, length, result: out as object };
}

export function newBitmask(length: number): MaskTarget & { readonly result: Bitmask } {
  const bits = allocate<Uint8Array>('Uint8Array', Math.ceil(length / 8));
  if (length % 8 !== 0) bits[bits.length - 1] = 0;
  return { name: 'out', view: bits, offset: 0, length, result: { bits, offset: 0, length } };
}

/** `out` once its length is checked, or else a new Bitmask, whose every entry the caller must write. */
export function maskFor(fn: string, out: MaskTarget | undefined, length: number): MaskTarget {
  if (out === undefined) return newBitmask(length);
  if (out.length !== length) throw wrongLength(fn, 'out', out.length, `the result has ${length}`);
  return out;
}
