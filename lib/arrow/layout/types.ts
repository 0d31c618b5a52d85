// What a type says about the buffers of its chunks.

import type { DataType, Field, Union } from 'apache-arrow';
import { typeError } from '../../errors';
import type { Offsets } from '../../kernels/internal/columnar';
import type { TypedArray } from '../../types';
import { arrow, libraryOf } from './library';

export type Layout =
  'null' | 'bits' | 'fixed' | 'dictionary' | 'bytes' | 'views' | 'list' | 'fixedList' | 'struct' | 'sparse' | 'dense';

const { Type, UnionMode } = arrow;
const { isDictionary } = arrow.DataType;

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
/** By type id. It is looked up for every chunk, which a `Map` would slow. */
const LAYOUTS: (Layout | undefined)[] = [];
for (const [layout, ids] of Object.entries(TYPES_BY_LAYOUT)) for (const id of ids) LAYOUTS[id] = layout as Layout;

export function layoutOf(type: DataType): Layout {
  const { typeId } = type;
  if (typeId === Type.Union) return (type as Union).mode === UnionMode.Dense ? 'dense' : 'sparse';
  const layout = LAYOUTS[typeId];
  if (layout === undefined) throw typeError('lanewise/arrow', `the type ${type} is not supported`);
  return layout;
}

/** Elements per row in the values of a chunk, or in the child of a fixed-size list. */
export function strideOf(type: DataType): number {
  return new (libraryOf(type).Data)(type, 0, 0).stride;
}

export function childTypesOf(type: DataType): DataType[] {
  return isDictionary(type) ? [type.dictionary] : (type.children ?? []).map((field) => field.type);
}

/** The type of a column's values, behind any dictionary. */
export function valueTypeOf(type: DataType): DataType {
  return isDictionary(type) ? valueTypeOf(type.dictionary) : type;
}

/** Zeros. A dictionary's own `ArrayType` is that of what it holds, not of its indices. */
export function newValues(type: DataType, rows: number): TypedArray {
  return new (isDictionary(type) ? type.indices : type).ArrayType(rows * strideOf(type));
}

export function newOffsets(type: DataType, rows: number): Offsets {
  const isLarge = [Type.LargeUtf8, Type.LargeBinary, Type.LargeList].includes(type.typeId);
  return isLarge ? new BigInt64Array(rows + 1) : new Int32Array(rows + 1);
}

/** Arrow's own test would tell dictionaries apart by id, and types by their copy of the library. */
export function isSameType(a: DataType, b: DataType): boolean {
  if (a === b) return true;
  if (a.typeId === Type.Int || a.typeId === Type.Float) return a.typeId === b.typeId && a.ArrayType === b.ArrayType;
  const [left, right] = [a, b].map((type) => `${type} ${layoutOf(type)} ${strideOf(type)} ${(type as Union).typeIds}`);
  const others = childTypesOf(b);
  return left === right && childTypesOf(a).every((child, i) => isSameType(child, others[i]));
}

export function hasDictionary(type: DataType): boolean {
  return isDictionary(type) || childTypesOf(type).some(hasDictionary);
}

/** Above the ids that Arrow JS and IPC streams count up from 0. */
let nextDictionaryId = 2 ** 32;

/** A column with new dictionaries can stand beside its source in a table only if they have ids of their own. */
export function withNewDictionaryIds<T extends DataType>(type: T): T {
  if (!hasDictionary(type)) return type;
  const changes = isDictionary(type)
    ? { id: nextDictionaryId++, dictionary: withNewDictionaryIds(type.dictionary) }
    : { children: type.children.map((field: Field) => field.clone({ type: withNewDictionaryIds(field.type) })) };
  return Object.assign(Object.create(Object.getPrototypeOf(type)), type, changes);
}
