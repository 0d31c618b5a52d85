// How a formula reads the rows of each type: as the number or boolean that `vector.get` gives, and a decimal as a float.

import type { Data, DataType, Date_, Decimal, FixedSizeList, Timestamp } from 'apache-arrow';
import type { Columns } from '../../../binding';
import { STORED, type Stored, storedIn } from '../../elements/stored';
import { type ClassName, typeOfClass } from '../../elements/types';
import type { Input } from '../../formula/lower/loads';
import { compare } from '../../kernels/compare';
import { parser } from '../../kernels/internal/compiler';
import { reduceRows } from '../../kernels/internal/strided';
import { unpackMask } from '../../kernels/logic';
import { bothValid, type Validity } from '../layout/bits';
import { validityOf } from '../layout/chunks';
import { unpadded } from '../layout/gather';
import { arrow } from '../layout/library';

const { Type } = arrow;

function decodedBy(type: Stored, components: number, text: string): Input {
  return { type, components, decoder: parser().parseFormula(text) };
}

/** No double holds every count of ticks. So whole milliseconds are estimated, and the low word gives what is left. */
function ticksAsMilliseconds(perMillisecond: number): Input {
  const text = `([low, high]) => {
    const whole = Math.trunc((high * 2 ** 32 + (low >>> 0)) / ${perMillisecond});
    return whole + ((low - Math.imul(whole, ${perMillisecond})) | 0) / ${perMillisecond};
  }`;
  return decodedBy(STORED.int32, 2, text);
}

function instantInput(type: Date_ | Timestamp): Input {
  if (type.typeId === Type.Date && type.unit === arrow.DateUnit.DAY)
    return decodedBy(STORED.int32, 1, '(days) => days * 864e5');
  if (type.unit > arrow.TimeUnit.MILLISECOND) return ticksAsMilliseconds(1000 ** (type.unit - 1));
  return decodedBy(STORED.int64, 1, `(ticks) => Number(ticks)${type.unit === arrow.TimeUnit.SECOND ? ' * 1000' : ''}`);
}

/** Words are signed, and a negative one borrows from the next. So a small value is exact until it is divided. */
function decimalInput({ bitWidth, scale }: Decimal): Input {
  const words = Array.from({ length: Math.ceil(bitWidth / 64) }, (_, i) => `w${i}`);
  const whole = words
    .slice(0, -1)
    .reduceRight((high, word) => `((${high} + (${word} < 0)) * 2 ** 64 + Number(${word}))`, `Number(${words.at(-1)})`);
  const text = `([${words}]) => ${whole} ${scale < 0 ? '*' : '/'} 1e${Math.abs(scale)}`;
  return decodedBy(bitWidth === 32 ? STORED.int32 : STORED.int64, words.length, text);
}

function storedOf(type: DataType): Stored | undefined {
  if (![Type.Int, Type.Float, Type.Time, Type.Duration].includes(type.typeId)) return undefined;
  const className = type.ArrayType.name as ClassName;
  return type.typeId === Type.Float && className === 'Uint16Array'
    ? STORED.float16
    : storedIn(className, typeOfClass(className));
}

/** Undefined for a type that no formula reads. A column of nothing but nulls is bits, none of which is valid. */
export function inputFor(type: DataType): Input | undefined {
  if (type.typeId === Type.Bool || type.typeId === Type.Null) return 'bits';
  if (type.typeId === Type.Date || type.typeId === Type.Timestamp) return instantInput(type as Timestamp);
  if (type.typeId === Type.Decimal) return decimalInput(type as Decimal);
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
  if (typeof input !== 'object') {
    if (data.typeId === Type.Null) columns.push((validity as NonNullable<Validity>).bits, 0);
    else columns.push(data.values, -data.offset);
    return validity;
  }
  const items = data.typeId === Type.FixedSizeList ? unpadded(data.children[0]) : undefined;
  columns.push((items ?? data).values, input.components * input.type.width);
  return items ? bothValid(validity, validityOfItems(items, data.length, input.components)) : validity;
}
