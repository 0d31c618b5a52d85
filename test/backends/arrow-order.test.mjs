// Grouping and sorting, against pyarrow's recorded answers and against plain JavaScript.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as arrow from 'apache-arrow';
import { compare, groupBy, max, mean, min, quantile, sortBy, sortIndices, sum, vectorize } from 'lanewise/arrow';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { node, ROOT, rangeError, thrownBy, typeError } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';
import { recorded, throughIpc, valuesOf } from './arrow-values.mjs';

const [left, right] = ['left', 'right'].map((name) => recorded(name).slice(3, 93));
const flights = arrow.tableFromIPC(readFileSync(`${ROOT}node_modules/vega-datasets/data/flights-200k.arrow`));
const namesOf = (table) => table.schema.fields.map((field) => field.name);
const columnOf = (table, name) => valuesOf(table.getChild(name));
const numbersOf = (vector) => valuesOf(vector).map((value) => (value === null ? null : Number(value)));
const vectorOf = arrow.vectorFromArray;

/** As in the script that recorded them. */
const SHARES = [0, 0.1, 0.5, 0.75, 1];
const orders = recorded('sortIndices');
const KEY_LISTS = [...new Set(namesOf(orders).map((name) => name.replace(/ \w+$/, '')))];

function sortKeysOf(name) {
  const keys = name.split(' ');
  const directions = keys.pop() === 'ascending' ? ['ascending', 'descending'] : ['descending', 'ascending'];
  return keys.map((key, i) => [key, directions[i % 2]]);
}

function expectGroups(table, names, values, expected) {
  const by = groupBy(table, names);
  for (const keys of [by.keys, throughIpc(by.keys)]) {
    expect(namesOf(keys)).toEqual(names);
    for (const name of names) expect(columnOf(keys, name), name).toEqual(columnOf(expected, name));
  }
  expect([...by.counts]).toEqual(numbersOf(expected.getChild('row_count')));
  const answers = Object.entries({ sum, mean, min, max }).map(([verb, reduce]) => [verb, reduce(values, { by })]);
  const saved = throughIpc(new arrow.Table(Object.fromEntries(answers)));
  for (const [verb, answer] of answers) {
    expect(valuesOf(answer), verb).toEqual(numbersOf(expected.getChild(`value_${verb}`)));
    expect(columnOf(saved, verb), verb).toEqual(valuesOf(answer));
  }
}

/** What Arrow JS makes by default, in batches of uneven sizes. */
function randomTable(random, rows) {
  const maybe = (make) => random.list(rows, () => (random.oneIn(9) ? null : make()));
  const columns = {
    city: maybe(() => `${'long '.repeat(random.below(3))}${random.below(120)}`),
    day: maybe(() => new Date(86_400_000 * random.below(3))),
    fare: maybe(() => random.below(1000) / 4),
  };
  const ends = [0, 1, 300, 300, 1234, rows];
  const whole = new arrow.Table(Object.fromEntries(Object.entries(columns).map(([name, v]) => [name, vectorOf(v)])));
  return [columns, new arrow.Table(ends.slice(1).flatMap((end, i) => whole.slice(ends[i], end).batches))];
}

