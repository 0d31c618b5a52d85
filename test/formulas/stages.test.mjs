// The compiler's stages, from inside.

import { createRequire } from 'node:module';
import { vectorize } from 'lanewise';
import { expect, test, vi } from 'vitest';
import { addon } from '../support/addon.mjs';
import { randomFormula } from '../support/formulas.mjs';
import { Random } from '../support/random.mjs';
import { CLASSES, cornerArray, randomStoreOptions, stored, withOneNaN } from '../support/storing.mjs';
import { sameBytes } from '../sweep/memory.mjs';

const require = createRequire(import.meta.url);
const { parseFormula } = require('../../dist/formula/parse/index.js');

/** Whether a value that follows from a load has 64 bits. The others are computed once for a call. */
function hasWideLanes(text) {
  const varying = new Set();
  return Array.from(text.matchAll(/^(v\d+): (\w+) = (.*)$/gm)).some(([, name, type, rest]) => {
    if (rest.startsWith('load') || rest.match(/v\d+/g)?.some((operand) => varying.has(operand))) varying.add(name);
    return varying.has(name) && /[if]64/.test(type);
  });
}

/** What a kernel gives, and the width of its program's lanes. */
function run(text, options, args) {
  const kernel = vectorize(text, options);
  return { laneBytes: hasWideLanes(kernel.explain(...args)) ? 8 : 4, bits: withOneNaN(kernel(...args), options.type) };
}

test('parsing turns variables and branches into choices, and drops what is unused', () => {
  const show = (term) =>
    term.kind === 'operation'
      ? `(${term.operator} ${term.args.map(show).join(' ')})`
      : (term.value ?? `$${term.source}`);
  const { results, terms } = parseFormula(
    'vectorize',
    '(a, b) => { let c = a, d = a * b; if (a < 0) return 0; if (b) c += b; return c; }',
  );
  expect(results.map(show)).toEqual(['(?: (< $0 0) 0 (?: $1 (+ $0 $1) $0))']);
  expect(terms.filter(({ operator }) => operator === '*')).toEqual([]);
});

test.each([
  ['(a, b) => a * b - a + 7', 'uint8', 'int32', 4],
  ['(a, b) => a * b', 'int16', 'float32', 4],
  ['(a, b) => 1 / (a * b)', 'int8', 'float32', 4],
  ['(a, b) => (a + b) ^ (a - b) >>> 3', 'int32', 'uint32', 4],
  ['(a, b) => (a * b) | 0', 'int32', 'int32', 8],
  ['(a, b) => a + b === 0 ? -1 : (a - b) / (a + b)', 'uint16', 'float32', 4],
  ['(a, b) => Math.max(Math.sqrt(a), -Math.abs(a * b))', 'float32', 'float32', 4],
  ['(a, b) => (a === 0 ? b : a != 0 && b == 0 ? 1 : 2)', 'float32', 'float32', 4],
  ['(a, b) => a * b + a', 'float32', 'float32', 8],
  ['(a, b) => a < 0.1 || 0.3 <= b || b > 1e300 || a <= -1e-300 ? a : b', 'float32', 'float32', 4],
  ['(a, b) => Math.round((a + b) / 2) + (a % 8 < 0)', 'uint16', 'int16', 4],
  ['(a, b) => Math.floor(a) < Math.ceil(b)', 'float32', 'uint8', 4],
  ['(a, b) => [(a / 255 - 0.4) / 0.3, Math.exp(b / 50)]', 'uint8', 'float32', 4],
  ['(a, b) => Math.tanh(a / 9) * 99 + Math.sin(a) | b', 'int8', 'int16', 4],
  ['(a, b) => Math.sqrt((a >> 24) / 3) / 7', 'int32', 'float16', 4],
  ['(a, b) => [(a - 3) / 127, 1 - b / 3]', 'int8', 'float32', 4],
  ['(a, b) => a', 'float32', 'uint8clamped', 4],
  ['(a, b) => a * 255', 'float32', 'uint8clamped', 4],
  ['(a, b) => a * b', 'float32', 'uint8clamped', 4],
  ['(a, b) => a', 'float32', 'bfloat16', 4],
])('%s of %s to %s has lanes of %i bytes, and the bits that V8 gives', (text, from, type, laneBytes) => {
  const random = new Random(4);
  const [formula, args] = [
    new Function(`return ${text}`)(),
    [0, 1].map(() => cornerArray(random, CLASSES[from], 5000)),
  ];
  const values = Array.from(args[0], (a, i) => [formula(a, args[1][i])].flat().map(Number));
  expect(run(text, { type }, args)).toEqual({ laneBytes, bits: withOneNaN(stored(values.flat(), type, {}), type) });
});

test('many random formulas get narrow lanes, and keep the bits that V8 gives', () => {
  const random = new Random(6);
  let narrowed = 0;
  for (let round = 0; round < 1500; round++) {
    const Class = random.pick([Uint8Array, Int8Array, Int16Array, Uint16Array, Int32Array, Float32Array]);
    const { text, options, args, values } = randomFormula(random, Class, 150, 'numbers', 1);
    const type = random.pick(['float32', 'float32', 'int32', 'uint8', 'float16', 'float64']);
    Object.assign(options, { type }, randomStoreOptions(random, type));
    const { laneBytes, bits } = run(text, options, args);
    expect(sameBytes(bits, withOneNaN(stored(values.flat(), type, options), type)), text).toBe(true);
    narrowed += laneBytes === 4;
  }
  expect(narrowed).toBeGreaterThan(200);
});

test('a kernel compiles for each mix of types and of whole scalars, and not for each value', () => {
  const spy = vi.spyOn(addon, 'prepare');
  const kernel = vectorize((x, k) => (x > k ? 1 : 0));
  const firsts = [0, 0.5, NaN, -1, -1n, 2n ** 63n].flatMap((k) => [
    kernel(Int8Array.of(0), k)[0],
    kernel(Float32Array.of(1), k)[0],
  ]);
  expect(firsts).toEqual([0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 0, 0]);
  for (let k = -200; k < 200; k += 0.25) expect(kernel(Int8Array.of(7), k)[0]).toBe(7 > k ? 1 : 0);
  expect(spy.mock.calls.length).toBeLessThanOrEqual(8);
  spy.mockRestore();
});
