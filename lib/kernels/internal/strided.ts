// The addon's kernels for strided views.

import { rangeError } from '../../errors';
import { addon } from '../../host/addon';
import type { TypedArray } from '../../types';

/** Some bytes, and the position among them at which a walk starts. */
export type Reach = readonly [bytes: Uint8Array, start: number];

/** `axes` has a size, a stride in `to` and a stride in `from` for each of `rank` axes, at least two. Strides count bytes. */
export function copyStrided(to: Reach, from: Reach, itemBytes: number, rank: number, axes: Float64Array): void {
  if (addon.copyStrided(axes[0], itemBytes, rank, ...to, ...from, axes) !== 0)
    throw rangeError('copy', 'a view leaves its data');
}

/** A byte of `out` for each row of `x`: whether any of its bytes is true, or all are. */
export function reduceRows(test: 'any' | 'all', x: TypedArray, out: TypedArray): void {
  addon.reduceRows(out.length, x.length / out.length, test === 'any' ? 1 : 0, out, x);
}
