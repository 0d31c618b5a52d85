// Integers that may come in a plain array.

import type { Scalar } from '../types';
import { isScalar, isWhole, readWhole } from './scalars';

/** A checked copy. */
export function readPlainIntegers(fn: string, name: string, values: readonly unknown[]): Scalar[] {
  const integers: Scalar[] = [];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    integers.push(isScalar(value) && isWhole(value) ? value : readWhole(fn, `${name}[${i}]`, value));
  }
  return integers;
}
