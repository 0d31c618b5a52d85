// Blocks of rows, panels, skipped branches and packed items: they keep V8's bits, and usual loops get them.

import { configure, indexed, runtime, vectorize } from 'lanewise';
import { afterEach, describe, expect, test } from 'vitest';
import { workOf } from '../support/addon.mjs';
import { valuesOver } from '../support/matrices.mjs';
import { Random } from '../support/random.mjs';
import { demandSame } from '../sweep/integers.mjs';
import { checkBranches, checkProducts, checkUnevenLoops, withSlowClock } from '../sweep/matrices.mjs';

const { tier, tiers, jit, threads } = runtime();
const random = new Random(43);
const fractions = (Class, length) => Class.from({ length }, () => random.between(-999, 999) / 997);

afterEach(() => configure({ tier, jit, threads }));

// The random programs choose their own engines.
describe.runIf(jit).each(tiers)('on %s, V8 agrees with', (each) => {
  test.each([
    ['random products', checkProducts, 150],
    ['random branches', checkBranches, 60],
    ['random uneven loops', checkUnevenLoops, 40],
  ])('%s', (_, check, seeds) => {
    configure({ tier: each });
    expect(check(seeds, 1000)).toBe(seeds);
  });
});

describe('a matrix product', () => {
  const productOf = (subscript) =>
    `([y, x], a, b, n, w) => { let s = 0; for (let k = 0; k < n; k++) s += a[y * n + k] * b[${subscript}]; return s; }`;

  test.each(
    ['k * w + x', 'x * n + k'].flatMap((subscript) => [Float32Array, Float64Array].map((Class) => [subscript, Class])),
  )('by b[%s] of %o has the bits of its loop, whatever the sizes and the threads', (subscript, Class) => {
    const [kernel, formula] = [indexed(productOf(subscript)), new Function(`return ${productOf(subscript)}`)()];
    for (const [height, width, n] of [
      [3, 40, 9],
      [41, 75, 257],
      [18, 1024, 20],
      [23, 64, 513],
      [7, 17, 256],
    ]) {
      configure({ threads: random.between(1, 3) });
      const args = [fractions(Class, height * n), fractions(Class, n * width), n, width];
      expect(kernel([height, width], ...args)).toEqual(
        Float64Array.from(valuesOver([height, width], formula, args).flat()),
      );
    }
  });

  test('has blocks of rows, and gathers nothing, even from a transposed factor', () => {
    const text = indexed(productOf('x * n + k')).explain(
      [64, 64],
      new Float64Array(4096),
      new Float64Array(4096),
      64,
      64,
    );
    expect([/transposed/.test(text), /= read/.test(text), /blocks of 4/.test(text)]).toEqual([
      true,
      false,
      tier !== 'wasm',
    ]);
  });

  test.runIf(tiers.includes('wasm') && tier !== 'wasm')('keeps its answer when the tier changes between calls', () => {
    const [kernel, args] = [
      indexed(productOf('k * w + x')),
      [[300, 300], fractions(Float64Array, 900), fractions(Float64Array, 900), 3, 300],
    ];
    const first = kernel(...args);
    configure({ tier: 'wasm' });
    expect(kernel(...args)).toEqual(first);
  });
});

test('only a costly branch is skipped', () => {
  const skips = (formula) => /^when /m.test(vectorize(formula).explain(new Float64Array(99)));
  expect([(x) => (x > 0 ? Math.exp(x) + Math.log(x) : 0), (x) => (x > 0 ? x * x + 1 : 0)].map(skips)).toEqual([
    true,
    false,
  ]);
});

describe('items that take very different numbers of turns', () => {
  const kernel = () =>
    vectorize((n) => {
      let turns = 0;
      while (turns < n) turns++;
      return turns;
    });
  /** How often the third call runs a program. */
  const runsOf = (counting, turns) => {
    configure({ threads: 1 });
    const call = () => demandSame(counting(turns), turns);
    withSlowClock(() => [call(), call()]);
    return workOf(call).names.filter((name) => name === 'evaluate').length;
  };

  test('are packed, but not those whose neighbours are alike', () => {
    expect(
      runsOf(
        kernel(),
        Int32Array.from({ length: 4000 }, (_, i) => (i % 16 === 5 ? 900 : 1)),
      ),
    ).toBe(2);
    expect(
      runsOf(
        kernel(),
        Int32Array.from({ length: 4000 }, (_, i) => (i < 2000 ? 900 : 1)),
      ),
    ).toBe(1);
  });

  test('are packed from the first call on if that is large, in chunks', () => {
    configure({ threads: 1 });
    const [counting, turns] = [
      kernel(),
      Int32Array.from({ length: 300_001 }, (_, i) => (i % 13 === 5 ? 500 + (i % 7) : i % 3)),
    ];
    expect(workOf(() => demandSame(counting(turns), turns)).names).toContain('nonzero');
  });

  test('still meet the limit on turns', () => {
    const endless = vectorize((n) => {
      while (n !== 0) n -= 2;
      return n;
    });
    const turns = Int32Array.from({ length: 4000 }, (_, i) => (i % 16 === 5 ? 900 : 2));
    withSlowClock(() => [endless(turns), endless(turns)]);
    expect(() => endless(turns.with(7, 1))).toThrow(/turned more than/);
  });
});

describe('explain', () => {
  const startOf = (text) => text.slice(0, text.search(/^(v0|access 0):/m));

  test('names a gather, a plain array and doubles, each with its way out', () => {
    const text = indexed((i, at, prices) => prices[at[i]]).explain(99, new Int32Array(99), Array(900).fill(1));
    expect(startOf(text)).toMatch(
      /`prices` is a plain array.* Pass a typed array\.\nGathering from `prices`.* Store the values in/,
    );
    expect(startOf(vectorize((x) => x * 0.1 + 2).explain(new Float32Array(99)))).toMatch(/in doubles.*Math\.fround/);
  });

  test('names nothing once those ways are taken', () => {
    const texts = [
      indexed((i, at, prices) => prices[at[i]], { type: 'float32' }).explain(
        99,
        new Uint8Array(99),
        new Float32Array(256),
      ),
      vectorize((x) => x * 0.1 + 2, { precision: 'float32', type: 'float32' }).explain(new Float32Array(99)),
    ];
    for (const text of texts)
      expect(startOf(text)).toMatch(jit ? /^Generated[^\n]*\n$/ : /^Interpreted.*setting jit[^\n]*\n$/);
  });
});
