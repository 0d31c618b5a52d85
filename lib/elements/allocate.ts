// Results are allocated here, in JavaScript, where the collector sees their size and a failure is an exception.

import { addon } from '../host/addon';
import { system } from '../host/node/index';
import type { TypedArray } from '../types';
import { type ClassName, classNamed, typeOfClass } from './types';

/** Between these sizes, skipping the zeroing pays. Larger blocks come from the system, already zero. */
const MIN_UNZEROED_BYTES = 4096;
const MAX_UNZEROED_BYTES = 2 ** 30;
/** The least that is sure to hold a whole huge page. */
const MIN_ADVISED_BYTES = 2 ** 22;

/** An array that owns exactly its bytes. They are not initialised, so the caller must write every one. */
export function allocate<T extends TypedArray>(className: ClassName, length: number): T {
  const Class = classNamed(className);
  const bytes = length * typeOfClass(className).width;
  const skipsZeroing = bytes >= MIN_UNZEROED_BYTES && bytes <= MAX_UNZEROED_BYTES;
  const array = skipsZeroing ? new Class(system.uninitialized(bytes)) : new Class(length);
  if (bytes >= MIN_ADVISED_BYTES) addon.adviseHugePages(array);
  return array as T;
}

/** Scratch of up to this size is kept: faulting in new pages took a quarter to half of a median of 32 Ki items. */
const KEPT_BYTES = 2 ** 20;
let kept: ArrayBuffer | undefined;

/** Uninitialised scratch, which is good until the next call of this. */
export function borrow(className: ClassName, length: number): TypedArray {
  if (length * typeOfClass(className).width > KEPT_BYTES) return allocate(className, length);
  kept ??= new ArrayBuffer(KEPT_BYTES);
  return new (classNamed(className))(kept, 0, length);
}

/** The same, of zeros. */
export function borrowZeros(length: number): Float64Array {
  if (8 * length <= KEPT_BYTES) return (borrow('Float64Array', length) as Float64Array).fill(0);
  const zeros = new Float64Array(length);
  if (8 * length >= MIN_ADVISED_BYTES) addon.adviseHugePages(zeros);
  return zeros;
}

/** Gives a new array the class of `model`, be that `Buffer`, a subclass or another realm's. No constructor of theirs runs. */
function inClassOf(model: TypedArray, className: ClassName, result: TypedArray): TypedArray {
  const prototype = Object.getPrototypeOf(model);
  return prototype === classNamed(className).prototype ? result : Object.setPrototypeOf(result, prototype);
}

export function allocateLike(model: TypedArray, className: ClassName, length: number): TypedArray {
  return inClassOf(model, className, allocate(className, length));
}

/** A view of the first elements of `array`. */
export function frontOf(array: TypedArray, className: ClassName, length: number): TypedArray {
  return inClassOf(array, className, new (classNamed(className))(array.buffer, array.byteOffset, length));
}
