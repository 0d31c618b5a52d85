// Runs a flat kernel over strided views, a tile at a time. An operand that is not contiguous within a tile
// passes through a scratch array of that size, so a broadcast is never materialised.

import { allocate } from '../elements/allocate';
import { type ClassName, classNameOf } from '../elements/types';
import { isShared } from '../kinds';
import type { TypedArray } from '../types';
import { copyView } from './copy';
import { type Axis, extentOf, isSameList, mergeAxes, rowMajor, sizeOf, type View, type Walk } from './view';

/** Enough to hide the cost of a call, and few enough for the L2 cache. */
export const TILE_ITEMS = 2 ** 15;

export type FlatKernel = (out: TypedArray, ...inputs: TypedArray[]) => void;

function scratchLike({ data, components }: View, items: number): TypedArray {
  return allocate(classNameOf(data) as ClassName, items * components);
}

function runOf({ data, components }: View, offset: number, items: number): TypedArray {
  return items * components === data.length ? data : data.subarray(offset * components, (offset + items) * components);
}

export function isDense(axes: Axis[], operand: number): boolean {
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
  if (buffers[0] !== buffers[1] && !buffers.every(isShared)) return false;
  const coincides = mergeAxes(out, [input]).axes.every(({ strides }) => strides[0] === strides[1]);
  return !(coincides && outBytes[0] === inBytes[0] && outBytes[1] === inBytes[1]);
}

export const itemsOf = ({ axes }: Walk): number => sizeOf(axes.map(({ size }) => size));

/** Cuts a walk into tiles of at most `limit` items, in order. */
export function cutIntoTiles({ axes, offsets }: Walk, limit: number): Walk[] {
  const items = itemsOf({ axes, offsets });
  if (items <= limit) return [{ axes, offsets }];
  const [{ size, strides }, ...inner] = axes;
  const step = Math.floor((limit * size) / items);
  const startOf = (position: number): number[] => offsets.map((offset, i) => offset + position * strides[i]);
  if (step <= 1)
    return Array.from({ length: size }, (_, i) => cutIntoTiles({ axes: inner, offsets: startOf(i) }, limit)).flat();
  return Array.from({ length: Math.ceil(size / step) }, (_, i) => ({
    axes: [{ size: Math.min(step, size - i * step), strides }, ...inner],
    offsets: startOf(i * step),
  }));
}

/** One view's share of the tiles of a walk, in which it is number `operand`. */
export class Tiles {
  #scratch: TypedArray | undefined;
  #heldOffset = -1;
  #heldLength = 0;

  constructor(
    readonly view: View,
    readonly operand: number,
  ) {}

  /** Where the tile's items lie side by side. */
  flat(tile: Walk): TypedArray {
    const [items, { view }] = [itemsOf(tile), this];
    if (isDense(tile.axes, this.operand)) return runOf(view, tile.offsets[this.operand], items);
    if (!this.#scratch || this.#scratch.length < items * view.components) this.#scratch = scratchLike(view, items);
    return this.#scratch.subarray(0, items * view.components);
  }

  /** The tiles of a broadcast operand repeat, and are fetched once. */
  read(tile: Walk): TypedArray {
    const [flat, offset] = [this.flat(tile), tile.offsets[this.operand]];
    if (!isDense(tile.axes, this.operand) && (offset !== this.#heldOffset || flat.length !== this.#heldLength)) {
      const part = this.#partIn(tile);
      copyView(rowMajor(flat, part.shape, part.components), part);
      [this.#heldOffset, this.#heldLength] = [offset, flat.length];
    }
    return flat;
  }

  write(tile: Walk, flat: TypedArray): void {
    if (isDense(tile.axes, this.operand)) return;
    const part = this.#partIn(tile);
    copyView(part, rowMajor(flat, part.shape, part.components));
  }

  #partIn({ axes, offsets }: Walk): View {
    const {
      view: { data, components },
      operand,
    } = this;
    return {
      data,
      components,
      shape: axes.map(({ size }) => size),
      strides: axes.map(({ strides }) => strides[operand]),
      offset: offsets[operand],
    };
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

  const walk = mergeAxes(out, inputs);
  const isOneTile = items <= TILE_ITEMS || views.every((_, operand) => isDense(walk.axes, operand));
  if (!isOneTile && inputs.some((input) => clobbers(out, input))) {
    const result = rowMajor(scratchLike(out, items), out.shape, out.components);
    mapTiles(result, inputs, kernel);
    copyView(out, result);
    return;
  }

  const [target, ...sources] = views.map((view, operand) => new Tiles(view, operand));
  for (const tile of cutIntoTiles(walk, isOneTile ? items : TILE_ITEMS)) {
    const flat = target.flat(tile);
    kernel(flat, ...sources.map((source) => source.read(tile)));
    target.write(tile, flat);
  }
}
