// Every kernel in the shapes that could fall off its fast path. They share one block of random memory.

import * as lanewise from 'lanewise';
import { randomBitmask, randomByteMask, randomBytes } from './inputs';

type Integers = Uint8Array<ArrayBuffer>;
export type Shapes = Map<string, () => unknown>;

const CLASSES = [Int8Array, Int16Array, Int32Array, BigInt64Array];
const SWIZZLES: [number, number[]][] = [
  [4, [2, 1, 0, 3]],
  [3, [2, 1, 0]],
  [3, [0, 1, 2, -1]],
  [4, [2, 1, 0]],
  [1, [0, 0, 0, -1]],
];

function addMaskShapes(shapes: Shapes, n: number): void {
  const [bytes, bits] = [randomByteMask(n), randomBitmask(n + 8)];
  const masks = { bytes, bits: { ...bits, length: n }, 'bits + 3': { ...bits, offset: 3, length: n } };
  const outs = { bytes: new Uint8Array(n), 'bits + 5': { bits: new Uint8Array(n / 8 + 1), offset: 5, length: n } };
  const positions = new Uint32Array(n);
  for (const [kind, mask] of Object.entries(masks)) {
    shapes.set(`countTrue ${kind}`, () => lanewise.countTrue(mask));
    shapes.set(`nonzero ${kind}`, () => lanewise.nonzero(mask, { out: positions }));
    for (const [outKind, out] of Object.entries(outs))
      shapes.set(`logicalAnd ${kind} to ${outKind}`, () => lanewise.logicalAnd(mask, masks.bits, { out }));
  }
}

/** Each operand has about `bytes` bytes, and starts `skew` elements further from a cache line than the last. */
function addTypeShapes(
  shapes: Shapes,
  memory: ArrayBuffer,
  bytes: number,
  Class: (typeof CLASSES)[number],
  skew: number,
): void {
  const width = Class.BYTES_PER_ELEMENT;
  const n = bytes / width;
  // The kernels are the same for every class of a width, so one type serves the type checker.
  const view = (slot: number, length = n): Integers =>
    new Class(memory, slot * (bytes + 1088) + slot * skew * width, length) as unknown as Integers;
  const add = (name: string, act: () => unknown): unknown =>
    shapes.set(`${name}, ${8 * width}-bit${skew ? ', misaligned' : ''}`, act);
  const [x, y, c, out] = [0, 1, 2, 3].map((slot) => view(slot));

  add('select', () => lanewise.select(x, y, c, { out }));
  add('select scalar', () => lanewise.select(x, 0, c, { rule: 'msb', out }));
  add('bitselect', () => lanewise.bitselect(x, y, c, { out }));
  add('bitwiseAnd scalar', () => lanewise.bitwiseAnd(x, 7, { out }));
  add('popcount', () => lanewise.popcount(x, { out }));
  add('byteswap', () => lanewise.byteswap(x, { out }));
  for (const fn of [lanewise.rotateLeft, lanewise.shiftLeft, lanewise.shiftRight]) {
    add(`${fn.name} scalar`, () => fn(x, 3, { out }));
    add(`${fn.name} each`, () => fn(x, c, { out }));
  }
  for (const target of [new Uint8Array(n), { bits: new Uint8Array(n / 8 + 1), offset: 3, length: n }]) {
    const kind = 'bits' in target ? 'bits + 3' : 'bytes';
    add(`compare to ${kind}`, () => lanewise.compare(x, '<', y, { out: target }));
    add(`compare scalar to ${kind}`, () => lanewise.compare(x, '<', 5, { out: target }));
  }
  for (const lanes of [2, 4, 16, 64]) {
    const pattern = randomBytes(lanes);
    add(`shuffle2 ${lanes} lanes`, () => lanewise.shuffle2(x, y, pattern, { lanes, out }));
    add(`shuffle ${lanes} lanes each`, () => lanewise.shuffle(x, c, { lanes, out }));
  }
  for (const size of [16, 256, 4096]) {
    const [table, indices] = [
      view(0, size),
      new Int32Array(randomBytes(4 * n).buffer).map((index) => index & (size - 1)),
    ];
    for (const mode of ['raise', 'wrap', 'clip'] as const)
      add(`take of ${size}, ${mode}`, () => lanewise.take(table, indices, { mode, out }));
  }

  for (const components of [1, 2, 3, 4]) {
    const items = Math.floor(n / components);
    const [a, b, to] = [0, 1, 3].map((slot) => view(slot, items * components));
    const bits = { ...randomBitmask(items + 3), offset: 3, length: items };
    const packed = view(0, lanewise.countTrue(bits) * components);
    const options = { components, out: to };
    for (const [kind, mask] of Object.entries({ bytes: lanewise.unpackMask(bits), 'bits + 3': bits })) {
      add(`where ${kind} x${components}`, () => lanewise.where(mask, a, b, options));
      add(`filter ${kind} x${components}`, () => lanewise.filter(a, mask, options));
    }
    add(`where scalar x${components}`, () => lanewise.where(bits, a, 0, options));
    add(`expand x${components}`, () => lanewise.expand(packed, bits, options));
    add(`blend x${components}`, () => lanewise.blend(a, b, 0b10110, { lanes: 5, components, out: to }));
    add(`reverse x${components}`, () => lanewise.reverse(a, options));
  }
  for (const channels of [2, 3, 4, 6, 8]) {
    const frames = Math.floor(n / channels);
    const planes = Array.from({ length: channels }, (_, channel) =>
      out.subarray(channel * frames, (channel + 1) * frames),
    );
    const joined = view(2, frames * channels);
    add(`deinterleave ${channels}`, () => lanewise.deinterleave(joined, channels, { out: planes }));
    add(`interleave ${channels}`, () => lanewise.interleave(planes, { out: joined }));
  }
  for (const [lanes, pattern] of SWIZZLES) {
    const [from, to] = [view(0, (n / 4) * lanes), view(3, (n / 4) * pattern.length)];
    add(`swizzle ${lanes} to ${pattern.length}`, () => lanewise.swizzle(from, pattern, { lanes, fill: 1, out: to }));
  }
}

export function allShapes(bytes: number): Shapes {
  const shapes: Shapes = new Map();
  const memory = randomBytes(4 * (bytes + 2048)).buffer;
  addMaskShapes(shapes, bytes);
  for (const Class of CLASSES) for (const skew of [0, 1]) addTypeShapes(shapes, memory, bytes, Class, skew);
  return shapes;
}
