// How nulls flow through formulas.

import * as arrow from 'apache-arrow';
import { groupBy, vectorize } from 'lanewise/arrow';
import { expect, test } from 'vitest';
import { columnOf } from '../arrow-model/columns.mjs';
import { onEveryTier } from '../on-every-tier.mjs';
import { randomFormulaWithNulls } from '../support/nulls.mjs';
import { Random } from '../support/random.mjs';

const vectorOf = arrow.vectorFromArray;
const plain = (vector) => Array.from(vector, (value) => (value instanceof arrow.Vector ? [...value] : value));
const bills = new arrow.Table({
  price: vectorOf([10, 20, null, null]),
  tip: vectorOf([1, null, 3, null]),
  isPaid: vectorOf([true, null, false, null]),
  city: vectorOf(['Oslo', null, 'Lima', 'Oslo']),
});

test.each([
  ['price + tip', [11, null, null, null]],
  ['price + (tip || 0)', [11, 20, null, null]],
  ['tip ?? price ?? -1', [1, 20, 3, -1]],
  ['!tip', [false, true, false, true]],
  ['!isPaid', [false, null, true, null]],
  ['isPaid || price > 15', [true, true, null, null]],
  ['price > 15 && isPaid', [false, null, false, null]],
  ['isPaid || null', [true, null, null, null]],
  ['null && isPaid', [null, null, false, null]],
  ['tip === null', [false, true, false, true]],
  ['tip === undefined ? -1 : price', [10, 20, null, null]],
  ['city != null', [true, false, true, true]],
  ["(city ?? 'Lima') === 'Lima'", [false, true, true, false]],
  ['isPaid ? price : tip', [10, null, 3, null]],
  ['tip ? 1 : 0', [1, 0, 1, 0]],
  ['price > 15 ? null : 1', [1, null, null, null]],
  [
    '{ let a = 1, b = 2; if (isPaid) a = 5; return [a, b]; }',
    [
      [5, 2],
      [null, 2],
      [1, 2],
      [null, 2],
    ],
  ],
  ['{ switch (tip) { case 1: return price; case 3: return 7; default: return 0; } }', [10, null, 7, null]],
  [
    '{ let n = 0, m = 4; while (n < tip) n++; return [n, m]; }',
    [
      [1, 4],
      [null, 4],
      [3, 4],
      [null, 4],
    ],
  ],
  ['{ let n = 0, m = 0; while (n < 2) { n += tip; m++; } return m; }', [2, null, 1, null]],
  ['[price, tip]', [[10, 1], [20, null], [null, 3], null]],
])('%s', (body, expected) => {
  expect(plain(vectorize(`({ price, tip, isPaid, city }) => ${body}`)(bills))).toEqual(expected);
});

test('each of several sums skips only its own nulls', () => {
  const totals = vectorize(({ price, tip }) => [price, tip, 1]);
  expect([[...totals.sum(bills)], [...totals.mean(bills)]]).toEqual([
    [30, 4, 4],
    [15, 2, 1],
  ]);
  expect(plain(totals.sum(bills, { by: groupBy(bills, ['city']) }))).toEqual([
    [10, 1, 2],
    [20, null, 1],
    [null, 3, 1],
  ]);
});

test('an outside value may be null at one call and not at the next, and so may what a helper is given', () => {
  const [settings, orZero] = [{ limit: null, banned: ['Lima'] }, (value) => value ?? 0];
  const isAllowed = ({ tip, city }) => {
    for (const name of settings.banned) if (city === name) return false;
    return orZero(tip) < (settings.limit ?? Infinity);
  };
  const kernel = vectorize(isAllowed, { uses: () => [settings, orZero] });
  expect(plain(kernel(bills))).toEqual([true, null, false, true]);
  Object.assign(settings, { limit: 2, banned: [] });
  expect(plain(kernel(bills))).toEqual([true, true, false, true]);
  settings.banned.push('Bern', 'Oslo');
  expect(plain(kernel(bills))).toEqual([false, null, false, false]);
});

const TYPES = { x: new arrow.Float64(), y: new arrow.Int16(), flag: new arrow.Bool(), other: new arrow.Bool() };

/** A column has no nulls, some, or nothing else. */
function randomLists(random, length) {
  return Object.entries(TYPES).map(([name, type]) => {
    const rarity = random.pick([1, 3, 3, 3, 3, 1e9, 1e9]);
    const value = () => (arrow.DataType.isBool(type) ? random.oneIn(2) : random.between(-1, 3));
    return [name, random.list(length, () => (random.oneIn(rarity) ? null : value()))];
  });
}

onEveryTier(() => {
  test('random formulas follow the rules, as the nulls change from call to call', () => {
    for (let seed = 0; seed < 60; seed++) {
      const random = new Random(seed);
      const { text, resultsOf } = randomFormulaWithNulls(random);
      const kernel = vectorize(text);
      for (const length of [70, 9, 30]) {
        const [lists, k] = [randomLists(random, length), random.pick([null, 0, 2])];
        const columns = Object.fromEntries(lists.map(([name, list]) => [name, columnOf(random, TYPES[name], list)]));
        const rows = random.list(length, (row) =>
          resultsOf({ k, ...Object.fromEntries(lists.map(([name, list]) => [name, list[row]])) }),
        );
        const items = rows.map((row) => (row.length > 1 && row.some((value) => value !== null) ? row : row[0]));
        expect(plain(kernel(columns, k, 3)), text).toEqual(items);
        // Several sums come in a typed array, which has no null.
        const ofNone = rows[0].length > 1 ? 0 : null;
        const sums = rows[0].map((_, i) => rows.reduce((sum, row) => (row[i] === null ? sum : sum + row[i]), ofNone));
        const summed = kernel.sum(columns, k, 3);
        const isOfNone = items.every((item) => item === null);
        expect(summed, text).toEqual(isOfNone ? null : sums.length > 1 ? Float64Array.from(sums) : sums[0]);
      }
    }
  });
});
