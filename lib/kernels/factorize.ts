import { plainView, readArray, requirePositions } from '../checks/arrays';
import { refuseOptions } from '../checks/options';
import { allocate } from '../elements/allocate';
import type { Result, TypedArray } from '../types';
import { Numbering } from './internal/numbering';
import { take } from './take';

/** Turns -0 into 0 in distinct floats. A NaN keeps its bits, since no other element is written. */
function dropSignOfZero(distinct: TypedArray): void {
  const zero = distinct.indexOf(0 as never);
  if (zero >= 0) distinct[zero] = 0;
}

/**
 * The distinct values as a `Set` would list them, and each element's position among those.
 *
 * @example
 * const { values: stores, indices } = factorize(storeIds);
 * const revenue = sum(prices, { by: indices, groups: stores.length });
 */
export function factorize<T extends TypedArray>(x: T): { values: Result<T>; indices: Uint32Array<ArrayBuffer> };
export function factorize(x: TypedArray, options?: object): unknown {
  refuseOptions('factorize', options);
  const data = readArray('factorize', 'x', x);
  requirePositions('factorize', data);
  const [numbering, indices] = [new Numbering('factorize'), allocate<Uint32Array>('Uint32Array', data.length)];
  numbering.addElements(plainView(data), indices);
  const values = take(x, numbering.firsts);
  if (data.type.kind === 'float') dropSignOfZero(values);
  return { values, indices };
}
