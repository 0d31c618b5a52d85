// Arguments that are the same for all items, but no scalars: a table, a list of components, or the shape of `indexed`.

import type { Columns } from '../../binding';
import type { CheckedArray } from '../checks/arrays';
import { storedIn } from '../elements/stored';
import { mayShareMemory, typedArrayPrototype } from '../elements/types';
import type { Along, BoundInput } from '../formula/inputs';
import { MAX_REACH } from '../host/enums';
import type { TypedArray } from '../types';

/** Equal inputs are one object, by which a kernel finds its programs. */
const INPUTS = new Map<string, BoundInput>();

export class BoundArgument {
  readonly input: BoundInput;

  private constructor(
    readonly key: string,
    input: BoundInput,
    readonly words: readonly number[],
    readonly table?: TypedArray,
    /** Of a shape: how many items it has. */
    readonly count?: number,
  ) {
    if (!INPUTS.has(key)) INPUTS.set(key, input);
    this.input = INPUTS.get(key) as BoundInput;
  }

  /** With a copy of its table, if `array` may be the same memory. */
  apartFrom(array: TypedArray): BoundArgument {
    const { table } = this;
    if (!table || !mayShareMemory(table, array)) return this;
    return new BoundArgument(this.key, this.input, this.words, typedArrayPrototype.slice.call(table));
  }

  static table({ array, className, type, length }: CheckedArray, along?: Along): BoundArgument {
    const isFar = length * type.width > MAX_REACH;
    const name = isFar ? `far ${className}` : className;
    return new BoundArgument(
      along ? `${name} ${along.axis} ${along.components} ${along.isMask}` : name,
      { is: 'table', words: 1, type: storedIn(className, type), isFar, along },
      [length],
      array,
    );
  }

  static list(numbers: readonly number[]): BoundArgument {
    return new BoundArgument(`list ${numbers.length}`, { is: 'list', words: numbers.length }, numbers);
  }

  /** Without items nothing runs, and so the program may take each size for at least 1. */
  static shape(sizes: readonly number[], count: number): BoundArgument {
    const words = [...sizes, count].map((size) => (count === 0 ? 1 : size));
    return new BoundArgument(`shape ${words.length}`, { is: 'index', words: words.length }, words, undefined, count);
  }
}

/** As the addon takes them, after the columns. */
export function tablesAmong(values: readonly unknown[]): Columns {
  const tables: Columns = [];
  for (const value of values) if (value instanceof BoundArgument && value.table) tables.push(value.table, 1);
  return tables;
}
