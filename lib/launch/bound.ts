// Arguments that are the same for all items, but no scalars: a table, a list of components, or the shape of `indexed`.

import type { Columns } from '../../binding';
import type { Values } from '../checks/stored';
import type { Stored } from '../elements/stored';
import { mayShareMemory, typedArrayPrototype } from '../elements/types';
import type { Along, BoundInput } from '../formula/inputs';
import { MAX_REACH } from '../host/enums';
import type { TypedArray } from '../types';

/** Equal inputs are one object, by which a kernel finds its programs. Tables are by their type, and then by a number for the rest. */
const TABLES = new Map<Stored, Map<number, BoundInput>>();
const [LISTS, SHAPES]: BoundInput[][] = [[], []];

export class BoundArgument {
  private constructor(
    readonly input: BoundInput,
    readonly words: readonly number[],
    readonly table?: TypedArray,
    /** Of a shape: how many items it has. */
    readonly count?: number,
    /** Of a table: whether it is the copy of a plain array. */
    readonly isCopy = false,
  ) {}

  /** With a copy of its table, if `array` may be the same memory. */
  apartFrom(array: TypedArray): BoundArgument {
    const { table } = this;
    if (!table || !mayShareMemory(table, array)) return this;
    return new BoundArgument(this.input, this.words, typedArrayPrototype.slice.call(table));
  }

  static table({ array, type, length }: Omit<Values, 'name'>, along?: Along, isCopy = false): BoundArgument {
    const isFar = length * type.width > MAX_REACH;
    const key = Number(isFar) + (along ? 2 * along.axis + 4 * Number(along.isMask) + 8 * along.components : 0);
    if (!TABLES.has(type)) TABLES.set(type, new Map());
    const known = TABLES.get(type) as Map<number, BoundInput>;
    if (!known.has(key)) known.set(key, { is: 'table', words: 1, type, isFar, along });
    return new BoundArgument(known.get(key) as BoundInput, [length], array, undefined, isCopy);
  }

  static list(numbers: readonly number[]): BoundArgument {
    LISTS[numbers.length] ??= { is: 'list', words: numbers.length };
    return new BoundArgument(LISTS[numbers.length], numbers);
  }

  /** Without items nothing runs, and so the program may take each size for at least 1. */
  static shape(sizes: readonly number[], count: number): BoundArgument {
    const words = [...sizes, count];
    SHAPES[words.length] ??= { is: 'index', words: words.length };
    return new BoundArgument(SHAPES[words.length], count === 0 ? words.fill(1) : words, undefined, count);
  }
}

/** As the addon takes them, after the columns. */
export function tablesAmong(values: readonly unknown[]): Columns {
  const tables: Columns = [];
  for (const value of values) if (value instanceof BoundArgument && value.table) tables.push(value.table, 1);
  return tables;
}
