import { countGroups, readArray } from '../checks/arrays';
import { ITEM_OPTIONS, readComponents, readOptions } from '../checks/options';
import { addon } from '../host/addon';
import type { ItemOptions, Out, Result, TypedArray } from '../types';
import { resultFor } from './internal/results';

/**
 * `out[i] = x[n - 1 - i]`, for `n` items. The components of an item keep their order.
 *
 * @example
 * reverse(rgbRow, { components: 3 }); // mirrors a row of pixels
 */
export function reverse<T extends TypedArray, O extends Out<T> = undefined>(
  x: T,
  options?: ItemOptions<O>,
): Result<T, O> {
  const { components, out } = readOptions('reverse', options, ITEM_OPTIONS);
  const size = readComponents('reverse', components);
  const data = readArray('reverse', 'x', x);
  const items = countGroups('reverse', data, size, 'components');
  const result = resultFor('reverse', out, data);
  addon.reverse(items, size * data.type.width, result, x);
  return result as Result<T, O>;
}
