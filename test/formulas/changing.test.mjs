// Random formulas whose outside values change between calls, in kind and in shape too. V8 is the oracle.

import { vectorize } from 'lanewise';
import { expect, test, vi } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { addon } from '../support/addon.mjs';
import { Random } from '../support/random.mjs';
import { Memory } from '../sweep/memory.mjs';

const FUNCTIONS = [(a) => a * a, (a) => a - 1, (a, b = 4) => a + b, Math.abs, Math.floor];

/** What each key of the outside object may become. */
function makersFor(random, memory) {
  const number = () => random.between(-2, 5) / 2;
  const orAbsent = (make) => () => (random.oneIn(3) ? random.pick([null, undefined]) : make());
  const table = () => {
    const [Class, entries] = [random.pick([Array, Int8Array, Float32Array]), random.list(random.below(6), number)];
    return Class === Array ? entries : memory.place(Class.from(entries));
  };
  return {
    gain: orAbsent(() => (random.oneIn(4) ? random.oneIn(2) : number())),
    limits: orAbsent(() => ({ low: orAbsent(number)() })),
    curve: () => random.pick(FUNCTIONS),
    hook: orAbsent(() => random.pick(FUNCTIONS)),
    table: orAbsent(table),
    rows: () => random.list(random.below(4), table),
    steps: () => random.list(random.below(4), () => ({ by: number(), apply: random.pick(FUNCTIONS) })),
  };
}

function randomValue(random, depth) {
  const next = () => randomValue(random, depth - 1);
  if (depth === 0) return random.pick(['v', 'v', 's', '2', 'o.rows.length', '(o.gain + 1)', '(o.limits?.low ?? 7)']);
  const optional = random.pick(['o.gain', 'o.limits', 'o.limits?.low', 'o.hook', 'o.table']);
  const check = random.pick([' === undefined', ' !== null', ' == null', ' != undefined', '']);
  return random.pick([
    () => `(${next()} ${random.pick('+-*')} ${next()})`,
    () => `(${optional}${check} ? ${next()} : ${next()})`,
    () => `(o.gain ${random.pick(['??', '||'])} ${next()})`,
    () => `o.curve(${next()})`,
    () => `(o.hook?.(${next()}) ?? ${next()})`,
    () => `(o.hook ? o.hook(${next()}) : ${next()})`,
    () => `(o.table?.[${next()}] ?? ${next()})`,
  ])();
}

function randomText(random) {
  const statement = () =>
    random.pick([
      () => `s += ${randomValue(random, 2)};`,
      () => `for (const row of o.rows) s += row[${randomValue(random, 1)}] ?? 0.5;`,
      () => 'for (let r = 0; r < o.rows.length; r++) for (let c = 0; c < o.rows[r].length; c++) s += o.rows[r][c] * r;',
      () => `for (const { by, apply } of o.steps) s = apply(s) + by * ${randomValue(random, 0)};`,
      () => `if (o.table) for (const entry of o.table) s += entry * ${randomValue(random, 0)};`,
    ])();
  return `(v) => { let s = 0; ${random.list(random.between(1, 3), statement).join(' ')} return s + ${randomValue(random, 2)}; }`;
}

onEveryTier(() => {
  test('every call gives what the function would give now', () => {
    for (let seed = 0; seed < 40; seed++) {
      const random = new Random(seed);
      const memory = new Memory(random);
      const makers = makersFor(random, memory);
      const o = Object.fromEntries(Object.entries(makers).map(([key, make]) => [key, make()]));
      const formula = new Function('o', `return ${randomText(random)}`)(o);
      const kernel = vectorize(formula, { uses: () => [o] });
      const x = memory.place(Float64Array.from({ length: 37 }, (_, i) => (i % 11) / 2 - 1));
      for (let call = 0; call < 12; call++) {
        expect(kernel(x), `seed ${seed}, call ${call}: ${formula}`).toEqual(x.map(formula));
        const key = random.pick(Object.keys(makers));
        o[key] = makers[key]();
      }
      expect(memory.isIntact).toBe(true);
    }
  });
});

test('functions of one text share a program, and a kernel keeps those that it goes back to', () => {
  const spy = vi.spyOn(addon, 'prepare');
  let curve;
  const [kernel, x] = [vectorize((v) => curve(v), { uses: () => [curve] }), Float64Array.of(3)];
  for (let call = 0; call < 50; call++) {
    curve = call % 2 ? (v) => v * v : (v) => -v;
    expect(kernel(x)[0]).toBe(curve(3));
  }
  expect(spy).toHaveBeenCalledTimes(2);
  spy.mockRestore();
});
