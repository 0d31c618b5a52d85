import * as arrow from 'apache-arrow';
import {
  and,
  between,
  compare,
  convert,
  countTrue,
  fillNull,
  filter,
  ifElse,
  isIn,
  isNull,
  max,
  mean,
  min,
  not,
  or,
  sum,
  take,
  vectorize,
} from 'lanewise/arrow';
import { describe, expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { node, rangeError, thrownBy, typeError } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';
import { recorded, throughIpc, valuesOf } from './arrow-values.mjs';

const [left, right, indexTable] = ['left', 'right', 'indices'].map((name) => recorded(name).slice(3, 93));
const [condition, indices] = [right.getChild('bool'), indexTable.getChild('indices')];
const namesOf = (table) => table.schema.fields.map((field) => field.name);
const vectorOf = arrow.vectorFromArray;

const MOMENT = new Date('1970-01-03T00:00:00Z');
const SCALARS = {
  ...{
    bool: true,
    int8: 2,
    uint32: 2,
    int64: 2n ** 53n + 1n,
    uint64: 2n ** 63n,
    float16: 0.5,
    float32: 0.5,
    float64: 0.5,
  },
  ...{ date32: MOMENT, date64: MOMENT, seconds: MOMENT, nanoseconds: MOMENT, time: 2n, duration: 2 },
  ...{ utf8: 'thirteen long', largeUtf8: 'é', utf8View: 'thirteen long', binary: Buffer.from('ab'), dictionary: 'b' },
};

/** As in the script that recorded them. */
const FORMULAS = {
  arithmetic: (a, b) => a.float64 * b.int8 + a.uint32,
  condition: ({ int64 }, { bool }) => int64 > 2n ** 53n && !bool,
  strings: (a, b) => a.dictionary === 'b' || a.utf8View < b.largeUtf8,
  moments: ({ date32 }, { seconds }, moment) => date32 < moment && seconds >= moment,
  half: ({ float16 }) => 3 * float16,
};

/** By the name of a recorded table: our answer for one of its columns, from that column's name. */
const ANSWERS = {
  filter: (name) => filter(left.getChild(name), condition),
  take: (name) => take(left.getChild(name), indices),
  isNull: (name) => isNull(left.getChild(name)),
  ifElse: (name) => ifElse(condition, left.getChild(name), right.getChild(name)),
  'ifElse scalar': (name) => ifElse(condition, SCALARS[name], left.getChild(name)),
  fillNull: (name) => fillNull(left.getChild(name), SCALARS[name]),
  logic: (name) => (name === 'not' ? not(condition) : { and, or }[name](left.getChild('bool'), condition)),
  between: (name) => between(left.getChild(name), right.getChild(name), SCALARS[name]),
  'between scalars': (name) => between(left.getChild(name), SCALARS[name], SCALARS[name]),
  isIn: (name) => isIn(left.getChild(name), [SCALARS[name]]),
  'isIn with null': (name) => isIn(left.getChild(name), new Set([null, SCALARS[name]])),
  'isIn a vector': (name) => isIn(left.getChild(name), right.getChild(name).slice(0, 3)),
  convert: (name, type) => convert(left.getChild(name), type),
  vectorize: (name) => vectorize(FORMULAS[name])(...[left, right, MOMENT].slice(0, FORMULAS[name].length)),
  compare: (a, op, b) => compare(left.getChild(a), op, right.getChild(b)),
  'compare scalar': (name, op) => compare(left.getChild(name), op, SCALARS[name]),
};

onEveryTier(() => {
  test.each(Object.keys(ANSWERS))('%s equals pyarrow, before and after IPC', (kernel) => {
    const expected = recorded(kernel);
    for (const name of namesOf(expected)) {
      const answer = ANSWERS[kernel](...name.split(' '));
      const wanted = valuesOf(expected.getChild(name));
      expect(valuesOf(answer), name).toEqual(wanted);
      expect(valuesOf(throughIpc(new arrow.Table({ answer })).getChild('answer')), name).toEqual(wanted);
    }
  });

  test('the reductions equal pyarrow', () => {
    const expected = recorded('reduce');
    for (const name of namesOf(expected)) {
      const [verb, type, rows] = name.split(' ');
      const column = rows === 'none' ? left.getChild(type).slice(0, 0) : left.getChild(type);
      const answer = { sum, mean, min, max }[verb](column, {
        mask: rows === 'masked' ? condition : undefined,
        skipNaN: true,
      });
      const wanted = expected.getChild(name).get(0);
      // pyarrow's sums are all of 64 bits, its means round at each step, and its extremes take -0 for 0.
      if (verb === 'mean' && wanted !== null)
        expect(answer === wanted || Math.abs(answer / wanted - 1) < 1e-14, name).toBe(true);
      else
        expect(answer, name).toEqual(
          typeof answer === 'number' ? (answer === 0 && wanted === 0 ? answer : Number(wanted)) : wanted,
        );
    }
    expect(countTrue(condition)).toBe(recorded('countTrue').getChild('bool').get(0));
  });
});

describe.each([
  ['filter', (table) => filter(table, condition.slice(0, table.numRows))],
  ['take', (table) => take(table, table.numRows === 0 ? [] : indices)],
])('%s on a table', (kernel, act) => {
  test('keeps the schema, and survives IPC', () => {
    const [result, expected] = [throughIpc(act(left)), recorded(kernel)];
    expect(result.schema.fields.map(String)).toEqual(left.schema.fields.map(String));
    expect(result.schema.metadata.get('origin')).toBe('pyarrow');
    for (const name of namesOf(left))
      expect(valuesOf(result.getChild(name)), name).toEqual(valuesOf(expected.getChild(name)));
  });

  test('takes an empty one', () => {
    const result = throughIpc(act(left.slice(0, 0)));
    expect([result.numRows, namesOf(result)]).toEqual([0, namesOf(left)]);
  });
});

test.each(namesOf(left))('empty and all-null inputs of %s', (name) => {
  const column = left.getChild(name);
  const empty = column.slice(5, 5);
  expect(valuesOf(take(empty, [null, null]))).toEqual([null, null]);
  expect(valuesOf(filter(column, new Uint8Array(column.length)))).toEqual([]);
  expect(valuesOf(ifElse(condition.slice(0, 0), empty, empty))).toEqual([]);
  expect(valuesOf(isNull(empty))).toEqual([]);
  const kept = valuesOf(column).map((value, row) => (condition.get(row) ? value : null));
  expect(valuesOf(ifElse(condition, column, null))).toEqual(kept);
});

test('long tables equal row-by-row reading, for many rows and for few', () => {
  const random = new Random(5);
  const long = take(
    left,
    random.list(3000, () => random.below(left.numRows)),
  );
  const table = long.concat(long, long).slice(1);
  const truth = random.list(table.numRows, () => random.below(2));
  const few = [8998, null, 0, 3000];
  const [filtered, taken] = [filter(table, truth), take(table, few)];
  for (const name of namesOf(table)) {
    const values = valuesOf(table.getChild(name));
    expect(valuesOf(filtered.getChild(name)), name).toEqual(values.filter((_, row) => truth[row]));
    expect(valuesOf(taken.getChild(name)), name).toEqual(few.map((row) => (row === null ? null : values[row])));
  }
});

test('a record batch gives a record batch', () => {
  const batch = filter(arrow.tableFromArrays({ a: Int32Array.of(1, 2) }).batches[0], [false, true]);
  expect(batch).toBeInstanceOf(arrow.RecordBatch);
  expect([...batch.getChild('a')]).toEqual([2]);
});

test('an index under a null may be anything', () => {
  const data = arrow.makeData({ type: new arrow.Int32(), data: Int32Array.of(1, -7), nullBitmap: Uint8Array.of(1) });
  expect([...take(vectorOf(['a', 'b']), arrow.makeVector(data))]).toEqual(['b', null]);
});

test('a null in a dictionary compares as null, but as in pyarrow is no null row', () => {
  const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32());
  const vector = arrow.makeVector(
    arrow.makeData({ type, data: Int32Array.of(1, 0), dictionary: vectorOf(['a', null], new arrow.Utf8()) }),
  );
  expect([[...isNull(vector)], [...compare(vector, '==', 'a')], [...fillNull(vector, 'z')]]).toEqual([
    [false, false],
    [null, true],
    [null, 'a'],
  ]);
});

