// Loops, tables and `indexed`. V8 running the same function is the oracle, and the sweep has the random formulas.

import { configure, indexed, vectorize } from 'lanewise';
import { expect, test, vi } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { addon } from '../support/addon.mjs';
import { rangeError, thrownBy, typeError } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';
import { cornerArray } from '../support/storing.mjs';

const fill = (Class, length, at) => Class.from({ length }, (_, i) => at(i));
const looped = (formula, count, ...args) => fill(Float64Array, count, (i) => formula(i, ...args));

function halvings(n) {
  let turns = 0;
  for (; n % 2 === 0; n /= 2) turns++;
  return turns;
}

onEveryTier(() => {
  test('an item that does not exist, is masked out or has returned never runs a loop', () => {
    const x = fill(Int32Array, 205, (i) => 3 << (i % 19));
    expect(vectorize(halvings)(x)).toEqual(Float64Array.from(x, halvings));
    const withZeros = x.map((v, i) => (i % 3 ? v : 0));
    const wanted = withZeros.reduce((sum, v) => sum + (v && halvings(v)), 0);
    expect(vectorize(halvings).sum(withZeros, { mask: Array.from(withZeros, Boolean) })).toBe(wanted);
    expect(vectorize((v) => v && halvings(v), { uses: () => [halvings] }).sum(withZeros)).toBe(wanted);
    // No table of all 256 bytes is made, which would have a 0.
    expect([...vectorize(halvings)(Uint8Array.of(8, 6))]).toEqual([3, 1]);
  });

  test('any subscript gives what JavaScript gives', () => {
    const keys = Float64Array.of(
      0,
      -0,
      1,
      2,
      3,
      -1,
      0.5,
      NaN,
      Infinity,
      2 ** 31,
      2 ** 32,
      2 ** 32 + 1,
      -(2 ** 32),
      2 ** 53,
      1e-320,
    );
    const formula = (i, ks, t) => {
      const entry = t[ks[i % ks.length]];
      return [
        entry,
        entry | 0,
        entry ?? -1,
        entry === undefined,
        entry === t[9],
        Number.isNaN(entry),
        t[i < 2],
        t[i && i < 3],
        t[entry],
      ];
    };
    for (const table of [
      Uint8Array.of(2, 0, 200),
      Int32Array.of(1, -5, 7),
      Float32Array.of(NaN, 2, -0),
      [1.5, 0, 1],
      Buffer.alloc(0),
    ])
      expect(indexed(formula)(150, keys, table)).toEqual(
        Float64Array.from(fill(Array, 150, (i) => formula(i, keys, table)).flat()),
      );
  });

  test.each([Int32Array, Uint32Array])('divisions of the entries of %o are exact, past its end too', (Class) => {
    const table = cornerArray(new Random(5), Class, 500);
    const formula = (i, t) => {
      let [a, b, digits] = [t[i], t[i + 1], 0];
      while (b) [a, b] = [b, a % b];
      for (let n = t[i]; n > 0; n = Math.floor(n / 10)) digits += n % 10;
      return [a, digits, t[i] / 7, Math.trunc(t[i] / 1000), t[i] % t[3], t[t[i] % 600], (t[i] % 256) + 0.5];
    };
    expect(indexed(formula)(520, table)).toEqual(Float64Array.from(fill(Array, 520, (i) => formula(i, table)).flat()));
  });

  test('reductions go over rows of any width, with any threads', () => {
    const random = new Random(3);
    const formula = ([y, x], z, width) => (z[y * width + x + 1] ?? 0) * y - x;
    for (const shape of [
      [301, 333],
      [20_000, 3],
    ]) {
      const z = random.array(Int16Array, shape[0] * shape[1]);
      const values = fill(Float64Array, z.length, (i) =>
        formula([Math.floor(i / shape[1]), i % shape[1]], z, shape[1]),
      );
      const [kernel, least] = [indexed(formula), values.reduce((a, b) => Math.min(a, b))];
      configure({ threads: 3 });
      expect([kernel.sum(shape, z, shape[1]), kernel.argmin(shape, z, shape[1])]).toEqual([
        values.reduce((a, b) => a + b),
        values.indexOf(least),
      ]);
      expect(Buffer.from(kernel(shape, z, shape[1]).buffer).equals(Buffer.from(values.buffer))).toBe(true);
    }
  });
});

const PAST_THE_LIMIT = /^RangeError.*ERR_LANEWISE_LOOP_LIMIT.*more than 16777216 times/;

