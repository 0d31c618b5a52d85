// Sorts of long and awkward inputs. The sweep has short ones of every type.

import { createRequire } from 'node:module';
import { argsort, configure, cumsum, quantile, sort, take, topK } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { addon, workOf } from './support/addon.mjs';
import { bitsOf, bytesOf } from './support/arrays.mjs';
import { rangeError, thrownBy, typeError } from './support/expect.mjs';
import { Random } from './support/random.mjs';

const { sortKeys } = createRequire(import.meta.url)('../dist/kernels/order/keys.js');

const [F32, F64, MAX] = [Float32Array, Float64Array, Number.MAX_VALUE];
const fill = (Class, length, valueAt) => Class.from({ length }, (_, i) => valueAt(i));
const areSame = (a, b) => Buffer.compare(bytesOf(a), bytesOf(b)) === 0;
const N = 2 ** 17 + 5;

const SHAPES = {
  random: (i) => Math.imul(i ^ (i >> 7), 0x2c1b3c6d) >> 3,
  sorted: (i) => i,
  reversed: (i) => -i,
  equal: () => 7,
  'organ-pipe': (i) => Math.min(i, N - i),
  'few-valued': (i) => (i * i) % 3,
  sawtooth: (i) => i % 1024,
  'nearly equal': (i) => (i % 997 === 0 ? i : 2 ** 31 - 1),
};

/**
 * Keys on which each split takes off only a few, after McIlroy's adversary: a key stays undecided, and so above all
 * others, until it is sampled for a pivot. The addon's own splits say where the undecided ones go.
 */
function againstPivots(length, splits) {
  const UNDECIDED = 2 ** 30;
  const input = fill(Int32Array, length, (i) => UNDECIDED + i);
  const [keys, found] = [input.slice(), new F64(2)];
  for (let [first, decided, round] = [0, 0, 0]; round < splits; round++, first = found[1]) {
    for (let sample = 1; sample <= 64; sample++) {
      const at = first + Math.floor((((sample * 40_503) % 2 ** 16) * (length - first)) / 2 ** 16);
      if (keys[at] >= UNDECIDED) keys[at] = input[keys[at] - UNDECIDED] = decided++;
    }
    addon.splitSpans(1, 4, 1, 0, found, keys, F64.of(first, length));
  }
  return input;
}

