// Inputs of which a call picks too little to be worth copying, such as a few rows of a large table, or the strings of
// a slice. They stay outside, and the kernel fetches each part. `Whole` in native/contract/operands.h is the other end.

import type { Call, CallArray } from './arguments';
import { mayOverlap } from './overlap';

/** A fetch costs about as much as a copy of so many bytes, and so it brings as many along. */
const LEAST_PART_BYTES = 512;
/** Setting an input up costs about as much as so many fetches. */
const SET_UP_FETCHES = 16;
/** A kernel counts bytes in 32 bits, and adds to such counts. */
const MAX_FAR_BYTES = 2 ** 31;

/** `longest` is that of a part which an earlier try found no room for. */
export function markFarInputs({ items, operands }: Call, longest: number): void {
  if (!operands.some(({ parameter }) => parameter.isPickedFrom)) return;
  const outputs = operands.filter(({ parameter }) => parameter.isOutput);
  const room = Math.max(LEAST_PART_BYTES, 2 * longest, ...outputs.map(({ itemBytes }) => itemBytes));
  for (const input of operands) {
    const { parameter, bytes } = input;
    const isSparse = parameter.isPickedFrom && bytes.length > (items + SET_UP_FETCHES) * room;
    const isFar = isSparse && bytes.length <= MAX_FAR_BYTES && !outputs.some((out) => mayOverlap(bytes, out.bytes));
    input.partBytes = isFar ? room : 0;
  }
}

/** Holds the last part that was fetched of one input. */
export class Fetcher {
  #start = 0;
  #end = 0;
  /** The length of the longest part that had no room. */
  lacking = 0;

  constructor(
    readonly input: CallArray,
    readonly memory: Uint8Array,
    readonly address: number,
  ) {}

  /** Gives the part's address, or 0 if it has no room. */
  fetch(start: number, length: number): number {
    if (start < this.#start || start + length > this.#end) {
      if (length > this.input.partBytes) {
        this.lacking = Math.max(this.lacking, length);
        return 0;
      }
      [this.#start, this.#end] = [start, start + Math.max(length, LEAST_PART_BYTES)];
      this.memory.set(this.input.bytes.subarray(this.#start, this.#end), this.address);
    }
    return this.address + start - this.#start;
  }
}
