// Bytes and other integers: their bits are V8's in any lanes, and usual formulas get the instructions that were made for them.

import { configure, indexed, runtime, vectorize } from 'lanewise';
import { afterEach, describe, expect, test } from 'vitest';
import { IDIOMS } from '../support/integers.mjs';
import { Random } from '../support/random.mjs';
import { checkIdioms, checkIntegers } from '../sweep/integers.mjs';

const { tier, tiers, jit } = runtime();
const random = new Random(41);
const [bytes, others] = random.list(2, () => random.array(Uint8Array, 4096));
const operationsIn = (text) =>
  Array.from(text.matchAll(/^\s*v\d+: (\w+) = (\w+)/gm), ([, type, op]) => `${op} ${type}`);

afterEach(() => configure({ tier, jit }));

// The random programs choose their own engines.
test.runIf(jit).each(tiers)('random programs give the bits that V8 gives, on %s', (each) => {
  configure({ tier: each });
  expect(checkIntegers(300, 2000)).toBe(1200);
});

test.each(['uint8', 'int8', 'uint16', 'int16'])('each idiom holds for all pairs of %s', (type) => {
  expect(checkIdioms(type)).toBe(IDIOMS.length);
});

test.each([
  ['Math.min(a + b, 255)', 'addSaturatedUnsigned i8'],
  ['a > b ? a - b : 0', 'subtractSaturatedUnsigned i8'],
  ['(a + b + 1) >> 1', 'averageUnsigned i8'],
  ['Math.round((a + b) / 2)', 'averageUnsigned i8'],
  ['a < b ? a : b', 'lesserUnsigned i8'],
])('%s is one instruction on bytes', (body, instruction) => {
  const text = vectorize(`(a, b) => ${body}`, { type: 'uint8' }).explain(bytes, others);
  expect(operationsIn(text)).toEqual(['load i8', 'load i8', instruction]);
});

test('a division by a constant or by a whole scalar is a multiplication', () => {
  for (const body of ['Math.floor((a * b) / 255)', '(a * b) % s']) {
    const operations = operationsIn(vectorize(`(a, b, s) => ${body}`, { type: 'uint8' }).explain(bytes, others, 77));
    expect(operations).toContain('multiplyHighUnsigned i16');
  }
});

test('a scalar may be whole in one call, and anything in the next', () => {
  const formula = (a, b, s) => Math.floor((a * s + b) / (s + 1));
  const kernel = vectorize(formula, { type: 'float64' });
  for (const s of [3, 255, 256, -1, 0.5, 70_000, -0, NaN, 2 ** 40, 3])
    expect(kernel(bytes, others, s)).toEqual(Float64Array.from(bytes, (a, i) => formula(a, others[i], s)));
});

describe('a small table', () => {
  const formula = (i, a, table) => table[a[i] & 63] ?? 7;
  const kernel = indexed(formula, { type: 'uint8' });

  test('is looked up in registers', () => {
    expect(operationsIn(kernel.explain(bytes.length, bytes, others.subarray(0, 64)))).toContain('lookUp i8');
  });

  test('may change its entries and its length between calls', () => {
    for (const length of [64, 64, 63, 16, 0, 65, 4000, 64]) {
      const table = random.array(Uint8Array, length);
      expect(kernel(bytes.length, bytes, table)).toEqual(bytes.map((_, i) => formula(i, bytes, table)));
    }
  });
});

describe("a loop's sum along a row", () => {
  const dot = (i, rows, query, n) => {
    let sum = 0;
    for (let j = 0; j < n; j++) sum += rows[i * n + j] * query[j];
    return sum;
  };
  const kernel = indexed(dot, { type: 'float64' });

  test('runs along the row for integers, and in its own order for floats', () => {
    const explained = (Class) => kernel.explain(64, new Class(64 * 64), new Class(64), 64);
    expect(explained(Int8Array)).toMatch(/adds up the loop's 64 turns/);
    expect(explained(Float32Array)).not.toMatch(/adds up/);
  });

  test.each([
    [Uint8Array, 255],
    [Int8Array, -128],
    [Int16Array, -32768],
    [Uint16Array, 65535],
  ])('overflows no partial sum of %o, even of %i alone', (Class, extreme) => {
    for (const n of [17, 1000, 40_000, 300_001]) {
      const [rows, query] = [new Class(3 * n).fill(extreme), new Class(n).fill(extreme)];
      const wanted = new Float64Array(3).fill(n * extreme * extreme);
      expect(kernel(3, rows, query, n)).toEqual(wanted);
      expect(vectorize((a, b) => a * b).sum(rows, query, { components: n, axis: 1 })).toEqual(wanted);
    }
  });
});
