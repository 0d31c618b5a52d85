// A program's call on few items has a way of its own through the addon.

import { indexed, sum, vectorize } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { addon, workOf } from './support/addon.mjs';
import { ElementType, encode, formOf } from './support/programs.mjs';
import { Random } from './support/random.mjs';
import { flatSum } from './support/sum-order.mjs';

const MALFORMED = 1;
const LENGTHS = [1, 2, 15, 16, 17, 127, 128, 129, 1000, 2048, 2049, 4097, 32_767, 32_768, 32_769];
const kernelsOf = (act) => workOf(act).names.filter((name) => name !== 'prepare');

onEveryTier(() => {
  test('sums have the same order on either side of the limit, from any offset', () => {
    const random = new Random(5);
    const [byValue, byIndex] = [vectorize((v) => 3 * v), indexed((i, x) => 3 * x[i])];
    for (const length of LENGTHS) {
      const all = Float64Array.from(random.list(length + 7, () => (random.word() - 2 ** 31) / (1 + random.below(99))));
      const x = all.subarray(random.below(8)).subarray(0, length);
      const total = flatSum([...x].map((v) => 3 * v));
      expect([byValue.sum(x), byIndex.sum(length, x), byValue.mean(x)]).toEqual([total, total, total / length]);
      for (const Type of [Uint8Array, Int16Array, Int32Array, Uint32Array]) {
        const whole = random.array(Type, length);
        expect(sum(whole)).toBe(whole.reduce((a, b) => a + b, 0));
      }
    }
  });

  test('an output may overlap a column or a table', () => {
    const [next, mirror] = [vectorize((v) => v + 1), indexed((i, x) => x[99 - i])];
    for (const shift of [0, 1, 50, 0, 1]) {
      const [a, b] = [0, 1].map(() => Int32Array.from({ length: 150 }, (_, i) => 2 * i));
      const from = (all, start) => all.subarray(start, start + 100);
      const before = [...from(a, 0)];
      expect([...next(from(a, 0), { out: from(a, shift) })]).toEqual(before.map((v) => v + 1));
      expect([...mirror(100, from(b, 0), { out: from(b, shift) })]).toEqual(before.reverse());
    }
  });
});

test('short calls stay short after a long one', () => {
  const double = vectorize((v) => 2 * v);
  const calls = [100, 50_000, 100].map((length) => kernelsOf(() => double(new Float64Array(length))));
  expect(calls).toEqual([['runShort'], ['evaluate'], ['runShort']]);
});

test('a loop, which may never end, and a mask of bits are turned down once', () => {
  const halvings = vectorize((v) => {
    while (v > 1) v /= 2;
    return v;
  });
  for (const kernel of [halvings, vectorize((v) => v > 1)])
    expect(kernelsOf(() => [9, 9].map((n) => kernel(new Float64Array(n))))).toEqual([
      'runShort',
      'evaluate',
      'evaluate',
    ]);
});

test('a call that does not fit its program is refused, with nothing written', () => {
  const { float64 } = ElementType;
  const form = formOf({ outputs: [8], inputs: [8], scalars: 1 }, (op) =>
    op('store', 'f64', op('load', 'f64', 0, 0, float64), 0, 0, float64),
  );
  const [x, out, scalars] = [new Float64Array(99).fill(1), new Float64Array(99), new Float64Array(1)];
  const call = (...args) => addon.runShort(99, addon.prepare(encode(form)), 1, ...args);
  expect([
    call(scalars, out),
    call(scalars, out, x, x),
    call(0, out, x),
    call(scalars, out, x.subarray(1)),
    call(scalars, out.subarray(1), x),
  ]).toEqual(Array(5).fill(MALFORMED));
  expect(new Set(out)).toEqual(new Set([0]));
  expect([call(scalars, out, x), new Set(out)]).toEqual([0, new Set([1])]);
});
