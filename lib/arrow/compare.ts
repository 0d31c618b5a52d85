import type { Bool, Data, DataType, Vector } from 'apache-arrow';
import { addon } from '../addon';
import { newBitmask } from '../checks/masks';
import { readOperator } from '../checks/options';
import { typeError } from '../errors';
import { A, B } from '../kernels/logic';
import type { Bitmask, Operator, Scalar } from '../types';
import { bothValid, combine, constantBits } from './bits';
import { ANSWERS, compareNumbers, numberTest } from './compare-numbers';
import { bitsOf, buildBools, layoutOf, nulls, offsetsOf, validityOf, valuesOf } from './data';
import { arrow } from './library';
import { type ArrowScalar, familyOf, requireSuitable, scalarChunk } from './scalars';
import { decoded, dictionaryOf, isVector, lookUp, mapChunks, readVector, valueTypeOf } from './vectors';

const BOOL_TABLES = { '<': ~A & B, '<=': ~A | B, '>': A & ~B, '>=': A | ~B, '==': ~(A ^ B), '!=': A ^ B };

function stringsOf(data: Data): { slotBytes: number; slots: ArrayBufferView; buffers: readonly Uint8Array[] } {
  if (layoutOf(data.type) === 'views') return { slotBytes: 16, slots: valuesOf(data), buffers: data.variadicBuffers };
  const slots = offsetsOf(data);
  return { slotBytes: slots.BYTES_PER_ELEMENT, slots, buffers: [data.values] };
}

function compareStrings(left: Data, op: Operator, right: Data, rightIsScalar: 0 | 1): Bitmask {
  const [a, b] = [stringsOf(left), stringsOf(right)];
  const buffers = [...a.buffers, ...b.buffers];
  const { result } = newBitmask(left.length);
  addon.compareStrings(
    left.length,
    ANSWERS[op],
    result.bits,
    0,
    buffers.length,
    buffers,
    a.slotBytes,
    a.slots,
    b.slotBytes,
    b.slots,
    a.buffers.length,
    rightIsScalar,
  );
  return result;
}

function testOfVectors(a: DataType, op: Operator, b: DataType): (left: Data, right: Data) => Bitmask {
  const [family, other] = [familyOf(a), familyOf(b)];
  if (family === 'null' || other === 'null') return (left) => constantBits(left.length, false);
  const zoned = [a, b].filter(arrow.DataType.isTimestamp).map((type) => Boolean(type.timezone));
  if (family !== other || family === 'other' || (zoned.length === 2 && zoned[0] !== zoned[1]))
    throw typeError('compare', `${a} cannot be compared with ${b}`);
  if (family === 'bool') return (left, right) => combine(BOOL_TABLES[op], bitsOf(left), bitsOf(right));
  if (family === 'text' || family === 'binary') return (left, right) => compareStrings(left, op, right, 0);
  return (left, right) => compareNumbers(left, op, right);
}

function testOfScalar(type: DataType, op: Operator, scalar: unknown): (data: Data) => Bitmask {
  const family = familyOf(type);
  if (family === 'other') throw typeError('compare', `${type} cannot be compared`);
  if (family === 'null' || scalar === null) return (data) => constantBits(data.length, false);
  requireSuitable('compare', 'b', scalar, type);
  if (family === 'bool')
    return (data) => combine(BOOL_TABLES[op], bitsOf(data), constantBits(data.length, scalar as boolean));
  if (family !== 'text' && family !== 'binary') return numberTest(type, op, scalar as Scalar | Date);
  const chunk = scalarChunk('compare', 'b', scalar, type);
  return (data) => compareStrings(data, op, chunk, 1);
}

/**
 * `a op b`, null where either is null, as pyarrow's `less`, `equal` and their kin.
 *
 * It takes numbers, booleans, dates, times, timestamps, durations, strings, binary, and dictionaries of them.
 * Numbers compare exactly across types, and strings by code point.
 *
 * @throws TypeError for other types, and for two that do not compare.
 * @example
 * compare(flights.getChild('delay'), '>', 60);
 */
export function compare(a: Vector, op: Operator, b: Vector | ArrowScalar): Vector<Bool> {
  const type = valueTypeOf(readVector('compare', 'a', a).type);
  readOperator('compare', op);
  if (isVector(b)) {
    const test = testOfVectors(type, op, valueTypeOf(b.type));
    return mapChunks('compare', new arrow.Bool(), { a, b }, (...chunks) => {
      const [left, right] = chunks.map((chunk) => decoded('compare', chunk));
      return buildBools(test(left, right), bothValid(validityOf(left), validityOf(right)));
    });
  }

  const test = testOfScalar(type, op, b);
  // A dictionary is compared once, and its answers are looked up.
  const answers = new Map<unknown, Data<Bool>>();
  return mapChunks('compare', new arrow.Bool(), { a }, function compareChunk(data: Data): Data<Bool> {
    if (b === null || data.length === 0) return nulls(new arrow.Bool(), data.length);
    if (!arrow.DataType.isDictionary(data.type)) return buildBools(test(data), validityOf(data));
    const table = answers.get(data.dictionary) ?? compareChunk(dictionaryOf(data));
    answers.set(data.dictionary, table);
    return lookUp('compare', data, table);
  });
}