onEveryTier(() => {
  test.each(KEY_LISTS)('groups by %s as pyarrow does', (keys) => {
    expectGroups(left, keys.split(' '), right.getChild('int8'), recorded(`by ${keys}`));
  });

  test.each(namesOf(orders))('sorts by %s as pyarrow does', (name) => {
    const [keys, rows] = [sortKeysOf(name), numbersOf(orders.getChild(name))];
    expect([...sortIndices(left, keys)]).toEqual(rows);
    if (keys.length === 1) expect([...sortIndices(left.getChild(keys[0][0]), keys[0][1])]).toEqual(rows);
    const sorted = throughIpc(sortBy(left, keys));
    for (const column of [keys[0][0], 'nested']) {
      const values = columnOf(left, column);
      expect(columnOf(sorted, column)).toEqual(rows.map((row) => values[row]));
    }
  });

  test('quantiles equal those of pyarrow, which skips NaN unasked', () => {
    for (const [table, expected] of [
      [left, recorded('quantile')],
      [flights, recorded('flights quantile')],
    ]) {
      for (const name of namesOf(expected)) {
        const answers = quantile(table.getChild(name), SHARES, { skipNaN: true });
        for (const [i, wanted] of columnOf(expected, name).entries())
          expect(answers[i] === wanted || Math.abs(answers[i] / wanted - 1) < 1e-15, `${name} ${i}`).toBe(true);
      }
    }
  });

  test('groups and sorts real flights as pyarrow does', () => {
    const distance = flights.getChild('distance');
    const table = flights.assign(new arrow.Table({ isLong: compare(distance, '>', 1000) }));
    for (const keys of ['delay isLong', 'time'])
      expectGroups(table, keys.split(' '), distance, recorded(`flights by ${keys}`));
    const digests = recorded('flights sorted');
    for (const name of namesOf(digests)) {
      const rows = sortIndices(flights, sortKeysOf(name));
      expect(createHash('sha256').update(rows).digest('hex'), name).toBe(digests.getChild(name).get(0));
    }
  });

  test('one grouping serves a kernel with several results and a mask, over other chunks', () => {
    const random = new Random(1);
    const [{ city, day, fare }, table] = randomTable(random, 3000);
    const kept = random.list(3000, () => !random.oneIn(3));
    const groups = new Map();
    for (const [row, value] of fare.entries()) {
      const key = `${city[row]} ${day[row]?.getTime()}`;
      if (!groups.has(key)) groups.set(key, []);
      if (kept[row]) groups.get(key).push([value, row]);
    }
    const ifAny = (rows, reduce) => (rows.length > 0 ? reduce(rows) : null);
    const ofFares = (rows, reduce) =>
      ifAny(
        rows.filter(([x]) => x !== null),
        reduce,
      );

    const options = { by: groupBy(throughIpc(table), ['city', 'day']), mask: vectorOf(kept) };
    const totals = vectorize((x) => [x, 1, x > 100]).sum(vectorOf(fare), options);
    expect(groups.size).toBeGreaterThan(256);
    expect(columnOf(throughIpc(new arrow.Table({ totals })), 'totals')).toEqual(
      Array.from(groups.values(), (rows) =>
        ifAny(rows, () => [
          ofFares(rows, (fares) => fares.reduce((all, [x]) => all + x, 0)),
          rows.length,
          ofFares(rows, (fares) => fares.filter(([x]) => x > 100).length),
        ]),
      ),
    );
    expect(valuesOf(vectorize(({ fare }) => fare).argmax(table, options))).toEqual(
      Array.from(groups.values(), (rows) =>
        ofFares(rows, (fares) => fares.reduce((best, next) => (next[0] > best[0] ? next : best))[1]),
      ),
    );
  });

  test('sorts many strings, with nulls last either way', () => {
    const [{ city, fare }, table] = randomTable(new Random(2), 3000);
    const order = (a, b, sign) => (a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -sign : sign);
    const rows = [...city.keys()].sort((a, b) => order(city[a], city[b], -1) || order(fare[a], fare[b], 1));
    expect([...sortIndices(table, [['city', 'descending'], 'fare'])]).toEqual(rows);
  });
});

test('sums of 64-bit integers by groups are exact, or do not fit', () => {
  const sums = (Class, ...values) => {
    const table = arrow.tableFromArrays({ key: Int8Array.of(1, 2, 1, 1), units: Class.from(values) });
    const by = groupBy(table, ['key']);
    const [alone, several] = [
      sum(table.getChild('units'), { by }),
      vectorize(({ units }) => [units, units]).sum(table, { by }),
    ];
    expect(valuesOf(several)).toEqual(valuesOf(alone).map((total) => [total, total]));
    return valuesOf(throughIpc(new arrow.Table({ alone })).getChildAt(0));
  };
  const [most, big] = [2n ** 63n - 1n, 2n ** 53n];
  expect(sums(BigInt64Array, big, -most, 1n, 0n)).toEqual([big + 1n, -most]);
  expect(sums(BigInt64Array, most, 1n, most, -most)).toEqual([most, 1n]);
  expect(sums(BigUint64Array, most, 1n, most, 1n)).toEqual([2n ** 64n - 1n, 1n]);
  for (const act of [() => sums(BigInt64Array, most, 0n, 1n, 0n), () => sums(BigUint64Array, most, 0n, most, 2n)])
    expect(thrownBy(act)).toContain(rangeError('sum: the sum of group 0 is'));
});

