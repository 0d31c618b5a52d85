// Bigints, local arrays and the option `from`, in random formulas and in those that users write first.

import { configure, convert, indexed, runtime, vectorize } from 'lanewise';
import { afterEach, expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { Random } from '../support/random.mjs';
import { checkBigints } from '../sweep/bigints.mjs';

const { tier, tiers, jit } = runtime();
const random = new Random(64);

afterEach(() => configure({ tier, jit }));

// The random programs choose their own engines.
test.runIf(jit).each(tiers)('on %s, V8 agrees with random formulas, in values and in errors', (each) => {
  configure({ tier: each });
  const tally = { ended: 0, threw: 0 };
  checkBigints(120, 1000, tally);
  expect(tally.threw).toBeGreaterThan(0);
  expect(tally.ended).toBeGreaterThan(5 * tally.threw);
});

onEveryTier(() => {
  const ids = random.array(BigInt64Array, 300);

  test('splitmix64 gives the published sequence', () => {
    const splitmix = indexed((i, seed) => {
      let z = BigInt.asUintN(64, seed + BigInt(i + 1) * 0x9e3779b97f4a7c15n);
      z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
      z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
      return z ^ (z >> 31n);
    });
    expect(splitmix(3, 0n)).toEqual(BigUint64Array.of(0xe220a8397b1dcdafn, 0x6e789e6aa1b965f4n, 0x06c45d188009454fn));
  });

  test('a result wraps as a store into its class does', () => {
    const formula = (n) => n * n - (n << 3n);
    expect(vectorize(formula)(ids)).toEqual(ids.map(formula));
  });

  test('only an item that divides by 0n, and is not masked out, throws', () => {
    const divisors = BigInt64Array.of(3n, 0n, -2n);
    const quotient = vectorize((d) => 10n / d);
    expect(() => quotient(divisors)).toThrow(RangeError);
    expect(quotient.sum(divisors, { mask: Uint8Array.of(1, 0, 1) })).toBe(-2n);
    expect([...vectorize((d) => (d ? 10n / d : 0n))(divisors)]).toEqual([3n, 0n, -5n]);
  });

  test('a table of 64-bit integers is read in loops', () => {
    const few = BigInt64Array.of(5n, 6n);
    const last = indexed((i, table, none) => {
      let id = 0n;
      for (let j = 0; j < i; j++) id = table[j] ?? none;
      return id;
    });
    expect([...last(4, few, -1n)]).toEqual([0n, 5n, 6n, -1n]);
    const isKnown = vectorize('(v) => { for (const id of few) if (id == v) return 1; return 0; }', {
      uses: () => [few],
    });
    expect([...isKnown(Int8Array.of(4, 6))]).toEqual([0, 1]);
  });

  test('a table may be absent', () => {
    const add = indexed((i, row, above) => row[i] + (above ? above[i] : 0));
    const row = Uint8Array.of(1, 2);
    expect([Uint8Array.of(10, 20), null, undefined].map((above) => [...add(2, row, above)])).toEqual([
      [11, 22],
      [1, 2],
      [1, 2],
    ]);
  });

  test('a variable may start undefined', () => {
    const greatest = vectorize((a, b) => {
      let best;
      for (const v of [a, b]) if (best === undefined || v > best) best = v;
      return best;
    });
    expect([...greatest(Int8Array.of(5, 2), Int8Array.of(3, 4))]).toEqual([5, 4]);
  });

  test('triangular loops sort a local array', () => {
    const median = indexed((i, x) => {
      const a = new Uint8Array(25);
      for (let j = 0; j < 25; j++) a[j] = x[i + j];
      for (let pass = 0; pass < 25; pass++)
        for (let j = 0; j < 24 - pass; j++) if (a[j] > a[j + 1]) [a[j], a[j + 1]] = [a[j + 1], a[j]];
      return a[12];
    });
    const x = random.array(Uint8Array, 324);
    expect([...median(300, x)]).toEqual(Array.from({ length: 300 }, (_, i) => x.slice(i, i + 25).sort()[12]));
  });

  test('half floats are read from their words, and from the bytes of a file at any offset', () => {
    const [words, values] = [Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7c00), [1, -2.5, 2 ** -24, Infinity]];
    const file = Buffer.concat([Buffer.of(9), Buffer.from(words.buffer)]).subarray(1);
    for (const halves of [words, file]) {
      expect([...convert(halves, 'float64', { from: 'float16' })]).toEqual(values);
      expect([...vectorize((v) => v, { from: 'float16' })(halves)]).toEqual(values);
      const reversed = indexed((i, x) => x[x.length - 1 - i], { from: 'float16' });
      expect([...reversed(4, halves)]).toEqual(values.toReversed());
      const dot = vectorize((v, q) => v * q, { from: ['float16', undefined] });
      expect([...dot.sum(halves, Float32Array.of(2, 1), { components: 2, axis: 1 })]).toEqual([-0.5, Infinity]);
    }
  });
});

test('bytes that end within an element', () => {
  expect(() => vectorize((v) => v, { from: 'float32' })(new Uint8Array(6))).toThrow(RangeError);
});
