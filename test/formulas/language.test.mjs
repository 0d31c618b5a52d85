// What a formula may say, and how a kernel takes its arguments.

import { compare, vectorize } from 'lanewise';
import { describe, expect, test } from 'vitest';
import { node } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';
import { FORMULAS } from '../support/samples.mjs';
import { cornerArray } from '../support/storing.mjs';

const random = new Random(2);
const [x, y] = [0, 1].map(() => cornerArray(random, Float64Array, 300));
const functionOf = (text) => new Function(`return ${text}`)();
const loop = (formula) => x.map((a, i) => formula(a, y[i]));

test.each(FORMULAS)('%s', (text) => {
  const formula = functionOf(text);
  expect(vectorize(formula, { type: 'float64' })(x, y)).toEqual(loop(formula));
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

  test('have the type of the option, else of out, else their own', () => {
    const formula = (v) => v * 100.5;
    expect(vectorize(formula, { type: 'float32' })(pair)).toEqual(Float32Array.of(301.5, -402));
    expect(vectorize(formula)(pair, { out: Buffer.alloc(2) })).toEqual(Buffer.of(45, 110));
    expect(vectorize((v) => v)(pair)).toEqual(Float64Array.of(3, -4));
    expect(vectorize((v, least) => (v > least ? v : 0))(BigUint64Array.of(2n ** 63n, 1n), 5n)).toEqual(
      BigUint64Array.of(2n ** 63n, 0n),
    );
  });

  test('are clamped into any array of bytes, if the option says so', () => {
    const brighten = vectorize((v) => [v * 100.5, 10.5], { type: 'uint8clamped', planar: true });
    for (const out of [Buffer.alloc(4), new Uint8Array(4), [Buffer.alloc(2), new Uint8ClampedArray(2)]])
      expect([brighten(pair, { out })].flat().flatMap((bytes) => [...bytes])).toEqual([255, 0, 10, 10]);
    expect([...brighten(pair, { out: new Int8Array(4) })]).toEqual([-1, 0, 10, 10]);
  });

  test.each([
    ['int16', Buffer.alloc(2), 'an Int16Array'],
    ['float32', new Float64Array(2), 'a Float32Array'],
    ['uint8', new Uint8ClampedArray(2), 'a Uint8Array'],
    ['float16', new Int16Array(2), 'a Uint16Array'],
    ['uint8clamped', new Uint16Array(2), 'a Uint8ClampedArray'],
  ])('of the type %s refuse an out of another, and leave it alone', (type, out, wanted) => {
    expect(() => vectorize((v) => v, { type })(pair, { out })).toThrow(`out must be ${wanted}`);
    expect([...out]).toEqual([0, 0]);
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
    const parts = () => Object.keys(require.cache).filter((file) => /acorn|formula.compile/.test(file)).length;
    console.log(parts(), vectorize('(x) => x + 1')(Int8Array.of(1))[0], parts())`;
  expect(node(['--disallow-code-generation-from-strings', '-e', script]).stdout).toBe('0 2 2');
});

test('a private method is a formula too', () => {
  const formula = new Function(
    'class Gain { static #twice(v) { return 2 * v; } static f = Gain.#twice; } return Gain.f',
  )();
  expect([...vectorize(formula)(Int8Array.of(1, 3))]).toEqual([2, 6]);
});

test('a numeric subscript is a component where the option has room for it, and else a key', () => {
  const [pixel, year] = [Int8Array.of(1, 2), Int8Array.of(10)];
  const run = (text, components, ...args) => vectorize(text, { components })(...args)[0];
  expect(run('(p) => p[1] - p[0]', 2, pixel)).toBe(1);
  expect(run('({ 1: g }) => g', 2, pixel)).toBe(2);
  expect(run('(p) => p[1] - p[0]', undefined, [1, year])).toBe(9);
  expect(run('(p, row) => p[1] + row[2024] + row.k', 2, pixel, { 2024: year, k: 100 })).toBe(112);
  expect(run('(row) => row[2024][1] + row[7].k', 2, { 2024: pixel, 7: { k: 100 } })).toBe(102);
});

test('a bigint constant may pass 64 bits on its way', () => {
  const isGreatest = vectorize('(v) => v === (2n ** 64n * 2n ** 64n >> 64n) - 1n', { type: 'uint8' });
  expect([...isGreatest(BigUint64Array.of(0n, 2n ** 64n - 1n))]).toEqual([0, 1]);
});
