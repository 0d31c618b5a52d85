// The bodies of loops as a user would write them. ../peers/loops.py has the same for Numba, under the same names.

import type { Table, TypedArray } from 'lanewise';
import { random, randomBytes, randomFloats } from '../inputs';

export interface Program {
  readonly formula: (...args: never[]) => number | number[];
  readonly Out: new (length: number) => TypedArray;
  /** For about so many items: the shape, and then the formula's other arguments. */
  argumentsFor(items: number): [shape: number | number[], ...(TypedArray | number)[]];
  /** As in a job. */
  readonly tolerance?: number;
  /** Its names in loops.c and in blas.c. */
  readonly inC?: string;
  readonly inBlas?: string;
}

const floats = (length: number): Float32Array => randomFloats(new Float32Array(length));
const doubles = (length: number): Float64Array => randomFloats(new Float64Array(length));

/** An image's shape, its pixels, its width and its height. No lap divides the width. */
function image(items: number, pixelsOf: (count: number) => TypedArray): [number[], TypedArray, number, number] {
  const width = Math.round(Math.sqrt(1.5 * items)) | 1;
  const height = Math.round(items / width);
  return [[height, width], pixelsOf(width * height), width, height];
}

const rgbaOf = (count: number): Uint8Array => randomBytes(4 * count);

