// What a formula may say, and how a kernel takes its arguments.

import { transformSync } from 'esbuild';
import { createInstrumenter } from 'istanbul-lib-instrument';
import { compare, vectorize } from 'lanewise';
import { minify_sync } from 'terser';
import { describe, expect, test } from 'vitest';
import { node } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';
import { cornerArray } from '../support/storing.mjs';

const random = new Random(2);
const [x, y] = [0, 1].map(() => cornerArray(random, Float64Array, 300));
const functionOf = (text) => new Function(`return ${text}`)();
const loop = (formula) => x.map((a, i) => formula(a, y[i]));

const FORMULAS = [
  'function named(a, b) { "use strict"; var c; if (a > b) { c = a; } else c = b; return c; }',
  '(a, b) => { let s = a; s += b; s *= 2; s %= 7; s **= 2; s >>>= 1; s ||= 3; s &&= s - 1; s++; return --s + s--; }',
  '(a, b) => { if (a < 0) return -1; else if (a < 1) { if (b > 0) return 2; b = 5; } const c = a + b; return c > 9 ? 9 : c; }',
  '(a, b) => { let t = 1; { let t = 2; a += t; } if (a > 3) { const t = 4; b = t; } return a + b + t; }',
  '(a, b) => { [a, b] = [b, a]; const [low, high] = a < b ? [a, b] : [b, a]; return high - 2 * low; }',
  '(a, b) => { const { abs, PI } = Math, M = Math; return abs(a) * PI + M.max(a, b, 1) + Math.min() * 0 === 0 ? 1 : (0, Math.sqrt)(b); }',
  '(a, b) => (a > 0 && (b = 1), a > 2 || (b += 2), b)',
  '(a, b) => { let Number = 2; if (a) if (b) Number = 3; return Number ** 2 + a ** 2 + 2 ** 8 + Infinity / Infinity !== 0; }',
  '(a, b) => (a > b) + (a === a) * 2 + ((a > 0 && b) === false) * 4 + ((b > 0) == 1) * 8',
];

test.each(FORMULAS)('%s', (text) => {
  const formula = functionOf(text);
  expect(vectorize(formula, { type: 'float64' })(x, y)).toEqual(loop(formula));
});

describe.each(
  Object.entries({
    terser: (code) => minify_sync(code, { toplevel: true, compress: { passes: 2, unsafe_arrows: true } }).code,
    esbuild: (code) => transformSync(code, { minify: true, keepNames: true, target: 'es2015', format: 'iife' }).code,
    'esbuild, unminified': (code) => transformSync(code, { target: 'es2015' }).code,
    Istanbul: (code) => createInstrumenter().instrumentSync(code, 'formula.js'),
    'Istanbul and terser': (code) =>
      minify_sync(createInstrumenter().instrumentSync(code, 'formula.js'), { toplevel: true }).code,
  }),
)('after %s', (name, rewrite) => {
  const rewritten = (text) => {
    const box = {};
    new Function('box', rewrite(`box.formula = ${text};`))(box);
    return box.formula;
  };

  // Minified for ES2015, `**` becomes a call of a variable that could be anything.
  test.each(FORMULAS.filter((text) => name !== 'esbuild' || !text.includes('**')))('%s', (text) => {
    expect(vectorize(rewritten(text), { type: 'float64' })(x, y)).toEqual(loop(functionOf(text)));
  });

  test('patterns with unused names', () => {
    const kernel = vectorize(rewritten('([r, g, b, a], { gain, unused }) => [g * gain, r]'), { components: 4 });
    expect([...kernel(Uint8Array.of(1, 2, 3, 4), { gain: 10 })]).toEqual([20, 1]);
  });
});

test('text, a method, and patterns as TypeScript writes them for ES5', () => {
  const forms = [
    '  ([a, b], { k }) => a + b * k; ',
    {
      f([a, b], { k }) {
        return a + b * k;
      },
    }.f,
    'function (_a, _b) { var a = _a[0], b = _a[1]; var k = _b.k; return a + b * k; } // done',
  ];
  for (const form of forms)
    expect([...vectorize(form, { components: [2, 1] })(Int8Array.of(1, 2), { k: 10 })]).toEqual([21]);
});

describe('results', () => {
  const pair = Int16Array.of(3, -4);

  test('have the type of out, else of the option, else their own', () => {
    const kernel = vectorize((v) => v * 100.5, { type: 'float32' });
    expect([kernel(pair), kernel(pair, { out: Buffer.alloc(2) })]).toEqual([
      Float32Array.of(301.5, -402),
      Buffer.of(45, 110),
    ]);
    expect(vectorize((v) => v)(pair)).toEqual(Float64Array.of(3, -4));
    expect(vectorize((v, least) => (v > least ? v : 0))(BigUint64Array.of(2n ** 63n, 1n), 5n)).toEqual(
      BigUint64Array.of(2n ** 63n, 0n),
    );
  });

  test('that are booleans make a mask, unless a type is asked for', () => {
    const isPositive = compare(pair, '>', 0);
    expect(vectorize((v) => v > 0)(pair)).toEqual(isPositive);
    expect(vectorize((a, b) => a && !b)(isPositive, false)).toEqual(isPositive);
    expect(vectorize((v) => v > 0, { type: 'float32' })(pair)).toEqual(Float32Array.of(1, 0));
  });

  test('go to a list of planes, which may be the inputs', () => {
    const [a, b] = [x.slice(), y.slice()];
    const out = [a, b];
    expect(vectorize((p, q) => [q, p], { planar: true })(a, b, { out })).toBe(out);
    expect(out).toEqual([y, x]);
  });

  test('come for each item of an argument that is never read', () => {
    expect(vectorize((_unused, k) => k + 1)(pair, 1)).toEqual(Float64Array.of(2, 2));
  });
});

test('formulas at the limits work', () => {
  const names = Array.from({ length: 64 }, (_, i) => `v${i}`);
  const wide = vectorize(`(${names}) => [${names.toReversed()}]`)(...names.map((_, i) => Int8Array.of(i, -i)));
  expect([wide[0], wide[63], wide[64]]).toEqual([63, 0, -63]);
  for (const text of [
    `(a, b) => a${' * 0.99 + b'.repeat(2048)}`,
    `(a, b) => { ${'a = a % 5 + (a > b);'.repeat(1365)} return a; }`,
    `(a, b) => ${'(1 - '.repeat(199)}a${')'.repeat(199)}`,
    `(a, b) => { ${Array.from({ length: 2000 }, (_, i) => `var v${i}=a*${i};`).join('')} return ${Array.from({ length: 2000 }, (_, i) => `v${1999 - i}`).join('+')} }`,
  ])
    expect(vectorize(text)(x, y)).toEqual(loop(functionOf(text)));
});

test('no text is evaluated, and the parser is loaded on first use', () => {
  const script = `const { vectorize } = require('lanewise');
    const parts = () => Object.keys(require.cache).filter((file) => /acorn|simplify/.test(file)).length;
    console.log(parts(), vectorize('(x) => x + 1')(Int8Array.of(1))[0], parts())`;
  expect(node(['--disallow-code-generation-from-strings', '-e', script]).stdout).toBe('0 2 2');
});
