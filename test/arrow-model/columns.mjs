// Plain values into Arrow's buffers, in every shape that a column can have, and back. It follows the format's text.

import * as arrow from 'apache-arrow';
import { toBitmask } from '../support/arrays.mjs';
import { isBinary, isList, isText, isView, poolOf, randomValue, strideOf } from './types.mjs';

const { DataType, Type } = arrow;
const bytesOf = (text) => Buffer.from(text ?? '');
const join = (parts) => new Uint8Array(Buffer.concat(parts));
const isDense = (type) => type.mode === arrow.UnionMode.Dense;

function offsetsOf(type, rows) {
  const offsets = [0];
  for (const row of rows) offsets.push(offsets.at(-1) + row.length);
  const isLarge = [Type.LargeUtf8, Type.LargeBinary, Type.LargeList].includes(type.typeId);
  return isLarge ? BigInt64Array.from(offsets, BigInt) : Int32Array.from(offsets);
}

function viewParts(rows) {
  const [views, buffers] = [Buffer.alloc(16 * rows.length), [[], []]];
  const used = [0, 0];
  for (const [row, bytes] of rows.entries()) {
    views.writeUInt32LE(bytes.length, 16 * row);
    bytes.copy(views, 16 * row + 4, 0, 12);
    if (bytes.length <= 12) continue;
    views.writeUInt32LE(row % 2, 16 * row + 8);
    views.writeUInt32LE(used[row % 2], 16 * row + 12);
    buffers[row % 2].push(bytes);
    used[row % 2] += bytes.length;
  }
  return { values: new Uint8Array(views), buffers: buffers.map(join) };
}

const lastDictionaries = new WeakMap();

/** The one before, that with a delta, or one of its own with other values in another order. */
function dictionaryFor(random, type, values) {
  const last = random.oneIn(3) ? undefined : lastDictionaries.get(type);
  const extra = last ? [] : poolOf(random, type).filter(() => random.oneIn(2));
  const added = [...new Set([...extra, ...values])].filter((value) => value !== null && !last?.entries.includes(value));
  if (last && added.length === 0) return last;
  const delta = new arrow.Vector([encode(random, type.dictionary, added)]);
  const next = { entries: [...(last?.entries ?? []), ...added], vector: last ? last.vector.concat(delta) : delta };
  lastDictionaries.set(type, next);
  return next;
}

function unionParts(random, type, values) {
  const indices = values.map((value) => value?.index ?? 0);
  const counts = type.children.map(() => 0);
  const children = type.children.map((field, i) => {
    const own = values.filter((_, row) => !isDense(type) || indices[row] === i);
    return encode(
      random,
      field.type,
      own.map((value) => (value?.index === i ? value.value : null)),
    );
  });
  const offsets = isDense(type) ? Int32Array.from(indices, (i) => counts[i]++) : undefined;
  return { typeIds: Int8Array.from(indices, (i) => type.typeIds[i]), offsets, children };
}

function partsOf(random, type, values) {
  const child = (i, items) => encode(random, type.children[i].type, items);
  if (DataType.isDictionary(type)) {
    const { entries, vector } = dictionaryFor(random, type, values);
    const exact = type.indices.bitWidth === 64 ? BigInt : Number;
    // An index under a null can be anything.
    const indices = values.map((value) => exact(value === null ? 99 : entries.indexOf(value)));
    return { values: type.indices.ArrayType.from(indices), dictionary: vector };
  }
  if (DataType.isNull(type)) return {};
  if (DataType.isBool(type)) return { values: toBitmask(values.map(Number)).bits };
  if (isView(type)) return viewParts(values.map(bytesOf));
  if (isText(type) || isBinary(type))
    return { offsets: offsetsOf(type, values.map(bytesOf)), values: join(values.map(bytesOf)) };
  if (isList(type)) {
    const lists = values.map((list) => list ?? []);
    return { offsets: offsetsOf(type, lists), children: [child(0, lists.flat())] };
  }
  if (DataType.isFixedSizeList(type))
    return {
      children: [
        child(
          0,
          values.flatMap((list) => list ?? Array(type.listSize).fill(null)),
        ),
      ],
    };
  if (DataType.isStruct(type))
    return {
      children: type.children.map((_, i) =>
        child(
          i,
          values.map((row) => row?.[i] ?? null),
        ),
      ),
    };
  if (DataType.isUnion(type)) return unionParts(random, type, values);
  const [stride, elements] = [strideOf(type), new type.ArrayType(values.length * strideOf(type))];
  for (const [row, value] of values.entries()) if (value !== null) elements.set([value].flat(), row * stride);
  return { values: elements };
}

