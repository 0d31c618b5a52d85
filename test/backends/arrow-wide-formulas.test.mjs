// Formulas on 64-bit integers, times, decimals and embeddings. The oracles are loops over plain values.

import * as arrow from 'apache-arrow';
import { between, compare, groupBy, max, mean, sortIndices, sum, vectorize } from 'lanewise/arrow';
import { describe, expect, test } from 'vitest';
import { columnOf } from '../arrow-model/columns.mjs';
import { onEveryTier } from '../on-every-tier.mjs';
import { Random } from '../support/random.mjs';
import { REDUCTIONS, reduced } from '../support/reducing.mjs';
import { valuesOf } from './arrow-values.mjs';

const random = new Random(35);
const maybe = (rows, make) => random.list(rows, () => (random.oneIn(7) ? null : make()));
const ticksOf = (type, ...ticks) => arrow.makeVector(arrow.makeData({ type, data: BigInt64Array.from(ticks) }));
const integers = (...values) => arrow.vectorFromArray(values, new arrow.Int64());

onEveryTier(() => {
  test.each([arrow.Int8, arrow.Int32, arrow.Int64, arrow.Uint64])('a formula means the same for %o', (Type) => {
    const values = maybe(300, () => random.below(100));
    const stored = Type.name.endsWith('64') ? values.map((n) => (n === null ? null : BigInt(n))) : values;
    const column = columnOf(random, new Type(), stored);
    for (const formula of [(n) => n * 2, (n) => n / 8 - 20, (n) => Math.sqrt(n), (n) => n % 7, (n) => (n << 3) | 1])
      expect([...vectorize(formula)(column)]).toEqual(values.map((n) => (n === null ? null : formula(n))));
    const formula = (n) => (n * 3n) % 7n;
    const wrapped = vectorize((n) => BigInt.asUintN(32, n * 3n) % 7n);
    expect([...wrapped(column)]).toEqual(values.map((n) => (n === null ? null : formula(BigInt(n)))));
  });

  test('a row that a double would round is an error, if it is computed with', () => {
    const [large, double] = [2n ** 53n + 1n, vectorize((n) => n * 2)];
    const column = integers(3n, large, -(2n ** 53n));
    expect(() => double(column)).toThrow(/Number\(\).*bigints/);
    expect(() => double.sum(column)).toThrow(RangeError);
    expect(double.sum(column, { mask: Uint8Array.of(1, 0, 0) })).toBe(6);
    expect([...vectorize((n) => (n < 9 ? n * 2 : 0))(column)]).toEqual([6, 0, -(2 ** 54)]);
    expect([...vectorize((n) => Number(n) * 2)(column)]).toEqual([6, 2 ** 54, -(2 ** 54)]);
    expect([...vectorize((n) => n * 2n)(column)]).toEqual([6n, 2n * large, -(2n ** 54n)]);

    const data = BigInt64Array.of(3n, large, 0n);
    const hidden = arrow.makeVector({ type: new arrow.Int64(), data, nullBitmap: Uint8Array.of(1), nullCount: 2 });
    expect([[...double(hidden)], [...vectorize((n) => 9n / n)(hidden)]]).toEqual([
      [6, null, null],
      [3n, null, null],
    ]);
  });

  test('durations add exactly, up to an overflow', () => {
    const type = new arrow.DurationNanosecond();
    const [a, b] = [ticksOf(type, 2n ** 62n + 1n, -9n), ticksOf(type, 2n ** 61n, 2n)];
    expect([...vectorize((x, y) => x + y)(a, b)]).toEqual([3n * 2n ** 61n + 1n, -7n]);
    expect([...vectorize((x, y) => Math.max(-x, y))(a, b)]).toEqual([2n ** 61n, 9n]);
    expect(() => vectorize((x) => x + x)(a)).toThrow(RangeError);
    const seconds = vectorize((x, y) => x - y, { type: new arrow.DurationSecond() })(a, b);
    expect([`${seconds.type}`, ...seconds]).toEqual(['Duration<SECOND>', (2n ** 61n + 1n) / 10n ** 9n, 0n]);
  });

  test('a timestamp keeps its nanoseconds through a shift', () => {
    const type = new arrow.TimestampNanosecond('UTC');
    const at = ticksOf(type, 1_700_000_000_000_000_001n, -1n);
    const later = vectorize((t, wait) => t + wait, { type })(at, ticksOf(new arrow.DurationNanosecond(), 2n, 1n));
    expect(valuesOf(later)).toEqual([1_700_000_000_000_000_003n, 0n]);
    expect([...vectorize((t) => t, { type: new arrow.DateDay() })(at).data[0].values]).toEqual([19_675, -1]);
    expect(() => vectorize((t) => t + 1e13, { type })(at)).toThrow(RangeError);
    expect(() => vectorize((t) => t, { type: new arrow.DurationSecond() })(at)).toThrow('Number()');
  });

  test('decimals compare and reduce as their nearest doubles', () => {
    const data = Int32Array.of(1999, 0, 0, 0, 35, 0, 0, 0, -100, -1, -1, -1);
    const price = arrow.makeVector(
      arrow.makeData({ type: new arrow.Decimal(2, 15, 128), length: 3, data: new Uint32Array(data.buffer) }),
    );
    expect([...compare(price, '==', 0.35)]).toEqual([false, true, false]);
    expect([...between(price, -1, 1)]).toEqual([false, true, true]);
    expect([max(price), sum(price.slice(1)), mean(price.slice(1))]).toEqual([19.99, 0.35 - 1, (0.35 - 1) / 2]);
  });

  test.each([1, 3, 70, 384])('lists of %i items are reduced along their rows', (size) => {
    const kernel = vectorize((v, q, weight) => v * q + weight);
    for (const [Item, hasLoneNulls, isWeighted] of [
      [arrow.Float32, false, false],
      [arrow.Int8, true, false],
      [arrow.Float64, false, true],
    ]) {
      const item = () => (hasLoneNulls && random.oneIn(4) ? null : random.between(-99, 99));
      const rows = maybe(270, () => random.list(size, item));
      const type = new arrow.FixedSizeList(size, new arrow.Field('item', new Item(), true));
      const weights = isWeighted ? maybe(270, () => random.below(9)) : rows.map(() => 5);
      const query = Int16Array.from({ length: size }, () => random.between(-9, 9));
      const mask = Uint8Array.from(rows, () => !random.oneIn(9));
      const args = [columnOf(random, type, rows), query, isWeighted ? columnOf(random, new arrow.Int32(), weights) : 5];
      for (const name of REDUCTIONS) {
        const expected = rows.map((row, i) => {
          const truth = row?.map((v) => v !== null);
          if (!truth?.includes(true) || !mask[i] || weights[i] === null) return null;
          return reduced(
            name,
            row.map((v, k) => v * query[k] + weights[i]),
            { truth },
          );
        });
        expect([...kernel[name](...args, { axis: 1, mask })], name).toEqual(expected);
      }
    }
  });

  test('a limit gives the first rows of the whole order, with ties, NaN and nulls', () => {
    const table = new arrow.Table({
      few: arrow.vectorFromArray(
        maybe(900, () => random.pick([0, -0, 1, NaN])),
        new arrow.Float64(),
      ),
      word: arrow.vectorFromArray(maybe(900, () => `w${random.below(5)}`)),
      rare: arrow.vectorFromArray(
        random.list(900, () => (random.oneIn(50) ? random.below(3) : null)),
        new arrow.Int32(),
      ),
    });
    for (const keys of [['few'], ['rare', ['word', 'descending']], [['few', 'descending'], 'word', 'rare']]) {
      const all = sortIndices(table, keys);
      for (const limit of [1, 7, 40, 200, 899])
        expect(sortIndices(table, keys, { limit })).toEqual(all.slice(0, limit));
    }
  });

  test('a stream of delta dictionaries is grouped by its values', () => {
    const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32());
    const words = maybe(700, () => `w${random.below(300)}`);
    const builder = arrow.makeBuilder({ type, nullValues: [null] });
    const batches = [0, 100, 101, 400].map((start, i, starts) => {
      for (const word of words.slice(start, starts[i + 1])) builder.append(word);
      return new arrow.Table({ word: new arrow.Vector([builder.flush()]) }).batches[0];
    });
    const { keys, counts } = groupBy(arrow.tableFromIPC(arrow.tableToIPC(new arrow.Table(batches))), ['word']);
    const distinct = [...new Set(words)];
    expect([...keys.getChild('word')]).toEqual(distinct);
    expect([...counts]).toEqual(distinct.map((word) => words.filter((each) => each === word).length));
  });
});

describe('errors', () => {
  const type = new arrow.FixedSizeList(2, new arrow.Field('item', new arrow.Float32()));
  const [pairs, dot] = [arrow.vectorFromArray([[1, 2]], type), vectorize((v, q) => v * q)];

  test.each([
    [() => dot(pairs, 2), '{ axis: 1 }'],
    [() => dot.sum(pairs, Float32Array.of(1, 2)), '{ axis: 1 }'],
    [() => dot.sum(pairs, Float32Array.of(1, 2, 3), { axis: 1 }), 'has 3 items in a row'],
    [() => dot.sum(integers(1n), 2, { axis: 1 }), 'FixedSizeList'],
    [() => sortIndices(integers(1n), { limit: -1 }), 'limit'],
    [() => sortIndices(integers(1n), { top: 1 }), 'no option top'],
  ])('%s', (call, words) => {
    expect(call).toThrow(words);
  });
});