test('a loop may turn 2²⁴ times, and no more, even if nothing uses it', () => {
  const [counting, idle] = ['let i = 0; while (i * i < n * n) i++; return i;', 'while (n) {} return 1;'].map((body) =>
    vectorize(`(n) => { ${body} }`),
  );
  expect([...counting(Int32Array.of(2 ** 24, 3))]).toEqual([2 ** 24, 3]);
  for (const act of [() => counting(Int32Array.of(2 ** 24 + 1)), () => idle.sum(Int8Array.of(0, 1))])
    expect(thrownBy(act)).toMatch(PAST_THE_LIMIT);
});

test.each([
  'for (let i = 0; i < n; i++) turns++;',
  'for (let i = 2 * n; i >= 1; i -= 2) turns++;',
  'while (turns < n && turns !== -1) turns++;',
])('the limit spares %s', (loop) => {
  const kernel = vectorize(`(n) => { let turns = 0; ${loop} return turns; }`);
  expect([...kernel(Float64Array.of(2 ** 24 + 5, 3))]).toEqual([2 ** 24 + 5, 3]);
});

test.each([
  ['for (let i = 0; i < n; i++) turns++;', Infinity],
  ['for (let i = n; i < n + 4; i++) turns++;', 2 ** 53],
  ['for (let i = 0; i < 9; i += n) turns++;', 0],
  ['for (let i = 0; i < 9; i += n) turns++;', -1],
  ['for (let i = 0; i !== n; i++) turns++;', 0.5],
  ['for (let i = 0; i < n; i++) n++;', 1],
])('the limit still ends %s for %d', (loop, n) => {
  const kernel = vectorize(`(n) => { let turns = 0; ${loop} return turns; }`);
  expect(thrownBy(() => kernel(Float64Array.of(n)))).toMatch(PAST_THE_LIMIT);
});

const ROUNDINGS = [
  [Uint8Array, '(v) => v & 255'],
  [Int16Array, '(v) => (v << 16) >> 16'],
  [Int32Array, '(v) => v | 0'],
  [Uint32Array, '(v) => v >>> 0'],
  [Float32Array, '(v) => Math.fround(v)'],
  [Float64Array, '(v) => v / 3'],
];

test.each(ROUNDINGS)('a loop hands what it carries as in a %o to every other kind of lanes', (Class, own) => {
  const x = cornerArray(new Random(6), Class, 100);
  for (const [Other, other] of ROUNDINGS) {
    const text = `(a, n) => { let b = 0; for (let k = 0; k < n; k++) [a, b] = [(${own})(b), (${other})(a)]; return b; }`;
    const formula = new Function(`return ${text}`)();
    expect(vectorize(text)(x, 5, { out: new Other(100) })).toEqual(Other.from(x, (a) => formula(a, 5)));
  }
});

test('64-bit integers are read with ??, and carried through loops', () => {
  const ids = BigInt64Array.of(-5n, 2n ** 62n + 1n, 2n ** 62n);
  const greatest = (i, t) => {
    let best = -9n;
    for (let k = 0; k < i; k++) if ((t[k] ?? 0n) > best) best = t[k] ?? 0n;
    return best;
  };
  expect(indexed(greatest)(5, ids)).toEqual(fill(BigInt64Array, 5, (i) => greatest(i, ids)));
  expect(indexed((i, t) => t[i])(3, ids)).toEqual(ids);
  expect(thrownBy(() => indexed((i, t) => t[i])(4, ids))).toContain('needs a bigint where it has undefined');
});

test('an out that overlaps a table gets what a copy of the table would give', () => {
  const [formula, x] = [(i, t) => (t[i - 1] ?? 0) + t[t.length - 1 - i], fill(Float64Array, 100_000, (i) => i % 97)];
  const wanted = looped(formula, x.length, x);
  expect(Buffer.from(indexed(formula)(x.length, x, { out: x }).buffer).equals(Buffer.from(wanted.buffer))).toBe(true);
});

test('a kernel keeps a few programs, however many values its scalars take', () => {
  const spy = vi.spyOn(addon, 'prepare');
  const formula = (i, t, a, b) => t[a * i + b];
  const [kernel, random, table] = [indexed(formula), new Random(8), fill(Float32Array, 500, (i) => i)];
  const scalar = () => random.pick([random.between(-9, 99), random.between(0, 9) / 2, random.word(), 2 ** 45, -0, NaN]);
  for (let round = 0; round < 2000; round++) {
    const [count, a, b] = [random.below(90), scalar(), scalar()];
    expect(kernel(count, table, a, b)).toEqual(looped(formula, count, table, a, b));
  }
  expect(spy.mock.calls.length).toBeLessThan(30);
  spy.mockRestore();
});

