// Small loops whose counters start, step and end oddly, and whose subscripts and totals bend them further. Most of what the
// engine proves about whole numbers is tried here. It throws at the first fault.

import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { bothOf, demandNoFailure, exportsOf } from '../support/marked.mjs';
import { Random } from '../support/random.mjs';
import { randomScalars, randomWhole } from '../support/wholes.mjs';

const LENGTH = 160;
const TYPES = [
  Uint8Array,
  Int8Array,
  Uint8ClampedArray,
  Int16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
];
/** `i` is the loop's counter, and `k` a second one. Both start at `base`. */
const COUNTERS = ['i', 'i', 'i', 'k', '(i - base)', '(i - base)', '(k - base)'];

function randomStatement(random, depth) {
  const whole = () => randomWhole(random, COUNTERS, random.below(3));
  const value = () => random.pick([`a[${whole()}]`, `a[${whole()}]`, whole(), whole(), `1 / ${whole()}`]);
  const test = () =>
    `${value()} ${random.pick(['<', '<=', '>', '>=', '===', '!=='])} ${random.pick([0, 7, 'm', 'n', whole()])}`;
  const store = () => `b[${whole()}] ${random.pick(['=', '=', '+='])} ${value()};`;
  const step = () =>
    random.pick([
      `k ${random.pick(['+=', '-='])} ${random.pick([1, 2, 'm', 'step'])};`,
      `k = (k + ${random.pick([1, 2, 'm'])}) ${random.pick(['% 3', '% m', '% n', '& 3', '| 0', '>>> 0'])};`,
      `if (++k ${random.pick(['===', '>=', '>'])} ${random.pick([3, 'm', 'n'])}) k = ${random.pick([0, 0, 1])};`,
      `b[k++${random.pick(['', ' - base'])}] = ${value()};`,
      random.pick(['k ^= 1;', 'k = 1 - k;', 'k = -k;', 'k = i;']),
    ]);
  const total = (key = value()) =>
    random.pick([
      `t ${random.pick(['+=', '+=', '-=', '*=', '|=', '^=', '&=', '='])} ${key};`,
      `t = (t + ${key}) ${random.pick(['| 0', '>>> 0', '& 255'])};`,
      `t = Math.${random.pick(['min', 'max'])}(t, ${key});`,
      `if (${random.pick([`${key} > t`, `${key} <= t`, `!(${key} < t)`, `t >= ${key}`])}) { t = ${key}; u = ${whole()}; }`,
      `u = ${key};`,
    ]);
  const jump = () => `if (${test()}) ${random.pick(['continue', 'break', 'return [i, k, t]'])};`;
  const inner = () => randomStatement(random, depth - 1);
  const nested = () =>
    random.oneIn(3)
      ? `for (let j = ${random.pick([0, 'm', '-m'])}; j < ${random.pick(['m', 'n', 18])}; j++) { ${inner().replace(/\bi\b/, '(i + j)')} }`
      : `if (${test()}) { ${inner()} }`;
  return random.pick([store, store, step, total, total, jump, depth > 0 ? nested : store])();
}

function randomLoop(random) {
  const body = random.list(random.between(1, 3), () => randomStatement(random, 1)).join(' ');
  const end = random.pick(['base + n', 'base + n', 'end', 'end', 'end - m', 'end + 0.5', 'base + n / 2']);
  const [test, update] = random.pick([
    [`i ${random.pick(['<', '<', '<=', '!=='])} ${end}`, random.pick(['i++', 'i++', 'i += 2', 'i += 4', 'i += step'])],
    [`${random.pick(['i + 1', 'i + step', '2 * i - base', '(i | 0)'])} < ${end}`, random.pick(['i++', 'i += step'])],
    [`i ${random.pick(['>', '>='])} base - ${random.pick(['n', 'm'])}`, random.pick(['i--', 'i -= 3', 'i -= step'])],
    [`${random.pick(['i++', '++i'])} < ${end}`, ''],
    [`i < ${end} && k < end`, 'i++, k += step'],
    [`i < ${end}`, random.pick(['i = i + 1 | 0', 'i = (i + step) >>> 0', 'i += 0.5', 'i += 0.1'])],
  ]);
  return { test, update, body };
}

function randomArguments(random) {
  const { m, n, base } = randomScalars(random);
  const step = random.pick([1, 1, 2, 3, 4, 17, 0.25, -1, 0]);
  return { m, n, base, end: base + n, step, t: random.pick([0, 0, -0, 1, 0.5, NaN, Infinity, -Infinity, 2 ** 53]) };
}

const sourceOf = ({ test, update, body }) => `module.exports = (a, b, { n, base, end, m, step, t }, fuel) => {
  let i = base, k = base, u = -1;
  for (; ${test}; ${update}) { ${body} }
  return [i, k, t, u];
};`;

/** Gives how many of the loops have run on lanes. */
export function checkCounters(seeds, first = 0) {
  let taken = 0;
  for (let seed = first; seed < first + seeds; seed++) {
    const random = new Random(seed);
    const loop = randomLoop(random);
    const { plain, marked, sites, taken: entries } = bothOf(sourceOf(loop));
    const limited = exportsOf(sourceOf({ ...loop, test: `fuel() && ${loop.test}` }));
    const Types = random.list(2, () => random.pick(TYPES));
    const odd = () => random.pick([0, 7, 7, -0, NaN, 0.5, -1, 2 ** 31]);
    const arrays = Types.map((Type) =>
      Type.from({ length: LENGTH }, () => (random.oneIn(12) ? odd() : random.below(200))),
    );
    for (let call = 0; call < 8; call++) {
      const numbers = randomArguments(random);
      const effectOf = (run, fuel) => {
        const [a, b] = arrays.map((each) => each.slice());
        return [run(a, b, numbers, fuel), [...b]];
      };
      // Some of these numbers would make the loop endless.
      let turns = 0;
      effectOf(limited, () => ++turns < 1000);
      if (turns === 1000) continue;
      const about = `seed ${seed}, for ${Types.map(({ name }) => name)} and ${inspect(numbers, { breakLength: Infinity })}:\n${sourceOf(loop)}`;
      assert.deepEqual(effectOf(marked), effectOf(plain), about);
      demandNoFailure(sites(), about);
    }
    taken += Number(entries() > 0);
  }
  return taken;
}
