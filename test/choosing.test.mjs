import { bitselect, blend, cyclicShiftBits, rotateLeft, select, shuffle, shuffle2, where } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { bitsOf, ramp } from './support/arrays.mjs';
import { rangeError, thrownBy, typeError } from './support/expect.mjs';

const u32 = (...values) => Uint32Array.from(values);

onEveryTier(() => {
  test('blend spends one bit on each complex number', () => {
    const result = blend(ramp(Float64Array, 8), ramp(Float64Array, 8, 10), 0b0101, { components: 2 });
    expect(result).toEqual(Float64Array.of(10, 11, 2, 3, 14, 15, 6, 7));
  });

  test('the two rules of select differ on a positive condition', () => {
    const operands = [Int8Array.of(1, 2, 3), Int8Array.of(7, 8, 9), Int8Array.of(1, -1, 0)];
    expect(select(...operands)).toEqual(Int8Array.of(7, 8, 3));
    expect(select(...operands, { rule: 'msb' })).toEqual(Int8Array.of(1, 8, 3));
  });

  test('select takes a whole element on the top bit alone', () => {
    const result = select(BigInt64Array.of(-1n), BigInt64Array.of(0n), BigInt64Array.of(-(2n ** 63n)), { rule: 'msb' });
    expect(result).toEqual(BigInt64Array.of(0n));
  });

  test('bitselect mixes single bits', () => {
    const result = bitselect(u32(0x55555555, 0x55555555), u32(0xaaaaaaaa, 0xaaaaaaaa), u32(0x01234567, 0x89abcdef));
    expect(result).toEqual(u32(0x54761032, 0xdcfe98ba));
  });

  test.each([0x80000000, -0x80000000, 0x80000000n])('bitselect with the pattern %s is copysign', (sign) => {
    expect(bitselect(Float32Array.of(2, -3), Float32Array.of(-1, 1), sign)).toEqual(Float32Array.of(-2, 3));
  });

  test('shuffle2 masks an index before it picks a source', () => {
    const result = shuffle2(ramp(Int32Array, 16), ramp(Int32Array, 16, 16), u32(4, 69, 45, 16, 32));
    expect(result).toEqual(Int32Array.of(4, 5, 13, 16, 0));
  });

  test('shuffle applies one pattern to every vector, in place', () => {
    const x = ramp(Uint8Array, 8);
    shuffle(x, [3, 2, 1, 0], { lanes: 4, out: x });
    expect(x).toEqual(Uint8Array.of(3, 2, 1, 0, 7, 6, 5, 4));
  });

  test('rotateLeft takes its counts modulo the width', () => {
    const result = rotateLeft(u32(0xabcd9876, 0xb0c1d2e3, 0x769abcdf), u32(1, 0xff05, 0xffffffed));
    expect(result).toEqual(u32(0x579b30ed, 0x183a5c76, 0x579beed3));
  });

  test('cyclicShiftBits takes a one-element array, and does not smear the sign', () => {
    expect(cyclicShiftBits(Int32Array.of(32, 32), Int32Array.of(4))).toEqual(Int32Array.of(512, 512));
    expect(cyclicShiftBits(Int8Array.of(-128), 1)).toEqual(Int8Array.of(1));
  });

  test('where passes -0 and a signalling NaN through', () => {
    const bits = u32(0x80000000, 0x7f800001);
    expect(bitsOf(where([1, 1], new Float32Array(bits.buffer), 5))).toEqual(bits);
  });
});

test('where of two scalars takes its type from out, or else from the scalars', () => {
  expect(where([1, 0], 1.5, -0)).toEqual(Float64Array.of(1.5, -0));
  expect(where([1, 0], 2n ** 62n + 1n, 7)).toEqual(BigInt64Array.of(2n ** 62n + 1n, 7n));
  expect(where([1, 0], 1, 2, { out: new Int8Array(4), components: 2 })).toEqual(Int8Array.of(1, 1, 2, 2));
});

test('a bigint is rounded to float32 once', () => {
  expect(where([0], new Float32Array(1), 2n ** 60n + 2n ** 36n + 1n)[0]).toBe(2 ** 60 + 2 ** 37);
  expect(where([0], new Float32Array(1), -(2n ** 60n + 2n ** 36n + 1n))[0]).toBe(-(2 ** 60 + 2 ** 37));
});

test('an empty shuffle needs no lanes', () => {
  expect(shuffle(new Int8Array(0), [])).toEqual(new Int8Array(0));
});

