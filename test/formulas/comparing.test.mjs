// Conditions that are joined, which a program does with fewer comparisons or under a mask.

import { vectorize } from 'lanewise';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { Random } from '../support/random.mjs';
import { cornerArray } from '../support/storing.mjs';

const random = new Random(41);
const BOUNDS = [-(2 ** 31), 1 - 2 ** 31, -5, 0, 1, 2, 2 ** 31 - 2, 2 ** 31 - 1];

function expectAsLoop(text, x, y) {
  const formula = new Function(`return ${text}`)();
  expect(vectorize(text, { type: 'uint8' })(x, y), text).toEqual(Uint8Array.from(x, (v, i) => formula(v, y[i])));
}

onEveryTier(() => {
  test('a range of integers has its ends, however wide or empty it is', () => {
    const x = Int32Array.from({ length: 200 }, (_, i) => BOUNDS[i % BOUNDS.length] + (i % 3) - 1);
    const y = x.map(() => random.between(-1, 1));
    for (const low of BOUNDS) {
      for (const high of BOUNDS) {
        expectAsLoop(`(x, y) => y < 1 && x >= ${low} && x < ${high}`, x, y);
        expectAsLoop(`(x, y) => x <= ${high} && x > ${low} || y > ${low} && x < ${high}`, x, y);
      }
    }
  });

  test.each([Int32Array, BigInt64Array, Float32Array, Float64Array])('a negated comparison of %o', (Class) => {
    const [x, others] = [0, 1].map(() => cornerArray(random, Class, 300));
    const y = others.map((value, i) => (i % 3 ? value : x[i]));
    const one = Class === BigInt64Array ? '1n' : '1';
    for (const relation of ['<', '<=', '>', '>=', '===', '!=='])
      for (const right of ['y', one]) expectAsLoop(`(x, y) => !(x ${relation} ${right}) && y > ${one}`, x, y);
  });
});

test('a range of integers takes one comparison', () => {
  const text = vectorize((x, y) => y > 0 && x >= 18 && x < 65).explain(Int8Array.of(1), Int8Array.of(1));
  expect(text.match(/= less /g)).toHaveLength(2);
});