export const PROGRAMS: Record<string, Program> = {
  'blur, RGBA, clamped': {
    formula: ([y, x]: number[], rgba: Table, width: number, height: number) => {
      let r = 0;
      let g = 0;
      let b = 0;
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++) {
          const at = 4 * (Math.min(Math.max(y + dy, 0), height - 1) * width + Math.min(Math.max(x + dx, 0), width - 1));
          r += rgba[at];
          g += rgba[at + 1];
          b += rgba[at + 2];
        }
      }
      return [r / 9, g / 9, b / 9, 255];
    },
    Out: Uint8ClampedArray,
    argumentsFor: (items) => image(items, rgbaOf),
  },
  'sharpen, RGBA, skipped': {
    formula: ([y, x]: number[], rgba: Table, width: number, height: number) => {
      const at = 4 * (y * width + x);
      if (x === 0 || y === 0 || x === width - 1 || y === height - 1) return [rgba[at], rgba[at + 1], rgba[at + 2], 255];
      const up = at - 4 * width;
      const down = at + 4 * width;
      return [
        5 * rgba[at] - rgba[at - 4] - rgba[at + 4] - rgba[up] - rgba[down],
        5 * rgba[at + 1] - rgba[at - 3] - rgba[at + 5] - rgba[up + 1] - rgba[down + 1],
        5 * rgba[at + 2] - rgba[at - 2] - rgba[at + 6] - rgba[up + 2] - rgba[down + 2],
        255,
      ];
    },
    Out: Uint8ClampedArray,
    argumentsFor: (items) => image(items, rgbaOf),
  },
  'Sobel, bytes, skipped': {
    formula: ([y, x]: number[], gray: Table, width: number, height: number) => {
      if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return 0;
      const up = (y - 1) * width + x;
      const down = (y + 1) * width + x;
      const here = y * width + x;
      const gx =
        gray[up + 1] + 2 * gray[here + 1] + gray[down + 1] - gray[up - 1] - 2 * gray[here - 1] - gray[down - 1];
      const gy = gray[down - 1] + 2 * gray[down] + gray[down + 1] - gray[up - 1] - 2 * gray[up] - gray[up + 1];
      return Math.sqrt(gx * gx + gy * gy);
    },
    Out: Uint8ClampedArray,
    argumentsFor: (items) => image(items, randomBytes),
  },
  'Life, bytes, wrapped': {
    formula: ([y, x]: number[], cells: Table, width: number, height: number) => {
      let around = 0;
      for (let dy = -1; dy <= 1; dy++)
        for (let dx = -1; dx <= 1; dx++)
          if (dx !== 0 || dy !== 0) around += cells[((y + dy + height) % height) * width + ((x + dx + width) % width)];
      return around === 3 || (around === 2 && cells[y * width + x] === 1) ? 1 : 0;
    },
    Out: Uint8Array,
    argumentsFor: (items) => image(items, (count) => randomBytes(count).map((byte) => byte & 1)),
  },
  'heat, floats, clamped': {
    formula: ([y, x]: number[], t: Table, width: number, height: number) => {
      const row = y * width;
      const beside = t[row + Math.max(x - 1, 0)] + t[row + Math.min(x + 1, width - 1)];
      const across = t[Math.max(y - 1, 0) * width + x] + t[Math.min(y + 1, height - 1) * width + x];
      return t[row + x] + 0.2 * (beside + across - 4 * t[row + x]);
    },
    Out: Float32Array,
    argumentsFor: (items) => image(items, floats),
  },
  'box of any radius': {
    formula: ([y, x]: number[], gray: Table, width: number, height: number, radius: number) => {
      let total = 0;
      let count = 0;
      for (let row = y - radius; row <= y + radius; row++) {
        for (let dx = -radius; dx <= radius; dx++) {
          if (row < 0 || row >= height || x + dx < 0 || x + dx >= width) continue;
          total += gray[row * width + x + dx];
          count++;
        }
      }
      return total / count;
    },
    Out: Uint8Array,
    argumentsFor: (items) => [...image(items, randomBytes), 2],
  },
  'FIR of 63 taps': {
    formula: (i: number, x: Table, taps: Table) => {
      let total = 0;
      for (let k = 0; k < taps.length; k++) total += taps[k] * x[i + k];
      return total;
    },
    Out: Float32Array,
    argumentsFor: (items) => [items, floats(items + 62), floats(63)],
  },
  'resample audio': {
    formula: (i: number, x: Table, step: number) => {
      const at = i * step;
      const before = Math.floor(at);
      return x[before] + (x[before + 1] - x[before]) * (at - before);
    },
    Out: Float32Array,
    argumentsFor: (items) => [items, floats(items), 44100 / 48000],
  },
  'bilinear resize': {
    formula: ([y, x]: number[], gray: Table, width: number, height: number, scale: number) => {
      const u = x * scale;
      const v = y * scale;
      const left = Math.floor(u);
      const top = Math.floor(v);
      const right = Math.min(left + 1, width - 1);
      const bottom = Math.min(top + 1, height - 1);
      const upper = gray[top * width + left] * (1 - (u - left)) + gray[top * width + right] * (u - left);
      const lower = gray[bottom * width + left] * (1 - (u - left)) + gray[bottom * width + right] * (u - left);
      return upper * (1 - (v - top)) + lower * (v - top);
    },
    Out: Uint8ClampedArray,
    argumentsFor: (items) => [...image(items, randomBytes), 0.7],
  },
  'tone curve': {
    formula: (i: number, x: Table, curve: Table) => {
      const at = Math.min(Math.max(x[i], 0), 1) * (curve.length - 2);
      const k = at | 0;
      return curve[k] + (curve[k + 1] - curve[k]) * (at - k);
    },
    Out: Float32Array,
    argumentsFor: (items) => [items, floats(items), floats(1024)],
  },
  'binary search': {
    formula: (i: number, x: Table, edges: Table) => {
      let low = 0;
      let high = edges.length;
      while (low < high) {
        const middle = (low + high) >> 1;
        if (edges[middle] <= x[i]) low = middle + 1;
        else high = middle;
      }
      return low;
    },
    Out: Int32Array,
    argumentsFor: (items) => [items, doubles(items), doubles(1000).sort()],
  },
  Mandelbrot: {
    formula: ([y, x]: number[], step: number, limit: number) => {
      const cr = x * step - 2.2;
      const ci = y * step - 1;
      let zr = 0;
      let zi = 0;
      let turns = 0;
      for (; turns < limit && zr * zr + zi * zi <= 4; turns++) {
        const next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
      }
      return turns;
    },
    Out: Uint8Array,
    argumentsFor(items) {
      const [shape, , width] = image(items, () => floats(0));
      return [shape, 3 / width, 100];
    },
  },
  'all pairs, 64 bodies': {
    formula: (i: number, px: Table, py: Table, bodies: Table) => {
      let ax = 0;
      let ay = 0;
      for (let j = 0; j < bodies.length; j += 3) {
        const dx = bodies[j] - px[i];
        const dy = bodies[j + 1] - py[i];
        const square = dx * dx + dy * dy + 0.01;
        const pull = bodies[j + 2] / (square * Math.sqrt(square));
        ax += dx * pull;
        ay += dy * pull;
      }
      return [ax, ay];
    },
    Out: Float64Array,
    argumentsFor: (items) => [items, doubles(items), doubles(items), doubles(3 * 64)],
  },
  'nearest of 16 centres': {
    formula: (i: number, points: Table, centres: Table) => {
      let best = 0;
      let least = Infinity;
      for (let c = 0; c < centres.length / 3; c++) {
        let distance = 0;
        for (let axis = 0; axis < 3; axis++) distance += (points[3 * i + axis] - centres[3 * c + axis]) ** 2;
        if (distance < least) {
          least = distance;
          best = c;
        }
      }
      return best;
    },
    Out: Uint8Array,
    argumentsFor: (items) => [items, floats(3 * items), floats(3 * 16)],
  },
  "Kepler's equation": {
    formula: (i: number, anomalies: Table, e: number) => {
      let angle = anomalies[i];
      for (let turn = 0; turn < 50; turn++) {
        const step = (angle - e * Math.sin(angle) - anomalies[i]) / (1 - e * Math.cos(angle));
        angle -= step;
        if (Math.abs(step) < 1e-12) break;
      }
      return angle;
    },
    Out: Float64Array,
    argumentsFor: (items) => [items, Float64Array.from({ length: items }, () => 6 * random()), 0.6],
    tolerance: 1e-12,
  },
};
