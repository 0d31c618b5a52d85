// Functions as their authors would write them. The benchmark loads this file twice, and marks one copy.

import { randomFloats } from '../inputs';

export interface Sample {
  run(...args: never[]): unknown;
  /** For about so many items. */
  args(items: number): unknown[];
  /** The same work for `indexed`: its formula, its shape, and the type of its results. It takes the first arguments, and fills the last. */
  readonly indexed?: readonly [formula: string, shape: (items: number) => number | number[], type: string];
  readonly isApproximate?: boolean;
}

const floats = (length: number): Float32Array => randomFloats(new Float32Array(length));
const doubles = (length: number): Float64Array => Float64Array.from({ length }, () => 2 * Math.random() - 1);
const bytes = (length: number): Uint8Array => Uint8Array.from({ length }, () => 256 * Math.random());
const sideOf = (items: number): number => Math.ceil(Math.sqrt(items)) + 2;

const saturate = (v: number): number => Math.max(0, Math.min(255, v));

class Meter {
  peak = 0;
  clipped = 0;
  add(sample: number): void {
    if (Math.abs(sample) > this.peak) this.peak = Math.abs(sample);
    if (sample > 0.9) this.clipped++;
  }
}

export const SAMPLES: Record<string, Sample> = {
  crossfade: {
    run(a: Float32Array, b: Float32Array, share: number, out: Float32Array) {
      for (let i = 0; i < out.length; i++) out[i] = a[i] * (1 - share) + b[i] * share;
    },
    args: (n) => [floats(n), floats(n), 0.3, floats(n)],
    indexed: ['(i, a, b, share) => a[i] * (1 - share) + b[i] * share', (n) => n, 'float32'],
  },
  brighten: {
    run(pixels: Uint8Array, amount: number) {
      for (let p = 0; p < pixels.length; p += 4)
        for (let c = 0; c < 3; c++) pixels[p + c] = saturate(pixels[p + c] + amount);
    },
    args: (n) => [bytes(4 * n), 20],
  },
  sharpen: {
    run(src: Uint8Array, w: number, h: number, out: Uint8Array) {
      for (let y = 1; y < h - 1; y++) {
        for (let x = 1; x < w - 1; x++) {
          const p = y * w + x;
          out[p] = saturate(5 * src[p] - src[p - 1] - src[p + 1] - src[p - w] - src[p + w]);
        }
      }
    },
    args: (n) => [bytes(sideOf(n) ** 2), sideOf(n), sideOf(n), bytes(sideOf(n) ** 2)],
    indexed: [
      '([y, x], src, w) => { const p = (y + 1) * w + x + 1; return Math.max(0, Math.min(255, 5 * src[p] - src[p - 1] - src[p + 1] - src[p - w] - src[p + w])); }',
      (n) => [sideOf(n) - 2, sideOf(n) - 2],
      'uint8',
    ],
  },
  fir: {
    run(x: Float32Array, taps: Float32Array, out: Float32Array) {
      for (let i = 0; i < out.length; i++) {
        let total = 0;
        for (let k = 0; k < taps.length; k++) total += x[i + k] * taps[k];
        out[i] = total;
      }
    },
    args: (n) => [floats(n + 31), floats(32), floats(n)],
    indexed: [
      '(i, x, taps) => { let t = 0; for (let k = 0; k < taps.length; k++) t += x[i + k] * taps[k]; return t; }',
      (n) => n,
      'float32',
    ],
  },
  product: {
    run(a: Float32Array, b: Float32Array, n: number, out: Float32Array) {
      for (let i = 0; i < n; i++) {
        for (let j = 0; j < n; j++) {
          let total = 0;
          for (let k = 0; k < n; k++) total += a[i * n + k] * b[k * n + j];
          out[i * n + j] = total;
        }
      }
    },
    args: (n) => [floats(sideOf(n / 8) ** 2), floats(sideOf(n / 8) ** 2), sideOf(n / 8), floats(sideOf(n / 8) ** 2)],
    indexed: [
      '([i, j], a, b, n) => { let t = 0; for (let k = 0; k < n; k++) t += a[i * n + k] * b[k * n + j]; return t; }',
      (n) => [sideOf(n / 8), sideOf(n / 8)],
      'float32',
    ],
  },
  'product, row by row': {
    run(a: Float64Array, b: Float64Array, n: number, out: Float64Array) {
      out.fill(0);
      for (let i = 0; i < n; i++) {
        for (let k = 0; k < n; k++) {
          const factor = a[i * n + k];
          for (let j = 0; j < n; j++) out[i * n + j] += factor * b[k * n + j];
        }
      }
    },
    args(n) {
      const side = sideOf(n / 8);
      return [doubles(side ** 2), doubles(side ** 2), side, doubles(side ** 2)];
    },
  },
  'unit rows': {
    run(rows: Float32Array, width: number) {
      for (let start = 0; start < rows.length; start += width) {
        let squares = 0;
        for (let k = 0; k < width; k++) squares += rows[start + k] * rows[start + k];
        const scale = 1 / Math.sqrt(squares);
        for (let k = 0; k < width; k++) rows[start + k] *= scale;
      }
    },
    args: (n) => [floats(96 * Math.ceil(n / 96)), 96],
  },
  'rotate pairs': {
    run(x: Float64Array, y: Float64Array, cos: number, sin: number) {
      for (let i = 0; i < x.length; i++) {
        const turned = cos * x[i] - sin * y[i];
        y[i] = sin * x[i] + cos * y[i];
        x[i] = turned;
      }
    },
    args: (n) => [doubles(n), doubles(n), 0.6, 0.8],
  },
  'sum of squares': {
    run(x: Float64Array, mean: number) {
      let total = 0;
      for (let i = 0; i < x.length; i++) total += (x[i] - mean) * (x[i] - mean);
      return total;
    },
    args: (n) => [doubles(n), 0.1],
  },
  'int8 scores': {
    run(rows: Int8Array, query: Int8Array, out: Int32Array) {
      for (let r = 0; r < out.length; r++) {
        let dot = 0;
        for (let k = 0; k < query.length; k++) dot += rows[r * query.length + k] * query[k];
        out[r] = dot;
      }
    },
    args: (n) => [
      new Int8Array(bytes(256 * Math.ceil(n / 64))),
      new Int8Array(bytes(256)),
      new Int32Array(Math.ceil(n / 64)),
    ],
    indexed: [
      '(r, rows, q) => { let t = 0; for (let k = 0; k < q.length; k++) t += rows[r * q.length + k] * q[k]; return t; }',
      (n) => Math.ceil(n / 64),
      'int32',
    ],
  },
  'sum of differences': {
    run(a: Uint8Array, b: Uint8Array) {
      let total = 0;
      for (let i = 0; i < a.length; i++) total += Math.abs(a[i] - b[i]);
      return total;
    },
    args: (n) => [bytes(n), bytes(n)],
  },
  'a meter, by methods': {
    run(samples: Float32Array) {
      const meter = new Meter();
      for (const sample of samples) meter.add(sample);
      return [meter.peak, meter.clipped];
    },
    args: (n) => [floats(n)],
  },
  'keep the large': {
    run(x: Float32Array, least: number, out: Float32Array) {
      let kept = 0;
      for (let i = 0; i < x.length; i++) if (x[i] > least) out[kept++] = x[i];
      return kept;
    },
    args: (n) => [floats(n), 0.5, floats(n)],
  },
  'find a byte': {
    run(text: Uint8Array, wanted: number) {
      for (let i = 0; i < text.length; i++) if ((text[i] | 32) === wanted) return i;
      return -1;
    },
    args: (n) => [bytes(n).map((byte) => byte & 63), 122],
  },
  'a running mean (serial)': {
    run(x: Float32Array, out: Float32Array) {
      for (let i = 0, mean = 0; i < x.length; i++) out[i] = mean = 0.9 * mean + 0.1 * x[i];
    },
    args: (n) => [floats(n), floats(n)],
  },
  'Mercator (approximate)': {
    run(degrees: Float64Array, out: Float64Array) {
      for (let i = 0; i < degrees.length; i += 2) {
        out[i] = 6378137 * degrees[i] * (Math.PI / 180);
        out[i + 1] = 6378137 * Math.log(Math.tan(Math.PI / 4 + degrees[i + 1] * (Math.PI / 360)));
      }
    },
    args: (n) => [Float64Array.from({ length: 2 * n }, () => 160 * Math.random() - 80), new Float64Array(2 * n)],
    isApproximate: true,
  },
  'softmax (approximate)': {
    run(x: Float32Array, out: Float32Array) {
      let top = -Infinity;
      let total = 0;
      for (let i = 0; i < x.length; i++) top = Math.max(top, x[i]);
      for (let i = 0; i < x.length; i++) total += out[i] = Math.exp(x[i] - top);
      for (let i = 0; i < x.length; i++) out[i] /= total;
    },
    args: (n) => [floats(n), floats(n)],
    isApproximate: true,
  },
};
