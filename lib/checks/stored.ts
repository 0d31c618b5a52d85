// Types by name, and the options that say how to store a number in one.

import { carries, elementsPerValue, STORED, type Stored, type Storing, storedIn } from '../elements/stored';
import { typeError, wrongKind, wrongLength } from '../errors';
import type { Rounding, StoreOptions, TypedArray, TypeName } from '../types';
import { type CheckedArray, readArray } from './arrays';
import { readChoice, readFlag } from './options';

const NAMES = Object.keys(STORED) as TypeName[];
const TYPES = Object.values(STORED);
export const ROUNDINGS: Rounding[] = ['trunc', 'nearest', 'floor', 'ceil'];

export function readType(fn: string, name: string, value: unknown): Stored {
  return TYPES[readChoice(fn, name, value, NAMES)];
}

export function readStoreOptions(fn: string, rounding: unknown, saturate: unknown): StoreOptions {
  if (rounding !== undefined) readChoice(fn, 'rounding', rounding, ROUNDINGS);
  return { rounding: rounding as Rounding | undefined, saturate: readFlag(fn, 'saturate', saturate) };
}

export function readStoring(fn: string, type: Stored, { rounding, saturate = false }: StoreOptions): Storing {
  if (type.kind === 'float' && (rounding || saturate))
    throw typeError(fn, `${rounding ? 'rounding' : 'saturate'} is for integer types, but the result is ${type.name}`);
  const isClamped = type === STORED.uint8clamped;
  return { type, rounding: rounding ?? (isClamped ? 'nearest' : 'trunc'), saturates: saturate || isClamped };
}

export const holderOf = ({ className, name }: Stored): string =>
  `${className.startsWith('I') ? 'an' : 'a'} ${className}, to hold ${name}`;

export function readHolder(fn: string, name: string, value: unknown, type: Stored): CheckedArray {
  const data = readArray(fn, name, value, type.className);
  if (carries(data.type, type)) return data;
  throw wrongKind(fn, name, holderOf(type), value);
}

/** An array whose values may be of another type than its class says. `length` counts those. */
export interface Values {
  readonly name: string;
  readonly array: TypedArray;
  readonly type: Stored;
  readonly length: number;
}

/** `from` is the option of that name. Bytes may hold any type. */
export function readValues(fn: string, name: string, value: unknown, from?: Stored): Values {
  const { array, className, type, length } = readArray(fn, name, value, from?.className);
  if (!from) return { name, array, type: storedIn(className, type), length };
  if (type.width > 1 && !carries(type, from))
    throw wrongKind(
      fn,
      name,
      from.width > 1 && from.width !== 3 ? `${holderOf(from)}, or an array of bytes` : holderOf(from),
      value,
    );
  const perValue = from.width / type.width;
  if (length % perValue !== 0) throw wrongLength(fn, name, length, `${from.name} needs a multiple of ${perValue}`);
  return { name, array, type: from, length: length / perValue };
}

export function requireValues(fn: string, data: CheckedArray, type: Stored, count: number): void {
  const length = count * elementsPerValue(type);
  if (data.length !== length) throw wrongLength(fn, data.name, data.length, `the result has ${length}`);
}
