// Reductions by groups, by rows and to several results, and counting.

import { bincount, convert, factorize, indexed, sum, vectorize } from 'lanewise';
import { random, randomBytes, randomFloats } from '../inputs';
import type { Job } from './jobs';

const TOLERANCE = 1e-12;
const ROW = 384;

const keysOf = (n: number, key: (i: number) => number): Int32Array => new Int32Array(n).map((_, i) => key(i));
const floats = (n: number): Float64Array => randomFloats(new Float64Array(n));

function fiveSums(n: number): Job {
  const [quantity, price, discount, tax] = [n, n, n, n].map(floats);
  const [by, out] = [randomBytes(n).map((byte) => byte & 3), new Float64Array(20)];
  const kernel = vectorize((q, p, d, t) => [q, p, p * (1 - d), p * (1 - d) * (1 + t), d]);
  function loop(
    keys: Uint8Array,
    q: Float64Array,
    p: Float64Array,
    d: Float64Array,
    t: Float64Array,
    sums: Float64Array,
  ) {
    for (let i = 0; i < keys.length; i++) {
      const at = 5 * keys[i];
      const net = p[i] * (1 - d[i]);
      sums[at] += q[i];
      sums[at + 1] += p[i];
      sums[at + 2] += net;
      sums[at + 3] += net * (1 + t[i]);
      sums[at + 4] += d[i];
    }
    return sums;
  }
  return {
    inputs: [by, quantity, price, discount, tax],
    run: () => kernel.sum(quantity, price, discount, tax, { by, groups: 4, out }),
    loop: () => loop(by, quantity, price, discount, tax, out.fill(0)),
    tolerance: TOLERANCE,
  };
}

const oneSum =
  (groups: number, key: (i: number, n: number) => number = () => random() * groups) =>
  (n: number): Job => {
    const [by, x, out] = [keysOf(n, (i) => key(i, n)), floats(n), new Float64Array(groups)];
    function loop(keys: Int32Array, values: Float64Array, sums: Float64Array) {
      for (let i = 0; i < keys.length; i++) sums[keys[i]] += values[i];
      return sums;
    }
    return {
      inputs: [by, x, Int32Array.of(groups)],
      run: () => sum(x, { by, groups, out }),
      loop: () => loop(by, x, out.fill(0)),
      tolerance: TOLERANCE,
    };
  };

function bytes(n: number): Job {
  const [x, out] = [randomBytes(n), new Uint32Array(256)];
  function loop(values: Uint8Array, counts: Uint32Array) {
    for (let i = 0; i < values.length; i++) counts[values[i]]++;
    return counts;
  }
  return { inputs: [x], run: () => bincount(x, { groups: 256, out }), loop: () => loop(x, out.fill(0)) };
}

function bins(n: number): Job {
  const [x, out] = [floats(n).map((v) => 8 * v - 4), new Uint32Array(50)];
  const kernel = vectorize((v, low, scale) => Math.floor((v - low) * scale));
  function loop(values: Float64Array, low: number, scale: number, counts: Uint32Array) {
    for (let i = 0; i < values.length; i++) counts[Math.floor((values[i] - low) * scale)]++;
    return counts;
  }
  return {
    inputs: [x],
    run: () => kernel.bincount(x, -4, 6.25, { groups: 50, out }),
    loop: () => loop(x, -4, 6.25, out.fill(0)),
  };
}

function cosine(n: number): Job {
  const rows = Math.floor(n / ROW);
  const [x, query] = [ROW * rows, ROW].map((length) => randomFloats(new Float32Array(length)));
  const [sums, out] = [new Float64Array(2 * rows), new Float64Array(rows)];
  const length = Math.hypot(...query);
  const products = vectorize((v, q) => [v * q, v * v]);
  const similarity = vectorize(([dot, squares], size) => dot / (Math.sqrt(squares) * size), { components: 2 });
  function loop(values: Float32Array, q: Float32Array, results: Float64Array) {
    for (let row = 0; row < results.length; row++) {
      let dot = 0;
      let squares = 0;
      for (let i = 0; i < ROW; i++) {
        const v = values[ROW * row + i];
        dot += v * q[i];
        squares += v * v;
      }
      results[row] = dot / (Math.sqrt(squares) * length);
    }
    return results;
  }
  return {
    inputs: [x, query],
    run: () => similarity(products.sum(x, query, { components: ROW, axis: 1, out: sums }), length, { out }),
    loop: () => loop(x, query, out),
    tolerance: TOLERANCE,
  };
}

