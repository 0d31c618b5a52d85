// The arrays that a loop reads and writes by subscripts.

import type { Stored } from '../../elements/stored';
import { classNamed } from '../../elements/types';
import type { TypedArray } from '../../types';

export class Table {
  constructor(
    /** The step of the entry that gives a plain view of its elements, and the one that gives the user's own object. */
    readonly step: number,
    readonly origin: number,
    readonly type: Stored,
    /** A plain array is a copy. A view is the bytes of a `DataView` or a `Buffer`, and throws where another array would give `undefined`. */
    readonly kind: 'typed' | 'plain' | 'view',
  ) {}

  arrayIn(values: readonly unknown[]): TypedArray {
    return values[this.step] as TypedArray;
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