test('several results of all rows skip the nulls', () => {
  const moments = vectorize((x) => [x, x * x]);
  expect(moments.sum(vectorOf([1, null, 3]))).toEqual(Float64Array.of(4, 10));
  expect(moments.sum(vectorOf([null], new arrow.Float64()))).toBe(null);
});

test('no rows', () => {
  const empty = left.slice(0, 0);
  const by = groupBy(empty, ['utf8', 'int8']);
  expect([throughIpc(by.keys).numRows, by.counts.length, sum(empty.getChild('int8'), { by }).length]).toEqual([
    0, 0, 0,
  ]);
  expect([sortBy(empty, ['dictionary']).numRows, sortIndices(empty.getChild('utf8')).length]).toEqual([0, 0]);
  expect(quantile(empty.getChild('int8'), 0.5)).toBe(null);
});

test('a batch is grouped to a table, and sorted to a batch', () => {
  const [batch] = arrow.tableFromArrays({ k: ['b', 'a', 'b'] }).batches;
  expect(groupBy(batch, ['k']).keys).toBeInstanceOf(arrow.Table);
  expect(sortBy(batch, ['k'])).toBeInstanceOf(arrow.RecordBatch);
  expect(columnOf(sortBy(batch, ['k']), 'k')).toEqual(['a', 'b', 'b']);
});

test('a quantile takes a mask, and NaN spoils it unless skipped', () => {
  const x = vectorOf([4, null, NaN, 1, 9]);
  expect([quantile(x, 0.5), quantile(x, 0.5, { skipNaN: true })]).toEqual([NaN, 4]);
  expect(quantile(x, 0.5, { mask: vectorOf([true, true, null, true, false]) })).toBe(2.5);
  expect(quantile(x, [0.5], { mask: [0, 1, 0, 0, 0] })).toBe(null);
});

test('works with the oldest Arrow that is supported', () => {
  const script = `const Module = require('node:module'), resolve = Module._resolveFilename;
    Module._resolveFilename = (name, ...rest) => resolve(name === 'apache-arrow' ? 'apache-arrow-17' : name, ...rest);
    const { tableFromArrays } = require('apache-arrow'), { groupBy, sortBy, sum } = require('lanewise/arrow');
    const table = tableFromArrays({ k: ['b', 'a', 'b'], x: [1, 2, 4] }), by = groupBy(table, ['k']);
    console.log(...by.keys.getChild('k'), ...sum(table.getChild('x'), { by }), ...sortBy(table, ['k']).getChild('x'))`;
  expect(node(['-e', script])).toMatchObject({ stdout: 'b a 5 2 2 1 4', stderr: '' });
});

test.each([
  [() => groupBy(left, 'int8'), typeError('groupBy: names must be a list')],
  [() => groupBy(left, []), rangeError('groupBy: names must name at least one column')],
  [() => groupBy(left, ['int8', 'int8']), rangeError('groupBy: names has int8 twice')],
  [() => groupBy(left, ['missing']), 'missing'],
  [() => groupBy(left, ['list']), typeError('groupBy: the column list cannot be a key')],
  [() => sum(left.getChild('int8'), { by: ['int8'] }), typeError('sum: by must be what groupBy returns')],
  [() => sum(vectorOf([1]), { by: groupBy(left, ['int8']) }), rangeError('sum: ')],
  [() => sortIndices(left, ['int8', 'descending']), typeError('sortIndices: keys[1] is a direction')],
  [() => sortIndices(left, [['int8', 'down']]), rangeError('sortIndices: the direction of int8')],
  [() => sortBy(left, ['interval']), 'has no order'],
  [() => quantile(left.getChild('utf8'), 0.5), typeError('quantile: vector must be of numbers or durations')],
  [() => quantile(left.getChild('int8'), 50), rangeError('quantile: q must be from 0 to 1')],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
