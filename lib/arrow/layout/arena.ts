// Memory for the chunks of one result. A buffer costs more than a short chunk's work, so many chunks share a few.

import { allocate } from '../../elements/allocate';
import { type ClassName, classNamed, typeOfClass } from '../../elements/types';
import type { Bitmask, TypedArray } from '../../types';

const FEWEST_CHUNKS = 8;
const BLOCK_BYTES = 2 ** 16;
const MAX_SHARED_BYTES = BLOCK_BYTES / 4;

export class Arena {
  readonly #shares: boolean;
  #block = new ArrayBuffer(0);
  #used = 0;

  constructor(chunks: number) {
    this.#shares = chunks >= FEWEST_CHUNKS;
  }

  /** The caller must write every element. */
  array<T extends TypedArray>(className: ClassName, length: number): T {
    const bytes = 8 * Math.ceil((length * typeOfClass(className).width) / 8);
    if (!this.#shares || bytes === 0 || bytes > MAX_SHARED_BYTES) return allocate(className, length);
    if (this.#used + bytes > this.#block.byteLength) {
      this.#block = new ArrayBuffer(Math.min(BLOCK_BYTES, 2 * this.#block.byteLength + FEWEST_CHUNKS * bytes));
      this.#used = 0;
    }
    this.#used += bytes;
    return new (classNamed(className))(this.#block, this.#used - bytes, length) as T;
  }

  mask(length: number): Bitmask {
    const bits = this.array<Uint8Array>('Uint8Array', Math.ceil(length / 8));
    if (length % 8 !== 0) bits[bits.length - 1] = 0;
    return { bits, offset: 0, length };
  }
}

/** Gives each array a buffer of its own. */
export const NO_ARENA = new Arena(1);
