// Every rule of the compiler, and every way to narrower lanes, must rewrite some formula that is held against V8.

import { createRequire } from 'node:module';
import { convert, indexed, vectorize } from 'lanewise';
import { expect, test, vi } from 'vitest';
import * as compiler from '../../lib/formula/compile.ts';
import { ALL_WAYS } from '../../lib/formula/lanes/index.ts';
import { EXPANSIONS, SIMPLIFICATIONS, SPELLINGS } from '../../lib/formula/passes/rules.ts';
import { randomFormula } from '../support/formulas.mjs';
import { randomLoop } from '../support/looping.mjs';
import { Random } from '../support/random.mjs';
import { cornerArray, randomStoreOptions, stored, withOneNaN } from '../support/storing.mjs';
import { checkIntegers } from '../sweep/integers.mjs';
import { checkUnevenLoops } from '../sweep/matrices.mjs';
import { sameBytes } from '../sweep/memory.mjs';

// The package's compiler is joined into one file, whose rules nothing can reach. So kernels get the one from the source.
const require = createRequire(import.meta.url);
require.cache[require.resolve('../../dist/formula/compile.js')] = { exports: compiler, loaded: true };
vi.mock('../../lib/run.ts', async () =>
  (await import('node:module')).createRequire(import.meta.url)('../../dist/run.js'),
);

const CLASSES = [Uint8Array, Int16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
const unused = new Set();
for (const [list, rules] of Object.entries({ SIMPLIFICATIONS, SPELLINGS, EXPANSIONS }))
  rules.forEach((rule, i) => {
    const [name, { rewrite }] = [`${list}[${i}], of ${rule.op}`, rule];
    unused.add(name);
    rule.rewrite = (g, node) => {
      const result = rewrite(g, node);
      if (result) unused.delete(name);
      return result;
    };
  });

// A way counts once its recipe is chosen.
for (const [i, way] of ALL_WAYS.entries()) {
  const [name, { recipeFor }] = [`ALL_WAYS[${i}], of ${way.op}`, way];
  unused.add(name);
  way.recipeFor = (...given) => {
    const recipe = recipeFor(...given);
    const build = (...args) => {
      unused.delete(name);
      return recipe.build(...args);
    };
    return recipe && { ...recipe, build };
  };
}

function check(text, got, values, options = { type: 'float64' }) {
  const wanted = stored(values.flat(), options.type, options);
  const [left, right] = [got, wanted].map((array) => withOneNaN(array, options.type));
  expect(sameBytes(left, right), text).toBe(true);
}

const nearest = (type, saturate) => ({ type, rounding: 'nearest', saturate });
/** What random formulas seldom come to, with the class of the arrays `a` and `b`, and how it is stored. `s` is 3. */
const RARE = [
  ['Math.floor(a / 7)'],
  ['Math.trunc(a / 7)'],
  ['Math.trunc(a / 3000000)'],
  ['(a / 7) | 0'],
  ['b > a && a > -5 && a < 90'],
  ['b > a && a < 90 && a > -5'],
  ...[Int16Array, Uint16Array].map((Class) => ['a >> s', Class, { type: 'int16' }]),
  ['a', Float32Array, nearest('int32')],
  ...['a / b', 'Math.sqrt(a * a + b * b)'].map((body) => [body, Uint8Array, nearest('int16')]),
  ...['int16', 'uint8clamped'].map((type) => ['(a + b) * Math.fround(0.7)', Uint8Array, nearest(type)]),
  ...['int8', 'uint8'].map((type) => ['a * b', Float32Array, nearest(type, true)]),
];

test('every rule is used, and keeps the bits that V8 gives', () => {
  const random = new Random(31);
  for (let round = 0; round < 500; round++) {
    const { text, options, args, values } = randomFormula(random, random.pick(CLASSES), 40, 'numbers', 1);
    const type = random.pick(['float64', 'float32', 'int32', 'int16', 'uint8clamped']);
    Object.assign(options, { type }, randomStoreOptions(random, type));
    check(text, vectorize(text, options)(...args), values, options);
  }
  for (let round = 0; round < 100; round++) {
    const { text, args, values } = randomLoop(new Random(round));
    check(text, indexed(text, { type: 'float64' })(...args), values);
  }
  checkIntegers(1500);
  checkUnevenLoops(20);
  for (const [body, Class = Int32Array, options = { type: 'float64' }] of RARE) {
    const [text, args] = [`(a, b, s) => ${body}`, random.list(2, () => cornerArray(random, Class, 2000))];
    const formula = new Function(`return ${text}`)();
    const values = Array.from(args[0], (a, i) => Number(formula(a, args[1][i], 3)));
    check(text, vectorize(text, options)(...args, 3), values, options);
  }
  const [at, table] = [
    cornerArray(random, Int32Array, 2000).map((v, i) => (i % 2 ? v : v % 9)),
    random.array(Uint8Array, 30),
  ];
  const pixel = (i, at, table) => table[4 * at[i]] + table[4 * at[i] + 3];
  check(
    `${pixel}`,
    indexed(pixel)(2000, at, table),
    Array.from(at, (_, i) => pixel(i, at, table)),
  );
  const brains = Uint16Array.of(0x3f80, 0xc049, 0x8000);
  expect(convert(brains, 'bfloat16', { from: 'bfloat16' })).toEqual(brains);
  expect([...unused]).toEqual([]);
});
