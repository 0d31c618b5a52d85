// Strided views, as the ndarray and TensorFlow.js backends share them.

import type { TypedArray } from '../types';

/** Its item at `index` starts at element `(offset + index · strides) * components` of `data`. */
export interface View {
  readonly data: TypedArray;
  readonly components: number;
  readonly shape: readonly number[];
  readonly strides: readonly number[];
  readonly offset: number;
}

/** An axis that several views share, with its stride in each. */
export interface Axis {
  size: number;
  strides: number[];
}

/** A way through several views at once, and where it starts in each. */
export interface Walk {
  readonly axes: Axis[];
  readonly offsets: number[];
}

export function sizeOf(shape: readonly number[]): number {
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) size *= shape[axis];
  return size;
}

export function isSameList(a: readonly number[], b: readonly number[]): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

export function rowMajor(data: TypedArray, shape: readonly number[], components = 1): View {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 1; axis > 0; axis--) strides[axis - 1] = strides[axis] * shape[axis];
  return { data, components, shape, strides, offset: 0 };
}

/** The view along just these axes, in this order. */
export function alongAxes(view: View, axes: readonly number[]): View {
  return { ...view, shape: axes.map((axis) => view.shape[axis]), strides: axes.map((axis) => view.strides[axis]) };
}

/** `shape` must be one that the view broadcasts to. */
export function broadcastTo(view: View, shape: readonly number[]): View {
  const added = shape.length - view.shape.length;
  const strides = shape.map((_, axis) =>
    axis < added || view.shape[axis - added] === 1 ? 0 : view.strides[axis - added],
  );
  return { ...view, shape, strides };
}

/** By NumPy's rule, or undefined if the shapes do not broadcast. */
export function broadcastShapes(shapes: (readonly number[])[]): number[] | undefined {
  const result: number[] = Array(Math.max(0, ...shapes.map((shape) => shape.length))).fill(1);
  for (const shape of shapes) {
    for (let axis = -shape.length; axis < 0; axis++) {
      const size = shape[shape.length + axis];
      const sofar = result[result.length + axis];
      if (size !== 1 && sofar !== 1 && size !== sofar) return undefined;
      if (size !== 1) result[result.length + axis] = size;
    }
  }
  return result;
}

/** The first and the last item that a view reaches. It must not be empty. */
export function extentOf({ shape, strides, offset }: View): [number, number] {
  const extent: [number, number] = [offset, offset];
  for (let axis = 0; axis < shape.length; axis++)
    extent[strides[axis] < 0 ? 0 : 1] += strides[axis] * (shape[axis] - 1);
  return extent;
}

/**
 * The fewest and longest axes that walk `out` in the order of its memory, with the inputs broadcast to it.
 * Among their strides and offsets, `out` comes first.
 */
export function mergeAxes(out: View, inputs: View[]): Walk {
  const views = [out, ...inputs];
  const offsets = views.map((view) => view.offset);
  const unmerged: Axis[] = [];
  for (const [axis, size] of out.shape.entries()) {
    if (size === 1) continue;
    const direction = Math.sign(out.strides[axis]);
    const strides = views.map((view, i) => {
      const own = axis - out.shape.length + view.shape.length;
      const stride = own < 0 || view.shape[own] === 1 ? 0 : view.strides[own];
      if (direction < 0) offsets[i] += stride * (size - 1);
      return stride * direction;
    });
    unmerged.push({ size, strides });
  }

  const axes: Axis[] = [];
  for (const axis of unmerged.sort((a, b) => b.strides[0] - a.strides[0])) {
    const outer = axes.at(-1);
    const continues = outer?.strides.every((stride, i) => stride === axis.strides[i] * axis.size);
    if (outer && continues) Object.assign(outer, { size: outer.size * axis.size, strides: axis.strides });
    else axes.push(axis);
  }
  return { axes, offsets };
}
