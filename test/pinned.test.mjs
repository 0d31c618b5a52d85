// The results that no plain loop decides: sums of floats, and the approximate functions. Their bits are released.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { makeVector } from 'apache-arrow';
import lanewise, { vectorize } from 'lanewise';
import * as overArrow from 'lanewise/arrow';
import { describe, expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { addon } from './support/addon.mjs';
import { ROOT } from './support/expect.mjs';
import { Random } from './support/random.mjs';
import { cornerArray, withOneNaN } from './support/storing.mjs';
import { columnSum, flatSum, rowSum } from './support/sum-order.mjs';

const random = new Random(14);
const powerOfTwo = (exponent) => new Float64Array(Uint32Array.of(0, (1023 + exponent) << 20).buffer)[0];
const signed = () => (random.word() + random.word() / 2 ** 32) / 2 ** 31;
const scaled = (low, high) => signed() * powerOfTwo(random.between(low, high));

/** Gives `compute(x)` on each tier, at random alignments, alone and with threads that start at any size. */
function inEveryWay(x, compute) {
  const room = new x.constructor(x.length + 8);
  const results = lanewise.runtime().tiers.flatMap((tier) =>
    [1, 3].map((threads) => {
      const shift = random.below(8);
      room.set(x, shift);
      lanewise.configure({ tier, threads });
      addon.setThresholds(undefined, threads > 1 ? 4096 : undefined);
      return compute(room.subarray(shift, shift + x.length));
    }),
  );
  addon.setThresholds();
  return results;
}

describe.each([Float64Array, Float32Array])('a sum of %o keeps its order', (Class) => {
  // Magnitudes far apart make nearly every addition round.
  const pool = Class.from({ length: 100_003 }, () => scaled(-30, 30));
  const valuesOf = (length, hasNaNs) =>
    new Class(length).map((_, i) => (hasNaNs && i % 11 === 3 ? NaN : pool[i % pool.length]));

  /** `lineOf` gives the values of a result, and `sumOf` is their model. */
  function check(x, truth, options, results, lineOf, sumOf) {
    const picked = random.list(Math.min(results, 40), (i) => (results <= 40 ? i : random.below(results)));
    const wanted = [...picked, results - 1].map((result) => {
      const line = lineOf(result);
      const counts = (i) => (!truth || truth[i]) && !Number.isNaN(line[i]);
      const sum = sumOf(line.map((value, i) => (counts(i) ? value : 0)));
      return [sum, sum / line.filter((_, i) => counts(i)).length];
    });
    const mask = truth && random.mask(truth);
    const got = inEveryWay(x, (placed) => {
      const [sums, means] = ['sum', 'mean'].map((name) => lanewise[name](placed, { ...options, mask }));
      return [...picked, results - 1].map((i) => (options.components ? [sums[i], means[i]] : [sums, means]));
    });
    expect(got).toEqual(got.map(() => wanted));
  }

  test.each([1, 2, 7, 100, 128, 129, 1000, 4097, 32768, 32769, 100_003, 170_000])('over %i items', (length) => {
    for (const skipNaN of [false, true]) {
      const x = valuesOf(length, skipNaN);
      for (const truth of [undefined, random.truth(length)]) check(x, truth, { skipNaN }, 1, () => [...x], flatSum);
    }
  });

  test.each([
    [70_000, 1],
    [70_000, 3],
    [9000, 24],
    [9000, 33],
    [2, 100],
    [3000, 100],
    [700, 384],
    [600, 1088],
    [3, 5001],
    [300, 9001],
    [7, 700_001],
    [3, 2 ** 21 + 1],
  ])('down %i rows of %i components', (rows, components) => {
    const plain = valuesOf(rows * components, false);
    const sparse = Uint8Array.from({ length: rows }, (_, row) => row % 50 === 1);
    for (const [skipNaN, truth] of [[false], [true, random.truth(rows)], [false, sparse]]) {
      const x = skipNaN ? valuesOf(rows * components, true) : plain;
      const columnOf = (c) => random.list(rows, (row) => x[row * components + c]);
      check(x, truth, { components, skipNaN }, components, columnOf, (line) => columnSum(line, components));
    }
  });

  test.each([1, 2, 3, 5, 24, 25, 33, 127, 128, 129, 384, 513, 5001, 32769, 100_003])(
    'along rows of %i components',
    (components) => {
      const rows = Math.max(3, Math.ceil(20_000 / components));
      for (const skipNaN of [false, true]) {
        const x = valuesOf(rows * components, skipNaN);
        const rowOf = (row) => [...x.subarray(row * components, (row + 1) * components)];
        check(x, undefined, { components, axis: 1, skipNaN }, rows, rowOf, rowSum);
      }
    },
  );

  test("over a kernel's values, and over Arrow's chunks", () => {
    const chunks = [40_000, 5, 2048, 70_000].map((length, i) => pool.subarray(i, i + length));
    const formula = (x) => x * x - 0.1;
    const wanted = [flatSum([...pool].map(formula)), flatSum(...chunks.map((chunk) => [...chunk]))];
    const column = chunks.map((chunk) => makeVector(chunk)).reduce((all, next) => all.concat(next));
    const got = inEveryWay(pool, (x) => [vectorize(formula).sum(x), overArrow.sum(column)]);
    expect(got).toEqual(got.map(() => wanted));
  });
});

/** By precision and call, a digest of what the first release with `vectorize` gave for the inputs below. */
const RECORDED = JSON.parse(readFileSync(`${ROOT}test/fixtures/functions.json`, 'utf8'));

onEveryTier(() => {
  test.each([
    ['float64', Float64Array],
    ['float32', Float32Array],
  ])('the approximate functions keep their bits in %s', (type, Class) => {
    const own = new Random(4);
    const real = (low, high) => ((own.word() + own.word() / 2 ** 32) / 2 ** 31) * powerOfTwo(own.between(low, high));
    const kinds = [
      () => real(0, 0),
      () => real(-8, 10),
      () => real(-149, 127),
      () => real(-1022, 1023),
      () => 1 + real(-50, -1),
      () => own.between(-2000, 2000) * (Math.PI / 2),
      () => cornerArray(own, Class, 1)[0],
    ];
    const [x, y] = [0, 1].map(() => Class.from({ length: 30_000 }, () => own.pick(kinds)()));
    const digestOf = (call) => {
      const values = vectorize(`(x, y) => ${call}`, { precision: type, type })(x, y);
      return createHash('sha256').update(withOneNaN(values, type)).digest('hex').slice(0, 16);
    };
    const calls = Object.keys(RECORDED[type]);
    expect(calls).toHaveLength(23);
    expect(Object.fromEntries(calls.map((call) => [call, digestOf(call)]))).toEqual(RECORDED[type]);
  });
});
