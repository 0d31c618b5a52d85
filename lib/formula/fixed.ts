// Arguments that are the same for all items, but no scalars: a table, a list of components, or the shape of `indexed`.

import type { Columns } from '../../binding';
import type { CheckedArray } from '../checks/arrays';
import { storedIn } from '../elements/stored';
import { mayShareMemory, typedArrayPrototype } from '../elements/types';
import type { TypedArray } from '../types';
import type { Along, FixedInput } from './lower/inputs';

/** As kMaxReach in native/contract/plan.h. */
const MAX_NEAR_BYTES = 2 ** 31 - 1;
/** The longest lap but for one with calls. A shorter row would be left to the interpreter. */
const MIN_ROW_ITEMS = 64;

/** Equal inputs are one object, by which a kernel finds its programs. */
const INPUTS = new Map<string, FixedInput>();

export class Fixed {
  readonly input: FixedInput;

  private constructor(
    readonly key: string,
    input: FixedInput,
    readonly words: readonly number[],
    readonly table?: TypedArray,
    /** Of a shape: how many items it has. */
    readonly count?: number,
  ) {
    if (!INPUTS.has(key)) INPUTS.set(key, input);
    this.input = INPUTS.get(key) as FixedInput;
  }

  /** With a copy of its table, if `array` may be the same memory. */
  apartFrom(array: TypedArray): Fixed {
    const { table } = this;
    if (!table || !mayShareMemory(table, array)) return this;
    return new Fixed(this.key, this.input, this.words, typedArrayPrototype.slice.call(table));
  }

  static table({ array, className, type, length }: CheckedArray, along?: Along): Fixed {
    const isFar = length * type.width > MAX_NEAR_BYTES;
    const name = isFar ? `far ${className}` : className;
    return new Fixed(
      along ? `${name} ${along.axis} ${along.components} ${along.isMask}` : name,
      { is: 'table', words: 1, type: storedIn(className, type), isFar, along },
      [length],
      array,
    );
  }

  static list(numbers: readonly number[]): Fixed {
    return new Fixed(`list ${numbers.length}`, { is: 'list', words: numbers.length }, numbers);
  }

  /** Without items nothing runs, and so the program may take each size for at least 1. A program follows the rows of one shape only. */
  static shape(sizes: readonly number[], count: number, isFirst = true): Fixed {
    const hasRows = isFirst && sizes.length > 1 && (sizes.at(-1) as number) >= MIN_ROW_ITEMS;
    const words = [...sizes, count].map((size) => (count === 0 ? 1 : size));
    return new Fixed(
      `shape ${words.length} ${hasRows}`,
      { is: 'index', words: words.length, hasRows },
      words,
      undefined,
      count,
    );
  }
}

/** As the addon takes them, after the columns. */
export function tablesAmong(values: readonly unknown[]): Columns {
  const tables: Columns = [];
  for (const value of values) if (value instanceof Fixed && value.table) tables.push(value.table, 1);
  return tables;
}
