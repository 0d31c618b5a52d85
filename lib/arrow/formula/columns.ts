// How a formula reads the rows of each type: as the number or boolean that `vector.get` gives, and a decimal as a float.

import type { Data, DataType, Decimal, FixedSizeList } from 'apache-arrow';
import type { Columns } from '../../../binding';
import { STORED, type Stored, storedIn } from '../../elements/stored';
import { type ClassName, typeOfClass } from '../../elements/types';
import { type Input, isArray } from '../../formula/lower/inputs';
import { compare } from '../../kernels/compare';
import { parser } from '../../kernels/internal/compiler';
import { reduceRows } from '../../kernels/internal/strided';
import { unpackMask } from '../../kernels/logic';
import { doublesOf } from '../decimals';
import { bothValid, type Validity } from '../layout/bits';
import { validityOf } from '../layout/chunks';
import { unpadded } from '../layout/gather';
import { arrow } from '../layout/library';
import { decoderFor } from '../milliseconds';
import { isInstant } from '../time';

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
  return { type, components, decoder: parser().parseFormula(text) };
}

function storedOf(type: DataType): Stored | undefined {
  if (![Type.Int, Type.Float, Type.Time, Type.Duration].includes(type.typeId)) return undefined;
  const className = type.ArrayType.name as ClassName;
  return type.typeId === Type.Float && className === 'Uint16Array'
    ? STORED.float16
    : storedIn(className, typeOfClass(className));
}

/** Undefined for a type that no formula reads. A column of nothing but nulls is bits, none of which is valid. */
export function inputFor(type: DataType, reading: Reading): Input | undefined {
  if (type.typeId === Type.Bool || type.typeId === Type.Null) return 'bits';
  if (isInstant(type)) return instantInput(type, reading);
  if (type.typeId === Type.Decimal) return { type: STORED.float64, components: 1 };
  const isList = type.typeId === Type.FixedSizeList;
  const stored = storedOf(isList ? type.children[0].type : type);
  return stored && { type: stored, components: isList ? (type as FixedSizeList).listSize : 1 };
}

/** A list counts as null if one of its items is. */
function validityOfItems(items: Data, rows: number, size: number): Validity {
  const validity = validityOf(items);
  if (!validity) return undefined;
  const areWhole = new Uint8Array(rows);
  reduceRows('all', unpackMask({ ...validity, length: rows * size }), areWhole);
  return compare(areWhole, '!=', 0);
}

/** Adds a chunk to the columns of a call, and returns its validity. */
export function addColumn(columns: Columns, data: Data, input: Input): Validity {
  const validity = validityOf(data);
  if (!isArray(input)) {
    if (data.typeId === Type.Null) columns.push((validity as NonNullable<Validity>).bits, 0);
    else columns.push(data.values, -data.offset);
    return validity;
  }
  const items = data.typeId === Type.FixedSizeList ? unpadded(data.children[0]) : undefined;
  const values = data.typeId === Type.Decimal ? doublesOf(data as Data<Decimal>) : (items ?? data).values;
  columns.push(values, input.components * input.type.width);
  return items ? bothValid(validity, validityOfItems(items, data.length, input.components)) : validity;
}
