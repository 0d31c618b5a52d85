// Formulas from many fields. loops.c has the same as C, under the same names.

import type { TypedArray, VectorizeOptions } from 'lanewise';

type Class = new (length: number) => TypedArray;

/** An array's class, its components, and the range of its random values. */
type Input = readonly [Class, components: number, low: number, high: number];

export interface Formula {
  readonly text: string;
  readonly inputs: readonly Input[];
  readonly scalar?: number;
  readonly options?: VectorizeOptions;
  /** The class and the components of the result. Without it, the values are summed. */
  readonly out?: readonly [Class, number];
}

const bytes = (components: number): Input => [Uint8Array, components, 0, 256];
const singles = (components = 1): Input => [Float32Array, components, -2, 2];
const doubles = (components = 1): Input => [Float64Array, components, -2, 2];
const samples: Input = [Int16Array, 1, -32768, 32768];
const IN_FLOAT32 = { precision: 'float32' } as const;

export const FORMULAS: Record<string, Formula> = {
  luma: { text: '([r, g, b]) => 0.299 * r + 0.587 * g + 0.114 * b + 0.5', inputs: [bytes(4)], out: [Uint8Array, 1] },
  ycbcr: {
    text: `([r, g, b]) => [(77 * r + 150 * g + 29 * b) >> 8, ((-43 * r - 85 * g + 128 * b) >> 8) + 128,
      ((128 * r - 107 * g - 21 * b) >> 8) + 128]`,
    inputs: [bytes(3)],
    out: [Uint8Array, 3],
  },
  crossfade: { text: '(a, b, t) => a + (b - a) * t', inputs: [bytes(1), bytes(1)], scalar: 0.3, out: [Uint8Array, 1] },
  overlay: {
    text: '(a, b) => (a < 128 ? (2 * a * b) / 255 : 255 - (2 * (255 - a) * (255 - b)) / 255)',
    inputs: [bytes(1), bytes(1)],
    out: [Uint8Array, 1],
  },
  rgb565: {
    text: '(p) => [(p >> 11) << 3, ((p >> 5) & 63) << 2, (p & 31) << 3, 255]',
    inputs: [[Uint16Array, 1, 0, 65536]],
    out: [Uint8Array, 4],
  },
  hue: {
    text: `([r, g, b]) => { const high = Math.max(r, g, b), span = high - Math.min(r, g, b);
      return span === 0 ? 0 : 60 * (high === r ? (g - b) / span : high === g ? 2 + (b - r) / span : 4 + (r - g) / span); }`,
    inputs: [bytes(4)],
    options: IN_FLOAT32,
    out: [Float32Array, 1],
  },
  murmur: {
    text: `(h) => { h = Math.imul(h ^ (h >>> 16), 0x85ebca6b); h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
      return h ^ (h >>> 16); }`,
    inputs: [[Uint32Array, 1, 0, 2 ** 32]],
    out: [Uint32Array, 1],
  },
  splitmix: {
    text: `(z) => { z = BigInt.asUintN(64, z + 0x9e3779b97f4a7c15n);
      z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
      z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn); return z ^ (z >> 31n); }`,
    inputs: [[BigUint64Array, 1, 0, 2 ** 64]],
    out: [BigUint64Array, 1],
  },
  shard: {
    text: '(id) => Number(id % 1000n)',
    inputs: [[BigInt64Array, 1, 0, 2 ** 63]],
    out: [Int32Array, 1],
  },
  noise: {
    text: '(s) => { s ^= s << 13; s ^= s >>> 17; s ^= s << 5; return (s >>> 0) / 2 ** 32; }',
    inputs: [[Int32Array, 1, -(2 ** 31), 2 ** 31]],
    out: [Float64Array, 1],
  },
  hour: {
    text: '(seconds) => Math.floor((seconds % 86400) / 3600)',
    inputs: [[Int32Array, 1, 0, 2 ** 31]],
    out: [Uint8Array, 1],
  },
  heatIndex: {
    text: `(t, h) => -42.379 + 2.049 * t + 10.143 * h - 0.2248 * t * h - 0.0068 * t * t - 0.0548 * h * h
      + 0.0012 * t * t * h + 0.00085 * t * h * h - 0.000002 * t * t * h * h`,
    inputs: [singles(), singles()],
    out: [Float32Array, 1],
  },
  horner: {
    text: '(x) => 1 + x * (0.5 + x * (0.17 + x * (0.04 + x * (0.008 + x * (0.0014 + x * (0.0002 + x * 0.00002))))))',
    inputs: [doubles()],
    out: [Float64Array, 1],
  },
  tax: {
    text: `(x) => (x < 11000 ? 0.1 * x : x < 44725 ? 1100 + 0.12 * (x - 11000) : x < 95375 ? 5147 + 0.22 * (x - 44725)
      : x < 182100 ? 16290 + 0.24 * (x - 95375) : 37104 + 0.32 * (x - 182100))`,
    inputs: [[Float64Array, 1, 0, 250_000]],
    out: [Float64Array, 1],
  },
  payoff: {
    text: '(price, strike) => Math.max(price - strike, 0) * 0.97',
    inputs: [doubles()],
    scalar: 0.25,
    out: [Float64Array, 1],
  },
  period: {
    text: '(at, price) => (at >= 1000000n && at < 3000000n ? price : 0)',
    inputs: [[BigInt64Array, 1, 0, 4e6], doubles()],
    out: [Float64Array, 1],
  },
  axpy: { text: '(x, y, a) => a * x + y', inputs: [singles(), singles()], scalar: 1.1, out: [Float32Array, 1] },
  smoothstep: {
    text: '(x) => { const t = Math.min(Math.max((x - 0.25) * 2, 0), 1); return t * t * (3 - 2 * t); }',
    inputs: [singles()],
    options: IN_FLOAT32,
    out: [Float32Array, 1],
  },
  normalize: {
    text: '([x, y, z]) => { const s = 1 / Math.sqrt(x * x + y * y + z * z); return [x * s, y * s, z * s]; }',
    inputs: [singles(3)],
    options: IN_FLOAT32,
    out: [Float32Array, 3],
  },
  cross: {
    text: '([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x]',
    inputs: [doubles(3), doubles(3)],
    out: [Float64Array, 3],
  },
  power: { text: '([re, im]) => re * re + im * im', inputs: [singles(2)], out: [Float32Array, 1] },
  quantize: {
    text: '(x, scale) => x * scale',
    inputs: [singles()],
    scalar: 70.5,
    options: { rounding: 'nearest', saturate: true },
    out: [Int8Array, 1],
  },
  mix: {
    text: '(a, b) => Math.max(-32768, Math.min(32767, a + ((b * 181) >> 8)))',
    inputs: [samples, samples],
    out: [Int16Array, 1],
  },
  dot: { text: '(a, b) => a * b', inputs: [singles(), singles()] },
  distance: { text: '(a, b) => (a - b) * (a - b)', inputs: [doubles(), doubles()] },
  adults: {
    text: '(age, income) => age >= 18 && age < 65 && income > 30000',
    inputs: [
      [Int8Array, 1, 0, 100],
      [Int32Array, 1, 0, 90_000],
    ],
  },
};
