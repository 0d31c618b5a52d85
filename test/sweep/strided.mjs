// Random strided views, and the strided copy against plain indexing. Its inputs end at a guard page.

import { copy } from 'lanewise/ndarray';
import { UNSIGNED } from '../support/arrays.mjs';
import { Random } from '../support/random.mjs';
import { Memory, sameBytes } from './memory.mjs';

const SHAPES = [
  [],
  [1],
  [700],
  [5, 7],
  [700, 3],
  [2, 600],
  [520, 8],
  [70, 90],
  [2, 3, 530],
  [30, 20, 4],
  [3, 1, 4, 5],
  [200, 190],
  [2, 33_000],
];

export const randomShape = (random) => random.pick(SHAPES);

/** A view with its axes in any order, reversed, with gaps, and if `broadcasts`, perhaps fewer or of size 1. */
export function randomView(random, Type, fullShape, broadcasts) {
  const shape = fullShape.map((size) => (broadcasts && random.oneIn(5) ? 1 : size));
  if (broadcasts && random.oneIn(6)) shape.shift();
  const order = [...shape.keys()].reverse();
  if (random.oneIn(2)) order.push(...order.splice(0, random.below(3)));
  const stride = [];
  let [extent, offset] = [1, 0];
  for (const axis of order) {
    const step = extent * (random.oneIn(6) ? random.between(2, 3) : 1) + (random.oneIn(8) ? 1 : 0);
    stride[axis] = random.oneIn(5) ? -step : step;
    if (stride[axis] < 0) offset += step * (shape[axis] - 1);
    extent += step * (shape[axis] - 1);
  }
  return { data: random.array(Type, extent), shape, stride, offset };
}

/** Where each element of a view lies in its data, once broadcast to `shape`, in row-major order. */
export function positionsOf(view, shape) {
  let positions = [view.offset];
  for (const [axis, size] of shape.entries()) {
    const own = axis - shape.length + view.shape.length;
    const stride = view.shape[own] > 1 ? view.stride[own] : 0;
    const longer = [];
    for (const start of positions) for (let i = 0; i < size; i++) longer.push(start + i * stride);
    positions = longer;
  }
  return positions;
}

/** Returns how many copies it checked. */
export function checkStridedCopies(count) {
  for (let seed = 0; seed < count; seed++) {
    const random = new Random(seed);
    const [shape, Type] = [randomShape(random), random.pick(Object.values(UNSIGNED))];
    const memory = new Memory(random);
    const [x, out] = [true, false].map((broadcasts) => {
      const view = randomView(random, Type, shape, broadcasts);
      return { ...view, data: memory.place(view.data) };
    });
    const [expected, from] = [out.data.slice(), positionsOf(x, shape)];
    for (const [i, to] of positionsOf(out, shape).entries()) expected[to] = x.data[from[i]];
    copy(x, { out });
    if (!sameBytes(out.data, expected) || !memory.isIntact)
      throw new Error(`the strided copy of seed ${seed} is wrong`);
  }
  return count;
}