onEveryTier(() => {
  test.each([
    [
      () => sort(fill(F64, 21, (i) => [Infinity, -Infinity, Infinity, MAX, Infinity, -MAX, 2][i % 7])),
      fill(F64, 21, (i) => [-Infinity, -MAX, 2, MAX, Infinity, Infinity, Infinity][Math.floor(i / 3)]),
    ],
    [
      () =>
        argsort(
          fill(Int32Array, 39, (i) => [-(2 ** 31), 2 ** 31 - 1, 0][i % 3]),
          { descending: true },
        ),
      fill(Uint32Array, 39, (i) => 3 * (i % 13) + [1, 2, 0][Math.floor(i / 13)]),
    ],
    [() => sort(F32.of(NaN, 0, -0, 1), { descending: true }), F32.of(1, 0, -0, NaN)],
    [() => sort(Buffer.from('cab')), Buffer.from('abc')],
    [() => quantile(Int32Array.of(2 ** 31 - 1, -(2 ** 31)), 0.25), -(2 ** 30) - 0.25],
    [() => quantile(F64.of(-MAX, MAX), F64.of(0.5, 1)), F64.of(0, MAX)],
    [() => cumsum(fill(F32, 70, (i) => (i ? 2 ** -53 : 1))), new F64(70).fill(1)],
    [() => cumsum(Uint8Array.of(200, 100, 1), { type: 'uint8' }), Uint8Array.of(200, 44, 45)],
    [() => cumsum(Uint8Array.of(200, 100), { type: 'uint8clamped', out: Buffer.alloc(2) }), Buffer.of(200, 255)],
  ])('%s', (act, expected) => {
    expect(act()).toEqual(expected);
  });

  test.each(Object.entries(SHAPES))('%s keys take n log n to sort, and n to select', (_, valueAt) => {
    configure({ threads: 1 });
    for (const Class of [Int32Array, BigInt64Array]) {
      const x = fill(Class, N, (i) => (Class === Int32Array ? valueAt(i) : BigInt(valueAt(i))));
      const [expected, sorted, selected] = [x.toSorted(), x.slice(), x.slice()];
      expect(sortKeys(sorted)).toBeLessThan(1.25 * N * Math.log2(N));
      expect(sortKeys(selected, F64.of(N >> 1))).toBeLessThan(4 * N);
      expect([areSame(sorted, expected), selected[N >> 1]]).toEqual([true, expected[N >> 1]]);
    }
  });

  test('keys that are built against the pivots take n log n', () => {
    configure({ threads: 1 });
    const x = againstPivots(N, 300);
    const expected = x.toSorted();
    const work = sortKeys(x) / (N * Math.log2(N));
    // With less, the keys were no adversary's. Without the heap sort it would be 17.
    expect([work > 2, work < 3.5, areSame(x, expected)]).toEqual([true, true, true]);
  });

  test.each([Uint8Array, Int16Array, Uint32Array, F32, F64, BigUint64Array])('threads sort a long %o', (Class) => {
    configure({ threads: 3 });
    const x = new Random(1).array(Class, 3 * N);
    const [expected, positions] = [x.toSorted(), argsort(x)];
    const [bits, expectedBits] = [bitsOf(x), bitsOf(expected)];
    const nans = bits.filter((_, i) => Number.isNaN(x[i]));
    expectedBits.set(nans, x.length - nans.length);
    expect(areSame(take(x, positions), expected)).toBe(true);
    expect(
      positions.every((at, i) => i === 0 || expectedBits[i] !== expectedBits[i - 1] || at > positions[i - 1]),
    ).toBe(true);
    expect(areSame(sort(x, { out: x }), expected)).toBe(true);
  });

  test.each([
    [Uint8Array, 'uint8', 1, undefined],
    [Int16Array, 'int16', 3, 50_001],
    [Int16Array, 'int32', 2, 7000],
    [F32, 'float32', 1, undefined],
    [F64, 'int32', 5, 9999],
    [Int32Array, 'float32', 1, undefined],
  ])('the totals of a long %o go on as %s', (Class, type, components, restart) => {
    const x = fill(Class, 3e5 * components, (i) => SHAPES.random(i) / 1e4);
    const [got, totals] = [cumsum(x, { type, components, restart }), new F64(components)];
    const expected = got.map((_, i) => {
      if (i % (restart * components) === 0) totals.fill(0);
      totals[i % components] += x[i];
      return totals[i % components];
    });
    expect(areSame(got, expected)).toBe(true);
  });
});

test('topK sorts once k is large', () => {
  const x = fill(F32, N, SHAPES.random);
  expect(workOf(() => topK(x, 10)).names).toContain('topK');
  expect(workOf(() => topK(x, N >> 2)).names).not.toContain('topK');
});

const x = F64.of(3, 1, 2);

test.each([
  [() => sort([3, 1]), typeError('sort: x must be a typed array')],
  [() => sort(x, (a, b) => a - b), typeError('sort: options must be an object, but it is a function')],
  [() => sort(x, { reverse: true }), typeError('sort: there is no option reverse')],
  [() => sort(x, { out: new F32(3) }), typeError('sort: out must be of the type of x')],
  [() => argsort(x, { out: new Uint32Array(2) }), rangeError('argsort: out has 2 elements, but the result has 3')],
  [() => quantile(x, 50), rangeError('quantile: q must be from 0 to 1, but it is 50')],
  [() => quantile(x, [0, NaN]), rangeError('quantile: q[1] must be from 0 to 1, but it is NaN')],
  [() => quantile(x, '0.5'), typeError('quantile: q must be a number or a list of numbers')],
  [() => cumsum(x, { components: 2 }), rangeError('cumsum: x has 3 elements, but it needs a multiple of components')],
  [() => cumsum(x, { restart: 0 }), rangeError('cumsum: restart must be an integer of at least 1')],
])('%s is refused', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
