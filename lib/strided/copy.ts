import { copyStrided, type Reach } from '../kernels/internal/strided';
import { type Axis, extentOf, mergeAxes, sizeOf, type View } from './view';

const numbers = new Float64Array(3 * 64);

/** Only the bytes that a view reaches, so that the addon sees no overlap where there is none. */
function reachOf(view: View, offset: number): Reach {
  const itemBytes = view.components * view.data.BYTES_PER_ELEMENT;
  const [first, last] = extentOf(view);
  const bytes = new Uint8Array(
    view.data.buffer,
    view.data.byteOffset + first * itemBytes,
    (last + 1 - first) * itemBytes,
  );
  return [bytes, (offset - first) * itemBytes];
}

/** The addon's tiles span the last two axes, so the axis along which the input is densest goes there. */
function pairForTiles(axes: Axis[]): void {
  const gap = ({ strides }: Axis): number => Math.abs(strides[1]) || Infinity;
  const densest = axes.reduceRight((best, axis) => (gap(axis) < gap(best) ? axis : best));
  if (densest !== axes.at(-1) && axes.at(-1)?.strides[1] !== 0)
    axes.splice(-1, 0, ...axes.splice(axes.indexOf(densest), 1));
}

/** Copies `x`, broadcast, into `out`. They may overlap. */
export function copyView(out: View, x: View): void {
  if (sizeOf(out.shape) === 0) return;
  const { axes, offsets } = mergeAxes(out, [x]);
  const unit = out.components * out.data.BYTES_PER_ELEMENT;
  // A span that is contiguous on both sides moves as one item.
  const run = axes.at(-1)?.strides.every((stride) => stride === 1) ? (axes.pop() as Axis).size : 1;
  const [to, from] = [reachOf(out, offsets[0]), reachOf(x, offsets[1])];
  if (axes.length === 0) {
    to[0].set(from[0]);
    return;
  }

  pairForTiles(axes);
  if (axes.length === 1) axes.unshift({ size: 1, strides: [0, 0] });
  for (const [i, { size, strides }] of axes.entries()) numbers.set([size, strides[0] * unit, strides[1] * unit], 3 * i);
  copyStrided(to, from, run * unit, axes.length, numbers);
}
