// Several results, rows and groups. The sweep has the plain functions on every type.

import lanewise, { argmax, bincount, factorize, indexed, mean, min, packMask, sum, vectorize } from 'lanewise';
import { expect, test, vi } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { addon, workOf } from './support/addon.mjs';
import { ALL_TYPES, bitsOf } from './support/arrays.mjs';
import { rangeError, thrownBy, typeError } from './support/expect.mjs';
import { Random } from './support/random.mjs';
import {
  isKey,
  linesByGroups,
  REDUCTIONS,
  randomKeys,
  reduced,
  reducedEach,
  reducibleArray,
} from './support/reducing.mjs';

const [F32, F64, I64, U32] = [Float32Array, Float64Array, BigInt64Array, Uint32Array];
const floatsOfBits = (...bits) => new F32(U32.from(bits).buffer);
const fill = (Class, length, valueAt) => Class.from({ length }, (_, i) => valueAt(i));
const noise = (random, length) => fill(F64, length, () => (random.word() / 2 ** 20) * 1.1 ** random.below(90));
const pair = vectorize((a, b) => [a, b]);
const identity = vectorize((a) => a);
const bytes = (...values) => Uint8Array.from(values);

/** With the classes of their arguments. Every sum of theirs is exact. */
const FORMULAS = [
  [(a, b) => a * b, F32, F64],
  [(a, b) => [a * b, a, b > 0], F32, Int16Array],
  [(a, b) => [a & 7, b, -b], Int32Array, Uint8Array],
  [(a, b) => [b, a, 1, a - b, b, a, a + b, -a, 2 * b], F64, F32],
  [(a, b) => (a < 0n ? a : b), I64, I64],
  [(a, b) => [a, b], BigUint64Array, BigUint64Array],
  [(a, b) => [b, a], I64, F32],
].map(([formula, ...classes]) => ({ formula, classes, kernel: vectorize(formula) }));

/** A kernel's values as a matrix, where the second array may have one row for all. */
function randomMatrix(random, rows, length) {
  const { formula, classes, kernel } = random.pick(FORMULAS);
  const a = reducibleArray(random, classes[0], rows * length);
  const b = reducibleArray(random, classes[1], length > 1 && random.oneIn(2) ? length : a.length);
  const isMixed = classes[0] === I64 && classes[1] !== I64;
  // A mean that skips NaNs takes such a mix as doubles.
  if (isMixed) a.set(a.map((value) => value >> 30n));
  const resultsOf = (x, y) =>
    [formula(x, y)].flat().map((value) => (typeof value === 'boolean' ? Number(value) : value));
  const values = Array.from(a, (x, i) => resultsOf(x, b[i % b.length]));
  const results = resultsOf(...classes.map((Class) => new Class(1)[0])).length;
  const Wide = classes[0].name.startsWith('Big') && !isMixed && classes[0];
  const [name, skipNaN] = [random.pick(REDUCTIONS), random.oneIn(2)];
  const about = `${name} of ${formula}, ${rows} by ${length}, skipNaN ${skipNaN}`;
  return {
    reduce: (options) => kernel[name](a, b, { skipNaN, ...options }),
    values,
    results,
    name,
    about,
    skipNaN,
    Wide,
  };
}

