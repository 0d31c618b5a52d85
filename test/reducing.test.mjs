import lanewise, { argmax, isIn, max, mean, min, sum, topK, unpackMask, vectorize } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { workOf } from './support/addon.mjs';
import { rangeError, thrownBy, typeError } from './support/expect.mjs';
import { randomFormula } from './support/formulas.mjs';
import { Random } from './support/random.mjs';
import { REDUCTIONS, reduced, reducibleArray } from './support/reducing.mjs';
import { flatSum } from './support/sum-order.mjs';

const F32 = Float32Array;

onEveryTier(() => {
  test.each([
    [() => sum(F32.of(2 ** 24, 1, 1, 1)), 2 ** 24 + 3],
    [() => sum(BigInt64Array.of(2n ** 63n - 1n, 2n ** 63n - 1n)), 2n ** 64n - 2n],
    [() => sum(new Uint16Array(100_000).fill(65535)), 6_553_500_000],
    [() => sum(F32.of(NaN, 2), { mask: [0, 1] }), 2],
    [() => max(F32.of(1, NaN, 3)), NaN],
    [() => mean(F32.of(1, NaN, 3), { skipNaN: true }), 2],
    [() => min(F32.of(0, -0, 0)), -0],
    [() => min(Int8Array.of(1), { mask: [0] }), undefined],
    [() => argmax(new F32(0)), -1],
    [() => argmax(F32.of(5, -Infinity, -Infinity), { mask: [0, 1, 1] }), 1],
    [() => argmax(Int32Array.of(5, -(2 ** 31), -(2 ** 31)), { mask: [0, 1, 1] }), 1],
    [() => unpackMask(isIn(Uint8Array.of(0, 1, 44), [256, 1.5, 44, 300])), Uint8Array.of(0, 0, 1)],
    [() => unpackMask(isIn(F32.of(NaN, -0, 0.1), [NaN, 0, 0.1])), Uint8Array.of(1, 1, 0)],
    [() => topK(F32.of(NaN, 2, 7, 2), 3), { values: F32.of(7, 2, 2), indices: Uint32Array.of(2, 1, 3) }],
    [
      () => topK(Int8Array.of(4, 3, 2), 5, { mask: [1, 1, 0], smallest: true }),
      { values: Int8Array.of(3, 4), indices: Uint32Array.of(1, 0) },
    ],
  ])('%s', (act, expected) => {
    expect(act()).toEqual(expected);
  });

  test.each([F32, Float64Array])('a short %o is added in the order of a long one, with or without options', (Type) => {
    const random = new Random(3);
    for (const length of [...Array(270).keys(), 1023, 8191, 8192]) {
      const x = Type.from({ length }, () => (random.word() - 2 ** 31) * 2 ** random.between(-30, 30));
      const wanted = flatSum([...x]);
      expect([sum(x), sum(x, {}), mean(x)]).toEqual([wanted, wanted, wanted / length]);
    }
  });

  test("a kernel's reductions are those of its loop's values", () => {
    const random = new Random(12);
    for (let round = 0; round < 300; round++) {
      const length = random.pick([0, 1, 70, 300]);
      const { text, options, args, values } = randomFormula(
        random,
        F32,
        length,
        random.pick(['numbers', 'boolean']),
        1,
      );
      const [name, skipNaN, truth] = [
        random.pick(REDUCTIONS),
        random.oneIn(2),
        random.oneIn(2) && random.truth(length),
      ];
      const numbers = values.flat().map(Number);
      const got = vectorize(text, options)[name](...args, { skipNaN, mask: truth ? random.mask(truth) : undefined });
      const counts = (value, i) => (!truth || truth[i]) && !(skipNaN && Number.isNaN(value));
      const total = flatSum(numbers.map((value, i) => (counts(value, i) ? value : 0)));
      const sums = { sum: total, mean: total / numbers.filter(counts).length };
      expect(got, `${name} of ${text}`).toBe(sums[name] ?? reduced(name, numbers, { truth, skipNaN }));
    }
  });
});

test.each([Float32Array, Int32Array, Uint8Array, BigUint64Array])('many runs of %o, along either axis', (Class) => {
  const random = new Random(13);
  const [x, isBig] = [reducibleArray(random, Class, 240_000), Class === BigUint64Array];
  lanewise.configure({ threads: 3 });
  for (const name of REDUCTIONS) {
    const [truth, skipNaN] = [random.truth(80_000).fill(1, 70_000), false];
    const asResult = (value) => (name === 'sum' ? Number(value) : value);
    expect(lanewise[name](x), name).toBe(reduced(name, x, { isBig }));
    expect([...lanewise[name](x, { components: 3, mask: random.mask(truth) })], name).toEqual(
      [0, 1, 2].map((c) =>
        asResult(
          reduced(
            name,
            x.filter((_, i) => i % 3 === c),
            { truth, skipNaN, isBig },
          ),
        ),
      ),
    );
    expect([...lanewise[name](x, { components: 120_000, axis: 1 })], name).toEqual(
      [x.subarray(0, 120_000), x.subarray(120_000)].map((row) => asResult(reduced(name, row, { isBig }))),
    );
  }
});