const [f64, i8] = [ramp(Float64Array, 8), Int8Array.of(5)];

test.each([
  [
    () => blend(f64, f64, 16, { components: 2 }),
    rangeError('blend: pattern must be from 0 to 15, a bit for each of 4 lanes, but it is 16'),
  ],
  [() => blend(f64, f64, -1n), rangeError('blend: pattern must be from 0 to 255')],
  [
    () => blend(f64.slice(1), 0, 1, { components: 2 }),
    rangeError('blend: a has 7 elements, but it needs a multiple of components (2)'),
  ],
  [() => blend(f64.slice(2), 0, 1, { components: 3 }), rangeError('blend: lanes must be given')],
  [() => blend(f64, 0, 1, { lanes: 65 }), rangeError('blend: lanes must be an integer from 1 to 64, but it is 65')],
  [() => blend(1, 0, 1), typeError('blend: a or b must be a typed array')],
  [
    () => select(f64, f64, new Int32Array(8)),
    typeError('select: c must be an array of 64-bit elements, as a is, but it is an Int32Array'),
  ],
  [() => select(f64, f64, f64), typeError('select: c must be an integer array')],
  [
    () => select(i8, i8, i8, { rule: 'sign' }),
    rangeError("select: rule must be one of 'nonzero', 'msb', but it is 'sign'"),
  ],
  [() => bitselect(i8, i8, 256), rangeError('bitselect: c must be a pattern of 8 bits')],
  [() => bitselect(i8, i8, -129), rangeError('bitselect: c must be a pattern of 8 bits')],
  [
    () => shuffle(ramp(Uint8Array, 6), [2, 1, 0], { lanes: 3 }),
    rangeError('shuffle: lanes must be 2, 4, 8, 16, 32 or 64, but it is 3'),
  ],
  [
    () => shuffle(ramp(Uint8Array, 6), [0]),
    rangeError('shuffle: x has 6 elements, but without lanes it is one vector'),
  ],
  [
    () => shuffle(f64, [0, 1, 2], { lanes: 4 }),
    rangeError('shuffle: indices has 3 elements, but it needs 4 for all vectors, or 8 for 2'),
  ],
  [() => shuffle(f64, [0.5]), rangeError('shuffle: indices[0] must be an integer, but it is 0.5')],
  [() => shuffle2(f64, f64, f64), typeError('shuffle2: indices must be an integer array')],
  [() => shuffle2(f64, undefined, [0]), typeError('shuffle2: y must be a typed array, but it is undefined')],
  [
    () => cyclicShiftBits(i8, 8, { out: i8 }),
    rangeError('cyclicShiftBits: shift must be from 1 to 7 for 8-bit elements, but it is 8'),
  ],
  [() => cyclicShiftBits(i8, 0), rangeError('cyclicShiftBits: shift must be from 1 to 7')],
  [() => cyclicShiftBits(i8, u32(1, 2)), rangeError('cyclicShiftBits: shift has 2 elements, but it needs 1')],
  [
    () => rotateLeft(Float32Array.of(5), 1),
    typeError('rotateLeft: x must be an integer array, but it is a Float32Array'),
  ],
  [() => rotateLeft(i8, 1.5), rangeError('rotateLeft: count must be an integer')],
  [
    () => where([true, false], -1, Uint8Array.of(0, 0)),
    rangeError('where: x must be an integer from 0 to 255, to fit uint8, but it is -1'),
  ],
  [() => where([0], i8, 0.5), rangeError('where: y must be an integer from -128 to 127')],
  [() => where([1, 0], 0, i8), rangeError('where: y has 1 element, but mask has 2')],
  [() => where(new Uint8Array(8), f64, f64.slice(1), { out: f64 }), rangeError('where: y has 7 elements, but x has 8')],
  [
    () => where([1], Float32Array.of(1), Int32Array.of(1)),
    typeError('where: y must be of the type of x (Float32Array), but it is an Int32Array'),
  ],
  [
    () => where({ bits: Uint8Array.of(255), offset: 4, length: 5 }, new Int8Array(5), 0),
    rangeError('where: mask needs 4 + 5 bits, but mask.bits holds 8'),
  ],
])('refuses %s, and writes nothing', (act, error) => {
  expect(thrownBy(act)).toContain(error);
  expect([f64, i8]).toEqual([ramp(Float64Array, 8), Int8Array.of(5)]);
});
