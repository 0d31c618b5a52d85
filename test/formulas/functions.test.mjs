// The functions that are within 4 ULP, as formulas. test/native/accuracy.cc measures their errors.

import lanewise, { vectorize } from 'lanewise';
import { describe, expect, test } from 'vitest';
import { Random } from '../support/random.mjs';
import { cornerArray, withOneNaN } from '../support/storing.mjs';

const UNARY = 'exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh cbrt'.split(
  ' ',
);
const FORMULAS = [
  ...UNARY.map((name) => `(x, y) => Math.${name}(x)`),
  ...['pow', 'atan2', 'hypot'].map((name) => `(x, y) => Math.${name}(x, y)`),
  ...['x ** y', 'x ** 3', 'x ** -1', 'x ** 0.5', '2 ** x', 'Math.hypot(x)', 'Math.hypot(x, y, 1)'].map(
    (body) => `(x, y) => ${body}`,
  ),
];
const SPECIAL = [0, 0.5, 1, 2, 3, 1e30, Infinity, NaN].flatMap((value) => [value, -value]);

describe.each([
  ['float64', Float64Array, 2 ** -52, 5e-324],
  ['float32', Float32Array, 2 ** -23, 2 ** -149],
])('in %s', (type, Class, epsilon, least) => {
  const random = new Random(9);
  const [x, y] = [SPECIAL.flatMap((value) => SPECIAL.map(() => value)), SPECIAL.flatMap(() => SPECIAL)].map(
    (specials) => Class.from([...specials, ...cornerArray(random, Class, 3000)]),
  );

  test.each(FORMULAS)(
    "%s has the language's special values, is near V8's others, and has the same bits on every tier",
    (text) => {
      const formula = new Function(`return ${text}`)();
      const [first, ...others] = lanewise.runtime().tiers.map((tier) => {
        lanewise.configure({ tier });
        return vectorize(text, { type, precision: type })(x, y);
      });
      const wrong = [...x.keys()].filter((i) => {
        const [wanted] = Class.of(formula(x[i], y[i]));
        if (wanted === 0 || !Number.isFinite(wanted)) return !Object.is(first[i], wanted);
        return !(Math.abs(first[i] - wanted) <= 4 * Math.max(least, Math.abs(wanted) * epsilon));
      });
      expect(wrong.map((i) => [x[i], y[i], first[i]])).toEqual([]);
      for (const other of others)
        expect(Buffer.from(withOneNaN(other, type).buffer).equals(Buffer.from(withOneNaN(first, type).buffer))).toBe(
          true,
        );
    },
  );

  test('whole powers and their logarithms are exact', () => {
    const n = Class.from({ length: 11 }, (_, i) => i);
    const apply = (text, ...args) => vectorize(text, { type, precision: type })(...args);
    expect(apply('(n) => Math.cbrt(-(n * n * n) * 729)', n)).toEqual(n.map((i) => -9 * i));
    for (const [base, log] of [
      [2, 'log2'],
      [10, 'log10'],
    ]) {
      const powers = n.map((i) => Number(BigInt(base) ** BigInt(i)));
      expect([apply('(b, n) => b ** n', base, n), apply(`(x) => Math.${log}(x)`, powers)]).toEqual([powers, n]);
    }
  });
});