onEveryTier(() => {
  test.each([
    [
      () => argmax(U32.of(4, 0, 0, 2 ** 32 - 1, 0, 0, 2 ** 32 - 1), { by: bytes(0, 3, 1, 0, 3, 1, 0), groups: 4 }),
      F64.of(3, 2, -1, 1),
    ],
    [
      () =>
        min(F32.of(0, -0, NaN, 6, Infinity, NaN, -0, 0, 6, NaN), {
          by: bytes(0, 1, 2, 3, 4, 5, 0, 1, 2, 3),
          groups: 6,
          skipNaN: true,
        }),
      F64.of(-0, -0, 6, 6, Infinity, Infinity),
    ],
    [
      () =>
        bincount(
          I64.of(2n, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 32n + 1n, 0n, 2n ** 62n + 1n, -1n, 3n, 2n, 1n - 2n ** 32n),
          { groups: 3, mode: 'skip' },
        ),
      U32.of(1, 0, 2),
    ],
    [() => bincount(F32.of(-0, 0.5, 1, NaN, Infinity), { groups: 2, mode: 'skip', out: U32.of(7, 7) }), U32.of(1, 1)],
    [() => bincount(packMask([1, 0, 1]), { groups: 2 }), U32.of(1, 2)],
    [
      () => vectorize(([r, g]) => [r, 2 + g], { components: 2 }).bincount(bytes(0, 1, 1, 1), { groups: 4 }),
      U32.of(1, 1, 0, 2),
    ],
    [() => indexed((i, x) => x[i + 1]).bincount(3, bytes(0, 1, 1), { groups: 2, skipNaN: true }), U32.of(0, 2)],
    [
      () => mean(F32.of(1, 2, 4), { by: F32.of(0, 0.5, 0), groups: 2, mode: 'skip', out: new F32(2) }),
      F32.of(2.5, NaN),
    ],
    [
      () => sum(I64.of(2n ** 63n - 1n, 2n, 5n), { by: bytes(0, 0, 1), groups: 2, out: new I64(2) }),
      I64.of(1n - 2n ** 63n, 5n),
    ],
    [() => pair.sum(I64.of(2n ** 62n, 1n), I64.of(-1n, -2n), { out: new I64(2) }), I64.of(2n ** 62n + 1n, -3n)],
    [() => sum(F64.of(1, 2, 3, 4), { components: 2, out: new F32(2) }), F32.of(4, 6)],
    [() => pair.argmax(Int32Array.of(-(2 ** 31)), F32.of(NaN), { skipNaN: true }), F64.of(0, -1)],
    [
      () =>
        vectorize((x, keep) => (keep === true ? x : 0)).sum(bytes(1, 2, 3, 4), packMask([0, 1]), {
          components: 2,
          axis: 1,
        }),
      F64.of(2, 4),
    ],
    [
      () =>
        vectorize(([x, y], [p, q]) => x * p + y * q, { components: 2 }).sum(
          bytes(1, 2, 3, 4, 5, 6, 7, 8),
          bytes(1, 0, 0, 1),
          { components: 2, axis: 1 },
        ),
      F64.of(5, 13),
    ],
  ])('%s', (act, expected) => {
    expect(act()).toEqual(expected);
  });

  test('factorize keeps the bits of the first NaN, and gives 0 for -0', () => {
    const { values, indices } = factorize(floatsOfBits(0x80000000, 0x7f800001, 0x3f800000, 0, 0xffc00000, 1));
    expect([bitsOf(values), indices]).toEqual([U32.of(0, 0x7f800001, 0x3f800000, 1), U32.of(0, 1, 2, 0, 1, 3)]);
  });

  test.each([1, 2 ** 20, 2 ** 32, 2 ** 44])('factorize numbers many keys with a stride of %i', (stride) => {
    const x = fill(I64, 300_000, (i) => BigInt(i % 150_000) * BigInt(stride));
    const { values, indices } = factorize(x);
    expect(values.length).toBe(150_000);
    expect(indices.every((index, i) => index === i % 150_000 && values[index] === x[i])).toBe(true);
  });

  test('factorize gives each table a seed, which moves its entries and changes no result', () => {
    const [x, { factorize: kernel }, tables] = [fill(I64, 10, (i) => BigInt(i % 7) << 40n), addon, new Set()];
    const spy = vi.spyOn(addon, 'factorize').mockImplementation((...args) => {
      const done = kernel(...args);
      tables.add(`${args.find((arg) => arg.length > 100)}`);
      return done;
    });
    for (let round = 0; round < 5; round++) expect(factorize(x).indices).toEqual(fill(U32, 10, (i) => i % 7));
    spy.mockRestore();
    expect(tables.size).toBe(5);
  });

  test('several results are reduced each as it would be alone', () => {
    const random = new Random(1);
    for (let round = 0; round < 150; round++) {
      const rows = random.pick([0, 1, 70, 300, round % 10 ? 9 : 40_000]);
      const { reduce, values, results, name, about, ...how } = randomMatrix(random, rows, 1);
      const truth = random.oneIn(2) && random.truth(rows);
      if (results === 1) continue;
      const lines = random.list(results, (r) => ({ values: values.map((each) => each[r]), truth }));
      expect(reduce({ mask: truth ? random.mask(truth) : undefined }), about).toEqual(reducedEach(name, lines, how));
    }
  });

  test('several results take one pass, and keep the bits of each sum', () => {
    const [a, b] = [2, 3].map((seed) => noise(new Random(seed), 100_000));
    pair.sum(a, b);
    expect(workOf(() => pair.sum(a, b)).names).toEqual(['reduce', 'joinPartials']);
    expect(pair.sum(a, b)).toEqual(F64.of(sum(a), sum(b)));
    for (const [components, axis] of [
      [5, 0],
      [5, 1],
      [25, 1],
      [400, 0],
      [400, 1],
      [10_000, 0],
      [50_000, 1],
    ]) {
      const [left, right] = [a, b].map((x) => sum(x, { components, axis }));
      expect(pair.sum(a, b, { components, axis })).toEqual(lanewise.interleave([left, right]));
    }
  });

  test("a kernel's reductions along an axis are those of its values", () => {
    const random = new Random(2);
    for (let round = 0; round < 250; round++) {
      const axis = random.below(2);
      const [rows, length] =
        round % 10
          ? [random.pick([0, 1, 2, 9, 40]), random.pick([1, 3, 24, 25, 64, 130])]
          : random.pick([
              [3, 9001],
              [2, 33_000],
              [12_000, 3],
              [67, 300],
              [50, 384],
              [31, 601],
            ]);
      const { reduce, values, results, name, about, ...how } = randomMatrix(random, rows, length);
      const truth = axis === 0 && random.oneIn(2) && random.truth(rows);
      const lineOf = (i, r) => ({
        values: random.list(axis ? length : rows, (j) => values[axis ? i * length + j : j * length + i][r]),
        truth,
      });
      const lines = random.list(axis ? rows : length, (i) => random.list(results, (r) => lineOf(i, r))).flat();
      const act = () => reduce({ components: length, axis, mask: truth ? random.mask(truth) : undefined });
      const hasEmpty = lines.some((line) => reduced('argmax', line.values.map(Number), { ...line, ...how }) < 0);
      const expected = reducedEach(name, lines, how);
      if (results === 1 && hasEmpty && !['sum', 'mean'].includes(name)) expect(act, about).toThrow('has no entries');
      else
        expect(act(), `${about}, axis ${axis}`).toEqual(
          results === 1 && name.startsWith('arg') ? U32.from(expected) : expected,
        );
    }
  });

  test("a kernel's reductions by groups are those of its values", () => {
    const random = new Random(3);
    for (let round = 0; round < 250; round++) {
      const [components, groups] = [random.pick([undefined, undefined, 1, 3, 70]), random.pick([0, 1, 4])];
      const rows = random.pick([0, 1, 9, 70, round % 10 || components > 3 ? 30 : 9000]);
      const { reduce, values, results, name, about, ...how } = randomMatrix(random, rows, components ?? 1);
      const by = randomKeys(random, random.pick([Uint8Array, Int32Array, F32, I64]), rows, groups);
      const truth = random.oneIn(2) && random.truth(rows);
      const valueAt = (row, c) => values[row * (components ?? 1) + Math.floor(c / results)][c % results];
      const lines = linesByGroups(by, groups, (components ?? 1) * results, truth, valueAt);
      expect(
        reduce({ by, groups, components, mode: 'skip', mask: truth ? random.mask(truth) : undefined }),
        about,
      ).toEqual(reducedEach(name, lines, how));
    }
  });

  test('an indexed kernel keeps its indices along either axis, and by groups', () => {
    const kernel = indexed(([y, x]) => 3 * y - x);
    for (const [rows, length] of [
      [3, 9001],
      [2, 40_000],
      [70, 100],
    ]) {
      const [values, by] = [kernel([rows, length]), fill(Uint8Array, rows, (i) => i % 2)];
      for (const options of [{ axis: 0 }, { axis: 1 }, { by, groups: 2 }])
        expect(kernel.sum([rows, length], { components: length, ...options })).toEqual(
          sum(values, { components: length, ...options }),
        );
    }
  });

  test('the first key without a group is an error that writes nothing, unless its item does not count', () => {
    const random = new Random(4);
    for (let round = 0; round < 400; round++) {
      const [groups, rows] = [random.pick([1, 4, 70, 20_000]), random.pick([1, 9, 70, round % 20 ? 30 : 70_000])];
      const Class = random.pick(ALL_TYPES);
      const wild = randomKeys(random, Class, rows, groups);
      const keys = wild.map((key) => (isKey(key, groups) || random.oneIn(rows) ? key : new Class(1)[0]));
      const [truth, skipNaN] = [random.oneIn(2) && random.truth(rows), random.oneIn(2)];
      const counts = (key, row) => (!truth || truth[row]) && !(skipNaN && Number.isNaN(key));
      const stray = keys.findIndex((key, row) => counts(key, row) && !isKey(key, groups));
      const options = { groups, skipNaN, mask: truth ? random.mask(truth) : undefined };
      const [act, out] = random.pick([
        [(more) => bincount(keys, { ...options, ...more }), new U32(groups)],
        [(more) => identity.bincount(keys, { ...options, ...more }), new U32(groups)],
        [(more) => sum(new F32(rows).fill(2), { by: keys, ...options, ...more }), new F64(groups)],
        [(more) => pair.mean(new F32(rows), 1, { by: keys, ...options, ...more }), new F64(2 * groups)],
      ]);
      out.fill(7);
      if (stray < 0) expect(act({ out })).toEqual(act({ mode: 'skip' }));
      else {
        expect(thrownBy(() => act({ out }))).toMatch(new RegExp(`^RangeError.*\\b${stray}\\b\\]? is `));
        expect(out.every((value) => value === 7)).toBe(true);
      }
    }
  });

  test('an item without a group runs no loop', () => {
    const steps = vectorize('(x) => { let n = 0; while (x !== 0) { x--; n++; } return n; }');
    expect(steps.sum(F64.of(3, -1, 0.5), { by: F32.of(0, 1, 0.5), groups: 1, mode: 'skip' })).toEqual(F64.of(3));
  });

  test.each([3, 30, 300, 5000])('sums of rows of %i stay exact in an out of 64-bit integers', (components) => {
    const x = I64.from({ length: 11 * components }, (_, i) => BigInt(i) * 2n ** 40n + 1n);
    const rows = Array.from({ length: 11 }, (_, row) => x.subarray(row * components, (row + 1) * components));
    const totals = rows.map((row) => row.reduce((total, value) => total + value));
    expect(sum(x, { components, axis: 1, out: new I64(11) })).toEqual(I64.from(totals));
    const both = vectorize((a) => [a, 2n]).sum(x, { components, axis: 1, out: new I64(22) });
    expect(both).toEqual(I64.from(totals.flatMap((total) => [total, 2n * BigInt(components)])));
  });

  test('sums of integers by groups are exact past 2 ** 53', () => {
    const length = 2 ** 22 + 3;
    const by = new Uint8Array(length);
    expect(sum(new U32(length).fill(2 ** 32 - 1), { by, groups: 1 })).toEqual(
      F64.of(Number(BigInt(length) * (2n ** 32n - 1n))),
    );
    const wide = new I64(length).fill(2n ** 62n + 1n);
    expect(sum(wide, { by, groups: 1, out: new I64(1) })).toEqual(I64.of(BigInt(length) * wide[0]));
  });

  test.each([2, 30, 5000, 40_000])('a sum of %i integers rounds once to float32', (length) => {
    // As a double, it would lie midway between two floats.
    const x = new I64(length).with(0, 2n ** 60n + 2n ** 36n).with(-1, 1n);
    const [by, expected] = [new Uint8Array(length), F32.of(2 ** 60 + 2 ** 37)];
    for (const options of [{ components: 1 }, { components: length, axis: 1 }, { by, groups: 1 }])
      expect(sum(x, { ...options, out: new F32(1) })).toEqual(expected);
    expect(pair.sum(x, 0.5, { out: new F32(2) })).toEqual(F32.of(expected[0], length / 2));
  });

  test('a sum by groups keeps its bound, and an infinity', () => {
    const [x, by] = [new F64(2 ** 21).fill(0.1), new Uint8Array(2 ** 21)];
    expect(Math.abs(sum(x, { by, groups: 1 })[0] / (0.1 * 2 ** 21) - 1)).toBeLessThan(8192 * 2 ** -53);
    expect(sum(x.with(5, Infinity), { by, groups: 1 })).toEqual(F64.of(Infinity));
  });
});