test.each([
  ['Math.floor(y * scale) * w + Math.floor(x * scale)', true],
  ['4 * ((y >> 1) * w + (x >> 1))', true],
  ['y * w + (w - 1 - x)', true],
  ['x * w + y', false],
  ['Math.floor(x * scale) * w', false],
])('a read at %s is close: %s', (index, isClose) => {
  const kernel = indexed(`([y, x], z, w, scale) => z[${index}]`);
  expect(
    kernel
      .explain([100, 200], new Float32Array(9), 200, 0.7)
      .match(/= read .*/)[0]
      .endsWith('close'),
  ).toBe(isClose);
});

test('remainders of whole entries, and by powers of two, need no long division', () => {
  const program = indexed((i, t, x) => (t[i] % 10) + (x[i] % 1)).explain(9, new Int32Array(9), new Float64Array(9));
  expect(program.match(/= (floor|remainder)/g)).toEqual(['= floor', '= floor']);
});

test('deep loops and long chains of assignments compile', () => {
  const names = Array.from({ length: 200 }, (_, i) => `v${i}`);
  const nest = names.slice(0, 14).map((v) => `for (let ${v} = 0; ${v} < 1 + (i & ${v.length - 2}); ${v}++)`);
  for (const text of [
    `(i) => { let total = 0; ${nest.join(' ')} total += v0 + v13 + 1; return total; }`,
    `(i) => { let ${names.map((v) => `${v} = 0`)}; for (let k = 0; k < i; k++) { ${names.map((v, at) => `${v} = ${names[at + 1] ?? 'k / 3'};`).join(' ')} } return v0; }`,
  ])
    expect(indexed(text)(210)).toEqual(looped(new Function(`return ${text}`)(), 210));
});

test('a formula of many reads from many tables runs', () => {
  const names = Array.from({ length: 32 }, (_, i) => `t${i}`);
  const tables = names.map((_, t) => fill(Float64Array, 300, (i) => (i * t) % 7));
  const entries = names.map((name) => `${name}[k]`).join(' + ');
  const step = (_, k) => `{ const k = y * w + x + ${k}; s += Math.sign(Math.exp(${entries})) * t1[k]; }`;
  const text = `([y, x], w, ${names}) => { let s = 0; ${Array.from({ length: 28 }, step).join(' ')} return s; }`;
  // Any 28 neighbours of t1 hold each of 0 … 6 four times.
  expect(indexed(text)([8, 8], 32, ...tables)).toEqual(new Float64Array(64).fill(84));
});

const [at, pixel] = [indexed((i, t) => t[i]), indexed(([y, x], gain) => (y + x) * gain)];

test('shapes have up to four axes, and may be empty', () => {
  expect([...indexed(([t, z, y, x]) => 1000 * t + 100 * z + 10 * y + x)([2, 1, 2, 2])]).toEqual([
    0, 1, 10, 11, 1000, 1001, 1010, 1011,
  ]);
  expect([pixel([0, 2 ** 50], 1).length, pixel.max([3, 0], 1), at(0, []).length, at.sum([2], [4, 5])]).toEqual([
    0,
    undefined,
    0,
    9,
  ]);
});

test.each([
  [() => at(-1, []), rangeError('indexed: count must be an integer of at least 0')],
  [() => at('3', []), typeError('indexed: the first argument must be a count or a shape')],
  [() => at([2, 2], []), typeError('indexed: i is one index, but the shape has 2 axes')],
  [() => at(2, 5), typeError('indexed: t must be a table')],
  [() => at(2, [1, '2']), typeError('indexed: t[1] must be a number')],
  [() => at(2, [], { out: new Int8Array(3) }), rangeError('indexed: out has 3 elements, but the result has 2')],
  [() => pixel(4, 1), rangeError('indexed: the formula reads 2 indices, but the shape has 1')],
  [() => pixel([1, 1, 1, 1, 1], 1), rangeError('indexed: the shape has 5 elements')],
  [() => pixel([2, 1.5], 1), rangeError('indexed: shape[1] must be an integer')],
  [() => pixel.sum([2 ** 21, 2 ** 20], 1), rangeError('sum: the number of items must be at most 2 ** 40')],
  [
    () => pixel([2, 2], new Int8Array(4)),
    typeError('indexed: gain must be a scalar, since the formula gives it no subscript'),
  ],
  [() => indexed((i) => i, { precision: 'float32' }), 'call Math.fround'],
  [() => indexed((i) => i, { components: 2 }), typeError('indexed: there is no option components')],
  [() => indexed((i, t) => t[i]++), 'a formula never writes to a table'],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
