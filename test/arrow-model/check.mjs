// One seed's column, through every function of lanewise/arrow, against the same job on plain arrays.

import assert from 'node:assert/strict';
import * as arrow from 'apache-arrow';
import {
  and,
  between,
  compare,
  countTrue,
  fillNull,
  filter,
  ifElse,
  isIn,
  isNull,
  not,
  or,
  take,
} from 'lanewise/arrow';
import { Random } from '../support/random.mjs';
import { columnOf, decode } from './columns.mjs';
import { checkFormulas } from './formulas.mjs';
import { isBinary, isText, randomType, randomValue } from './types.mjs';

const { DataType, Type } = arrow;
const ORDERED = [Type.Int, Type.Float, Type.Bool, Type.Date, Type.Time, Type.Timestamp, Type.Duration];
const SIGNS = { '<': [-1], '<=': [-1, 0], '>': [1], '>=': [0, 1], '==': [0], '!=': [-1, 1] };

const someType = (type, test) =>
  test(type) ||
  (DataType.isDictionary(type) ? [type.dictionary] : (type.children ?? []).map((field) => field.type)).some((child) =>
    someType(child, test),
  );

/** What `get` returns, as plain arrays. */
function plain(value) {
  if (value instanceof arrow.Vector) return Array.from({ length: value.length }, (_, row) => plain(value.get(row)));
  return typeof value === 'object' && value !== null ? Array.from(value, plain) : value;
}

function throughIpc(result) {
  const table = result instanceof arrow.Table ? result : new arrow.Table({ result });
  return arrow.tableFromIPC(arrow.tableToIPC(table)).getChildAt(0);
}

function expectValues(name, result, expected) {
  assert.deepEqual(decode(result instanceof arrow.Table ? result.getChildAt(0) : result), expected, name);
  if (expected.length > 0) assert.deepEqual(decode(throughIpc(result)), expected, `${name}, after IPC`);
}

function checkRows(random, column, values) {
  const truth = values.map(() => random.pick([true, true, false, null]));
  const indices = random.list(random.pick([0, 3, 600]), () =>
    values.length === 0 || random.oneIn(9) ? null : random.below(values.length),
  );
  const present = indices.filter((index) => index !== null);
  const table = new arrow.Table({ column });
  for (const source of [column, table]) {
    const kept = values.filter((_, row) => truth[row]);
    // Arrow cannot write a stream whose dictionaries are replaced, but `take` merges them.
    const filtered = filter(source, columnOf(random, new arrow.Bool(), truth));
    assert.deepEqual(decode(source === table ? filtered.getChildAt(0) : filtered), kept, 'filter');
    if (column.data.length === 1 || !someType(column.type, DataType.isDictionary))
      expectValues('filter', filtered, kept);
    const given = random.oneIn(2) ? indices : columnOf(random, new arrow.Int32(), indices);
    expectValues(
      'take',
      take(source, given),
      indices.map((index) => (index === null ? null : values[index])),
    );
    expectValues(
      'take without nulls',
      take(source, Uint16Array.from(present)),
      present.map((index) => values[index]),
    );
  }
}

function checkChoices(random, column, values, other, otherValues) {
  const truth = values.map(() => random.pick([true, true, false, false, null]));
  const condition = columnOf(random, new arrow.Bool(), truth);
  const choose = (ifSet, ifClear) =>
    truth.map((isSet, row) => (isSet === null ? null : (isSet ? ifSet : ifClear)[row]));
  expectValues('ifElse', ifElse(condition, column, other), choose(values, otherValues));
  expectValues(
    'ifElse with null',
    ifElse(condition, null, column),
    choose(
      values.map(() => null),
      values,
    ),
  );
  const isUnion = DataType.isUnion(column.type);
  expectValues(
    'isNull',
    isNull(column),
    values.map((value) => value === null && !isUnion),
  );
}

