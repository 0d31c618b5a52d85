import type { Width } from '../../../binding';
import { type CheckedArray, plainView, readArray } from '../../checks/arrays';
import { asMask, readMask, requireItemPerEntry } from '../../checks/masks';
import { readFlag, readOptions } from '../../checks/options';
import { borrow } from '../../elements/allocate';
import { classNameOf } from '../../elements/types';
import { wrongKind, wrongValue } from '../../errors';
import { addon } from '../../host/addon';
import { REDUCE_OPTIONS } from '../../reduce/request';
import type { ReduceOptions, TypedArray } from '../../types';
import { filter } from '../filter';
import { take } from '../take';
import { sortKeys } from './keys';

/** Several values of `q`. */
export type Shares = readonly number[] | Float64Array | Float32Array;

/** A list of shares gives an array, in one selection. */
export type Quantiles<Q> = Q extends number ? number : Float64Array<ArrayBuffer>;

export function readShares(q: unknown): Float64Array {
  const isList = Array.isArray(q) || classNameOf(q) !== undefined;
  if (!isList && typeof q !== 'number') throw wrongKind('quantile', 'q', 'a number or a list of numbers', q);
  return Float64Array.from((isList ? q : [q]) as ArrayLike<unknown>, (share, i) => {
    const name = isList ? `q[${i}]` : 'q';
    if (typeof share !== 'number') throw wrongKind('quantile', name, 'a number', share);
    if (!(share >= 0 && share <= 1)) throw wrongValue('quantile', name, 'from 0 to 1', share);
    return share;
  });
}

function between(a: number, b: number, t: number): number {
  if (t === 0 || a === b) return a;
  return Number.isFinite(b - a) ? a + (b - a) * t : a * (1 - t) + b * t;
}

/** Undefined if there are no entries. If `isOwn`, nobody needs `x` afterwards. */
export function quantilesOf(
  x: CheckedArray,
  shares: Float64Array,
  skipsNaN: boolean,
  isOwn: boolean,
): Float64Array | undefined {
  const { className, type, length } = x;
  const keys = isOwn ? plainView(x) : borrow(className, length);
  const hasNaNs = addon.toKeys(length, type.id, 0, keys, x.array) !== 0;
  if (hasNaNs && !skipsNaN) return shares.fill(NaN);
  const count = hasNaNs ? addon.sinkNaNs(1, type.width as Width, keys) : length;
  if (count === 0) return undefined;

  const ranks = shares.map((share) => share * (count - 1));
  const places = Array.from(ranks).flatMap((rank) => [Math.floor(rank), Math.ceil(rank)]);
  if (places.length > 0) sortKeys(keys.subarray(0, count), Float64Array.from(places).sort());
  const neighbours = take(keys, places);
  addon.fromKeys(places.length, type.id, 0, neighbours, neighbours);
  return ranks.map((rank, i) =>
    between(Number(neighbours[2 * i]), Number(neighbours[2 * i + 1]), rank - places[2 * i]),
  );
}

/**
 * The value at the rank `q * (n - 1)`, interpolated linearly. It is NaN for no entries, or with a NaN among them.
 *
 * @example
 * const median = quantile(latencies, 0.5);
 */
export function quantile<Q extends number | Shares>(x: TypedArray, q: Q, options?: ReduceOptions): Quantiles<Q>;
export function quantile(x: TypedArray, q: number | Shares, options?: ReduceOptions): number | Float64Array {
  const fn = 'quantile';
  const { mask, skipNaN } = readOptions(fn, options, REDUCE_OPTIONS);
  const [shares, skipsNaN] = [readShares(q), readFlag(fn, 'skipNaN', skipNaN)];
  const condition = mask === undefined ? undefined : readMask(fn, 'mask', mask);
  let data = readArray(fn, 'x', x);
  if (condition) {
    requireItemPerEntry(fn, data, condition, 1);
    data = readArray(fn, 'x', filter(x, asMask(condition)));
  }
  const results = quantilesOf(data, shares, skipsNaN, condition !== undefined) ?? shares.fill(NaN);
  return typeof q === 'number' ? results[0] : results;
}
