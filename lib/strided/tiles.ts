// Runs a flat kernel over strided views, a tile at a time. An operand that is not contiguous within a tile
// passes through a scratch array of that size, so a broadcast is never materialised.

import { types } from 'node:util';
import { allocate } from '../elements/allocate';
import { type ClassName, classNameOf } from '../elements/types';
import type { TypedArray } from '../types';
import { copyView } from './copy';
import { type Axis, extentOf, isSameList, mergeAxes, rowMajor, sizeOf, type View } from './view';

/** Enough to hide the cost of a call, and few enough for the L2 cache. */
const TILE_ITEMS = 2 ** 15;

export type FlatKernel = (out: TypedArray, ...inputs: TypedArray[]) => void;

function scratchLike({ data, components }: View, items: number): TypedArray {
  return allocate(classNameOf(data) as ClassName, items * components);
}

function runOf({ data, components }: View, offset: number, items: number): TypedArray {
  return items * components === data.length ? data : data.subarray(offset * components, (offset + items) * components);
}

function isDense(axes: Axis[], operand: number): boolean {
  return axes.every(
    ({ strides }, i) =>
      strides[operand] === (i + 1 < axes.length ? axes[i + 1].strides[operand] * axes[i + 1].size : 1),
  );
}

/** Whether writing a tile of `out` could change what a later tile of `input` holds. */
function clobbers(out: View, input: View): boolean {
  const [outBytes, inBytes] = [out, input].map((view) => {
    const [first, last] = extentOf(view);
    return [first, last + 1].map((item) => view.data.byteOffset + item * view.components * view.data.BYTES_PER_ELEMENT);
  });
  if (outBytes[1] <= inBytes[0] || inBytes[1] <= outBytes[0]) return false;
  // Two SharedArrayBuffer objects can be the same memory.
  const buffers = [out.data.buffer, input.data.buffer];
  if (buffers[0] !== buffers[1] && !buffers.every(types.isSharedArrayBuffer)) return false;
  const coincides = mergeAxes(out, [input]).axes.every(({ strides }) => strides[0] === strides[1]);
  return !(coincides && outBytes[0] === inBytes[0] && outBytes[1] === inBytes[1]);
}

/** One operand's tiles. */
class Tiles {
  readonly #view: View;
  readonly #strides: number[];
  readonly #scratch: TypedArray | undefined;
  #heldOffset = -1;
  #heldLength = 0;

  constructor(view: View, operand: number, axes: Axis[]) {
    this.#view = view;
    this.#strides = axes.map(({ strides }) => strides[operand]);
    this.#scratch = isDense(axes, operand) ? undefined : scratchLike(view, sizeOf(axes.map(({ size }) => size)));
  }

  /** The tile's items, side by side. */
  flat(offset: number, shape: number[]): TypedArray {
    return (
      this.#scratch?.subarray(0, sizeOf(shape) * this.#view.components) ?? runOf(this.#view, offset, sizeOf(shape))
    );
  }

  /** The tiles of a broadcast operand repeat, and are fetched once. */
  read(offset: number, shape: number[]): TypedArray {
    const flat = this.flat(offset, shape);
    if (this.#scratch && (offset !== this.#heldOffset || flat.length > this.#heldLength)) {
      copyView(rowMajor(flat, shape, this.#view.components), { ...this.#view, shape, strides: this.#strides, offset });
      [this.#heldOffset, this.#heldLength] = [offset, flat.length];
    }
    return flat;
  }

  write(offset: number, shape: number[], flat: TypedArray): void {
    if (this.#scratch)
      copyView({ ...this.#view, shape, strides: this.#strides, offset }, rowMajor(flat, shape, this.#view.components));
  }
}

/** Calls `kernel` until it has filled `out` from `inputs`, which broadcast to it and may overlap it. */
export function mapTiles(out: View, inputs: View[], kernel: FlatKernel): void {
  const items = sizeOf(out.shape);
  if (items === 0) return;
  const views = [out, ...inputs];
  const { strides: dense } = rowMajor(out.data, out.shape);
  if (views.every(({ shape, strides }) => isSameList(shape, out.shape) && isSameList(strides, dense))) {
    kernel(runOf(out, out.offset, items), ...inputs.map((input) => runOf(input, input.offset, items)));
    return;
  }

  const { axes, offsets } = mergeAxes(out, inputs);
  if (axes.length === 0) axes.push({ size: 1, strides: views.map(() => 1) });

  const isOneTile = items <= TILE_ITEMS || views.every((_, operand) => isDense(axes, operand));
  if (!isOneTile && inputs.some((input) => clobbers(out, input))) {
    const result = rowMajor(scratchLike(out, items), out.shape, out.components);
    mapTiles(result, inputs, kernel);
    copyView(out, result);
    return;
  }

  // A tile is `step` positions along the axis `cut`, and the whole of the axes after it.
  const sizes = axes.map(({ size }) => size);
  const cut = isOneTile ? 0 : sizes.findIndex((_, axis) => sizeOf(sizes.slice(axis + 1)) <= TILE_ITEMS);
  const inner = sizes.slice(cut + 1);
  const step = isOneTile ? sizes[0] : Math.min(sizes[cut], Math.floor(TILE_ITEMS / sizeOf(inner)));
  const tileAxes = [{ ...axes[cut], size: step }, ...axes.slice(cut + 1)];
  const [target, ...sources] = views.map((view, operand) => new Tiles(view, operand, tileAxes));

  (function walk(axis: number, starts: number[]): void {
    const { size, strides } = axes[axis];
    for (let position = 0; position < size; position += axis === cut ? step : 1) {
      const at = starts.map((start, operand) => start + position * strides[operand]);
      if (axis < cut) {
        walk(axis + 1, at);
        continue;
      }
      const shape = [Math.min(step, size - position), ...inner];
      const flat = target.flat(at[0], shape);
      kernel(flat, ...sources.map((source, i) => source.read(at[i + 1], shape)));
      target.write(at[0], shape, flat);
    }
  })(0, offsets);
}