/** Both types hold the same values, and the loop reads them as float32. */
const dots =
  (way: 'sum' | 'loop', type: 'float32' | 'float16') =>
  (n: number): Job => {
    const rows = Math.floor(n / ROW);
    const [halves, query] = [
      convert(randomFloats(new Float32Array(ROW * rows)), 'float16'),
      randomFloats(new Float32Array(ROW)),
    ];
    const [singles, out] = [convert(halves, 'float32', { from: 'float16' }), new Float64Array(rows)];
    const x = type === 'float16' ? halves : singles;
    function dot(row: number, values: Float32Array, q: Float32Array, size: number): number {
      let total = 0;
      for (let i = 0; i < size; i++) total += values[size * row + i] * q[i];
      return total;
    }
    function loop(): Float64Array {
      for (let row = 0; row < rows; row++) out[row] = dot(row, singles, query, ROW);
      return out;
    }
    const products = vectorize((v, q) => v * q, { from: [type, undefined] });
    const looping = indexed(`${dot}`, { from: [undefined, type, undefined, undefined] });
    const runs = {
      sum: () => products.sum(x, query, { components: ROW, axis: 1, out }),
      loop: () => looping(rows, x, query, ROW, { out }) as Float64Array,
    };
    return { inputs: [], run: runs[way], loop, tolerance: TOLERANCE };
  };

function correlation(n: number): Job {
  const [x, y] = [n, n].map((length) => randomFloats(new Float32Array(length)));
  const kernel = vectorize((a, b) => [a, b, a * a, b * b, a * b]);
  function loop(xs: Float32Array, ys: Float32Array) {
    let a = 0;
    let b = 0;
    let aa = 0;
    let bb = 0;
    let ab = 0;
    for (let i = 0; i < xs.length; i++) {
      a += xs[i];
      b += ys[i];
      aa += xs[i] * xs[i];
      bb += ys[i] * ys[i];
      ab += xs[i] * ys[i];
    }
    return Float64Array.of(a, b, aa, bb, ab);
  }
  return { inputs: [x, y], run: () => kernel.sum(x, y), loop: () => loop(x, y), tolerance: 100 * TOLERANCE };
}

function ids(n: number): Job {
  const distinct = keysOf(1000, () => random() * 2 ** 30);
  const x = keysOf(n, () => distinct[Math.floor(random() * distinct.length)]);
  function loop(keys: Int32Array) {
    const numbers = new Map<number, number>();
    const indices = new Uint32Array(keys.length);
    for (let i = 0; i < keys.length; i++) {
      let number = numbers.get(keys[i]);
      if (number === undefined) {
        number = numbers.size;
        numbers.set(keys[i], number);
      }
      indices[i] = number;
    }
    return indices;
  }
  return { inputs: [x], run: () => factorize(x).indices, loop: () => loop(x) };
}

export const GROUP_JOBS = {
  'five sums by 4': fiveSums,
  'sum by 1,000': oneSum(1000),
  'byte histogram': bytes,
  '50 bins': bins,
  cosine,
  correlation,
  factorize: ids,
};

/** These count towards no mean. */
export const OTHER_GROUPS = {
  'sum by a million': oneSum(1_000_000),
  'sum by 1,000, one hot': oneSum(1000, () => 7),
  'sum by 1,000, sorted': oneSum(1000, (i, n) => (1000 * i) / n),
  'sum by 1,000, strided': oneSum(1000, (i) => (128 * i) % 896),
  'dot by sum, float32': dots('sum', 'float32'),
  'dot by sum, float16': dots('sum', 'float16'),
  'dot by a loop, float32': dots('loop', 'float32'),
  'dot by a loop, float16': dots('loop', 'float16'),
};
