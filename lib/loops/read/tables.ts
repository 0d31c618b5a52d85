// The arrays that a loop reads and writes by subscripts.

import type { Stored } from '../../elements/stored';
import { type ClassName, classNamed, classNameOf, intrinsic, lengthOf, typeOfClass } from '../../elements/types';
import { settings } from '../../host/settings';
import { isShared } from '../../kinds';
import type { TypedArray } from '../../types';

const getBuffer = intrinsic<ArrayBuffer>('buffer');
const getOffset = intrinsic<number>('byteOffset');
const getByteLength = intrinsic<number>('byteLength');

export const byteLengthOf = (array: TypedArray): number => getByteLength.call(array);
export const isOfSharedMemory = (array: TypedArray): boolean => isShared(getBuffer.call(array));

/** Those elements, without any property that the program may have given its own array. They must lie within it. */
export function plainViewOf(array: TypedArray, first = 0, length = lengthOf(array)): TypedArray {
  const className = classNameOf(array) as ClassName;
  const Class = classNamed(className);
  if (length === 0) return new Class(0);
  return new Class(getBuffer.call(array), getOffset.call(array) + first * typeOfClass(className).width, length);
}

export class Table {
  constructor(
    /** The step of the entry that holds a plain view of its elements, and the one that gives the user's own object. */
    readonly step: number,
    readonly origin: number,
    readonly type: Stored,
    /** A plain array is a copy. A view is the bytes of a `DataView` or a `Buffer`, and throws where another array would give `undefined`. */
    readonly kind: 'typed' | 'plain' | 'view',
  ) {}

  /** The view of a typed array is made once it is asked for. */
  arrayIn(values: readonly unknown[]): TypedArray {
    (values as unknown[])[this.step] ??= plainViewOf(values[this.origin] as TypedArray);
    return values[this.step] as TypedArray;
  }

  /** The same elements, perhaps as the program's own array. It is only for this file's functions and for the addon, which read no property. */
  operandIn(values: readonly unknown[]): TypedArray {
    return settings.tier === 'wasm' ? this.arrayIn(values) : ((values[this.step] ?? values[this.origin]) as TypedArray);
  }
}

const conversions = new Map<Stored, (value: number) => number>();

/** A function that gives what an element of this type holds once a value is stored. */
export function asStoredIn(type: Stored): (value: number) => number {
  if (!conversions.has(type)) {
    const element = new (classNamed(type.name === 'float16' ? 'Float16Array' : type.className))(1) as Float64Array;
    conversions.set(type, (value) => {
      element[0] = value;
      return element[0];
    });
  }
  return conversions.get(type) as (value: number) => number;
}
