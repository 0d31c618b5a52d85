// The addon's kernels for columns in chunks. Each takes one buffer per chunk, and gives zeros where a pick leads nowhere.

import type { Width } from '../../../binding';
import { allocate } from '../../elements/allocate';
import { type ClassName, classNameOf } from '../../elements/types';
import { addon } from '../../host/addon';
import { SetForm } from '../../host/enums';
import type { Bitmask, Operator, TypedArray } from '../../types';
import { A } from '../logic';
import { newBitmask } from './results';

export type Offsets = Int32Array | BigInt64Array;

/** For each row of a result, the chunk that it comes from and its row there. One number is the chunk of all. */
export interface Picks {
  readonly chunks: Uint32Array | number;
  readonly rows: Uint32Array;
}

/** Picked rows of varying length: where each starts in its chunk, and their offsets once they lie side by side. */
export interface Spans {
  readonly chunks: Uint32Array | number;
  readonly starts: Offsets;
  readonly offsets: Offsets;
  readonly total: number;
}

/** Offsets of 4 or 8 bytes into one buffer, or views of 16 bytes into several. */
export interface Strings {
  readonly slotBytes: number;
  readonly slots: ArrayBufferView;
  readonly buffers: readonly Uint8Array[];
}

const NO_BYTES = new Uint8Array(0);
const ALL_TRUE = 0xffffffff;

/** A bit each for less, equal and greater. */
export const ANSWERS = { '<': 0b001, '==': 0b010, '<=': 0b011, '>': 0b100, '!=': 0b101, '>=': 0b110 };

/** `starts` has the first row of each chunk. */
export function locate(starts: Uint32Array, indices: Uint32Array): Picks & { readonly chunks: Uint32Array } {
  const [chunks, rows] = [0, 1].map(() => allocate<Uint32Array>('Uint32Array', indices.length));
  addon.locate(indices.length, starts.length, chunks, rows, starts, indices);
  return { chunks, rows };
}

export function takeItems(values: readonly TypedArray[], { chunks, rows }: Picks, components: number): TypedArray {
  const out = allocate(classNameOf(values[0]) as ClassName, rows.length * components);
  addon.takeItems(rows.length, components * out.BYTES_PER_ELEMENT, values.length, out, values, chunks, rows);
  return out;
}

/** A chunk without a mask is true throughout. */
export function takeBits(masks: readonly (Bitmask | undefined)[], { chunks, rows }: Picks): Bitmask {
  const { result } = newBitmask(rows.length);
  const bitmaps = masks.map((mask) => mask?.bits ?? NO_BYTES);
  const firstBits = new Uint32Array(masks.map((mask) => mask?.offset ?? ALL_TRUE));
  addon.takeBits(rows.length, masks.length, result.bits, 0, bitmaps, firstBits, chunks, rows);
  return result;
}

/** `out` gets the new offsets. They have wrapped if `total` is too large for them. */
export function measureSpans(offsets: readonly Offsets[], { chunks, rows }: Picks, out: Offsets): Spans {
  const starts = allocate<Offsets>(classNameOf(out) as ClassName, rows.length);
  const width = out.BYTES_PER_ELEMENT as Width;
  const total = addon.measureSpans(rows.length, width, offsets.length, starts, out.subarray(1), offsets, chunks, rows);
  return { chunks, starts, offsets: out, total };
}

export function takeSpans(values: readonly TypedArray[], spans: Spans, components: number): TypedArray {
  const { chunks, starts, offsets, total } = spans;
  const out = allocate(classNameOf(values[0]) as ClassName, total * components);
  const [width, valueBytes] = [starts.BYTES_PER_ELEMENT as Width, components * out.BYTES_PER_ELEMENT];
  addon.takeSpans(starts.length, width, valueBytes, values.length, out, values, chunks, starts, offsets.subarray(1));
  return out;
}

/** By their bytes. With `isScalar`, the first row of `b` stands beside every row of `a`. */
export function compareStrings(a: Strings, op: Operator, b: Strings, isScalar: boolean, out: Bitmask): void {
  const buffers = [...a.buffers, ...b.buffers];
  addon.compareStrings(
    out.length,
    ANSWERS[op],
    out.bits,
    out.offset,
    buffers.length,
    buffers,
    a.slotBytes,
    a.slots,
    b.slotBytes,
    b.slots,
    a.buffers.length,
    isScalar ? 1 : 0,
  );
}

/** For a hash table. It changes no result, but keeps anyone from choosing keys that collide. */
export const newSeed = (): number => Math.floor(Math.random() * 2 ** 53);

/** A test of whether each string is one of those that `offsets` cut `bytes` into. */
export function testOfStrings(offsets: Int32Array, bytes: Uint8Array): (x: Strings, out: Bitmask) => void {
  // So sparse that most strings which are no member meet none.
  const entries = new Uint32Array(2 ** Math.max(10, 1 + Math.ceil(Math.log2(offsets.length))));
  const seed = newSeed();
  addon.indexStrings(offsets.length - 1, 1, entries, [bytes], offsets, seed);
  return ({ slotBytes, slots, buffers }, { bits, offset, length }) =>
    addon.findStrings(
      length,
      1 + buffers.length,
      bits,
      offset,
      entries,
      [bytes, ...buffers],
      offsets,
      slotBytes,
      slots,
      seed,
    );
}

/** Gives each index its entry of `table`, or false if there is none. */
export function lookUpIn(table: Bitmask): (indices: TypedArray, out: Bitmask) => void {
  const bitmap = new Uint8Array(Math.floor(table.length / 8) + 8);
  combineBits(A, table, table, { bits: bitmap, offset: 0, length: table.length });
  return (indices, { bits, offset, length }) =>
    addon.isIn(length, indices.BYTES_PER_ELEMENT as Width, SetForm.bitmap, bits, offset, indices, bitmap, 0);
}

/** `out` has room for just the items that `mask` keeps, which the caller has counted. */
export function filterItems(x: TypedArray, components: number, mask: Bitmask, out: TypedArray): void {
  addon.filter(mask.length, components * x.BYTES_PER_ELEMENT, out, x, mask.bits, mask.offset);
}

/** The same for bits, where `out` starts at offset 0. */
export function filterBits(x: Bitmask, mask: Bitmask, out: Bitmask): void {
  addon.filterBits(mask.length, out.bits, x.bits, x.offset, mask.bits, mask.offset);
}

/** `table` is a formula over A and B. The masks are of one length, and `out` may be one of the others. */
export function combineBits(table: number, a: Bitmask, b: Bitmask, out: Bitmask): void {
  addon.logic(a.length, table & 0b1111, out.bits, out.offset, a.bits, a.offset, b.bits, b.offset);
}
