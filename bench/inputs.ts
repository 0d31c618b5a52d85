// Seeded inputs, so that every run and every side sees the same data.

import type { Bitmask, TypedArray } from 'lanewise';

let state = 1;

/** Uniform in [0, 1). */
export function random(): number {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
}

export function randomWords(length: number): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(length);
  for (let i = 0; i < length; i++) words[i] = random() * 2 ** 32;
  return words;
}

export function randomBytes(length: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(randomWords(Math.ceil(length / 4)).buffer, 0, length);
}

export function randomFloats<T extends Float32Array | Float64Array>(floats: T): T {
  for (let i = 0; i < floats.length; i++) floats[i] = random();
  return floats;
}

export function randomByteMask(length: number, density = 0.5): Uint8Array {
  const mask = new Uint8Array(length);
  for (let i = 0; i < length; i++) mask[i] = Number(random() < density);
  return mask;
}

export function randomBitmask(length: number, density = 0.5): Bitmask & { readonly count: number } {
  const bits = new Uint8Array(Math.ceil(length / 8));
  let count = 0;
  for (let i = 0; i < length; i++) {
    const bit = Number(random() < density);
    bits[i >> 3] |= bit << (i & 7);
    count += bit;
  }
  return { bits, offset: 0, length, count };
}

export function bytesOf(array: TypedArray): Buffer {
  return Buffer.from(array.buffer, array.byteOffset, array.byteLength);
}
