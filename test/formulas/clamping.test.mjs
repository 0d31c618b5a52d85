// Clamps, which a program drops where ranges allow, and x86 does as it narrows.

import { vectorize } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { Random } from '../support/random.mjs';
import { cornerArray } from '../support/storing.mjs';

const random = new Random(37);
const TARGETS = [
  [Int8Array, -128, 127],
  [Uint8Array, 0, 255],
  [Int16Array, -32768, 32767],
  [Uint16Array, 0, 65535],
];
/** The last is so long that its lap has one vector. */
const VALUES = ['x', 'x - 7', '3 * x + 9', 'x * 1.7', '-x', `x${' + (x >> 1) - (x >> 2 | 1)'.repeat(120)}`];
const asFunction = (text) => new Function(`return ${text}`)();

onEveryTier(() => {
  test.each(TARGETS)('%o saturates, by the option or by the formula', (Out, low, high) => {
    for (const Class of [Uint8Array, Int16Array, Int32Array, Float32Array, Float64Array]) {
      const x = cornerArray(random, Class, 331).map((v, i) => (i % 2 ? v : random.between(2 * low - 9, 2 * high)));
      for (const value of VALUES) {
        const clamped = `(x) => Math.max(${low}, Math.min(${value}, ${high}))`;
        const nearMiss = `(x) => Math.min(${high + 1}, Math.max(${value}, ${low}))`;
        for (const [text, options, meaning = text] of [
          [clamped],
          [nearMiss],
          [`(x) => ${value}`, { saturate: true }, clamped],
        ])
          expect(vectorize(text, options)(x, { out: new Out(x.length) }), `${text} of ${Class.name}`).toEqual(
            Out.from(x, asFunction(meaning)),
          );
      }
    }
  });

  test('each component keeps the bounds that it can reach', () => {
    const x = Uint8Array.from({ length: 256 }, (_, i) => i);
    const formula = (v) => [v + 1, v - 1, 2 * v - 100, v, v / 2 - 0.6, v + 0.6];
    expect(vectorize(formula, { type: 'uint8clamped' })(x)).toEqual(Uint8ClampedArray.from([...x].flatMap(formula)));
  });

  test('a range allows for the rounding of float32', () => {
    const x = Uint8Array.from({ length: 256 }, (_, i) => i);
    const rounded = (v, w) => 2 * Math.fround(Math.fround((v | w) * 0.5 + 2 ** 30) - 2 ** 30);
    expect(vectorize(rounded, { type: 'uint8clamped' })(x, x)).toEqual(Uint8ClampedArray.from(x, (v) => rounded(v, v)));
  });
});
