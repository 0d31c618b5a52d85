import type { Bool, Data, DataType, Vector } from 'apache-arrow';
import { readOperator } from '../checks/options';
import { typeError } from '../errors';
import { compareStrings, type Strings, takeBits } from '../kernels/internal/columnar';
import { A, B } from '../kernels/logic';
import type { Bitmask, Operator, Scalar } from '../types';
import { compareNumbers, numberTest } from './compare-numbers';
import { familyOf, requireSuitable } from './families';
import { bothValid, combine, constantBits, joinBits, type Validity } from './layout/bits';
import { buildBools, nulls } from './layout/build';
import { bitsOf, presenceOf, validityOf, valuesOf } from './layout/chunks';
import { standInsFor } from './layout/deltas';
import { unpadded } from './layout/gather';
import { arrow } from './layout/library';
import { layoutOf, valueTypeOf } from './layout/types';
import { VIEW_BYTES } from './layout/views';
import { type ArrowScalar, scalarChunk } from './scalars';
import { boolBeside, decoded, indicesOf, isVector, mapChunks, readVector, vectorOrEmpty } from './vectors';

const BOOL_TABLES = { '<': ~A & B, '<=': ~A | B, '>': A & ~B, '>=': A | ~B, '==': ~(A ^ B), '!=': A ^ B };

function stringsOf(data: Data): Strings {
  if (layoutOf(data.type) === 'views')
    return { slotBytes: VIEW_BYTES, slots: valuesOf(data), buffers: data.variadicBuffers };
  return { slotBytes: data.valueOffsets.BYTES_PER_ELEMENT, slots: data.valueOffsets, buffers: [data.values] };
}

function testOfVectors(a: DataType, op: Operator, b: DataType): (left: Data, right: Data) => Bitmask {
  const [family, other] = [familyOf(a), familyOf(b)];
  if (family === 'null' || other === 'null') return (left) => constantBits(left.length, false);
  const zoned = [a, b].filter(arrow.DataType.isTimestamp).map((type) => Boolean(type.timezone));
  if (family !== other || family === 'other' || (zoned.length === 2 && zoned[0] !== zoned[1]))
    throw typeError('compare', `${a} cannot be compared with ${b}`);
  if (family === 'bool') return (left, right) => combine(BOOL_TABLES[op], bitsOf(left), bitsOf(right));
  if (family === 'text' || family === 'binary')
    return (left, right) => compareStrings(left.length, stringsOf(left), op, stringsOf(right), false);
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
  const text = stringsOf(scalarChunk('compare', 'b', scalar, type));
  return (data) => compareStrings(data.length, stringsOf(data), op, text, true);
}

/** The answers for each chunk that has rows. A dictionary is tested once, and its answers are looked up. */
function testChunks(bool: Bool, { type, data }: Vector, test: (data: Data) => Bitmask): Data<Bool>[] {
  const chunks = data.filter((chunk) => chunk.length > 0).map(unpadded);
  if (!arrow.DataType.isDictionary(type))
    return chunks.map((chunk) => buildBools(bool, test(chunk), validityOf(chunk)));
  const uses = chunks.map((chunk, i) => ({ chunks: i, rows: indicesOf('compare', chunk) }));
  const standIns = standInsFor(
    chunks.map((chunk) => chunk.dictionary as Vector),
    uses,
  );
  const tables = new Map<Vector, [Bitmask, Validity]>();
  for (const dictionary of new Set(standIns)) {
    const answers = testChunks(bool, dictionary, test);
    const validity = answers.some(validityOf) ? joinBits(answers.map(presenceOf)) : undefined;
    tables.set(dictionary, [joinBits(answers.map(bitsOf)), validity]);
  }
  return chunks.map((chunk, i) => {
    const [[answers, known], picks] = [
      tables.get(standIns[i]) as [Bitmask, Validity],
      { chunks: 0, rows: uses[i].rows },
    ];
    return buildBools(
      bool,
      takeBits([answers], picks),
      bothValid(validityOf(chunk), known && takeBits([known], picks)),
    );
  });
}

/**
 * `a op b`, null where either is null, as pyarrow's `less`, `equal` and their kin.
 *
 * It takes numbers, booleans, dates, times, timestamps, durations, strings, binary, and dictionaries of them.
 * Numbers compare exactly across types, and strings by code point.
 *
 * @throws TypeError for other types, and for two that do not compare.
 * @example
 * compare(flights.getChild('delay')!, '>', 60);
 */
export function compare(a: Vector, op: Operator, b: Vector | ArrowScalar): Vector<Bool> {
  const type = valueTypeOf(readVector('compare', 'a', a).type);
  readOperator('compare', op);
  const bool = boolBeside(a);
  if (!isVector(b)) {
    const test = testOfScalar(type, op, b);
    return vectorOrEmpty(bool, b === null ? [nulls(bool, a.length)] : testChunks(bool, a, test));
  }
  const test = testOfVectors(type, op, valueTypeOf(readVector('compare', 'b', b).type));
  return mapChunks('compare', bool, { a, b }, (...chunks) => {
    const [left, right] = chunks.map((chunk) => decoded('compare', chunk));
    return buildBools(bool, test(left, right), bothValid(validityOf(left), validityOf(right)));
  });
}
