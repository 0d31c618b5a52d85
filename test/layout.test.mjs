import { bitwiseAnd, deinterleave, interleave, popcount, reverse, shiftLeft, shiftRight, swizzle } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { ramp } from './support/arrays.mjs';
import { rangeError, thrownBy, typeError } from './support/expect.mjs';

const u8 = (...values) => Uint8Array.from(values);

onEveryTier(() => {
  test('a shift count is never taken modulo the width', () => {
    expect(shiftLeft(u8(255), 33)).toEqual(u8(0));
    expect(shiftRight(Int16Array.of(-5, 5), -1)).toEqual(Int16Array.of(-1, 0));
  });

  test('a right shift keeps the sign of 64-bit elements', () => {
    expect(shiftRight(BigInt64Array.of(-2n), 1)).toEqual(BigInt64Array.of(-1n));
  });

  test('popcount counts bits, not magnitude', () => {
    expect(popcount(Int8Array.of(-1, -128))).toEqual(Int8Array.of(8, 1));
  });

  test('a signed pattern suits unsigned elements', () => {
    expect(bitwiseAnd(Uint32Array.of(0xffffffff), ~0xff)).toEqual(Uint32Array.of(0xffffff00));
  });

  test('RGB becomes RGBA', () => {
    expect(swizzle(u8(1, 2, 3, 4, 5, 6), [0, 1, 2, -1], { lanes: 3, fill: 255 })).toEqual(
      u8(1, 2, 3, 255, 4, 5, 6, 255),
    );
  });

  test.each([150, 30_000])('%i bytes of RGB become BGR in place', (length) => {
    const x = ramp(Uint8Array, length);
    const expected = x.map((_, i) => i + 2 - 2 * (i % 3));
    expect(Buffer.compare(swizzle(x, [2, 1, 0], { out: x }), expected)).toBe(0);
  });
});

const six = new Uint8Array(6);

test.each([
  [
    () => swizzle(u8(1, 2, 3), [0, 1, 3]),
    rangeError('swizzle: pattern[2] must be a lane from 0 to 2, or -1 for fill, but it is 3'),
  ],
  [() => swizzle(six, [0, -2], { fill: 0 }), rangeError('swizzle: pattern[1] must be a lane')],
  [() => swizzle(six, [0, -1]), rangeError('swizzle: pattern[1] is -1, but no fill is given')],
  [() => swizzle(six, []), rangeError('swizzle: pattern.length must be an integer from 1 to 64')],
  [
    () => swizzle(six, [0], { lanes: 4 }),
    rangeError('swizzle: x has 6 elements, but it needs a multiple of lanes (4)'),
  ],
  [() => swizzle(six, [-1], { fill: 256 }), rangeError('swizzle: fill must be an integer from 0 to 255')],
  [() => interleave([]), rangeError('interleave: planes.length must be an integer from 1')],
  [() => interleave(six), typeError('interleave: planes must be an array of typed arrays')],
  [() => interleave([six, u8(1)]), rangeError('interleave: planes[1] has 1 element, but planes[0] has 6')],
  [
    () => deinterleave(Int16Array.of(1, 2, 3), 2),
    rangeError('deinterleave: x has 3 elements, but it needs a multiple of channels (2)'),
  ],
  [() => deinterleave(u8(), 2 ** 24), rangeError('deinterleave: channels must be an integer from 1 to 1048576')],
  [() => deinterleave(six, 0), rangeError('deinterleave: channels must be an integer from 1')],
  [
    () => deinterleave(six, 2, { out: [u8(0, 0, 0)] }),
    rangeError('deinterleave: out has 1 element, but channels is 2'),
  ],
  [
    () => deinterleave(u8(1, 2, 3, 4), 2, { out: [six.subarray(0, 2), six.subarray(1, 3)] }),
    rangeError('deinterleave: the planes of out must lie apart'),
  ],
  [
    () => reverse(six, { components: 4 }),
    rangeError('reverse: x has 6 elements, but it needs a multiple of components (4)'),
  ],
  [
    () => shiftLeft(new Float32Array(1), 1),
    typeError('shiftLeft: x must be an integer array, but it is a Float32Array'),
  ],
  [() => shiftLeft(six, new Int32Array(6)), typeError('shiftLeft: count must be an array of 8-bit elements')],
  [() => popcount(new Float64Array(1)), typeError('popcount: x must be an integer array')],
  [() => bitwiseAnd(six, 256), rangeError('bitwiseAnd: b must be a pattern of 8 bits')],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
