// How a formula reads the rows of each type: as the number or boolean that `vector.get` gives, and a decimal as a float.

import type { Data, DataType, Decimal, FixedSizeList, Vector } from 'apache-arrow';
import type { Columns } from '../../../binding';
import { STORED, type Stored, storedIn } from '../../elements/stored';
import { type ClassName, typeOfClass } from '../../elements/types';
import { type Input, isArray } from '../../formula/inputs';
import { unpackMask } from '../../kernels/logic';
import { parser } from '../../launch/compiler';
import { doublesOf } from '../decimals';
import { presenceOf, validityOf } from '../layout/chunks';
import { unpadded } from '../layout/gather';
import { arrow } from '../layout/library';
import { decoderFor } from '../milliseconds';
import { isInstant } from '../time';
import { decoded } from '../vectors';

const { Type } = arrow;

/**
 * How a date or a timestamp is read: as `vector.get` gives it, as the number that keeps its order among others,
 * or as the stored count. `../milliseconds.ts` explains the second.
 */
export type Reading = 'value' | 'order' | 'ticks';

function instantInput(instant: DataType, reading: Reading): Input {
  if (reading === 'ticks')
    return { type: instant.ArrayType === Int32Array ? STORED.int32 : STORED.int64, components: 1 };
  const { type, components, text } = decoderFor(instant, reading === 'order');
  return { type, components, decoder: parser().parseFormula('vectorize', text) };
}

function storedOf(type: DataType): Stored | undefined {
  if (![Type.Int, Type.Float, Type.Time, Type.Duration].includes(type.typeId)) return undefined;
  const className = type.ArrayType.name as ClassName;
  return type.typeId === Type.Float && className === 'Uint16Array'
    ? STORED.float16
    : storedIn(className, typeOfClass(className));
}

/** Undefined for a type that no formula reads. */
export function inputFor(type: DataType, reading: Reading): Input | undefined {
  if (type.typeId === Type.Bool) return 'bits';
  if (isInstant(type)) return instantInput(type, reading);
  if (type.typeId === Type.Decimal) return { type: STORED.float64, components: 1 };
  const isList = type.typeId === Type.FixedSizeList;
  const stored = storedOf(isList ? type.children[0].type : type);
  return stored && { type: stored, components: isList ? (type as FixedSizeList).listSize : 1 };
}

/** The chunks of a vector and of its dictionaries. */
function chunksWithin({ data }: Vector): Data[] {
  const dictionaries = new Set(data.flatMap(({ dictionary }) => dictionary ?? []));
  return dictionaries.size === 0 ? (data as Data[]) : [...data, ...[...dictionaries].flatMap(chunksWithin)];
}

export const hasNulls = (vector: Vector): boolean => chunksWithin(vector).some(validityOf);

/** Of a vector of lists. */
export const itemsHaveNulls = (vector: Vector): boolean =>
  chunksWithin(vector).some(({ children: [items] }) => items && validityOf(items));

/** A chunk's values, a bit for each row that is not null, or a byte for each item that is not. */
export type Aspect = 'values' | 'validity' | 'itemValidity';

/** As the addon takes it. `ones` has a true bit for each row. */
export function columnOf(fn: string, chunk: Data, aspect: Aspect, input: Input, ones: () => Uint8Array): Columns {
  if (aspect === 'validity') {
    const validity = validityOf(chunk.dictionary && hasNulls(chunk.dictionary) ? decoded(fn, chunk) : chunk);
    return validity ? [validity.bits, -validity.offset] : [ones(), 0];
  }
  const data = decoded(fn, chunk);
  if (!isArray(input)) return [data.values, -data.offset];
  const items = data.typeId === Type.FixedSizeList ? unpadded(data.children[0]) : data;
  if (aspect === 'itemValidity') {
    const bytes = unpackMask({ ...presenceOf(items), length: data.length * input.components });
    return [bytes, input.components];
  }
  return [
    data.typeId === Type.Decimal ? doublesOf(data as Data<Decimal>) : items.values,
    input.components * input.type.width,
  ];
}