test.each([1, 4, 8, 9, 1000, 20_000])('sums by %i groups have the same bits everywhere', (groups) => {
  const random = new Random(groups);
  const [x, by] = [noise(random, 400_001), fill(Int32Array, 400_001, () => random.between(-1, groups))];
  const options = { by, groups, mode: 'skip' };
  const expected = sum(x, options);
  const moved = new F64(x.length + 1).subarray(1);
  moved.set(x);
  for (const tier of lanewise.runtime().tiers) {
    for (const [threads, jit] of [
      [1, true],
      [3, false],
    ]) {
      lanewise.configure({ tier, threads, jit });
      addon.setThresholds(0, threads > 1 ? 20_000 : undefined);
      expect(sum(moved, options)).toEqual(expected);
      expect(pair.sum(moved, 1, options).filter((_, i) => i % 2 === 0)).toEqual(expected);
    }
  }
  addon.setThresholds();
});

const [x, by] = [F64.of(1, 2, 3, 4), bytes(0, 1, 0, 1)];

test.each([
  [() => sum(x, { by }), typeError('sum: the option groups must say how many keys there are')],
  [() => bincount(x), typeError('bincount: the option groups must say how many keys there are')],
  [() => sum(x, { groups: 2 }), typeError('sum: groups needs the option by')],
  [() => sum(x, { by: [0, 1, 0, 1], groups: 2 }), typeError('sum: by must be a typed array')],
  [() => sum(x, { by, groups: 1.5 }), rangeError('sum: groups must be an integer of at least 0')],
  [() => sum(x, { by: bytes(0), groups: 2 }), rangeError('sum: by has 1 item, but x has 4')],
  [() => sum(x, { by, groups: 2, mask: [1] }), rangeError('sum: mask has 1 item, but x has 4')],
  [() => pair.sum(x, x, { by, groups: 2, components: 2 }), rangeError('sum: by has 4 elements, but there are 2 rows')],
  [
    () => sum(x, { by, groups: 2, components: 1, axis: 1 }),
    typeError('sum: by has a key for each row, so it goes with axis 0'),
  ],
  [() => sum(x, { by, groups: 2 ** 40 }), rangeError('sum: groups asks for 1099511627776 results, but the limit is')],
  [() => bincount(x, { groups: 2 ** 53 - 1 }), rangeError('bincount: groups asks for')],
  [() => sum(x, { by, groups: 2, out: new F64(3) }), rangeError('sum: out has 3 elements, but the result has 2')],
  [
    () => sum(x, { by, groups: 2, out: new I64(2) }),
    typeError('sum: out must be a Float64Array or another float array'),
  ],
  [() => min(x, { by, groups: 2, out: new F32(2) }), typeError('min: out must be of the type of the result')],
  [() => sum(x, { mode: 'skip' }), typeError('sum: mode needs the option by')],
  [() => bincount(x, { groups: 5, mode: 'clip' }), rangeError("bincount: mode must be one of 'raise', 'skip'")],
  [
    () => sum(x, { by: bytes(1, 2, 12, 13), groups: 12 }),
    rangeError(
      "sum: by[2] is 12, which is not one of 0 … 11; pass groups: 13 or more, or to leave such items out, pass mode: 'skip'",
    ),
  ],
  [
    () => bincount(F32.of(1, 0.5), { groups: 2 }),
    rangeError('bincount: x[1] is 0.5, which is not one of 0 … 1; to put fractions into bins, call Math.floor'),
  ],
  [
    () => bincount(I64.of(0n, 2n ** 32n), { groups: 2 }),
    rangeError('bincount: x[1] is 4294967296n, which is not one of'),
  ],
  [() => bincount(bytes(0), { groups: 0 }), rangeError('bincount: x[0] is 0, but groups is 0')],
  [() => factorize(x, { sort: true }), typeError('factorize: there is no option sort')],
  [
    () => pair.sum(x, x, { components: 3 }),
    rangeError('sum: a has 4 items, but it needs a multiple of components (3)'),
  ],
  [
    () => pair.sum(x, bytes(1, 2, 3), { components: 2 }),
    rangeError('sum: b has 3 items, but it needs the 4 of a, or one row of 2'),
  ],
  [() => pair.sum(bytes(1, 2), x, { components: 2 }), rangeError('sum: b has 4 items, but it needs the 2 of a')],
])('%s is refused', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
