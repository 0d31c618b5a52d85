import type { RecordBatch, Table, Vector } from 'apache-arrow';
import { refuseOptions } from '../checks/options';
import { allocate } from '../elements/allocate';
import { viewAs } from '../elements/types';
import { rangeError, wrongKind } from '../errors';
import { compare } from '../kernels/compare';
import { countTrue } from '../kernels/count';
import { interleave } from '../kernels/interleave';
import { Numbering } from '../kernels/internal/numbering';
import { bincount } from '../kernels/reduce/index';
import { take as takeElements } from '../kernels/take';
import { vectorize } from '../kernels/vectorize/index';
import type { TextKernel } from '../kernels/vectorize/types';
import { where } from '../kernels/where';
import { valuesOf } from './layout/chunks';
import { arrow, libraryOf } from './layout/library';
import { elementsOf, numberRows, planesOf } from './order/columns';
import { readKey, readKeyList } from './order/keys';
import { takeRows } from './rows';
import { filledChunks, isTable } from './vectors';

/** The groups of a table's rows, which a reduction takes as `by`. */
export interface Grouping {
  /** A row for each distinct combination, in order of first appearance. */
  readonly keys: Table;
  /** How many rows each group has. */
  readonly counts: Uint32Array;
  /** For each row, its group's place in `keys`. */
  readonly indices: Uint32Array;
}

/** Equal for equal rows, and under `count`. */
interface Codes {
  readonly codes: Uint32Array;
  readonly count: number;
  /** If the codes are in order of first appearance: the row that had each first. */
  readonly firsts?: Uint32Array | undefined;
  /** How many rows have each, if that is known. */
  readonly counts?: Uint32Array;
}

/** By the `indices` of each grouping that was made here, the number that they are all under. */
export const GROUP_COUNTS = new WeakMap<object, number>();

const fn = 'groupBy';
const [FEW_CODES, SEARCHED_ROWS] = [2 ** 10, 2 ** 14];

function codesOf(vector: Vector): Codes {
  let numbering = new Numbering(fn);
  const { planes, validity } = planesOf(fn, vector, (type, chunks) => {
    const [numbers, own] = numberRows(fn, type, chunks);
    numbering = own;
    return [numbers];
  });
  const [codes, { count, firsts }] = [planes[0] as Uint32Array, numbering];
  if (validity) return { codes: where(validity, codes, count, { out: codes }), count: count + 1 };
  return { codes, count, firsts: arrow.DataType.isDictionary(vector.type) ? undefined : firsts };
}

function renumber(distinct: Uint32Array | BigUint64Array): Codes {
  const [numbering, out] = [new Numbering(fn), allocate<Uint32Array>('Uint32Array', distinct.length)];
  numbering.addElements(distinct, out);
  return { codes: out, count: numbering.count, firsts: numbering.firsts };
}

/** With few codes, a search for their first rows can stop once it has met all that occur, and a table does the rest. */
function renumberFew({ codes, count }: Codes): Codes {
  const counts = bincount(codes, { groups: count });
  const occurring = countTrue(compare(counts, '>', 0));
  const [numbering, numbers] = [new Numbering(fn), new Uint32Array(SEARCHED_ROWS)];
  for (let start = 0; numbering.count < occurring; start += SEARCHED_ROWS) {
    const part = codes.subarray(start, start + SEARCHED_ROWS);
    numbering.addElements(part, numbers.subarray(0, part.length));
  }
  const [met, places] = [takeElements(codes, numbering.firsts), new Uint32Array(count)];
  for (let place = 0; place < occurring; place++) places[met[place]] = place;
  const indices = takeElements(places, codes, { mode: 'clip', out: codes });
  return { codes: indices, count: occurring, firsts: numbering.firsts, counts: takeElements(counts, met) };
}

let pairCodes: TextKernel<Uint32Array> | undefined;

function combine(a: Codes, b: Codes): Codes {
  const [count, out] = [a.count * b.count, a.codes];
  if (count >= 2 ** 31) return renumber(viewAs('BigUint64Array', interleave([a.codes, b.codes])));
  pairCodes ??= vectorize('(a, b, count) => Math.imul(a, count) + b | 0', { type: 'uint32' });
  return { codes: pairCodes(a.codes, b.codes, b.count, { out }), count };
}

/** Turns -0 into 0 in a column that `take` has just made. */
function dropSignOfZeros({ type, data }: Vector): void {
  for (const chunk of arrow.DataType.isFloat(type) ? filledChunks(data) : []) {
    const values = valuesOf(chunk);
    where(compare(elementsOf(chunk), '==', 0), 0, values, { out: values });
  }
}

/**
 * Groups the rows by some columns. Null is a key, and floats are equal as in a `Set`.
 *
 * @example
 * const byOrigin = groupBy(flights, ['origin']);
 * const delays = mean(flights.getChild('delay')!, { by: byOrigin }); // a row for each row of byOrigin.keys
 */
export function groupBy(table: Table | RecordBatch, names: readonly string[]): Grouping;
export function groupBy(table: Table | RecordBatch, names: unknown, options?: unknown): Grouping {
  refuseOptions(fn, options);
  if (!isTable(table)) throw wrongKind(fn, 'table', 'an Arrow Table or RecordBatch', table);
  const list = readKeyList(fn, 'names', names, "['origin']");
  const columns = list.map((name, i) => readKey(fn, table, `names[${i}]`, name));
  const twice = list.find((name, i) => list.indexOf(name) < i);
  if (twice !== undefined) throw rangeError(fn, `names has ${twice} twice`);

  const none = new Uint32Array(0);
  let all: Codes = { codes: none, count: 0, firsts: none };
  for (const [i, [, vector]] of table.numRows > 0 ? columns.entries() : [])
    all = i === 0 ? codesOf(vector) : combine(all, codesOf(vector));
  if (!all.firsts) all = all.count <= FEW_CODES ? renumberFew(all) : renumber(all.codes);
  const { codes: indices, count: groups, firsts = none, counts = bincount(indices, { groups }) } = all;

  const rows = takeRows(fn, table.selectAt(columns.map(([index]) => index)), firsts);
  const keys = 'batches' in rows ? rows : new (libraryOf(columns[0][1].type).Table)([rows]);
  for (const i of columns.keys()) dropSignOfZeros(keys.getChildAt(i) as Vector);
  GROUP_COUNTS.set(indices, groups);
  return { keys, counts, indices };
}