test.each([
  [arrow.makeVector(BigInt64Array.of(2n ** 53n + 1n)), '>', arrow.makeVector(Float64Array.of(2 ** 53)), true],
  [arrow.makeVector(BigInt64Array.of(-1n)), '<', arrow.makeVector(BigUint64Array.of(2n ** 63n)), true],
  [vectorOf([1000], new arrow.TimestampSecond()), '<', new Date(1001), true],
  [vectorOf([1000], new arrow.TimestampSecond()), '==', new Date(1001), false],
  [vectorOf([-1000], new arrow.TimestampSecond()), '>=', new Date(-999), false],
  [vectorOf([1]), '==', null, null],
])('compares exactly: case %#', (a, op, b, answer) => {
  expect([...compare(a, op, b)]).toEqual([answer]);
});

test('a filled dictionary column stands beside its source in an IPC file', () => {
  const source = take(left.getChild('dictionary'), [0, null]);
  const table = new arrow.Table({ source, filled: fillNull(source, 'new') });
  expect(arrow.tableFromIPC(arrow.tableToIPC(table, 'file')).get(1).toJSON()).toEqual({ source: null, filled: 'new' });
});

test('two scalars choose their own type', () => {
  const truth = vectorOf([true, null, false]);
  expect([...ifElse(truth, 'yes', 'no')]).toEqual(['yes', null, 'no']);
  expect([...ifElse(truth, 1, 0.5)]).toEqual([1, null, 0.5]);
});

