import { convert } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from './on-every-tier.mjs';
import { Random } from './support/random.mjs';
import { CLASSES, cornerArray, FORMS, stored, valuesIn, withOneNaN } from './support/storing.mjs';

const [F32, F64] = [Float32Array, Float64Array];
const odd = F64.of(-2, 300.9, NaN, Infinity, 2 ** 32 + 5);
const SATURATING = ['trunc', 'nearest', 'floor', 'ceil'].map((rounding) => ({ rounding, saturate: true }));

onEveryTier(() => {
  test.each([
    ['wraps, with NaN and Infinity as 0', odd, 'uint8', {}, Uint8Array.of(254, 44, 0, 0, 5)],
    ['saturates', odd, 'uint8', { saturate: true }, Uint8Array.of(0, 255, 0, 255, 255)],
    ['clamps with ties to even', F32.of(0.5, 1.5, 256, -1), 'uint8clamped', {}, Uint8ClampedArray.of(0, 2, 255, 0)],
    ['wraps at 64 bits', F64.of(-1.5, 2 ** 64 + 4096), 'uint64', {}, BigUint64Array.of(2n ** 64n - 1n, 4096n)],
    ['rounds once to float16', F64.of(1 + 2 ** -11 + 2 ** -52), 'float16', {}, Uint16Array.of(0x3c01)],
    ['rounds once to bfloat16', F64.of(1 + 2 ** -8 + 2 ** -52), 'bfloat16', {}, Uint16Array.of(0x3f81)],
    ['rounds an int64 once', BigInt64Array.of(2n ** 60n + 2n ** 36n + 1n), 'float32', {}, F32.of(2 ** 60 + 2 ** 37)],
    ['carries into the exponent', F32.of(1.9999, 65520), 'float16', {}, Uint16Array.of(0x4000, 0x7c00)],
    [
      'drops the payload of a NaN',
      new F64(new Int32Array(128).fill(-2).buffer),
      'int8',
      { saturate: true },
      new Int8Array(64),
    ],
    ['keeps -0', F32.of(-0), 'float64', { scale: 2 }, F64.of(-0)],
  ])('%s', (_, x, type, options, expected) => {
    expect(convert(x, type, options)).toEqual(expected);
  });

  test.each(Object.keys(CLASSES))('from %s to every type', (from) => {
    const x = cornerArray(new Random(1), CLASSES[from], 300);
    for (const type of Object.keys(CLASSES)) {
      for (const options of [{}, ...(type.includes('float') ? [] : SATURATING)]) {
        const result = convert(x, type, { ...options, from: FORMS.includes(from) ? from : undefined });
        expect(withOneNaN(result, type).join(), type).toBe(
          withOneNaN(stored(valuesIn(x, from), type, options), type).join(),
        );
      }
    }
  });

  test.each(['float16', 'bfloat16'])('every %s goes to float32 and back', (type) => {
    const all = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
    const floats = convert(all, 'float32', { from: type });
    expect(valuesIn(all, type).findIndex((value, bits) => !Object.is(value, floats[bits]))).toBe(-1);
    expect(withOneNaN(convert(floats, type), type).join()).toBe(withOneNaN(all, type).join());
  });
});
