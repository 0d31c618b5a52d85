// Formulas after real build tools. V8 running the text as written is the oracle.

import { createRequire } from 'node:module';
import { indexed, vectorize } from 'lanewise';
import { describe, expect, test } from 'vitest';
import { OBSCURING_TOOLS, TOOLS } from '../support/build-tools.mjs';
import { thrownBy } from '../support/expect.mjs';
import { randomFormula } from '../support/formulas.mjs';
import { Random } from '../support/random.mjs';
import { FORMULAS } from '../support/samples.mjs';
import { cornerArray } from '../support/storing.mjs';

const random = new Random(5);
const [x, y] = [0, 1].map(() => cornerArray(random, Float64Array, 100));
const ids = BigInt64Array.of(-5n, 255n, 2n ** 53n + 1n, 2n ** 53n + 2n);
const functionOf = (text) => new Function(`return ${text}`)();

function caseOf(text, args, rowAt, components) {
  const formula = functionOf(text);
  const values = Array.from({ length: ids.length }, (_, i) => formula(...rowAt(i)));
  return { text, args, options: { components }, values };
}
const overRows = (text, row, components) =>
  caseOf(
    text,
    [row],
    (i) => [Object.fromEntries(Object.entries(row).map(([key, column]) => [key, column[i]]))],
    components,
  );
const [p, q, rgba] = [x.subarray(0, 4), y.subarray(0, 4), Uint8Array.from({ length: 16 }, (_, i) => 7 * i)];
const overPixels = (text) => caseOf(text, [rgba, { gain: 10 }], (i) => [rgba.subarray(4 * i), { gain: 10 }], 4);

const CASES = [
  ...FORMULAS.map((text) => ({ text, args: [x, y], values: Array.from(x, (a, i) => functionOf(text)(a, y[i])) })),
  overRows("(row) => (row['near-ir'] - row['red']) / row.red", { 'near-ir': p, red: q }),
  overRows("({ '2023': a, '2024': b }) => b - a", { 2023: p, 2024: q }),
  overRows("(row) => row['0'] + row['-1'] * row['1.5']", { 0: p, '-1': q, 1.5: p }),
  overRows('({ id }) => id > 9007199254740993n || id === -5n || id == 0xffn || id > 2n ** 62n', { id: ids }),
  overPixels('([r, g, b, a], { gain, unused }) => [g * gain, r]'),
  overPixels('(pixel, { gain }) => { const [r, , b] = pixel; return r + b * gain; }'),
  // A minifier folds constants in float64, so only that precision is sure to keep its bits.
  ...random
    .list(90, () => randomFormula(random, Float64Array, 20, 'numbers', random.pick([1, 1, 3])))
    .filter(({ options }) => options.precision === 'float64')
    // terser's time doubles with each term of a long sum.
    .filter(({ text }) => text.length < 500),
];

async function builtBy(tool, texts) {
  const box = {};
  const code = await tool(`${texts.map((text, i) => `box.f${i} = ${text};`).join('\n')}`);
  new Function('box', 'require', 'exports', code)(box, createRequire(import.meta.url), {});
  return Object.values(box);
}

/** For each case, 'right', or the formula as it was built, with what came of it. */
async function outcomesAfter(tool) {
  const formulas = await builtBy(
    tool,
    CASES.map(({ text }) => text),
  );
  return CASES.map(({ args, options, values }, i) => {
    const wanted = values.flat().map(Number);
    let got;
    const error = thrownBy(() => {
      got = vectorize(formulas[i], { ...options, type: 'float64' })(...args);
    });
    if (!got) return `${formulas[i]}: ${error}`;
    return got.length === wanted.length && wanted.every((value, j) => Object.is(got[j], value))
      ? 'right'
      : `${formulas[i]}: ${got}`;
  });
}

describe.each(Object.entries(TOOLS))('after %s', (_, tool) => {
  test('every formula gives the bits that it had', async () => {
    expect(new Set(await outcomesAfter(tool))).toEqual(new Set(['right']));
  });

  test('for…of still goes through a table', async () => {
    const texts = [
      '(i, t) => { let s = 0; for (const v of t) s += v * i; return s; }',
      '(i, t) => { let s = 0; for (s of t) if (s > i) break; return s; }',
      `(i, t) => { let s = 0; outer: for (const v of t) for (const [a, b] of [[1, 2], [3, v]]) {
        if (a > i) continue outer; for (const w of t) s += w * b; } return s; }`,
      '(i, t) => { switch (i) { case 1: for (const v of t) if (v > 2) return v; } return -1; }',
    ];
    const table = Int8Array.of(2, -1, 3, 7);
    for (const [k, formula] of (await builtBy(tool, texts)).entries())
      expect([...indexed(formula)(5, table)], `${formula}`).toEqual(
        [0, 1, 2, 3, 4].map((i) => functionOf(texts[k])(i, table)),
      );
  });

  test('a default value serves for undefined alone, or the error blames the build', async () => {
    const [formula] = await builtBy(tool, ['(v, k = 2) => v * k']);
    const act = () => [undefined, 0, 3].map((k) => vectorize(formula)(Int8Array.of(5), k)[0]);
    if (`${formula}`.includes('arguments')) expect(act).toThrow('raise its target');
    else expect(act()).toEqual([10, 0, 15]);
  });
});

test.each(Object.entries(OBSCURING_TOOLS))(
  'after %s, a formula is right or its error blames the build',
  async (_, tool) => {
    const others = (await outcomesAfter(tool)).filter((outcome) => outcome !== 'right');
    expect(others.length).toBeGreaterThan(0);
    expect(
      others.filter((outcome) => !/If a build tool wrote this.*pass the formula as a string/.test(outcome)),
    ).toEqual([]);
  },
);

test.each([
  '(0, tslib_1.__read)',
  '(0, _slicedToArray2["default"])',
  '_sliced_to_array._',
  '_slicedToArray$1',
  '(0,_babel_runtime_helpers_slicedToArray__WEBPACK_IMPORTED_MODULE_0__["default"])',
])('a bundler may call the helper for array patterns %s', (helper) => {
  const text = `function (_a) { var _b = ${helper}(_a, 2), r = _b[0], g = _b[1]; return r + 2 * g; }`;
  expect([...vectorize(text, { components: 2 })(Int8Array.of(1, 2))]).toEqual([5]);
});
