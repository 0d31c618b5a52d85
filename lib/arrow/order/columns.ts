// A column of any flat type as plain arrays with an entry for each row, for grouping and for sorting.

import type { Data, DataType, Vector } from 'apache-arrow';
import { allocate } from '../../elements/allocate';
import { type ClassName, classNameOf, viewAs } from '../../elements/types';
import { convert } from '../../kernels/convert';
import { type Strings, takeBits } from '../../kernels/internal/columnar';
import { Numbering } from '../../kernels/internal/numbering';
import { unpackMask } from '../../kernels/logic';
import { take } from '../../kernels/take';
import type { IntegerArray, TypedArray } from '../../types';
import { bothValid, joinBits, positions, totalLength, type Validity } from '../layout/bits';
import { bitsOf, presenceOf, validityOf, valuesOf } from '../layout/chunks';
import { areShared, standInsFor } from '../layout/deltas';
import { arrow } from '../layout/library';
import { asUint32 } from '../layout/selection';
import { layoutOf, valueTypeOf } from '../layout/types';
import { stringsOf } from '../layout/views';
import { decoded, filledChunks, indicesOf } from '../vectors';

export interface Planes {
  /** What lies under a null can be anything. */
  readonly planes: readonly TypedArray[];
  readonly validity: Validity;
}

/** Reads some chunks of `type`, which is no dictionary. There is at least one, and each has rows. */
export type Reader = (type: DataType, chunks: readonly Data[]) => readonly TypedArray[];

/** One array is returned as it is. */
export function joinArrays(arrays: readonly TypedArray[]): TypedArray {
  if (arrays.length === 1) return arrays[0];
  const joined = allocate(classNameOf(arrays[0]) as ClassName, totalLength(arrays));
  let start = 0;
  for (const array of arrays) {
    joined.set(array as never, start);
    start += array.length;
  }
  return joined;
}

const validityAmong = (chunks: readonly Data[]): Validity =>
  chunks.some(validityOf) ? joinBits(chunks.map(presenceOf)) : undefined;

/** The one that serves all chunks, as the last does if the others have grown into it by deltas. */
function dictionaryOf(chunks: readonly Data[], indices: readonly IntegerArray[]): Vector | undefined {
  const own = chunks.map(({ dictionary }) => dictionary as Vector);
  const standIns = areShared(own)
    ? own
    : standInsFor(
        own,
        indices.map((rows, i) => ({ chunks: i, rows: asUint32(rows) })),
      );
  return areShared(standIns) ? standIns[0] : undefined;
}

/** For a vector with rows. A short dictionary that serves all chunks is read once, and its entries are looked up. */
export function planesOf(fn: string, vector: Vector, read: Reader): Planes {
  const chunks = filledChunks(vector.data);
  const own = arrow.DataType.isDictionary(vector.type) ? chunks.map((chunk) => indicesOf(fn, chunk)) : undefined;
  const dictionary = own && dictionaryOf(chunks, own);
  if (dictionary && dictionary.length > 0 && dictionary.length <= vector.length) {
    const { planes, validity } = planesOf(fn, dictionary, read);
    const indices = joinArrays(own) as IntegerArray;
    const inner = validity && takeBits([validity], { chunks: 0, rows: asUint32(indices) });
    return {
      planes: planes.map((plane) => take(plane, indices, { mode: 'clip' })),
      validity: bothValid(validityAmong(chunks), inner),
    };
  }
  const flat = chunks.map((chunk) => decoded(fn, chunk));
  return { planes: read(valueTypeOf(vector.type), flat), validity: validityAmong(flat) };
}

/** Whether each row is one element, or one bit. */
export const isNumeric = (type: DataType, [{ stride }]: readonly Data[]): boolean =>
  ['null', 'bits'].includes(layoutOf(type)) || (layoutOf(type) === 'fixed' && stride === 1);

/** Of a chunk that is numeric. */
export function elementsOf(chunk: Data): TypedArray {
  const { type, length } = chunk;
  if (layoutOf(type) !== 'fixed') return layoutOf(type) === 'bits' ? unpackMask(bitsOf(chunk)) : new Uint8Array(length);
  const values = valuesOf(chunk);
  return arrow.DataType.isFloat(type) && values.BYTES_PER_ELEMENT === 2
    ? convert(values, 'float32', { from: 'float16' })
    : values;
}

/** Rows of a fixed width are strings too. */
function bytesOf(chunk: Data): Strings {
  if (layoutOf(chunk.type) !== 'fixed') return stringsOf(chunk);
  const bytes = viewAs<Uint8Array>('Uint8Array', valuesOf(chunk));
  const slots = convert(positions(chunk.length + 1), 'int64', { scale: bytes.length / chunk.length });
  return { slotBytes: 8, slots, buffers: [bytes] };
}

/** Gives equal rows equal numbers. */
export function numberRows(fn: string, type: DataType, chunks: readonly Data[]): [Uint32Array, Numbering] {
  const [numbers, numbering] = [allocate<Uint32Array>('Uint32Array', totalLength(chunks)), new Numbering(fn)];
  const hasElements = isNumeric(type, chunks);
  let start = 0;
  for (const chunk of chunks) {
    const out = numbers.subarray(start, start + chunk.length);
    if (hasElements) numbering.addElements(elementsOf(chunk), out);
    else numbering.addStrings(bytesOf(chunk), out);
    start += chunk.length;
  }
  return [numbers, numbering];
}
