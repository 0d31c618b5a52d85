import { between, compare, expand, filter, logicalAnd, logicalNot, nonzero, take } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { truthOf } from './support/arrays.mjs';
import { rangeError, thrownBy, typeError } from './support/expect.mjs';
import { Random } from './support/random.mjs';
import { sameBytes } from './sweep/memory.mjs';

const i32 = (...values) => Int32Array.from(values);

onEveryTier(() => {
  test.each([
    [Uint8Array.of(1, 255), '<', 256, [1, 1]],
    [Uint8Array.of(0, 255), '==', -1, [0, 0]],
    [i32(2, 3), '>=', 2.5, [0, 1]],
    [i32(2, 3), '!=', 2.5, [1, 1]],
    [Float32Array.of(0.1), '>', 0.1, [1]],
    [Float32Array.of(0.1), '==', 0.1, [0]],
    [Float32Array.of(3.4028234e38, Infinity), '<', 1e39, [1, 0]],
    [Float64Array.of(NaN, 1), '!=', 1, [1, 0]],
    [Float64Array.of(NaN, 1), '!=', NaN, [1, 1]],
    [Float64Array.of(-0, 0, -5e-324), '>=', 0, [1, 1, 0]],
    [Float64Array.of(2 ** 53, 2 ** 53 + 2), '<', 2n ** 53n + 1n, [1, 0]],
    [BigInt64Array.of(2n ** 53n, 2n ** 53n + 1n), '==', 2 ** 53, [1, 0]],
    [BigUint64Array.of(2n ** 64n - 1n), '<', 2 ** 64, [1]],
  ])('%o %s %o', (a, op, b, truth) => {
    expect([...truthOf(compare(a, op, b))]).toEqual(truth);
  });

  test('between is empty when its bounds cross, or hold no integer', () => {
    expect(between(i32(1, 2, 3), 3, 1).bits).toEqual(Uint8Array.of(0));
    expect(between(i32(1, 2, 3), 1.2, 1.8).bits).toEqual(Uint8Array.of(0));
  });

  test('logicalNot honours an offset, and clears its spare bits', () => {
    const result = logicalNot({ bits: Uint8Array.of(0b10010), offset: 1, length: 4 });
    expect(result).toEqual({ bits: Uint8Array.of(0b0110), offset: 0, length: 4 });
  });

  test('take may write over its own table', () => {
    const x = i32(1, 2, 3);
    expect(take(x, Float64Array.of(2, -0))).toEqual(i32(x[2], x[0]));
    expect(take(x, [2, 1, 0], { out: x })).toEqual(i32(3, 2, 1));
  });

  test('filter compacts in place, and leaves the rest', () => {
    const x = Buffer.from([1, 2, 3, 4]);
    expect(filter(x, [0, 1, 0, 1], { out: x })).toEqual(Buffer.from([2, 4]));
    expect([...x]).toEqual([2, 4, 3, 4]);
  });

  test.each([3, 5, 6, 7, 12, 13, 14, 16, 24, 40])('filter and expand move many items of %i bytes', (components) => {
    const random = new Random(components);
    for (const percent of [5, 50, 90, 100]) {
      const truth = Uint8Array.from({ length: random.between(1024, 1400) }, () => random.below(100) < percent);
      const [x, mask] = [random.array(Uint8Array, truth.length * components), random.mask(truth)];
      const isKept = (byte) => truth[Math.floor(byte / components)];
      const kept = x.filter((_, byte) => isKept(byte));
      const spread = x.map((value, byte) => (isKept(byte) ? value : 7));
      expect(sameBytes(expand(kept, mask, { components, fill: 7 }), spread)).toBe(true);
      expect(sameBytes(filter(x, mask, { components }), kept)).toBe(true);
      expect(sameBytes(filter(x, mask, { components, out: x }), kept)).toBe(true);
    }
  });

  test.each([
    [Int8Array, -1],
    [Uint8Array, 200],
    [Int16Array, -32768],
    [Uint32Array, 2 ** 31],
    [BigInt64Array, 2n ** 32n],
    [BigUint64Array, 2n ** 63n],
  ])('take finds the one stray among %o, wherever it is', (Type, stray) => {
    const out = new Int32Array(300).fill(9);
    for (const position of [0, 63, 64, 255, 299]) {
      const indices = new Type(300);
      indices[position] = stray;
      expect(thrownBy(() => take(new Int32Array(200), indices, { out }))).toContain(
        rangeError(`take: indices[${position}] must be from 0 to 199, but it is ${stray}`),
      );
    }
    expect(out).toEqual(new Int32Array(300).fill(9));
  });
});

test('a short out is left untouched', () => {
  const out = Uint32Array.of(9);
  expect(thrownBy(() => filter(Uint32Array.of(1, 2), [1, 1], { out }))).toBe(
    rangeError('filter: out has 1 element, but the result has 2'),
  );
  expect(thrownBy(() => nonzero([1, 1], { out }))).toBe(rangeError('nonzero: out has 1 element, but the result has 2'));
  expect([...out]).toEqual([9]);
});

test.each([
  [() => compare(i32(1), '=>', 1), rangeError("compare: op must be one of '<', '<='")],
  [() => compare(i32(1), '<', Float32Array.of(1)), typeError('compare: b must be of the type of a (Int32Array)')],
  [
    () => compare(i32(1), '<', 1, { out: i32(1) }),
    typeError('compare: out must be a Bitmask or an array of bytes, but'),
  ],
  [() => compare(i32(1), '<', 1, { out: [0] }), typeError('compare: out must be a Bitmask or an array of bytes, but')],
  [
    () => compare(i32(1), '<', 1, { out: new Uint8Array(2) }),
    rangeError('compare: out has 2 elements, but the result has 1'),
  ],
  [() => between(i32(1), i32(0), 2), typeError('between: low must be a number or a bigint')],
  [() => logicalAnd([1], [1, 0]), rangeError('logicalAnd: b has 2 elements, but a has 1')],
  [() => filter(i32(7, 8, 9), [true, false]), rangeError('filter: x has 3 elements, but mask has 2')],
  [() => expand(i32(7), [true, true]), rangeError('expand: x has 1 element, but it needs 2')],
  [() => expand(i32(7), [true], { fill: 0.5 }), rangeError('expand: fill must be an integer')],
  [() => take(i32(1, 2), [0, 2 ** 32]), rangeError('take: indices[1] must be from 0 to 1, but it is 4294967296')],
  [() => take(i32(1, 2), [0.5]), rangeError('take: indices[0] must be an integer')],
  [() => take(i32(1, 2), Float32Array.of(0)), typeError('take: indices must be an integer array')],
  [() => take(i32(1, 2), Float64Array.of(1, 0.5)), rangeError('take: indices[1] must be an integer')],
  [() => take(i32(1, 2), Float64Array.of(-1)), rangeError('take: indices[0] must be from 0 to 1, but it is -1')],
  [() => take(i32(), [0], { mode: 'wrap' }), rangeError('take: indices[0] is 0, but there are no items')],
  [() => take(i32(), i32(0), { mode: 'clip' }), rangeError('take: indices[0] is 0, but there are no items')],
  [() => take(i32(1), [0], { mode: 'clamp' }), rangeError("take: mode must be one of 'raise'")],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