/** Arrow reads a union's value without its child, and nanoseconds inexactly, so `get` is the judge here. */
function checkScalar(random, column, values) {
  const rows = values.flatMap((value, row) => (value === null ? [] : [row]));
  // Arrow JS cannot read these by row, or not under a sliced struct.
  if (rows.length === 0 || someType(column.type, (type) => type.indices?.bitWidth === 64)) return;
  const whole = take(column, [...values.keys()]);
  const scalar = whole.get(random.pick(rows));
  const truth = values.map(() => random.oneIn(2));
  const chosen = ifElse(columnOf(random, new arrow.Bool(), truth), scalar, column);
  const readRows = (vector) => plain(throughIpc(vector));
  const [filler, before] = [plain(scalar), plain(whole)];
  assert.deepEqual(
    readRows(chosen),
    before.map((value, row) => (truth[row] ? filler : value)),
    'ifElse with a scalar',
  );
  const filled = DataType.isUnion(column.type)
    ? before
    : before.map((value, row) => (values[row] === null ? filler : value));
  assert.deepEqual(readRows(fillNull(column, scalar)), filled, 'fillNull');
}

function checkComparisons(random, column, values, other, otherValues) {
  const type = DataType.isDictionary(column.type) ? column.type.dictionary : column.type;
  const isString = isText(type) || isBinary(type);
  if (!isString && !ORDERED.includes(type.typeId)) return;
  const op = random.pick(Object.keys(SIGNS));
  const order = (a, b) => (isString ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : (a > b) - (a < b));
  const holds = (a, b) => (a === null || b === null ? null : SIGNS[op].includes(order(a, b)));
  expectValues(
    `compare ${op}`,
    compare(column, op, other),
    values.map((value, row) => holds(value, otherValues[row])),
  );

  const present = [...values, ...otherValues].filter((value) => value !== null);
  if (present.length === 0) return;
  const scalarOf = (value) => {
    if (value === null || type.precision === arrow.Precision.HALF) return value && arrow.util.uint16ToFloat64(value);
    return isBinary(type) ? Buffer.from(value) : DataType.isDate(type) ? BigInt(value) : value;
  };
  const [low, high] = [random.pick(present), random.pick(present)];
  expectValues(
    `compare ${op} a scalar`,
    compare(column, op, scalarOf(low)),
    values.map((value) => holds(value, low)),
  );
  expectValues(
    'between',
    between(column, scalarOf(low), scalarOf(high)),
    values.map((value) => (value === null ? null : order(low, value) <= 0 && order(value, high) <= 0)),
  );
  const members = random.list(random.pick([0, 1, 20, 200]), () => random.pick(random.oneIn(20) ? [null] : present));
  const found = values.map((value) => members.includes(value));
  expectValues('isIn', isIn(column, members.map(scalarOf)), found);
  expectValues('isIn a vector', isIn(column, columnOf(random, column.type, members)), found);
}

function checkLogic(random, length) {
  const lists = random.list(random.between(2, 4), () => random.list(length, () => random.pick([true, false, null])));
  const columns = lists.map((list) => columnOf(random, new arrow.Bool(), list));
  const settle = (decisive) =>
    lists[0].map((_, row) => {
      const given = lists.map((list) => list[row]);
      return given.includes(decisive) ? decisive : given.includes(null) ? null : !decisive;
    });
  assert.equal(countTrue(columns[0]), lists[0].filter(Boolean).length, 'countTrue');
  expectValues('and', and(...columns), settle(false));
  expectValues('or', or(...columns), settle(true));
  expectValues(
    'not',
    not(columns[0]),
    lists[0].map((value) => (value === null ? null : !value)),
  );
}

/** Both are of one type and length. */
export function checkColumns(random, column, values, other, otherValues) {
  checkRows(random, column, values);
  checkChoices(random, column, values, other, otherValues);
  checkScalar(random, column, values);
  checkComparisons(random, column, values, other, otherValues);
}

export function checkSeed(seed) {
  const random = new Random(Math.imul(seed, 0x1000193));
  const [type, length] = [randomType(random, 3), random.pick([0, 1, 9, 64, 70, 300])];
  const [values, otherValues] = [0, 1].map(() => {
    const stored = random.oneIn(3) ? random.below(length + 1) : length;
    return random.list(length, (row) => (row < stored ? randomValue(random, type) : null));
  });
  try {
    const [column, other] = [values, otherValues].map((list) => columnOf(random, type, list));
    checkColumns(random, column, values, other, otherValues);
    if (random.oneIn(8)) checkLogic(random, length);
    if (random.oneIn(3)) checkFormulas(random, length, expectValues);
  } catch (cause) {
    throw new Error(`seed ${seed}, ${length} rows of ${type}: ${cause.message}`, { cause });
  }
}
