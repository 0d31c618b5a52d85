// Where a result goes: into `out`, once that is checked, or into new memory.

import { type CheckedArray, readArray, readSameType } from '../../checks/arrays';
import type { MaskTarget } from '../../checks/masks';
import { allocate, allocateLike, frontOf } from '../../elements/allocate';
import type { Stored } from '../../elements/stored';
import { classNamed } from '../../elements/types';
import { wrongLength } from '../../errors';
import type { Bitmask, TypedArray } from '../../types';

const models = new Map<Stored, CheckedArray>();

/** An empty array of that type. */
export function modelOf(type: Stored): CheckedArray {
  if (!models.has(type)) models.set(type, readArray('lanewise', 'the result', new (classNamed(type.className))(0)));
  return models.get(type) as CheckedArray;
}

/** `out` once checked, or else a new array like `model`, whose every element the caller must write. */
export function resultFor(
  fn: string,
  out: unknown,
  model: CheckedArray,
  length = model.length,
  name = 'out',
): TypedArray {
  if (out === undefined) return allocateLike(model.array, model.className, length);
  const data = readSameType(fn, name, out, model);
  if (data.length !== length) throw wrongLength(fn, name, data.length, `the result has ${length}`);
  return data.array;
}

export function frontOfOut(fn: string, out: CheckedArray, length: number): TypedArray {
  if (out.length < length) throw wrongLength(fn, 'out', out.length, `the result has ${length}`);
  return out.length === length ? out.array : frontOf(out.array, out.className, length);
}

/** As `resultFor`, where `out` may be longer than the result: then a view of its front. */
export function frontFor(fn: string, out: unknown, model: CheckedArray, length: number): TypedArray {
  if (out === undefined) return allocateLike(model.array, model.className, length);
  return frontOfOut(fn, readSameType(fn, 'out', out, model), length);
}

export function newBitmask(length: number): MaskTarget & { readonly result: Bitmask } {
  const bits = allocate<Uint8Array>('Uint8Array', Math.ceil(length / 8));
  if (length % 8 !== 0) bits[bits.length - 1] = 0;
  return { name: 'out', bytes: bits, offset: 0, length, result: { bits, offset: 0, length } };
}

/** `out` once its length is checked, or else a new Bitmask, whose every entry the caller must write. */
export function maskFor(fn: string, out: MaskTarget | undefined, length: number): MaskTarget {
  if (out === undefined) return newBitmask(length);
  if (out.length !== length) throw wrongLength(fn, 'out', out.length, `the result has ${length}`);
  return out;
}
