import type { Width } from '../../../binding';
import { plainView, readArray, requirePositions } from '../../checks/arrays';
import { readFlag, readOptions } from '../../checks/options';
import { STORED } from '../../elements/stored';
import { addon } from '../../host/addon';
import type { Out, OutOptions, Result, TypedArray } from '../../types';
import { modelOf, resultFor } from '../internal/results';
import { sortKeys } from './keys';
import { sortPositions } from './positions';

/** The options of {@link sort} and {@link argsort}. */
export interface SortOptions<O> extends OutOptions<O> {
  /** Puts the greatest first. NaNs still come last. */
  readonly descending?: boolean | undefined;
}

const OPTIONS = ['descending', 'out'];

/**
 * A sorted copy, as `x.toSorted()` gives: -0 comes before 0. NaNs come last, in their order and with their bits.
 *
 * @example
 * sort(latencies, { out: latencies }); // in place
 */
export function sort<T extends TypedArray, O extends Out<T> = undefined>(x: T, options?: SortOptions<O>): Result<T, O> {
  const { descending, out } = readOptions('sort', options, OPTIONS);
  const descends = readFlag('sort', 'descending', descending) ? 1 : 0;
  const data = readArray('sort', 'x', x);
  const { type, length } = data;
  const result = resultFor('sort', out, data);
  const keys = plainView({ ...data, array: result });
  const areKeys = type.kind === 'signed' && !descends;
  const hasNaNs = (!areKeys || result !== x) && addon.toKeys(length, type.id, descends, keys, x) !== 0;
  try {
    sortKeys(hasNaNs ? keys.subarray(0, addon.sinkNaNs(1, type.width as Width, keys)) : keys);
  } finally {
    // Without memory, an array that is sorted in place must still get its elements back.
    if (!areKeys) addon.fromKeys(length, type.id, descends, keys, keys);
  }
  return result as Result<T, O>;
}

/**
 * The positions that `take` would sort `x` by. Equal elements keep their order, also when descending.
 *
 * @example
 * const byAge = take(names, argsort(ages));
 */
export function argsort<O extends Out<Uint32Array> = undefined>(
  x: TypedArray,
  options?: SortOptions<O>,
): Result<Uint32Array, O> {
  const { descending, out } = readOptions('argsort', options, OPTIONS);
  const descends = readFlag('argsort', 'descending', descending);
  const data = readArray('argsort', 'x', x);
  requirePositions('argsort', data);
  const positions = resultFor('argsort', out, modelOf(STORED.uint32), data.length) as Uint32Array;
  sortPositions(data, { descends, tiesZeros: false }, positions);
  return positions as Result<Uint32Array, O>;
}
