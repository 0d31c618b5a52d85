// Typed arrays as operands.

import type { Bits } from '../../binding';
import {
  type ClassName,
  classNamed,
  classNameOf,
  type Element,
  lengthOf,
  typedArrayPrototype,
  typeOfClass,
} from '../elements/types';
import { show, typeError, wrongKind, wrongLength } from '../errors';
import { kindOf } from '../kinds';
import type { Scalar, TypedArray } from '../types';
import { isScalar, readElement, readWhole } from './scalars';

/** A checked array, with the name that messages call it by. */
export interface CheckedArray {
  readonly name: string;
  readonly array: TypedArray;
  readonly className: ClassName;
  readonly type: Element;
  readonly length: number;
}

/** `from` alone would turn null and '' into 0, so the advice follows from what the array holds. */
function howToCopy(name: string, values: readonly unknown[], wanted: ClassName | undefined): string {
  const kind = typeof values[0] === 'bigint' ? 'bigint' : 'number';
  const className = wanted ?? (kind === 'bigint' ? 'BigInt64Array' : 'Float64Array');
  const at = values.findIndex((value) => typeof value !== kind && typeof value !== 'boolean');
  if (at < 0)
    return `; copy it into one, as in ${className}.from(values${className.startsWith('Big') && kind === 'number' ? ', BigInt' : ''})`;
  const found = `, and ${name}[${at}] is ${show(values[at])}`;
  if (Array.isArray(values[at]) || ArrayBuffer.isView(values[at]))
    return `${found}; flatten the rows into one, as in ${className}.from(values.flatMap((row) => [...row]))`;
  if (!className.startsWith('Float') || typeof (values[at] ?? '') === 'object')
    return `${found}; give each entry a number first`;
  return `${found}; copy it into one with NaN for what is missing, as in ${className}.from(values, parseFloat)`;
}

function howToWrap(name: string, value: unknown, wanted: ClassName | undefined): string {
  if (Array.isArray(value)) return howToCopy(name, value, wanted);
  if (kindOf(value).endsWith('ArrayBuffer')) return '; wrap it, as in new Uint8Array(buffer)';
  if (kindOf(value) === 'DataView')
    return '; wrap it, as in new Uint8Array(view.buffer, view.byteOffset, view.byteLength)';
  return '';
}

/** Such an array looks empty. */
function refuseDetached(fn: string, name: string, array: TypedArray): void {
  try {
    typedArrayPrototype.at.call(array, 0);
  } catch {
    throw typeError(fn, `${name} must have its memory, but its buffer is detached or has shrunk from under it`);
  }
}

/** `wanted` is the class that the caller will go on to ask for. It only shapes the advice. */
export function readArray(fn: string, name: string, value: unknown, wanted?: ClassName): CheckedArray {
  const className = classNameOf(value);
  if (className === undefined)
    throw typeError(fn, `${name} must be a typed array, but it is ${show(value)}${howToWrap(name, value, wanted)}`);
  const array = value as TypedArray;
  const length = lengthOf(array);
  if (length === 0) refuseDetached(fn, name, array);
  return { name, array, className, type: typeOfClass(className), length };
}

/** The same elements in the built-in class, whose `subarray` runs no code of the caller's. */
export const plainView = ({ array, className, length }: CheckedArray): TypedArray =>
  new (classNamed(className))(array.buffer, array.byteOffset, length);

export function readIntegers(fn: string, name: string, value: unknown): CheckedArray {
  const data = readArray(fn, name, value, 'Int32Array');
  if (data.type.kind === 'float') throw wrongKind(fn, name, 'an integer array', value);
  return data;
}

export function readSameType(fn: string, name: string, value: unknown, model: CheckedArray): CheckedArray {
  const data = readArray(fn, name, value, model.className);
  if (data.type !== model.type) throw wrongKind(fn, name, `of the type of ${model.name} (${model.className})`, value);
  return data;
}

export function requireSameLength(
  fn: string,
  data: Pick<CheckedArray, 'name' | 'length'>,
  model: Pick<CheckedArray, 'name' | 'length'>,
): void {
  if (data.length !== model.length) throw wrongLength(fn, data.name, data.length, `${model.name} has ${model.length}`);
}

/** For a function that gives positions among the elements in a `Uint32Array`. */
export function requirePositions(fn: string, { name, length }: Pick<CheckedArray, 'name' | 'length'>): void {
  if (length >= 2 ** 32) throw wrongLength(fn, name, length, 'a Uint32Array holds positions among fewer than 2 ** 32');
}

/** An array with the type and length of `model`. */
export function readLike(fn: string, name: string, value: unknown, model: CheckedArray): TypedArray {
  if (value === model.array) return model.array;
  const data = readSameType(fn, name, value, model);
  requireSameLength(fn, data, model);
  return data.array;
}

export function readLikeOrScalar(fn: string, name: string, value: unknown, model: CheckedArray): TypedArray | Bits {
  return isScalar(value) ? readElement(fn, name, value, model.type) : readLike(fn, name, value, model);
}

/** The array of `data`, which may differ from `model` in type, but not in width or length. */
export function alongside(fn: string, data: CheckedArray, model: CheckedArray): TypedArray {
  if (data.type.width !== model.type.width) {
    throw wrongKind(fn, data.name, `an array of ${8 * model.type.width}-bit elements, as ${model.name} is`, data.array);
  }
  requireSameLength(fn, data, model);
  return data.array;
}

/** How far to shift or rotate `x`: one integer, or an integer array alongside it. */
export function readCount(fn: string, count: unknown, x: CheckedArray): Scalar | TypedArray {
  return isScalar(count) ? readWhole(fn, 'count', count) : alongside(fn, readIntegers(fn, 'count', count), x);
}

/** The first of `a` and `b` that is no scalar. */
export function readFirstArray(fn: string, a: unknown, b: unknown): CheckedArray {
  if (!isScalar(a)) return readArray(fn, 'a', a);
  if (isScalar(b)) throw typeError(fn, 'a or b must be a typed array, but both are scalars');
  return readArray(fn, 'b', b);
}

/** How many groups of `size` elements `data` holds. `sizeName` is the argument that set the size. */
export function countGroups(
  fn: string,
  data: Pick<CheckedArray, 'name' | 'length'>,
  size: number,
  sizeName: string,
): number {
  if (size === 1) return data.length;
  if (data.length % size === 0) return data.length / size;
  throw wrongLength(fn, data.name, data.length, `it needs a multiple of ${sizeName} (${size})`);
}
