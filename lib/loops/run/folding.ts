// Folds what the turns have put into a total, in their order. Lanes have left it in a column.

import { addon } from '../../host/addon';
import { Bitwise } from '../../host/enums';
import { argmax, argmin, max, min, sum } from '../../kernels/reduce/index';
import type { Choice, Fold } from '../plan/totals';

/** Whether so many addends have one sum in any order. `bound` is on their size, and finite only if all are whole. */
export const isExactSum = (first: number, bound: number, count: number): boolean =>
  Number.isInteger(first) && !Object.is(first, -0) && Math.abs(first) + bound * count <= 2 ** 53;

const TOTAL = new Float64Array(new ArrayBuffer(8));

function sumInOrder(first: number, addends: Float64Array, isFloat32: boolean): number {
  TOTAL[0] = first;
  addon.addInOrder(addends.length, isFloat32 ? 1 : 0, TOTAL, addends);
  return TOTAL[0];
}

function productInOrder(first: number, factors: Float64Array): number {
  let total = first;
  for (let i = 0; i < factors.length; i++) total *= factors[i];
  return total;
}

/** A loop goes through so many words or keys in the time that a kernel takes to start. */
const FEW = 1024;

/** It overwrites the words, as it folds their second half onto the first until few are left. */
function foldBits(operator: string, first: number, words: Int32Array): number {
  const operation = operator === '|' ? Bitwise.or : operator === '&' ? Bitwise.and : Bitwise.xor;
  let left = words.length;
  for (; left > FEW; left -= left >> 1) {
    const half = words.subarray(0, left >> 1);
    addon.bitwise(half.length, 4, operation, half, half, words.subarray(left - half.length, left));
  }
  let total = first;
  if (operator === '|') for (let i = 0; i < left; i++) total |= words[i];
  if (operator === '&') for (let i = 0; i < left; i++) total &= words[i];
  if (operator === '^') for (let i = 0; i < left; i++) total ^= words[i];
  return total;
}

export const isOfBits = ({ operator }: Fold): boolean => '|&^'.includes(operator);

/** With `takesAnyOrder`, a sum is in lanewise's. */
export function fold(
  { operator, wrapper }: Fold,
  first: number,
  column: Float64Array | Int32Array,
  takesAnyOrder: boolean,
): number {
  if (column instanceof Int32Array) return foldBits(operator, first, column);
  if (operator === '*') return productInOrder(first, column);
  if (operator !== '+')
    return operator === 'Math.max' ? Math.max(first, max(column) as number) : Math.min(first, min(column) as number);
  const total = takesAnyOrder ? first + sum(column) : NaN;
  // A NaN would have wrapped to 0 on the way.
  if (takesAnyOrder && !(wrapper && Number.isNaN(total))) return wrapper ? wrapper.apply(total) : total;
  if (!wrapper || wrapper.key === 'float32') return sumInOrder(first, column, wrapper !== undefined);
  return column.reduce((partial, addend) => wrapper.apply(partial + addend), first);
}

export function beats({ sign, takesTies, isNegated }: Choice, key: number, best: number): boolean {
  const a = sign * key;
  const b = sign * best;
  return isNegated ? !(takesTies ? a < b : a <= b) : takesTies ? a >= b : a > b;
}

/** The position of the last key that beats all before it, or -1. */
export function winnerAmong(choice: Choice, first: number, keys: Float64Array): number {
  if (!choice.takesTies && !choice.isNegated && keys.length > FEW) {
    const at = (choice.sign > 0 ? argmax : argmin)(keys, { skipNaN: true });
    return at >= 0 && beats(choice, keys[at], first) ? at : -1;
  }
  let winner = -1;
  for (let i = 0, best = first; i < keys.length; i++) {
    if (!beats(choice, keys[i], best)) continue;
    best = keys[i];
    winner = i;
  }
  return winner;
}
