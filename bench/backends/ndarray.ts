import cwise from 'cwise';
import * as flat from 'lanewise';
import { argmax, copy, sum, vectorize, where } from 'lanewise/ndarray';
import ndarray from 'ndarray';
import ops from 'ndarray-ops';
import { randomByteMask, randomFloats } from '../inputs';
import { sideOf } from '../timing';
import { type Contests, type Entrant, entrantOf } from './contest';

const SIDE = 1024;
const SHAPE = [SIDE, SIDE];

type Matrix = ndarray.NdArray<Float32Array>;

function entrant(out: flat.TypedArray, act: () => unknown): Entrant {
  function answer(): ArrayLike<number> {
    new Uint8Array(out.buffer).fill(9);
    act();
    return out.slice() as Float32Array;
  }
  return { side: sideOf(act), answer };
}

const formula = (a: number, b: number, c: number): number => 2 * a + 3 * b * c;
const [strided, whole] = [vectorize(formula), flat.vectorize(formula)];
// cwise reads a function's text, in the syntax of 2011.
const byCwise = cwise({
  args: ['array', 'array', 'array', 'array'],
  body: 'function (out, a, b, c) { out = 2 * a + 3 * b * c; }' as never,
});

function formulaContest(out: Matrix, ...given: Matrix[]): Record<string, Entrant> {
  const temporary = ndarray(new Float32Array(out.size), SHAPE);
  // Neither library broadcasts, but both take a stride of 0.
  const [a, b, c] = given.map(({ data, shape, stride }) =>
    ndarray(
      data,
      SHAPE,
      stride.map((step, axis) => (shape[axis] === 1 ? 0 : step)),
    ),
  );
  function byOps(): void {
    ops.mul(temporary, b, c);
    ops.mulseq(temporary, 3);
    ops.muls(out, a, 2);
    ops.addeq(out, temporary);
  }
  return {
    ours: entrant(out.data, () => strided(given[0], given[1], given[2], { out })),
    cwise: entrant(out.data, () => byCwise(out, a, b, c)),
    'ndarray-ops': entrant(out.data, byOps),
  };
}

function sumsOfColumns(x: Float32Array): Float64Array {
  const sums = new Float64Array(SIDE);
  for (let row = 0; row < x.length; row += SIDE) for (let i = 0; i < SIDE; i++) sums[i] += x[row + i];
  return sums;
}

function argmaxOfRows(x: Float32Array, length: number): Uint32Array {
  const positions = new Uint32Array(x.length / length);
  for (let row = 0, start = 0; row < positions.length; row++, start += length) {
    let best = x[start];
    let at = 0;
    for (let i = 1; i < length; i++) {
      if (x[start + i] <= best) continue;
      best = x[start + i];
      at = i;
    }
    positions[row] = at;
  }
  return positions;
}

export function ndarrayContests(): Contests {
  const random = (...shape: number[]): Matrix => ndarray(randomFloats(new Float32Array(shape[0] * shape[1])), shape);
  const [x, y, z, out] = [0, 1, 2, 3].map(() => random(SIDE, SIDE));
  const [mask, transposed] = [ndarray(randomByteMask(x.size), SHAPE), x.transpose(1, 0)];
  const [narrow, same] = [
    ndarray(x.data, [x.size / 64, 64]),
    (numbers: ArrayLike<number>): ArrayLike<number> => numbers,
  ];
  return {
    '2a + 3bc, contiguous': {
      ...formulaContest(out, x, y, z),
      'the flat call': entrant(out.data, () => whole(x.data, y.data, z.data, { out: out.data })),
    },
    '2a + 3bc, with a row and a column': formulaContest(out, x, random(1, SIDE), random(SIDE, 1)),
    '2a + 3bc, with one transposed': formulaContest(out, transposed, y, z),
    sum: {
      ours: entrantOf(() => [sum(x)], same),
      'ndarray-ops': entrantOf(() => [ops.sum(x)], same),
      'the flat call': entrantOf(() => [flat.sum(x.data)], same),
    },
    'sum of each column': {
      ours: entrantOf(() => sum(x, { axis: 0 }).data, same),
      loop: entrantOf(() => sumsOfColumns(x.data), same),
    },
    'argmax of each row of 64': {
      ours: entrantOf(() => argmax(narrow, { axis: -1 }).data, same),
      loop: entrantOf(() => argmaxOfRows(x.data, 64), same),
    },
    'where, contiguous': {
      ours: entrant(out.data, () => where(mask, x, y, { out })),
      'the flat call': entrant(out.data, () => flat.where(mask.data, x.data, y.data, { out: out.data })),
    },
    'copy, transposing': {
      ours: entrant(out.data, () => copy(transposed, { out })),
      'ndarray-ops': entrant(out.data, () => ops.assign(out, transposed)),
    },
  };
}
