// The offsets of strings and lists.

import type { Data, DataType } from 'apache-arrow';
import { addon } from '../addon';
import { allocateLike } from '../allocate';
import { readArray } from '../checks/arrays';
import { encodeInteger } from '../checks/scalars';
import { rangeError } from '../errors';
import type { TypedArray } from '../types';
import { newOffsets, type Offsets, offsetsOf } from './data';

function requireRoom(type: DataType, offsets: Offsets, total: number): void {
  if (offsets.BYTES_PER_ELEMENT === 4 && total >= 2 ** 31)
    throw rangeError('lanewise/arrow', `the result needs offsets up to ${total}, but ${type} has 32-bit ones`);
}

/** `out[i] = integers[i] + amount`. */
export function shifted<T extends TypedArray>(integers: T, amount: number | T, out?: T): T {
  const { className, length, type } = readArray('arrow', 'offsets', integers);
  const result = out ?? (allocateLike(integers, className, length) as T);
  addon.add(length, type.width, result, integers, typeof amount === 'number' ? encodeInteger(type, amount) : amount);
  return result;
}

/** The offsets of the rows at `indices`, and a function that gathers those rows' stretches of any array. */
export function takeRanges(
  data: Data,
  indices: Uint32Array,
): [Offsets, <T extends TypedArray>(values: T, components?: number) => T] {
  const [source, offsets] = [offsetsOf(data), newOffsets(data.type, indices.length)];
  const width = source.BYTES_PER_ELEMENT as 4 | 8;
  const total = addon.takeOffsets(indices.length, width, offsets.subarray(1), source, indices);
  requireRoom(data.type, offsets, total);
  function gather<T extends TypedArray>(values: T, components = 1): T {
    const { className, type } = readArray('arrow', 'values', values);
    const result = allocateLike(values, className, total * components) as T;
    addon.takeRanges(indices.length, width, type.width * components, result, values, source, indices);
    return result;
  }
  return [offsets, gather];
}

/** The offsets of chunks laid end to end, and the stretch of its values that each uses. */
export function joinOffsets(chunks: Data[], rows: number): [Offsets, [number, number][]] {
  const offsets = newOffsets(chunks[0].type, rows);
  let [row, total] = [0, 0];
  const stretches = chunks.map((chunk): [number, number] => {
    const own = offsetsOf(chunk);
    const [start, end] = [Number(own[0]), Number(own[chunk.length])];
    shifted(own, total - start, offsets.subarray(row, row + own.length) as Offsets);
    row += chunk.length;
    total += end - start;
    return [start, end];
  });
  requireRoom(chunks[0].type, offsets, total);
  return [offsets, stretches];
}