test.each([
  [() => compare(left.getChild('list'), '==', 1), typeError('compare: List<Int32> cannot be compared')],
  [
    () => compare(left.getChild('utf8'), '<', left.getChild('int8')),
    typeError('compare: Utf8 cannot be compared with Int8'),
  ],
  [
    () => compare(left.getChild('int8'), '<', '1'),
    typeError("compare: b must be a vector or a scalar for Int8, but it is '1'"),
  ],
  [() => compare(left.getChild('seconds'), '<', new Date(NaN)), rangeError('compare: b must be a valid time')],
  [() => compare(Int8Array.of(1), '<', 1), typeError('compare: a must be an Arrow Vector')],
  [() => and(condition, condition.slice(1)), rangeError('and: b has 89 elements, but a has 90')],
  [() => not(indices), typeError('not: a must be of type Bool, but it is of type Int64')],
  [() => ifElse(condition, indices, condition), typeError('ifElse: y must be of the type of x (Int64)')],
  [() => fillNull(left.getChild('int8'), 128), rangeError('fillNull: scalar must be an integer from -128 to 127')],
  [
    () => fillNull(left.getChild('fixedBinary'), Uint8Array.of(1)),
    rangeError('fillNull: scalar has 1 element, but a value of FixedSizeBinary[3] has 3'),
  ],
  [() => filter(left, [true]), rangeError('filter: condition has 1 element, but the table has 90')],
  [() => take(left, BigInt64Array.of(2n ** 32n)), rangeError('take: indices[0] must be from 0 to 89')],
  [() => take(left, condition), typeError('take: indices must be of an integer type')],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});

test.each([
  ['module', "import * as arrow from 'apache-arrow'; import { isNull } from 'lanewise/arrow';"],
  ['commonjs', "const arrow = require('apache-arrow'); const { isNull } = require('lanewise/arrow');"],
])("results have the classes of a %s program's Arrow", (type, imports) => {
  const script = `${imports} console.log(isNull(arrow.vectorFromArray([1])).type instanceof arrow.Bool)`;
  expect(node([`--input-type=${type}`, '-e', script]).stdout).toBe('true');
});