test.each([Float32Array, Float64Array, Int8Array, Uint32Array, Int32Array, BigInt64Array, BigUint64Array])(
  'every layout of %o, with masks of every density',
  (Class) => {
    const random = new Random(15);
    const isBig = Class.name.startsWith('Big');
    const shapes = [
      [1, 9000],
      [5, 9000],
      [300, 200],
      [9, 129],
      [70, 500],
      [3, 513],
      [2, 40_000],
      [40_000, 2],
    ];
    for (const [rows, components] of shapes) {
      const x = reducibleArray(random, Class, rows * components);
      for (const [name, axis] of REDUCTIONS.flatMap((each) => [
        [each, 0],
        [each, 1],
      ])) {
        const truth = axis === 0 && random.oneIn(2) ? random.truth(rows).fill(1, rows - 1) : undefined;
        lanewise.configure({ tier: random.pick(lanewise.runtime().tiers) });
        const got = lanewise[name](x, { components, axis, mask: truth && random.mask(truth) });
        for (const i of [0, got.length - 1, ...random.list(4, () => random.below(got.length))]) {
          const line =
            axis === 0
              ? random.list(rows, (row) => x[row * components + i])
              : x.subarray(i * components, (i + 1) * components);
          const wanted = reduced(name, line, { truth, isBig });
          expect(got[i], `${name} ${i} of ${rows} × ${components}, axis ${axis}`).toBe(
            name === 'sum' ? Number(wanted) : wanted,
          );
        }
      }
    }
  },
);

test('sums of integers stay exact past 2⁵³, along either axis', () => {
  const rows = 2 ** 22 + 1;
  const x = new Uint32Array(2 * rows).fill(2 ** 32 - 1);
  const wanted = Number(BigInt(rows) * (2n ** 32n - 1n));
  for (const [components, axis] of [
    [2, 0],
    [rows, 1],
  ]) {
    expect([...sum(x, { components, axis })]).toEqual([wanted, wanted]);
    expect([...mean(x, { components, axis })]).toEqual([wanted / rows, wanted / rows]);
  }
});

test.each([
  [3, 20_000, 0],
  [2, 40_000, 1],
  [5000, 30, 1],
])('out may overlap %i rows of %i, along axis %i', (rows, components, axis) => {
  const x = Float64Array.from({ length: rows * components }, (_, i) => i % 1001);
  const wanted = sum(x, { components, axis });
  expect(sum(x, { components, axis, out: x.subarray(-wanted.length) })).toEqual(wanted);
});

test('a sum is within 2⁻⁴⁰ of the sum of its magnitudes', () => {
  const random = new Random(14);
  const values = Float64Array.from({ length: 1_000_000 }, () => random.word() * 2 ** random.below(40));
  const [exact, magnitudes] = [(v) => v, Math.abs].map((of) => values.reduce((total, v) => total + BigInt(of(v)), 0n));
  expect(Math.abs(Number(BigInt(sum(values)) - exact))).toBeLessThan(2 ** -40 * Number(magnitudes));
});

test('isIn makes one pass, whatever the size of the set', () => {
  const x = Int32Array.from({ length: 50_000 }, (_, i) => i * 40_001);
  const values = x.filter((_, i) => i % 2);
  const { names, items } = workOf(() => isIn(x, values));
  expect(names.filter((name) => name === 'isIn')).toHaveLength(1);
  // The other calls sort the set.
  expect(items).toBeLessThan(x.length + 3 * values.length);
  expect(unpackMask(isIn(x, values)).findIndex((isMember, i) => isMember !== i % 2)).toBe(-1);
});

const [two, out] = [F32.of(1, NaN), F32.of(7, 7)];

test.each([
  [() => sum(two, { mask: [1] }), rangeError('sum: mask has 1 element, but there are 2 items')],
  [() => sum(two, { skipNan: true }), typeError('sum: there is no option skipNan')],
  [() => sum(two, { skipNaN: 1 }), typeError('sum: skipNaN must be a boolean')],
  [() => sum([1, 2]), typeError('sum: x must be a typed array')],
  [() => sum(two, { axis: 1 }), typeError('sum: axis needs the option components')],
  [() => sum(two, { components: 3 }), rangeError('sum: x has 2 elements, but it needs a multiple of components (3)')],
  [() => sum(two, { components: 1, axis: 2 }), rangeError('sum: axis must be an integer from 0 to 1')],
  [
    () => sum(two, { components: 1, axis: 1, mask: [1, 1] }),
    typeError('sum: mask counts items, so it goes with axis 0 only'),
  ],
  [
    () => sum(two, { components: 2, out: new Int32Array(2) }),
    typeError('sum: out must be a Float64Array or another float array'),
  ],
  [() => min(two, { components: 2, skipNaN: true, out }), rangeError('min: component 1 has no entries')],
  [() => min(two, { components: 1, axis: 1, skipNaN: true, out }), rangeError('min: item 1 has no entries')],
  [() => isIn(two, new Set([1])), typeError('isIn: values must be a plain or a typed array')],
  [() => isIn(two, [1, '2']), typeError('isIn: values[1] must be a number or a bigint')],
  [() => topK(two, -1), rangeError('topK: k must be an integer of at least 0')],
  [() => topK(two, 1, { largest: false }), typeError('topK: there is no option largest')],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
  expect([...out]).toEqual([7, 7]);
});

test.each(lanewise.runtime().tiers)('isIn finds dense sets of every span on %s', (tier) => {
  lanewise.configure({ tier });
  for (const Class of [Uint8Array, Int16Array, Int32Array, BigUint64Array]) {
    for (const span of [40, 250, 440, 500, 950, 1100, 1980, 2100, 4030, 4200]) {
      const exact = Class === BigUint64Array ? BigInt : Number;
      const x = Class.from({ length: 2 * span + 70 }, (_, i) => exact(i - 30));
      const members = x.filter((_, i) => i >= 33 && i <= 33 + span && (i * i) % 7 < 2);
      const found = lanewise.unpackMask(lanewise.isIn(x, members));
      expect(found, `${Class.name} ${span}`).toEqual(Uint8Array.from(x, (value) => members.includes(value)));
    }
  }
});
