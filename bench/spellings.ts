// Usage: npm run bench:spellings [-- NAME…]
// Pairs of formulas that give the same bits, and so should take the same time.

import { configure, indexed, type TypedArray, vectorize } from 'lanewise';
import { randomBytes, randomFloats } from './inputs';
import { figure, isWanted, machine, table } from './report';
import { race, sideOf } from './timing';

const ITEMS = 2 ** 15;
const ROWS = [7, 16, 32, 63, 64, 100, 512, 1920];

/** A kernel and its arguments, for so many rows of so many items. */
type Spelling = (height: number, width: number) => [kernel: unknown, ...args: unknown[]];

interface Pair {
  readonly Out: new (length: number) => TypedArray;
  readonly spellings: readonly [Spelling, Spelling];
}

const LENGTH = 4 * ITEMS + 4096;
const [a, b] = [0, 1].map(() => randomFloats(new Float32Array(LENGTH)));
const bytes = randomBytes(LENGTH);
const front = <T extends TypedArray>(array: T, length: number): T => array.subarray(0, length) as T;

const blur = (w: string): string => `([y, x], a, w, h) => {
  if (x === 0 || y === 0 || x === w - 1 || y === h - 1) return 0;
  return a[y * ${w} + x - 1] + a[y * ${w} + x + 1] + a[(y - 1) * ${w} + x] + a[(y + 1) * ${w} + x];
}`;

const PAIRS: Record<string, Pair> = {
  'a sum: indexed, vectorize': {
    Out: Float32Array,
    spellings: [
      (h, w) => [indexed('(i, a, b) => a[i] + b[i]'), h * w, a, b],
      (h, w) => [vectorize('(a, b) => a + b'), front(a, h * w), front(b, h * w)],
    ],
  },
  'a gamma curve: indexed, vectorize': {
    Out: Float32Array,
    spellings: [
      (h, w) => [indexed('([y, x], v, w) => (v[y * w + x] / 255) ** 2.2'), [h, w], bytes, w],
      (h, w) => [vectorize('(v) => (v / 255) ** 2.2'), front(bytes, h * w)],
    ],
  },
  'grey of RGBA: indexed, vectorize': {
    Out: Uint8Array,
    spellings: [
      (h, w) => [indexed('(i, p) => (77 * p[4 * i] + 150 * p[4 * i + 1] + 29 * p[4 * i + 2]) >> 8'), h * w, bytes],
      (h, w) => [
        vectorize('([r, g, b]) => (77 * r + 150 * g + 29 * b) >> 8', { components: 4 }),
        front(bytes, 4 * h * w),
      ],
    ],
  },
  'two axes, one': {
    Out: Float32Array,
    spellings: [
      (h, w) => [indexed('([y, x], a, w) => 2 * a[y * w + x]'), [h, w], a, w],
      (h, w) => [indexed('(i, a) => 2 * a[i]'), h * w, a],
    ],
  },
  'three axes, one': {
    Out: Float32Array,
    spellings: [
      (h, w) => [indexed('([y, x, c], a, w) => 2 * a[(y * w + x) * 4 + c]'), [h, w, 4], a, w],
      (h, w) => [indexed('(i, a) => 2 * a[i]'), 4 * h * w, a],
    ],
  },
  'a stride: argument, literal': {
    Out: Uint8Array,
    spellings: [
      (h, w) => [indexed('(i, p, channels) => p[channels * i + 1]'), h * w, bytes, 4],
      (h, w) => [indexed('(i, p) => p[4 * i + 1]'), h * w, bytes],
    ],
  },
  'a stride: sum, product': {
    Out: Float32Array,
    spellings: [
      (h, w) => [indexed('(i, a) => a[i + i]'), h * w, a],
      (h, w) => [indexed('(i, a) => a[2 * i]'), h * w, a],
    ],
  },
  "a stencil's width: argument, literal": {
    Out: Float32Array,
    spellings: [(h, w) => [indexed(blur('w')), [h, w], a, w, h], (h, w) => [indexed(blur(`${w}`)), [h, w], a, w, h]],
  },
  'a row for all: indexed, copied out': {
    Out: Float32Array,
    spellings: [
      (h, w) => [indexed('([y, x], a, b, w) => a[y * w + x] * b[x]'), [h, w], a, b, w],
      (h, w) => [vectorize('(a, b) => a * b'), front(a, h * w), front(b, h * w).map((_, i) => b[i % w])],
    ],
  },
};

/** How many times as long the first spelling takes as the second. */
async function ratioOf(name: string, { Out, spellings }: Pair, width: number): Promise<number> {
  const [first, second] = spellings.map((spelling) => {
    const [kernel, ...args] = spelling(Math.floor(ITEMS / width), width) as [
      (...all: unknown[]) => TypedArray,
      ...unknown[],
    ];
    const options = { out: new Out(kernel(...args).length) };
    return () => kernel(...args, options);
  });
  if (!Buffer.from(first().buffer).equals(Buffer.from(second().buffer))) throw new Error(`${name}: the results differ`);
  const ns = await race({ first: sideOf(first), second: sideOf(second) }, 0.2);
  return ns.first / ns.second;
}

async function main(): Promise<void> {
  configure({ threads: 1 });
  const lines: string[][] = [];
  for (const [name, pair] of Object.entries(PAIRS)) {
    if (!isWanted(name, process.argv.slice(2))) continue;
    const line = [name];
    for (const width of ROWS) line.push(figure(await ratioOf(name, pair, width)));
    lines.push(line);
  }
  console.log(`${machine()}\n\n${table(['Time of the first ÷ the second, in rows of', ...ROWS.map(String)], lines)}`);
}

main();
