// Programs on bytes and small integers, as a user would write them. loops.c has the same as C, under the same names, and
// ../peers/opencv.py has those that OpenCV does.
// biome-ignore-all lint/complexity/useMathMinMax: users write clamps as choices too.

import { indexed, type Table, type TypedArray, vectorize } from 'lanewise';
import { randomBytes } from '../inputs';

export const KINDS = ['arithmetic', 'tables', 'rows', 'images'] as const;

/** What a rival gets too, and our call, which fills `out`. */
export interface Job {
  readonly arrays: readonly TypedArray[];
  readonly scalar?: number;
  readonly out: TypedArray;
  run(): unknown;
}

export interface Program {
  readonly kind: (typeof KINDS)[number];
  /** `items` is a multiple of the images' width. */
  jobOf(items: number): Job;
}

type Point = readonly [number, number];
type Class = new (length: number) => TypedArray;

const WIDTH = 1024;
const EMBEDDING = 384;
const bytes = (length: number): Uint8Array => randomBytes(length);
const int8s = (length: number): Int8Array => new Int8Array(randomBytes(length).buffer, 0, length);
const samples = (length: number): Int16Array => new Int16Array(randomBytes(2 * length).buffer, 0, length);
const words = (length: number): Uint32Array => new Uint32Array(randomBytes(4 * length).buffer);
const codesOf = (text: string): Uint8Array => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
const HEX = codesOf('0123456789abcdef');
const BASE64 = codesOf('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/');
const CURVE = Uint8Array.from({ length: 256 }, (_, v) => 255 * (v / 255) ** 0.45);
const ONES = Uint8Array.from({ length: 256 }, (_, v) => v.toString(2).replaceAll('0', '').length);

type Kernel = (...args: never[]) => unknown;

/** A kernel that takes its arrays, then any scalar, and has so many results for each item. */
function flat(
  kind: Program['kind'],
  kernel: Kernel,
  arraysOf: (items: number) => TypedArray[],
  [Result, results]: readonly [Class, number],
  scalar?: number,
): Program {
  return {
    kind,
    jobOf(items) {
      const [arrays, out] = [arraysOf(items), new Result(items * results)];
      const args = [...arrays, ...(scalar === undefined ? [] : [scalar]), { out }] as never[];
      return { arrays, scalar, out, run: () => kernel(...args) };
    },
  };
}

/** A kernel of `indexed` over the items. */
function counted(kernel: Kernel, arraysOf: (items: number) => TypedArray[]): Program {
  return {
    kind: 'tables',
    jobOf(items) {
      const [arrays, out] = [arraysOf(items), new Uint8Array(items)];
      const args = [items, ...arrays, { out }] as never[];
      return { arrays, out, run: () => kernel(...args) };
    },
  };
}

/** Each row of a matrix is held against one query. `sum` gets those two, and the array for the results. */
function rows(
  arrayOf: (length: number) => TypedArray,
  length: number,
  sum: (matrix: never, query: never, out: Float64Array) => unknown,
): Program {
  return {
    kind: 'rows',
    jobOf(items) {
      const out = new Float64Array(Math.floor(items / length));
      const [matrix, query] = [arrayOf(out.length * length), arrayOf(length)] as never[];
      return { arrays: [matrix, query], scalar: length, out, run: () => sum(matrix, query, out) };
    },
  };
}

/** A kernel that takes an image, its width and its height. Its result has `1 / shrink` of each side. */
function image(kernel: Kernel, { shrink = 1, planes = 1, results = 1 } = {}): Program {
  return {
    kind: 'images',
    jobOf(items) {
      const [pixels, height] = [bytes(items * planes), items / WIDTH];
      const out = new Uint8Array((items * results) / shrink ** 2);
      const args = [[height / shrink, WIDTH / shrink], pixels, WIDTH, height, { out }] as never[];
      return { arrays: [pixels], scalar: WIDTH, out, run: () => kernel(...args) };
    },
  };
}

/** The rivals get `table` as one more array. */
function using(table: TypedArray, { kind, jobOf }: Program): Program {
  const withTable = (job: Job): Job => ({ ...job, arrays: [...job.arrays, table] });
  return { kind, jobOf: (items) => withTable(jobOf(items)) };
}

const twoOf =
  (arrayOf: (length: number) => TypedArray, components = 1) =>
  (items: number) => [arrayOf(items * components), arrayOf(items * components)];