function encode(random, type, values) {
  const { offsets, values: data, typeIds, children, dictionary, buffers } = partsOf(random, type, values);
  const nullCount = DataType.isUnion(type) ? -1 : values.filter((value) => value === null).length;
  const hasBitmap = nullCount > 0 && !DataType.isNull(type);
  const bitmap = hasBitmap ? toBitmask(values.map((value) => value !== null)).bits : new Uint8Array(0);
  return new arrow.Data(
    type,
    0,
    values.length,
    nullCount,
    [offsets, data, bitmap, typeIds],
    children,
    dictionary,
    buffers,
  );
}

/** As `table.assign` pads a column that is shorter than the table. */
function padded(chunk, length) {
  const batch = new arrow.RecordBatch({ long: arrow.makeVector(new Uint8Array(length)).data[0], chunk });
  return batch.getChild('chunk').data[0];
}

function randomChunk(random, type, values) {
  const stored = values.findLastIndex((value) => value !== null) + 1;
  if (stored < values.length && !DataType.isUnion(type) && random.oneIn(2))
    return padded(encode(random, type, values.slice(0, stored)), values.length);
  if (random.oneIn(2)) return encode(random, type, values);
  const [before, after] = [0, 1].map(() => random.list(random.below(12), () => randomValue(random, type)));
  return encode(random, type, [...before, ...values, ...after]).slice(before.length, values.length);
}

/** In chunks that may be empty, sliced or padded. */
export function columnOf(random, type, values) {
  const cuts = random.list(random.pick([0, 0, 1, 2, 7]), () => random.below(values.length + 1)).sort((a, b) => a - b);
  return new arrow.Vector([0, ...cuts].map((start, i) => randomChunk(random, type, values.slice(start, cuts[i]))));
}

const bitOf = (bits, index) => ((bits[index >> 3] >> (index & 7)) & 1) === 1;

function textAt({ type, values, valueOffsets, variadicBuffers }, row) {
  if (!isView(type)) return values.subarray(Number(valueOffsets[row]), Number(valueOffsets[row + 1]));
  const [length, , buffer, start] = new Uint32Array(values.slice(16 * row, 16 * row + 16).buffer);
  return length <= 12
    ? values.subarray(16 * row + 4, 16 * row + 4 + length)
    : variadicBuffers[buffer].subarray(start, start + length);
}

const decodedDictionaries = new WeakMap();

function valueAt(data, row) {
  const { type, values, valueOffsets, children, offset, stride } = data;
  const items = (start, end) => Array.from({ length: end - start }, (_, i) => valueAt(children[0], start + i));
  if (DataType.isUnion(type)) {
    const index = [...type.typeIds].indexOf(data.typeIds[row]);
    const value = valueAt(children[index], isDense(type) ? valueOffsets[row] : row);
    return value === null ? null : { index, value };
  }
  if (row >= data.length) throw new Error(`row ${row} of a ${type} of ${data.length}`);
  if (DataType.isNull(type) || (data.nullCount > 0 && !bitOf(data.nullBitmap, offset + row))) return null;
  if (DataType.isDictionary(type)) {
    if (!decodedDictionaries.has(data.dictionary)) decodedDictionaries.set(data.dictionary, decode(data.dictionary));
    return decodedDictionaries.get(data.dictionary)[values[row]];
  }
  if (DataType.isBool(type)) return bitOf(values, offset + row);
  if (isText(type) || isBinary(type)) return Buffer.from(textAt(data, row)).toString();
  if (isList(type)) return items(Number(valueOffsets[row]), Number(valueOffsets[row + 1]));
  if (DataType.isFixedSizeList(type)) return items(row * stride, (row + 1) * stride);
  if (DataType.isStruct(type)) return children.map((child) => valueAt(child, row));
  return stride === 1 ? values[row] : [...values.subarray(row * stride, (row + 1) * stride)];
}

export function decode(vector) {
  return vector.data.flatMap((data) => Array.from({ length: data.length }, (_, row) => valueAt(data, row)));
}
