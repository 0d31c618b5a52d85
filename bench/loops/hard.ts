// Loops on which lanes do not win by themselves: they wait for memory, gather, or leave most lanes idle. Each stands for a
// kind of loop, so they count towards no mean. loops.c has some of them in C.

import type { Table } from 'lanewise';
import { random, randomBytes, randomFloats } from '../inputs';
import type { Program } from './programs';

const floats = (length: number): Float32Array => randomFloats(new Float32Array(length));
const doubles = (length: number): Float64Array => randomFloats(new Float64Array(length));
/** The power of two whose square is nearest. */
const sideFor = (items: number): number => 2 ** Math.round(Math.log2(items) / 2);

const PLANE = 56;
const EMBEDDING = 384;

function matrices(items: number): ReturnType<Program['argumentsFor']> {
  const n = sideFor(items);
  return [[n, n], doubles(n * n), doubles(n * n), n];
}

export const HARD_PROGRAMS: Record<string, Program> = {
  'matrix product': {
    formula: ([y, x]: number[], a: Table, b: Table, n: number) => {
      let sum = 0;
      for (let k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
      return sum;
    },
    Out: Float64Array,
    argumentsFor: matrices,
    inC: 'product',
    inBlas: 'product',
  },
  'product with a transpose': {
    formula: ([y, x]: number[], a: Table, b: Table, n: number) => {
      let sum = 0;
      for (let k = 0; k < n; k++) sum += a[y * n + k] * b[x * n + k];
      return sum;
    },
    Out: Float64Array,
    argumentsFor: (items) => matrices(items / 4),
    inBlas: 'productWithTranspose',
  },
  'convolution layer, 3 × 3': {
    formula: ([filter, y, x]: number[], input: Table, weights: Table, channels: number, side: number) => {
      let sum = 0;
      for (let c = 0; c < channels; c++) {
        for (let dy = 0; dy < 3; dy++) {
          for (let dx = 0; dx < 3; dx++)
            sum += input[(c * side + y + dy) * side + x + dx] * weights[(filter * channels + c) * 9 + 3 * dy + dx];
        }
      }
      return sum;
    },
    Out: Float32Array,
    argumentsFor(items) {
      const [filters, channels, side] = [Math.floor(items / PLANE ** 2), 32, PLANE + 2];
      return [[filters, PLANE, PLANE], floats(channels * side * side), floats(filters * channels * 9), channels, side];
    },
    inC: 'convolution',
  },
  '3D stencil': {
    formula: ([z, y, x]: number[], u: Table, n: number) => {
      const at = (z * n + y) * n + x;
      if (x === 0 || y === 0 || z === 0 || x === n - 1 || y === n - 1 || z === n - 1) return u[at];
      return 0.4 * u[at] + 0.1 * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - n * n] + u[at + n * n]);
    },
    Out: Float32Array,
    argumentsFor(items) {
      const n = Math.round(Math.cbrt(items));
      return [[n, n, n], floats(n ** 3), n];
    },
    inC: 'stencil',
  },
  transposition: {
    formula: ([y, x]: number[], a: Table, n: number) => {
      return a[x * n + y];
    },
    Out: Float32Array,
    argumentsFor(items) {
      const n = items > 2 ** 19 ? 1024 : Math.round(Math.sqrt(items));
      return [[n, n], floats(n * n), n];
    },
    inC: 'transposition',
  },
  'dot products, rows of 384': {
    formula: (i: number, rows: Table, query: Table, n: number) => {
      let sum = 0;
      for (let k = 0; k < n; k++) sum += rows[i * n + k] * query[k];
      return sum;
    },
    Out: Float64Array,
    argumentsFor(items) {
      const count = Math.round(items / 128);
      return [count, floats(count * EMBEDDING), floats(EMBEDDING), EMBEDDING];
    },
  },
  'rare costly branch': {
    formula: (i: number, before: Table, after: Table) => {
      if (before[i] === after[i]) return 0;
      const was = (before[i] / 255) ** 2.2;
      const is = (after[i] / 255) ** 2.2;
      return Math.abs(Math.cbrt(was) - Math.cbrt(is)) + Math.log1p(Math.abs(was - is));
    },
    Out: Float32Array,
    argumentsFor(items) {
      const before = randomBytes(items);
      return [items, before, before.slice().fill(9, items >> 2, (items >> 2) + (items >> 7))];
    },
    tolerance: 1e-6,
  },
  'trial division': {
    formula: (i: number, numbers: Table) => {
      const n = numbers[i];
      let d = 2;
      while (d * d <= n && n % d !== 0) d++;
      return d * d <= n ? d : n;
    },
    Out: Int32Array,
    argumentsFor: (items) => [items >> 3, Int32Array.from({ length: items >> 3 }, () => 2 + random() * 1e6)],
  },
  'sparse rows': {
    formula: (row: number, starts: Table, columns: Table, values: Table, x: Table) => {
      let sum = 0;
      for (let k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
      return sum;
    },
    Out: Float64Array,
    argumentsFor(items) {
      const rows = items >> 3;
      const starts = new Int32Array(rows + 1);
      for (let row = 0; row < rows; row++) starts[row + 1] = starts[row] + 1 + Math.floor(30 * random() ** 3);
      const columns = Int32Array.from({ length: starts[rows] }, () => random() * rows);
      return [rows, starts, columns, doubles(starts[rows]), doubles(rows)];
    },
  },
};