const oneOf =
  (components = 1) =>
  (items: number) => [bytes(items * components)];

const difference = vectorize((a: number, b: number) => Math.abs(a - b));
const product = vectorize((a: number, b: number) => a * b);
const squaredDifference = vectorize((a: number, b: number) => (a - b) * (a - b));
const differingBits = vectorize((a: number, b: number) => {
  let v = a ^ b;
  v = v - ((v >>> 1) & 0x55555555);
  v = (v & 0x33333333) + ((v >>> 2) & 0x33333333);
  return (((v + (v >>> 4)) & 0x0f0f0f0f) * 0x01010101) >>> 24;
});
const dotInLoop = indexed((row: number, matrix: Table, query: Table) => {
  let sum = 0;
  for (let j = 0; j < query.length; j++) sum += matrix[row * query.length + j] * query[j];
  return sum;
});
const hammingInLoop = indexed((row: number, matrix: Table, query: Table, ones: Table) => {
  let sum = 0;
  for (let j = 0; j < query.length; j++) sum += ones[matrix[row * query.length + j] ^ query[j]];
  return sum;
});

export const PROGRAMS: Record<string, Program> = {
  addSaturated: flat(
    'arithmetic',
    vectorize((a: number, b: number) => Math.min(a + b, 255)),
    twoOf(bytes),
    [Uint8Array, 1],
  ),
  brighten: flat(
    'arithmetic',
    vectorize((v: number, by: number) => v + by),
    oneOf(),
    [Uint8ClampedArray, 1],
    40,
  ),
  threshold: flat(
    'arithmetic',
    vectorize((v: number, limit: number) => (v > limit ? 255 : 0)),
    oneOf(),
    [Uint8Array, 1],
    100,
  ),
  blend: flat(
    'arithmetic',
    vectorize((a: number, b: number, alpha: number) => Math.round((a * alpha + b * (255 - alpha)) / 255)),
    twoOf(bytes),
    [Uint8Array, 1],
    77,
  ),
  over: flat(
    'arithmetic',
    vectorize(
      ([r, g, b, a]: number[], [R, G, B]: number[]) => {
        const mix = (top: number, bottom: number): number => (top * a + bottom * (255 - a)) / 255;
        return [mix(r, R), mix(g, G), mix(b, B), 255];
      },
      { components: 4 },
    ),
    twoOf(bytes, 4),
    [Uint8Array, 4],
  ),
  gray: flat(
    'arithmetic',
    vectorize(([r, g, b]: number[]) => (77 * r + 150 * g + 29 * b + 128) >> 8, { components: 3 }),
    oneOf(3),
    [Uint8Array, 1],
  ),
  mixSamples: flat(
    'arithmetic',
    vectorize((a: number, b: number) => {
      const sum = a + b;
      return sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
    }),
    twoOf(samples),
    [Int16Array, 1],
  ),
  volume: flat(
    'arithmetic',
    vectorize((v: number, gain: number) => (v * gain) >> 15),
    (items) => [samples(items)],
    [Int16Array, 1],
    23170,
  ),
  upperCase: flat(
    'arithmetic',
    vectorize((c: number) => (c >= 97 && c <= 122 ? c - 32 : c)),
    oneOf(),
    [Uint8Array, 1],
  ),
  posterize: flat(
    'arithmetic',
    vectorize((v: number, step: number) => v - (v % step)),
    oneOf(),
    [Uint8Array, 1],
    23,
  ),
  sumOfDifferences: {
    kind: 'arithmetic',
    jobOf(items) {
      const [[a, b], out] = [twoOf(bytes)(items), new Float64Array(1)];
      return { arrays: [a, b], out, run: () => out.fill(difference.sum(a, b)) };
    },
  },

  hex: using(
    HEX,
    flat(
      'tables',
      vectorize((byte: number) => [HEX[byte >> 4], HEX[byte & 15]], { uses: () => [HEX] }),
      oneOf(),
      [Uint8Array, 2],
    ),
  ),
  base64: using(
    BASE64,
    flat(
      'tables',
      vectorize(
        ([a, b, c]: number[]) => {
          const n = (a << 16) | (b << 8) | c;
          return [BASE64[n >> 18], BASE64[(n >> 12) & 63], BASE64[(n >> 6) & 63], BASE64[n & 63]];
        },
        { components: 3, uses: () => [BASE64] },
      ),
      oneOf(3),
      [Uint8Array, 4],
    ),
  ),
  maskWithFourBytes: counted(
    indexed((i: number, data: Table, key: Table) => data[i] ^ key[i & 3]),
    (items) => [bytes(items), bytes(4)],
  ),
  maskWithThreeBytes: counted(
    indexed((i: number, data: Table, key: Table) => data[i] ^ key[i % 3]),
    (items) => [bytes(items), bytes(3)],
  ),
  toneCurve: counted(
    indexed((i: number, pixels: Table, curve: Table) => curve[pixels[i]]),
    (items) => [bytes(items), CURVE],
  ),

  dotBySum: rows(int8s, EMBEDDING, (matrix, query, out) =>
    product.sum(matrix, query, { components: EMBEDDING, axis: 1, out }),
  ),
  dotByLoop: rows(int8s, EMBEDDING, (matrix, query, out) => dotInLoop(out.length, matrix, query, { out })),
  distanceBySum: rows(bytes, 100, (matrix, query, out) =>
    squaredDifference.sum(matrix, query, { components: 100, axis: 1, out }),
  ),
  hammingOfWords: rows(words, 32, (matrix, query, out) =>
    differingBits.sum(matrix, query, { components: 32, axis: 1, out }),
  ),
  hammingOfBytes: using(
    ONES,
    rows(bytes, 96, (matrix, query, out) => hammingInLoop(out.length, matrix, query, ONES, { out })),
  ),

  erode: image(
    indexed(([y, x]: Point, pixels: Table, width: number, height: number) => {
      let least = 255;
      for (let dy = -1; dy <= 1; dy++)
        for (let dx = -1; dx <= 1; dx++) {
          const [row, column] = [Math.min(Math.max(y + dy, 0), height - 1), Math.min(Math.max(x + dx, 0), width - 1)];
          least = Math.min(least, pixels[row * width + column]);
        }
      return least;
    }),
  ),
  median: image(
    indexed(([y, x]: Point, pixels: Table, width: number, height: number) => {
      const { min, max } = Math;
      const at = (dy: number, dx: number): number =>
        pixels[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
      const middle = (a: number, b: number, c: number): number => max(min(a, b), min(max(a, b), c));
      const sorted = (dy: number): number[] => {
        const [a, b, c] = [at(dy, -1), at(dy, 0), at(dy, 1)];
        return [min(a, b, c), middle(a, b, c), max(a, b, c)];
      };
      const [top, centre, bottom] = [sorted(-1), sorted(0), sorted(1)];
      return middle(
        max(top[0], centre[0], bottom[0]),
        middle(top[1], centre[1], bottom[1]),
        min(top[2], centre[2], bottom[2]),
      );
    }),
  ),
  gaussian: image(
    indexed(([y, x]: Point, pixels: Table, width: number, height: number) => {
      const weights = [1, 4, 6, 4, 1];
      let sum = 0;
      for (let j = 0; j < 5; j++)
        for (let k = 0; k < 5; k++) {
          const row = Math.min(Math.max(y + j - 2, 0), height - 1);
          sum += weights[j] * weights[k] * pixels[row * width + Math.min(Math.max(x + k - 2, 0), width - 1)];
        }
      return (sum + 128) >> 8;
    }),
  ),
  halve: image(
    indexed(([y, x]: Point, pixels: Table, width: number, _height: number) => {
      const at = 2 * y * width + 2 * x;
      return (pixels[at] + pixels[at + 1] + pixels[at + width] + pixels[at + width + 1] + 2) >> 2;
    }),
    { shrink: 2 },
  ),
  yuv420: image(
    indexed(([y, x]: Point, planes: Table, width: number, height: number) => {
      const clamp = (v: number): number => (v < 0 ? 0 : v > 255 ? 255 : v);
      const at = width * height + (y >> 1) * (width >> 1) + (x >> 1);
      const luma = 298 * Math.max(planes[y * width + x] - 16, 0) + 128;
      const [u, v] = [planes[at] - 128, planes[at + ((width * height) >> 2)] - 128];
      return [clamp((luma + 409 * v) >> 8), clamp((luma - 100 * u - 208 * v) >> 8), clamp((luma + 516 * u) >> 8), 255];
    }),
    { planes: 1.5, results: 4 },
  ),
};
