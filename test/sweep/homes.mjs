// Files that make their functions in many ways, within many kinds of wrappers, with semicolons or without. A loop then calls
// each function, whose outside values the engine has to find. It throws at the first fault.

import assert from 'node:assert/strict';
import { bothOf, demandNoFailure } from '../support/marked.mjs';
import { Random } from '../support/random.mjs';

/** Each leaves a function in `all`. `f` is a free name, `fn` a function expression, and `rest` the parameters and the body of a method. */
const HOMES = [
  ({ f, rest }) => [`all.push(${f})`, `function ${f}${rest()}`],
  ({ f, rest }) => [`all.push(${f})`, `function ${f}${rest()}`, `var ${f} = all[0]`],
  ({ f, rest }) => [`{ all.push(${f}); let k = 31; function ${f}${rest()} }`],
  ({ f, fn }) => [`const ${f} = ${fn()}`, `all.push(${f})`],
  ({ f, fn }) => [`var ${f} = ${fn()}, ${f}b = { m: ${fn()} }`, `all.push(${f}, ${f}b.m)`],
  ({ f, fn }) => [`let ${f} = ${fn()}, ${f}b = ${f} = closureOver(17)`, `all.push(${f}, ${f}b)`],
  ({ f, fn }) => [`let ${f}`, `${f} = ${fn()}`, `all.push(${f})`],
  ({ f, fn }) => [`box.${f} = ${fn()}`, `all.push(box.${f})`],
  ({ f, fn }) => [`box.${f} = box.last = ${fn()}, box.other = ${fn()}`, `all.push(box.${f}, box.other)`],
  ({ f, fn }) => [`if (k) box.${f} = ${fn()}`, `else box.${f} = ${fn()}`, `all.push(box.${f})`],
  ({ f, fn }) => [`(box).${f} = ${fn()}`, `all.push(box.${f})`].map((line) => `;${line}`),
  ...['{ return v * k }', 'k * v++', '(v++, v * k)'].map((body) => ({ f }) => [
    `box.${f} = (v) => ${body}${body.startsWith('(') ? ';' : ''}`,
    `[box.${f}].map((each) => all.push(each))`,
  ]),
  ({ fn }) => [`box.swapped = ${fn()}`, 'all.push(box.swapped)'],
  ({ fn }) => [`all.push(${fn()})`],
  ({ fn }) => [`for (let k = 1; k < 3; k++) all[all.length] = ${fn()}`],
  ({ fn, rest, rival }) => [`all.push(...Object.values({ m${rest()}, n: ${fn()}, ${rival(true)} }))`],
  ({ f, fn, rival }) => [`const ${f} = [{ m: ${fn()}, ${rival(true)} }]`, `all.push(${f}[0].m)`],
  ({ f, fn }) => [`const ${f} = { __proto__: ${fn()} }`, `all.push(Object.getPrototypeOf(${f}))`],
  ({ f, rest, rival }) => [`class ${f} { m${rest()} ${rival()} }`, `all.push(new ${f}().m)`],
  ({ f, rest }) => [
    `const ${f} = class { static { this.m = this.prototype.m = closureOver(19) } static m${rest()} m${rest()} }`,
    `all.push(${f}.m, ${f}.prototype.m)`,
    `names.push(${f}.name)`,
  ],
  ({ f, fn, rest }) => [
    `class ${f} { static #k = 23; static m(v) { return v * ${f}.#k } static n${rest()} own = ${fn()} }`,
    `all.push(${f}.m, ${f}.n, new ${f}().own)`,
  ],
  ({ fn }) => [`try { [{ m: ${fn()} }].missing() } catch ({ message }) { names.push(message) }`],
  ({ fn }) => [`try { (box.last = ${fn()}).missing() } catch ({ message }) { names.push(message) }`],
];

/** Each has a `k` of its own, and the last two run their body twice. */
const WRAPPERS = [
  (body) => body,
  (body, k) => `void function (k) {\n${body}\n}(${k})`,
  (body, k) => `;(function () { 'use strict'\nlet k = ${k}\n${body}\n}).call(box)`,
  (body, k) => `;((factory) => { factory(${k}); factory(${k + 1}) })((k) => {\n${body}\n})`,
  (body, k) => `;[${k}, ${k + 1}].forEach((k) => {\n${body}\n})`,
];

function randomFile(random) {
  let count = 0;
  const value = () => random.pick(['v * k', 'v * k', 'Math.max(v, k)', 'v + shared', 'v ^ k ^ shared']);
  const rest = () => `(v) { return ${value()} }`;
  const fn = () => random.pick([`function ${rest()}`, `function named${rest()}`, `(v) => ${value()}`]);
  const rival = (isOfObject) =>
    random.pick([
      '',
      '',
      `[Symbol.iterator]${rest()}`,
      ...['m', "'m'", '[key]', '\\u006d'].map((key) => `${key}${rest()}`),
      'get m() { names.push(0); return closureOver(13) }',
      isOfObject ? '...{ m: closureOver(11) }' : `static m${rest()}`,
    ]);
  const end = random.pick([';', '\n', ';\n']);
  const part = () => {
    const lines = random.list(2, () => random.pick(HOMES)({ f: `f${count++}`, fn, rest, rival }));
    return random.pick(WRAPPERS)(lines.flat().join(end), random.between(3, 90));
  };
  return `${random.pick(['', "'use strict'\n"])}let k = 2, shared = 5
    const all = [], names = [], key = 'm', closureOver = (k) => (v) => v * k
    const box = { set swapped(f) {}, get swapped() { return closureOver(29) } }
    ${random.list(2, part).join(end)}
    module.exports = (next) => {
      shared = next
      return [names, all.map((f) => {
        const out = new Int32Array(20)
        for (let i = 0; i < 20; i++) out[i] = f(i)
        let frame
        f({ valueOf() { frame = new Error().stack.split('\\n')[2].split(' (')[0]; return 1 } })
        return [f.name, f.length, frame, out]
      })]
    }`;
}

/** Gives the share of the calls that have run on lanes. */
export function checkHomes(seeds, first = 0) {
  let [calls, taken] = [0, 0];
  for (let seed = first; seed < first + seeds; seed++) {
    const text = randomFile(new Random(seed));
    const [both, about] = [bothOf(text, { isOfHook: true }), `seed ${seed}:\n${text}`];
    for (const next of [1, 7]) {
      const wanted = both.plain(next);
      assert.deepEqual(both.marked(next), wanted, about);
      calls += wanted[1].length;
    }
    demandNoFailure(both.sites(), about);
    taken += both.sites().at(-1)?.taken ?? 0;
  }
  return taken / calls;
}
