// One model of units and zones, in every verb. The oracle counts nanoseconds in bigints.

import * as arrow from 'apache-arrow';
import { between, compare, isIn, max, min, vectorize } from 'lanewise/arrow';
import { describe, expect, test } from 'vitest';
import { workOf } from '../support/addon.mjs';
import { thrownBy, typeError } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';

const NANOSECONDS = {
  Day: 86_400_000_000_000n,
  Second: 10n ** 9n,
  Millisecond: 10n ** 6n,
  Microsecond: 1000n,
  Nanosecond: 1n,
};
const UNITS = Object.keys(NANOSECONDS).slice(1);
const FAMILIES = {
  instants: ['DateDay', 'DateMillisecond', ...UNITS.map((unit) => `Timestamp${unit}`)],
  times: UNITS.map((unit) => `Time${unit}`),
  durations: UNITS.map((unit) => `Duration${unit}`),
};
const OPERATORS = ['<', '<=', '>', '>=', '==', '!='];
const holds = (op) => new Function('a', 'b', `return a ${op} b`);
const strictly = (op) => op.replace(/^[=!]=$/, '$&=');
const MIDNIGHT = 19_700n * NANOSECONDS.Day;

function columnOf(type, ticks) {
  const data = type.ArrayType.from(ticks, type.ArrayType === Int32Array ? Number : BigInt);
  return arrow.makeVector(arrow.makeData({ type, data }));
}

/** Rows on and beside a round moment, at every scale. */
function randomColumn(random, name, origin) {
  const tick = NANOSECONDS[name.match(/[A-Z][a-z]+$/)[0]];
  const offsetOf = () =>
    BigInt(random.between(-2, 2)) * random.pick([1n, 50n, 130n, 1000n, 125_000n, 10n ** 6n, 10n ** 9n]);
  const ticks = random.list(300, () => (origin + offsetOf() + (random.oneIn(2) ? offsetOf() : 0n)) / tick);
  return {
    ticks,
    exact: ticks.map((count) => count * tick),
    vector: columnOf(new (Reflect.get(arrow, name))(), ticks),
  };
}

describe.each(Object.entries(FAMILIES))('%s', (family, names) => {
  const random = new Random(30);
  const origin = family === 'instants' ? MIDNIGHT : 10n ** 10n;

  test.each(names.flatMap((a) => names.map((b) => [a, b])))('%s against %s', (...pair) => {
    const [a, b] = pair.map((name) => randomColumn(random, name, origin));
    for (const op of OPERATORS) {
      const wanted = a.exact.map((moment, row) => holds(op)(moment, b.exact[row]));
      expect([...compare(a.vector, op, b.vector)], op).toEqual(wanted);
      expect([...vectorize(`(a, b) => a ${strictly(op)} b`)(a.vector, b.vector)], op).toEqual(wanted);
    }
    expect([...isIn(a.vector, b.vector.slice(0, 9))]).toEqual(
      a.exact.map((moment) => b.exact.slice(0, 9).includes(moment)),
    );
  });

  test.each(names)('%s against a scalar', (name) => {
    const { ticks, exact, vector } = randomColumn(random, name, origin);
    const milliseconds = Number(MIDNIGHT / 10n ** 6n);
    const scalars = [
      [ticks[0], exact[0]],
      [Infinity, Infinity],
      [-Infinity, -Infinity],
      ...(family === 'instants'
        ? [
            [new Date(milliseconds), MIDNIGHT],
            [milliseconds + 1, MIDNIGHT + 10n ** 6n],
            [milliseconds - 0.125, MIDNIGHT - 125_000n],
          ]
        : [[Number(ticks[1]), exact[1]]]),
    ];
    for (const [scalar, moment] of scalars) {
      const wantedFor = (op) => exact.map((each) => holds(op)(each, moment));
      for (const op of OPERATORS) {
        expect([...compare(vector, op, scalar)], `${op} ${scalar}`).toEqual(wantedFor(op));
        expect([...vectorize(`(a, b) => a ${strictly(op)} b`)(vector, scalar)], `${op} ${scalar}`).toEqual(
          wantedFor(op),
        );
      }
      expect([...between(vector, scalar, Infinity)]).toEqual(wantedFor('>='));
      expect([...between(vector, -Infinity, scalar)]).toEqual(wantedFor('<='));
      expect([...isIn(vector, [scalar])]).toEqual(wantedFor('=='));
    }
  });

  test.each(names)('the extremes of %s find their own rows', (name) => {
    const { exact, vector } = randomColumn(random, name, origin);
    const [identity, equals] = [vectorize((x) => x), vectorize((x, y) => x === y)];
    for (let start = 0; start < vector.length; start += 3) {
      const [rows, moments] = [vector.slice(start, start + 3), exact.slice(start, start + 3)];
      const last = moments.findIndex((moment) => moments.every((other) => moment >= other));
      expect([...between(rows, min(rows), max(rows))]).toEqual([true, true, true]);
      const found = [compare(rows, '==', max(rows)), isIn(rows, [max(rows)]), equals(rows, identity.max(rows))];
      expect([identity.argmax(rows), ...found.map((condition) => condition.get(last))]).toEqual([
        last,
        true,
        true,
        true,
      ]);
      expect(Math.abs(Number(max(rows)) - Number(rows.get(last)))).toBeLessThanOrEqual(
        name === 'TimestampNanosecond' ? 2 ** -12 : 0,
      );
    }
  });
});

