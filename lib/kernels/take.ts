import { type CheckedArray, countGroups, readArray, readIntegers } from '../checks/arrays';
import { readPlainIntegers } from '../checks/indices';
import { readMask } from '../checks/masks';
import { readChoice, readComponents, readOptions } from '../checks/options';
import { rangeError, wrongValue } from '../errors';
import { addon } from '../host/addon';
import { Stray } from '../host/enums';
import { firstOf } from '../reduce/masks';
import type { Indices, ItemOptions, Out, Result, Scalar, TypedArray } from '../types';
import { compare } from './compare';
import { convert } from './convert';
import { resultFor } from './internal/results';

const OPTIONS = ['components', 'mode', 'out'];

const MODES = ['raise', 'wrap', 'clip'] as const;
type Mode = (typeof MODES)[number];

/** The options of {@link take}. */
export interface TakeOptions<O> extends ItemOptions<O> {
  /** For an index outside `x`: `'raise'` an error (the default), `'wrap'` around, or `'clip'` to the nearer end. */
  readonly mode?: Mode | undefined;
}

function strayIndex(fn: string, position: number, index: Scalar, itemCount: number): RangeError {
  const name = `indices[${position}]`;
  if (itemCount === 0) return rangeError(fn, `${name} is ${index}, but there are no items to take from`);
  return wrongValue(fn, name, `from 0 to ${itemCount - 1}`, index);
}

/** Plain indices can be of any size, so they are brought into range here. */
export function resolvePlain(
  fn: string,
  indices: Scalar[],
  itemCount: number,
  mode: Mode,
): Uint32Array | BigUint64Array {
  const resolve = (index: Scalar, position: number): number => {
    if (index >= 0 && index < itemCount) return Number(index);
    if (mode === 'raise' || itemCount === 0) throw strayIndex(fn, position, index, itemCount);
    if (mode === 'clip') return index < 0 ? 0 : itemCount - 1;
    const remainder = typeof index === 'bigint' ? Number(index % BigInt(itemCount)) : index % itemCount;
    return remainder < 0 ? remainder + itemCount : remainder;
  };
  const resolved = indices.map(resolve);
  return itemCount <= 2 ** 32 ? new Uint32Array(resolved) : BigUint64Array.from(resolved, BigInt);
}

/** Positions by groups come as doubles, so whole ones serve as indices too. */
export function integersIn(fn: string, given: unknown): CheckedArray {
  const indices = readArray(fn, 'indices', given);
  const { name, array, className } = indices;
  if (className !== 'Float64Array') return readIntegers(fn, name, array);
  const integers = convert(array, 'int64');
  const position = firstOf(readMask(fn, name, compare(convert(integers, 'float64'), '!=', array as Float64Array)), 1);
  if (position < indices.length) throw wrongValue(fn, `${name}[${position}]`, 'an integer', array[position]);
  return readArray(fn, name, integers);
}

export function areWithin({ array, type, length }: CheckedArray, itemCount: number): boolean {
  if (length === 0 || (type.kind === 'unsigned' && itemCount > type.max)) return true;
  return itemCount > 0 && addon.anyOutside(length, type.id, itemCount, array) === 0;
}

export function requireWithin(fn: string, indices: CheckedArray, itemCount: number): void {
  if (areWithin(indices, itemCount)) return;
  const { array, length } = indices;
  for (let position = 0; position < length; position++) {
    const index = array[position];
    if (index < 0 || index >= itemCount) throw strayIndex(fn, position, index, itemCount);
  }
}

/**
 * `out[i] = x[indices[i]]`, as NumPy's `take`, but for negative indices, which only `'wrap'` counts from the end.
 *
 * With a small `x`, this is a lookup table.
 *
 * @throws RangeError for an index outside `x`, unless `mode` says otherwise. `out` is untouched then.
 * @example
 * take(embeddings, [17, 4], { components: 384 }); // two rows
 */
export function take<T extends TypedArray, O extends Out<T> = undefined>(
  x: T,
  indices: Indices | Float64Array,
  options?: TakeOptions<O>,
): Result<T, O> {
  const { components, mode = 'raise', out } = readOptions('take', options, OPTIONS);
  const size = readComponents('take', components);
  const stray = Stray[MODES[readChoice('take', 'mode', mode, MODES)]];
  const plain = Array.isArray(indices) ? readPlainIntegers('take', 'indices', indices) : undefined;
  const data = readArray('take', 'x', x);
  const itemCount = countGroups('take', data, size, 'components');
  const picks = integersIn('take', plain ? resolvePlain('take', plain, itemCount, mode) : indices);
  if (mode === 'raise' || itemCount === 0) requireWithin('take', picks, itemCount);
  const result = resultFor('take', out, data, picks.length * size);
  if (picks.length > 0) addon.take(picks.length, size * data.type.width, picks.type.id, stray, result, x, picks.array);
  return result as Result<T, O>;
}
