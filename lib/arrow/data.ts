// Reads and builds `Data`, one chunk of a column.
//
// A slice's values, offsets and type ids are already cut at the front, but its bits need `data.offset` added.
// Any of its buffers may go on past its end.

import type { Bool, Data, DataType, Vector } from 'apache-arrow';
import { typeError } from '../errors';
import { countTrue } from '../kernels/count';
import { packMask } from '../kernels/logic';
import type { Bitmask, TypedArray } from '../types';
import { constantBits, type Validity } from './bits';
import { arrow } from './library';

export type Offsets = Int32Array | BigInt64Array;
export type Layout =
  'null' | 'bits' | 'fixed' | 'dictionary' | 'bytes' | 'views' | 'list' | 'fixedList' | 'struct' | 'sparse' | 'dense';

const { Type, UnionMode } = arrow;

const TYPES_BY_LAYOUT = {
  null: [Type.Null],
  bits: [Type.Bool],
  fixed: [
    Type.Int,
    Type.Float,
    Type.Decimal,
    Type.Date,
    Type.Time,
    Type.Timestamp,
    Type.Interval,
    Type.Duration,
    Type.FixedSizeBinary,
  ],
  dictionary: [Type.Dictionary],
  bytes: [Type.Utf8, Type.LargeUtf8, Type.Binary, Type.LargeBinary],
  views: [Type.Utf8View, Type.BinaryView],
  list: [Type.List, Type.LargeList, Type.Map],
  fixedList: [Type.FixedSizeList],
  struct: [Type.Struct],
};
const LAYOUTS = new Map(
  Object.entries(TYPES_BY_LAYOUT).flatMap(([layout, ids]) => ids.map((id) => [id, layout as Layout])),
);

export function layoutOf(type: DataType): Layout {
  if (arrow.DataType.isUnion(type)) return type.mode === UnionMode.Dense ? 'dense' : 'sparse';
  const layout = LAYOUTS.get(type.typeId);
  if (layout === undefined) throw typeError('lanewise/arrow', `the type ${type} is not supported`);
  return layout;
}

/** Elements per row in the values of a chunk. */
export function strideOf(type: DataType): number {
  return arrow.makeData({ type } as never).stride;
}

export function valuesOf(data: Data): TypedArray {
  return data.values.subarray(0, data.length * data.stride);
}

export function offsetsOf(data: Data): Offsets {
  return data.valueOffsets.subarray(0, data.length + 1);
}

export function newOffsets(type: DataType, rows: number): Offsets {
  const isLarge = [Type.LargeUtf8, Type.LargeBinary, Type.LargeList].includes(type.typeId);
  return isLarge ? new BigInt64Array(rows + 1) : new Int32Array(rows + 1);
}

export function bitsOf({ values, offset, length }: Data): Bitmask {
  return length === 0 ? constantBits(0, false) : { bits: values, offset, length };
}

/** The chunk's own bitmap. A union has none, and a dictionary may hold further nulls. */
export function validityOf(data: Data): Validity {
  if (data.typeId === Type.Null) return constantBits(data.length, false);
  const hasNulls = data.typeId !== Type.Union && data.nullBitmap?.length > 0 && data.nullCount > 0;
  return hasNulls ? { bits: data.nullBitmap, offset: data.offset, length: data.length } : undefined;
}

export function presenceOf(data: Data): Bitmask {
  return validityOf(data) ?? constantBits(data.length, true);
}

/** The children of a struct, a sparse union or a fixed-size list, without any surplus. */
export function childrenOf(data: Data): Data[] {
  const length = data.length * data.stride;
  return data.children.map((child) => (child.length > length ? child.slice(0, length) : child));
}

export interface Parts {
  readonly values?: TypedArray;
  readonly offsets?: Offsets;
  readonly typeIds?: TypedArray;
  readonly children?: Data[];
  readonly dictionary?: Vector | undefined;
  readonly buffers?: readonly Uint8Array[];
}

function bytesFromStart(mask: Bitmask): Uint8Array {
  return (mask.offset === 0 ? mask : packMask(mask)).bits;
}

export function build<T extends DataType>(type: T, length: number, validity: Validity, parts: Parts): Data<T> {
  if (type.typeId === Type.Null) return new arrow.Data(type, 0, length, length);
  const { offsets, values, typeIds, children, dictionary, buffers } = parts;
  // A union's nulls are in its children, and its count has to be unknown for Arrow to look there.
  if (type.typeId === Type.Union)
    return new arrow.Data(type, 0, length, -1, [offsets, undefined, undefined, typeIds] as never, children);
  const nulls = validity ? length - countTrue(validity) : 0;
  const bitmap = validity && nulls > 0 ? bytesFromStart(validity) : new Uint8Array(0);
  return new arrow.Data(type, 0, length, nulls, [offsets, values, bitmap] as never, children, dictionary, buffers);
}

export function buildBools(values: Bitmask, validity: Validity): Data<Bool> {
  return build(new arrow.Bool(), values.length, validity, { values: bytesFromStart(values) });
}

function blankParts(type: DataType, length: number): Parts {
  const stride = strideOf(type);
  const children = (rows: number): Data[] => type.children.map((field) => nulls(field.type, rows));
  const typeIds = (): Int8Array => new Int8Array(length).fill((type as unknown as { typeIds: Int32Array }).typeIds[0]);
  switch (layoutOf(type)) {
    case 'null':
      return {};
    case 'bits':
      return { values: constantBits(length, false).bits };
    case 'fixed':
    case 'views':
      return { values: new type.ArrayType(length * stride) };
    case 'dictionary':
      return {
        values: new type.ArrayType(length),
        dictionary: new arrow.Vector([nulls((type as DataType & { dictionary: DataType }).dictionary, 0)]),
      };
    case 'bytes':
      return { offsets: newOffsets(type, length), values: new Uint8Array(0) };
    case 'list':
      return { offsets: newOffsets(type, length), children: children(0) };
    case 'fixedList':
    case 'struct':
      return { children: children(length * stride) };
    case 'sparse':
      return { typeIds: typeIds(), children: children(length) };
    case 'dense':
      return { typeIds: typeIds(), offsets: Int32Array.from({ length }, (_, row) => row), children: children(length) };
  }
}

/** A chunk of nothing but nulls. */
export function nulls<T extends DataType>(type: T, length: number): Data<T> {
  return build(type, length, constantBits(length, false), blankParts(type, length));
}
