// Puts arrays where a stray access shows: against a page that faults, and between canary bytes.

import { bytesOf, isArray, isBitmask } from '../support/arrays.mjs';

const PAGE = 4096;
const MARGIN = 128;
const CANARIES = new Uint8Array(MARGIN).fill(0xa5);

export const sameBytes = (a, b) => Buffer.compare(bytesOf(a), bytesOf(b)) === 0;

/** A resizable buffer reserves the pages past its length, but leaves them unreadable. */
const guardedBuffer = (bytes) => new ArrayBuffer(bytes, { maxByteLength: bytes + PAGE });

const arenas = [];

/** The memory of one call. Each array gets an arena of its own, and the next call reuses them. */
export class Memory {
  #used = 0;
  #margins = [];
  #random;
  offsets = [];

  constructor(random) {
    this.#random = random;
  }

  /** Bytes that end at the guard page, or else at a random multiple of `alignment`. */
  reserve(bytes, alignment) {
    const index = this.#used++;
    const needed = Math.ceil((bytes + 2 * MARGIN) / PAGE) * PAGE;
    if (!(arenas[index]?.byteLength >= needed)) arenas[index] = guardedBuffer(2 * needed);
    const arena = arenas[index];
    const gap = this.#random.oneIn(2) ? 0 : alignment * this.#random.below(MARGIN / alignment);
    const start = arena.byteLength - gap - bytes;
    for (const margin of [new Uint8Array(arena, start - MARGIN, MARGIN), new Uint8Array(arena, start + bytes, gap)]) {
      margin.set(CANARIES.subarray(0, margin.length));
      this.#margins.push(margin);
    }
    this.offsets.push(start % 64);
    return new Uint8Array(arena, start, bytes);
  }

  /** A copy of `array` inside `bytes`. */
  static copyInto(bytes, byteOffset, array) {
    bytes.set(bytesOf(array), byteOffset);
    return new array.constructor(bytes.buffer, bytes.byteOffset + byteOffset, array.length);
  }

  /** A copy of an argument, with all its typed arrays moved here. */
  place(value) {
    if (isArray(value)) return Memory.copyInto(this.reserve(value.byteLength, value.BYTES_PER_ELEMENT), 0, value);
    if (isBitmask(value)) return { ...value, bits: this.place(value.bits) };
    return isArray(value?.[0]) ? value.map((plane) => this.place(plane)) : value;
  }

  get isIntact() {
    return this.#margins.every((margin) => sameBytes(margin, CANARIES.subarray(0, margin.length)));
  }
}
