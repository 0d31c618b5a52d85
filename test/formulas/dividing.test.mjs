// Divisions by whole constants, which a program does by multiplying.

import { vectorize } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { Random } from '../support/random.mjs';
import { cornerArray } from '../support/storing.mjs';

const random = new Random(31);
const DIVISORS = [3, 7, 10, 49, 255, 1000, 3600, 65535, 2 ** 20 - 1, 2 ** 20 + 1, 1e12, -3, 0];
const POWERS = [1, 2, -4, 2 ** 32, 2 ** 1023, 0.5];

/** Corners, and the neighbours of the divisor's multiples. */
function dividendsFor(Class, divisor) {
  const near = () => divisor * Math.trunc(random.word() / 2 ** random.below(32) / divisor) + random.between(-1, 1);
  return cornerArray(random, Class, 4000).map((value, i) => (i % 2 ? value : near()));
}

onEveryTier(() => {
  test.each([Int32Array, Uint32Array, Int16Array, Float32Array, Float64Array])(
    '%o has the bits of its loop',
    (Class) => {
      for (const d of [...DIVISORS, ...POWERS]) {
        const x = dividendsFor(Class, d);
        const text = `(x) => [x / ${d}, x % ${d}, Math.floor(x / ${d}), Math.trunc(x / ${d}), (x / ${d}) | 0,
        Math.fround(x / ${d}), Math.floor(-x / ${d}), (x * 1e5) % ${d}, (x * 0.1) / ${d}, ${d} % x]`;
        const wanted = [...x].flatMap(new Function(`return ${text}`)());
        const wrong = vectorize(text)(x).findIndex((value, i) => !Object.is(value, wanted[i]));
        expect(wrong < 0 ? undefined : `result ${wrong % 10} of ${x[Math.floor(wrong / 10)]} by ${d}`).toBeUndefined();
      }
    },
  );

  test('every int16 has its quotient in float32', () => {
    const x = Int16Array.from({ length: 2 ** 16 }, (_, i) => i);
    for (const d of DIVISORS.slice(0, 9)) {
      const got = vectorize(`(x) => x / ${d}`, { type: 'float32' })(x);
      expect(got.findIndex((value, i) => !Object.is(value, Math.fround(x[i] / d)))).toBe(-1);
    }
  });
});
