// The interior of a call, and its edges. V8 running the same function is the oracle.

import { configure, indexed, unpackMask, vectorize } from 'lanewise';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { addon } from '../support/addon.mjs';
import { ENGINES } from '../support/programs.mjs';
import { Random } from '../support/random.mjs';
import { CLASSES } from '../support/storing.mjs';
import { Memory } from '../sweep/memory.mjs';
import { checkStencils } from '../sweep/nests.mjs';
import { checkSubscripts } from '../sweep/subscripts.mjs';

const fill = (Class, length, at) => Class.from({ length }, (_, i) => at(i));
const operationsIn = (text) => Array.from(text.matchAll(/^ *(?:v\d+: \w+ = )?([a-z]\w*)/gm), ([, name]) => name);

afterEach(() => vi.restoreAllMocks());

test('random stencils give what V8 gives, while their shapes, scalars and tables change', () => {
  const seen = { loadAccess: 0, 'by counter': 0, 'for the interior': 0 };
  checkStencils(120, (kernel, args) => {
    const program = kernel.explain(...args);
    for (const part of Object.keys(seen)) seen[part] += program.includes(part);
  });
  for (const [part, count] of Object.entries(seen)) expect(count, part).toBeGreaterThan(50);
});

test('random subscripts with quotients, clamps and wraps give what V8 gives', () => {
  expect(() => checkSubscripts(100, 200)).not.toThrow();
});

test('a divisor of 0 leaves a clamp beside it alone', () => {
  const kernel = indexed((i, a, n) => a[(i / n) | 0] + Math.min(i, 2));
  expect(kernel(4, Int8Array.of(7), 0)).toEqual(Float64Array.of(7, 8, 9, 9));
});

describe('spellings with the same bits have the same operations', () => {
  const [bytes, floats] = [new Uint8Array(4 * 6400), new Float32Array(6400)];
  const operationsOf = (kernel, ...args) =>
    operationsIn(kernel.explain(...args)).flatMap((name) =>
      name === 'access' ? [] : name.replace('loadAccess', 'load'),
    );
  test.each([
    ['(i, a) => a[i] + a[i]', [6400, floats], '(a) => a + a', floats],
    ['([y, x], a, w) => 2 * a[y * w + x]', [[100, 64], floats, 64], '(a) => 2 * a', floats],
    ['([y, x], a, w) => 2 * a[y * w + x]', [[1600, 4], floats, 4], '(a) => 2 * a', floats],
    ['([y, x, c], a, w) => 2 * a[(y * w + x) * 4 + c]', [[40, 40, 4], floats, 40], '(a) => 2 * a', floats],
    ['(i, a) => (a[i] / 255) ** 2.2', [6400, bytes], '(a) => (a / 255) ** 2.2', bytes],
    ['(i, a, channels) => a[channels * i + 1]', [6400, bytes, 4], '([, g]) => g', bytes, 4],
    ['(i, a) => a[i + i] - a[i + i + 1]', [3200, floats], '([a, b]) => a - b', floats, 2],
  ])('%s', (byIndex, args, byValue, x, components) => {
    const type = 'float32';
    expect(operationsOf(indexed(byIndex, { type }), ...args)).toEqual(
      operationsOf(vectorize(byValue, { type, components }), x),
    );
  });
});

test.each([
  ['clamped', 'Math.min(Math.max(x + dx, 0), w - 1)'],
  ['wrapped', '(x + dx + w) % w'],
  ['mirrored', 'Math.abs(x + dx)'],
  ['tested', '(x + dx < 0 || x + dx >= w ? x : x + dx)'],
])('a %s border leaves only loads and sums in the interior', (_, column) => {
  const kernel = indexed(
    `([y, x], z, w) => { let s = 0; for (let dx = -1; dx <= 1; dx++) s += z[y * w + ${column}]; return s; }`,
    {
      type: 'int32',
    },
  );
  const [program, edges] = kernel.explain([100, 200], new Uint8Array(20_001), 200).split('\n\n');
  expect(new Set(operationsIn(program))).toEqual(new Set(['access', 'loadAccess', 'add', 'extendUnsigned', 'store']));
  expect(edges).toMatch(/^That is for the interior, 0 to 99 by 1 to 19[89]\./);
});

