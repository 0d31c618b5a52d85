// What an array really is. These read internal slots, so they hold across realms and ignore overridden properties.

import type { Width } from '../../binding';
import { ElementType } from '../host/enums';
import { isShared } from '../kinds';
import type { TypedArray } from '../types';

export interface ArrayClass {
  new (length: number): TypedArray;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): TypedArray;
  readonly prototype: object;
}

export interface Element {
  readonly name: keyof typeof ElementType;
  readonly id: ElementType;
  readonly width: Width;
  readonly kind: 'unsigned' | 'signed' | 'float';
  /** For integers, exact: numbers up to 32 bits, bigints beyond. */
  readonly min: number | bigint;
  readonly max: number | bigint;
}

function integer(kind: 'unsigned' | 'signed', width: Width): Element {
  const bits = BigInt(8 * width);
  const min = kind === 'signed' ? -(1n << (bits - 1n)) : 0n;
  const exact = width === 8 ? BigInt : Number;
  const name = `${kind === 'signed' ? 'int' : 'uint'}${bits}` as Element['name'];
  return { name, id: ElementType[name], width, kind, min: exact(min), max: exact(min + (1n << bits) - 1n) };
}

function float(width: Width): Element {
  const name = `float${8 * width}` as Element['name'];
  return { name, id: ElementType[name], width, kind: 'float', min: -Infinity, max: Infinity };
}

const uint8 = integer('unsigned', 1);

const typesByClass = {
  Uint8Array: uint8,
  Uint8ClampedArray: uint8,
  Int8Array: integer('signed', 1),
  Uint16Array: integer('unsigned', 2),
  Int16Array: integer('signed', 2),
  Uint32Array: integer('unsigned', 4),
  Int32Array: integer('signed', 4),
  BigUint64Array: integer('unsigned', 8),
  BigInt64Array: integer('signed', 8),
  Float16Array: float(2),
  Float32Array: float(4),
  Float64Array: float(8),
};

export type ClassName = keyof typeof typesByClass;

export const typedArrayPrototype: Uint8Array = Object.getPrototypeOf(Uint8Array.prototype);

export function intrinsic<Value>(key: PropertyKey, prototype: object = typedArrayPrototype): (this: unknown) => Value {
  return Object.getOwnPropertyDescriptor(prototype, key)?.get as () => Value;
}

const getClassName = intrinsic<ClassName | undefined>(Symbol.toStringTag);
const getLength = intrinsic<number>('length');

/** Undefined for anything but a typed array. */
export function classNameOf(value: unknown): ClassName | undefined {
  return getClassName.call(value);
}

export function lengthOf(array: TypedArray): number {
  return getLength.call(array);
}

/** A switch, since a lookup by a key that varies costs as much as the rest of an array's checks. */
export function typeOfClass(className: ClassName): Element {
  switch (className) {
    case 'Uint8Array':
      return uint8;
    case 'Float32Array':
      return typesByClass.Float32Array;
    case 'Float64Array':
      return typesByClass.Float64Array;
    case 'Int32Array':
      return typesByClass.Int32Array;
    default:
      return typesByClass[className];
  }
}

const classes = globalThis as unknown as Record<ClassName, ArrayClass>;

/** A switch too, for the same reason. */
export function classNamed(className: ClassName): ArrayClass {
  switch (className) {
    case 'Uint8Array':
      return classes.Uint8Array;
    case 'Float32Array':
      return classes.Float32Array;
    case 'Float64Array':
      return classes.Float64Array;
    case 'Int32Array':
      return classes.Int32Array;
    default:
      return classes[className];
  }
}

/** A view of the same memory as `className` elements. */
export function viewAs<T extends TypedArray>(className: ClassName, array: ArrayBufferView): T {
  const length = array.byteLength / typeOfClass(className).width;
  return new (classNamed(className))(array.buffer, array.byteOffset, length) as T;
}

/** Two `SharedArrayBuffer`s may be the same memory. */
export const mayShareMemory = ({ buffer: a }: TypedArray, { buffer: b }: TypedArray): boolean =>
  a === b || (isShared(a) && isShared(b));
