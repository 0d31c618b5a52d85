// Chunks of any one type, joined into one.

import type { Data, DataType, Dictionary, Union, Vector } from 'apache-arrow';
import { allocateLike } from '../allocate';
import { readArray } from '../checks/arrays';
import { newBitmask } from '../checks/masks';
import { viewAs } from '../element-types';
import { rangeError } from '../errors';
import { compare } from '../kernels/compare';
import { deinterleave, interleave } from '../kernels/interleave';
import { packMask } from '../kernels/logic';
import { take } from '../kernels/take';
import { where } from '../kernels/where';
import type { Bitmask, IntegerArray, TypedArray } from '../types';
import { constantBits } from './bits';
import { bitsOf, build, childrenOf, layoutOf, nulls, type Parts, validityOf, valuesOf } from './data';
import { gather } from './gather';
import { arrow } from './library';
import { joinOffsets, shifted } from './offsets';
import { byIndices } from './selection';

const LONGEST_INLINE_VIEW = 12;

const totalLength = (parts: readonly { length: number }[]): number =>
  parts.reduce((sum, { length }) => sum + length, 0);

function joinArrays<T extends TypedArray>(arrays: T[]): T {
  const joined = allocateLike(arrays[0], readArray('arrow', 'values', arrays[0]).className, totalLength(arrays)) as T;
  let start = 0;
  for (const array of arrays) {
    joined.set(array as never, start);
    start += array.length;
  }
  return joined;
}

function joinBits(masks: Bitmask[]): Bitmask {
  const { result } = newBitmask(totalLength(masks));
  let offset = 0;
  for (const mask of masks) {
    packMask(mask, { out: { bits: result.bits, offset, length: mask.length } });
    offset += mask.length;
  }
  return result;
}

function joinChildren(childrenByChunk: Data[][]): Data[] {
  return childrenByChunk[0].map((child, i) =>
    concat(
      child.type,
      childrenByChunk.map((children) => children[i]),
    ),
  );
}

/** A long view names its buffer by position, which moves. */
function joinViews(chunks: Data[]): Parts {
  const buffers: Uint8Array[] = [];
  const views = chunks.map((chunk) => {
    const [length, prefix, buffer, start] = deinterleave(
      new Uint32Array(new Uint8Array(valuesOf(chunk) as Uint8Array).buffer),
      4,
    );
    const moved = where(compare(length, '>', LONGEST_INLINE_VIEW), shifted(buffer, buffers.length), buffer);
    buffers.push(...chunk.variadicBuffers);
    return interleave([length, prefix, moved, start]);
  });
  return { values: viewAs('Uint8Array', joinArrays(views)), buffers };
}

function joinDenseOffsets(chunks: Data<Union>[]): Int32Array {
  const starts = new Int32Array(128);
  return joinArrays(
    chunks.map(({ type, typeIds, valueOffsets, length, children }) => {
      const offsets = take(starts, typeIds.subarray(0, length));
      shifted(offsets, valueOffsets.subarray(0, length), offsets);
      for (const [i, child] of children.entries()) starts[type.typeIds[i]] += child.length;
      return offsets;
    }),
  );
}

/** Chunks that share a dictionary, or have deltas of one, keep their indices. Others get the union of theirs. */
function joinDictionaries(type: Dictionary, chunks: Data[]): Parts {
  const dictionaries = [...new Set(chunks.map((chunk) => chunk.dictionary as Vector))];
  const longest = dictionaries.reduce((a, b) => (b.length > a.length ? b : a));
  if (dictionaries.every(({ data, length }) => length === 0 || data.every((part, i) => part === longest.data[i])))
    return { values: joinArrays(chunks.map(valuesOf)), dictionary: longest };

  // Only these come out of Arrow JS as exact, comparable values.
  const { Type } = arrow;
  const hasKeys = [Type.Utf8, Type.LargeUtf8, Type.Utf8View, Type.Int, Type.Bool].includes(type.dictionary.typeId);
  const [newIndices, firstRows] = [new Map<unknown, number>(), [] as number[]];
  let row = 0;
  const renumber = (value: unknown): number => {
    const key = hasKeys ? value : row;
    if (!newIndices.has(key)) newIndices.set(key, firstRows.push(row) - 1);
    row++;
    return newIndices.get(key) as number;
  };
  const exact = type.ArrayType.BYTES_PER_ELEMENT === 8 ? BigInt : Number;
  const tables = new Map(
    dictionaries.map((dictionary) => [
      dictionary,
      type.ArrayType.from(Array.from(dictionary, renumber).map((index) => exact(index)) as never) as IntegerArray,
    ]),
  );
  if (firstRows.length > 2 ** (type.indices.bitWidth - Number(type.indices.isSigned)))
    throw rangeError(
      'lanewise/arrow',
      `the dictionaries have ${firstRows.length} values in all, which is too many for ${type}`,
    );

  const indices = chunks.map((chunk) => {
    const table = tables.get(chunk.dictionary as Vector) as IntegerArray;
    return table.length === 0 ? valuesOf(chunk) : take(table, valuesOf(chunk) as IntegerArray, { mode: 'clip' });
  });
  const all = concat(
    type.dictionary,
    dictionaries.flatMap((dictionary) => dictionary.data),
  );
  return {
    values: joinArrays(indices),
    dictionary: new arrow.Vector([gather(all, byIndices(Uint32Array.from(firstRows)))]),
  };
}

function joinParts(type: DataType, chunks: Data[], rows: number): Parts {
  const typeIds = (): TypedArray => joinArrays(chunks.map((chunk) => chunk.typeIds.subarray(0, chunk.length)));
  switch (layoutOf(type)) {
    case 'null':
      return {};
    case 'bits':
      return { values: joinBits(chunks.map(bitsOf)).bits };
    case 'fixed':
      return { values: joinArrays(chunks.map(valuesOf)) };
    case 'dictionary':
      return joinDictionaries(type as Dictionary, chunks);
    case 'views':
      return joinViews(chunks);
    case 'bytes': {
      const [offsets, stretches] = joinOffsets(chunks, rows);
      return { offsets, values: joinArrays(stretches.map(([start, end], i) => chunks[i].values.subarray(start, end))) };
    }
    case 'list': {
      const [offsets, stretches] = joinOffsets(chunks, rows);
      return {
        offsets,
        children: joinChildren(stretches.map(([start, end], i) => [chunks[i].children[0].slice(start, end - start)])),
      };
    }
    case 'fixedList':
    case 'struct':
      return { children: joinChildren(chunks.map(childrenOf)) };
    case 'sparse':
      return { typeIds: typeIds(), children: joinChildren(chunks.map(childrenOf)) };
    case 'dense':
      return {
        typeIds: typeIds(),
        offsets: joinDenseOffsets(chunks as Data<Union>[]),
        children: joinChildren(chunks.map((chunk) => chunk.children)),
      };
  }
}

export function concat<T extends DataType>(type: T, allChunks: readonly Data<T>[]): Data<T> {
  const chunks = allChunks.filter((chunk) => chunk.length > 0);
  if (chunks.length <= 1) return chunks[0] ?? allChunks[0] ?? nulls(type, 0);
  const rows = totalLength(chunks);
  const validities = chunks.map(validityOf);
  const validity = validities.some(Boolean)
    ? joinBits(chunks.map((chunk, i) => validities[i] ?? constantBits(chunk.length, true)))
    : undefined;
  return build(type, rows, validity, joinParts(type, chunks, rows));
}
