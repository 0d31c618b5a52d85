// Merges dictionaries by value.

import type { Dictionary, Vector } from 'apache-arrow';
import { rangeError } from '../../errors';
import type { TypedArray } from '../../types';
import { allKeysOf } from './keys';
import { newValues } from './types';

export interface Renumbering {
  /** Where each distinct value first occurs, counting through the dictionaries in order. */
  readonly firstRows: Uint32Array;
  /** The new index of each value of a dictionary. */
  readonly tables: Map<Vector, TypedArray>;
}

export function renumber(type: Dictionary, dictionaries: readonly Vector[]): Renumbering {
  const [indices, firstRows] = [new Map<string, number>(), [] as number[]];
  const tables = new Map<Vector, TypedArray>();
  const exact = type.indices.bitWidth > 32 ? BigInt : Number;
  let start = 0;
  for (const dictionary of dictionaries) {
    const table = newValues(type, dictionary.length);
    for (const [row, key] of dictionary.data.flatMap(allKeysOf).entries()) {
      let index = indices.get(key);
      if (index === undefined) {
        index = firstRows.push(start + row) - 1;
        indices.set(key, index);
      }
      table[row] = exact(index);
    }
    tables.set(dictionary, table);
    start += dictionary.length;
  }
  if (firstRows.length > 2 ** (type.indices.bitWidth - Number(type.indices.isSigned)))
    throw rangeError(
      'lanewise/arrow',
      `the dictionaries have ${firstRows.length} values in all, which is too many for ${type}`,
    );
  return { firstRows: Uint32Array.from(firstRows), tables };
}