const nanoseconds = (...offsets) =>
  columnOf(
    new arrow.TimestampNanosecond(),
    offsets.map((offset) => MIDNIGHT + offset),
  );

test('the ends of 64 bits, which DuckDB writes for infinite timestamps, lie between their extremes', () => {
  for (const unit of UNITS) {
    const column = columnOf(new (Reflect.get(arrow, `Timestamp${unit}`))(), [1n - 2n ** 63n, 0n, 2n ** 63n - 1n]);
    expect([...between(column, min(column), max(column))], unit).toEqual([true, true, true]);
  }
});

test('a time keeps its ticks through choices and extremes', () => {
  const [a, b, flag] = [nanoseconds(1n, 5n), nanoseconds(3n, 3n), arrow.vectorFromArray([true, true])];
  expect([...vectorize((a, b, flag) => (flag ? a : b) > b)(a, b, flag)]).toEqual([false, true]);
  expect([...vectorize((a, b, k) => Math.max(a, b) > k)(a, b, MIDNIGHT + 4n)]).toEqual([false, true]);
  expect([...vectorize('(a) => a > 1702080000000000000n + 2n')(a)]).toEqual([false, true]);
});

test('a formula on timestamps and a Date is still one call', () => {
  const isRecent = vectorize((a, b, from) => a >= from && a < b);
  const args = [nanoseconds(1n, 5n), nanoseconds(3n, 3n), new Date(0)];
  expect(workOf(() => isRecent.sum(...args)).names).toEqual(['prepare', 'reduce']);
});

const [seconds, milliseconds] = [columnOf(new arrow.TimeSecond(), [2]), columnOf(new arrow.TimeMillisecond(), [1500])];
const [zoned, naive] = ['UTC', null].map((zone) => columnOf(new arrow.TimestampSecond(zone), [7n]));
const [longSpan, shortSpan] = [new arrow.DurationSecond(), new arrow.DurationMillisecond()].map((type) =>
  columnOf(type, [1n]),
);

test.each([
  ['(a, b) => Number(a) * 1000 > Number(b)', [seconds, milliseconds], true],
  ['(a, b) => a * 1000 - b', [seconds, milliseconds], 500],
  ['(a, b) => Number(a) >= Number(b)', [zoned, naive], true],
  ['(a, b) => a - 3600e3 < b', [zoned, naive], true],
  ['(a, b) => a + b', [naive, milliseconds], 8500],
  ['(a, from, span) => a - from > span', [naive, new Date(6000), shortSpan], true],
  ['(a, b) => a > b', [naive, arrow.vectorFromArray([6999])], true],
])('%s says what it means', (text, args, wanted) => {
  expect(vectorize(text)(...args).get(0)).toBe(wanted);
});

test.each([
  ['(a, b) => a - b', [seconds, milliseconds], 'this mixes seconds with milliseconds; pass each time to Number()'],
  ['(a, b) => Math.max(a, b)', [seconds, milliseconds], 'this mixes seconds with milliseconds'],
  ['(a, b) => (a > b ? a : b)', [longSpan, shortSpan], 'this mixes seconds with milliseconds'],
  ['(a, b, span) => Math.abs(a - b) > span', [naive, naive, longSpan], 'this mixes milliseconds with seconds'],
  ['(a, b) => a > b', [zoned, naive], 'these timestamps do not go together, since only one has a time zone'],
  ['(a, b) => a - b', [zoned, naive], 'these timestamps do not go together'],
  ['(a, b) => a > b', [naive, shortSpan], 'this takes a moment for a length of time'],
  ['(a, b) => a > b', [shortSpan, new Date(0)], 'this takes a moment for a length of time'],
  ['(a) => a + 1 > 5n', [naive], 'a bigint counts ticks, but this time is computed in milliseconds'],
])('refuses %s', (text, args, problem) => {
  expect(thrownBy(() => vectorize(text)(...args))).toContain(typeError(`vectorize: ${problem}`));
});

test('isIn refuses what compare does', () => {
  for (const act of [compare.bind(null, zoned, '=='), isIn.bind(null, zoned)]) {
    expect(thrownBy(() => act(naive))).toContain('since only one has a time zone; to take the other as UTC');
    expect(thrownBy(() => act(longSpan))).toContain('cannot be compared with Duration');
  }
});

test('the last nanoseconds of a millisecond stay within it', () => {
  const ticks = [MIDNIGHT, -MIDNIGHT, 9n * 10n ** 18n].flatMap((end) => [1n, 99n, 122n, 1000n].map((gap) => end - gap));
  const column = columnOf(new arrow.TimestampNanosecond(), ticks);
  const floor = (tick) => Number((tick - (tick < 0n ? 999_999n : 0n)) / 1_000_000n);
  expect([...vectorize((at) => Math.floor(at))(column)]).toEqual(ticks.map(floor));
  expect(Math.floor(max(column.slice(0, 4)))).toBe(floor(ticks[0]));
});
