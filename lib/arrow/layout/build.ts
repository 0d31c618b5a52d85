// Builds chunks that Arrow's IPC writer gets right: at offset 0, and with no buffer that another has too.
// It takes two in a row that overlap for one, and cuts the stream short.

import type { Bool, Data, DataType, Union, Vector } from 'apache-arrow';
import { countTrue } from '../../kernels/count';
import type { Offsets } from '../../kernels/internal/columnar';
import { A } from '../../kernels/logic';
import type { Bitmask, TypedArray } from '../../types';
import { NO_ARENA } from './arena';
import { combine, constantBits, positions, type Validity } from './bits';
import { arrow, libraryOf } from './library';
import { childTypesOf, layoutOf, newOffsets, newValues, strideOf } from './types';

const { Type } = arrow;

export interface Parts {
  readonly values?: TypedArray;
  readonly offsets?: Offsets;
  readonly typeIds?: TypedArray;
  readonly children?: Data[];
  readonly dictionary?: Vector;
  readonly buffers?: readonly Uint8Array[];
}

export function build<T extends DataType>(
  type: T,
  length: number,
  validity: Validity,
  parts: Parts,
  arena = NO_ARENA,
): Data<T> {
  const { Data: Chunk } = libraryOf(type);
  if (type.typeId === Type.Null) return new Chunk(type, 0, length, length);
  const { offsets, values, typeIds, children, dictionary, buffers } = parts;
  // A union's nulls are in its children, and its count has to be unknown for Arrow to look there.
  if (type.typeId === Type.Union)
    return new Chunk(type, 0, length, -1, [offsets, undefined, undefined, typeIds] as never, children);
  const nullCount = validity ? length - countTrue(validity) : 0;
  const bitmap =
    validity && nullCount > 0 ? combine(A, validity, validity, arena.mask(length)).bits : arena.array('Uint8Array', 0);
  return new Chunk(type, 0, length, nullCount, [offsets, values, bitmap] as never, children, dictionary, buffers);
}

/** `values` must be new, and at offset 0. */
export function buildBools(type: Bool, values: Bitmask, validity: Validity, arena = NO_ARENA): Data<Bool> {
  return build(type, values.length, validity, { values: values.bits }, arena);
}

export function vectorOf<T extends DataType>(chunks: Data<T>[]): Vector<T> {
  return new (libraryOf(chunks[0].type).Vector)(chunks);
}

function blankParts(type: DataType, length: number): Parts {
  const children = (rows: number): Data[] => childTypesOf(type).map((child) => nulls(child, rows));
  const typeIds = (): Int8Array => new Int8Array(length).fill((type as Union).typeIds[0]);
  switch (layoutOf(type)) {
    case 'null':
      return {};
    case 'bits':
      return { values: constantBits(length, false).bits };
    case 'fixed':
    case 'views':
      return { values: newValues(type, length) };
    case 'dictionary':
      return { values: newValues(type, length), dictionary: vectorOf(children(0)) };
    case 'bytes':
      return { offsets: newOffsets(type, length), values: new Uint8Array(0) };
    case 'list':
      return { offsets: newOffsets(type, length), children: children(0) };
    case 'fixedList':
    case 'struct':
      return { children: children(length * strideOf(type)) };
    case 'sparse':
      return { typeIds: typeIds(), children: children(length) };
    case 'dense':
      return { typeIds: typeIds(), offsets: new Int32Array(positions(length)), children: children(length) };
  }
}

/** A chunk of nothing but nulls. */
export function nulls<T extends DataType>(type: T, length: number): Data<T> {
  return build(type, length, constantBits(length, false), blankParts(type, length));
}