test('a counted loop tests nothing, and computes no index', () => {
  const fir = indexed((i, x, taps) => {
    let total = 0;
    for (let k = 0; k < taps.length; k++) total += taps[k] * x[i + k];
    return total;
  });
  expect(fir.explain(100, new Float64Array(130), new Float64Array(31))).not.toMatch(/= (less|read|coordinate)|count\n/);
});

test.each(Object.values(CLASSES))('an element of %o serves a whole row', (Class) => {
  const table = Class.from(['5', '7', '100']);
  const got = indexed(`([y, x], table) => Number(table[y] ?? ${Class.name.startsWith('Big') ? '0n' : 0}) + x`)(
    [2, 40],
    table,
  );
  expect([...got]).toEqual([5, 7].flatMap((first) => Array.from({ length: 40 }, (_, x) => first + x)));
});

test('a table that alone gets shorter or longer between calls moves the interior', () => {
  const kernel = indexed((i, a) => a[i + 1] ?? -1);
  for (const length of [3001, 3001, 3001, 2990, 3001, 10, 3000]) {
    const [table, out] = [fill(Int32Array, length, (i) => i), new Int32Array(3000)];
    expect(kernel(3000, table, { out })).toEqual(fill(Int32Array, 3000, (i) => table[i + 1] ?? -1));
  }
});

test('an out that overlaps a table gets what a copy would give, at the edges too', () => {
  const [formula, x] = [(i, t) => (t[i - 1] ?? 9) + (t[i + 1] ?? 7), fill(Float64Array, 5000, (i) => i % 97)];
  const wanted = fill(Float64Array, x.length, (i) => formula(i, x));
  expect(indexed(formula)(x.length, x, { out: x })).toEqual(wanted);
});

test('a Bitmask as out keeps its neighbours, at the edges too', () => {
  const [formula, x] = [(i, t) => t[i - 1] < t[i + 1], fill(Int8Array, 3000, (i) => (i * 37) % 11)];
  const out = { bits: new Uint8Array(377).fill(255), offset: 3, length: x.length };
  indexed(formula)(x.length, x, { out });
  const wanted = fill(Uint8Array, 8 * 377, (bit) => (bit < 3 || bit >= 3003 ? 1 : formula(bit - 3, x)));
  expect(unpackMask({ bits: out.bits, offset: 0, length: wanted.length })).toEqual(wanted);
});

test('a call with a large scalar leaves the program of the usual calls as it was', () => {
  const [kernel, x] = [indexed((i, t, lag) => t[i + lag] ?? 0), new Float32Array(500)];
  const usual = kernel.explain(400, x, 3);
  kernel(400, x, 2 ** 35);
  expect(kernel.explain(400, x, 3)).toBe(usual);
  const used = indexed((i, t, lag) => t[i + lag] ?? 0);
  used(400, x, 2 ** 35);
  expect(used.explain(400, x, 3)).toBe(usual);
});

test('images of ever new sizes share a few programs', () => {
  const spy = vi.spyOn(addon, 'prepare');
  const formula = ([y, x], z, w) => z[y * w + Math.max(x - 1, 0)];
  const [kernel, random] = [indexed(formula), new Random(3)];
  for (let round = 0; round < 300; round++) {
    const [h, w] = [random.between(40, 200), random.between(70, 250)];
    const z = fill(Uint8Array, h * w, (i) => i);
    expect(kernel([h, w], z, w).every((value, i) => value === formula([Math.floor(i / w), i % w], z, w))).toBe(true);
  }
  expect(spy.mock.calls.length).toBeLessThan(7);
});

test('a few items with a long loop give the same as many do', () => {
  const x = fill(Float32Array, 300, (i) => i % 7);
  const lagged = (lag, t) => {
    let total = 0;
    for (let j = 0; j < 200; j++) total += t[j] * (t[j + lag] ?? 0);
    return total;
  };
  const turning = (n) => {
    let turns = 0;
    for (let rest = n; rest % 2 === 0; rest /= 2) turns++;
    return turns;
  };
  for (const engine of ENGINES) {
    configure(engine);
    for (const count of [1, 3, 7, 9, 15]) {
      const memory = new Memory(new Random(count));
      const [table, numbers] = [x.subarray(0, 199 + count), fill(Int32Array, count, (i) => 3 << i)].map((each) =>
        memory.place(each),
      );
      expect(indexed(lagged)(count, table)).toEqual(fill(Float64Array, count, (lag) => lagged(lag, table)));
      expect(vectorize(turning)(numbers)).toEqual(Float64Array.from(numbers, turning));
    }
  }
});
