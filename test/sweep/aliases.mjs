// Small loops that reach the same few places by several names: objects, short arrays, outside variables, and views of one
// buffer. Between calls, two names become one or part again, and a member changes its kind. It throws at the first fault.

import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { bothOf, demandNoFailure } from '../support/marked.mjs';
import { Random } from '../support/random.mjs';

const BYTES = 640;
const INTEGERS = [Uint8Array, Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
/** What a variable may hold besides a whole number. */
const ODD_VALUES = [undefined, null, true, '4', -0, NaN, 0.25];

/** By where a statement stands, the places that it can name. The first of each list are elements, which differ from turn to turn. */
const PLACES = {
  loop: [
    ['a[i]', 'a[i]', 'b[i]', 'b[i + 1]', 'a[2 * i]', 'p.data[i]', 'q.data[i]', 'b[p.at + i]', 'a[n - 1 - i]'],
    ['p.x', 'p.x', 'q.x', 'p.y', 'p.next.x', 's[0]', 's[1]', 't[0]', 't[k]', 'v', 'v', 'w', 'shared', 'b[0]', 'a[k]'],
  ],
  method: [
    ['this.data[i]', 'this.data[this.at + i]'],
    ['this.x', 'this.y', 'other.x', 'shared', 'value'],
  ],
  helper: [['list[i]'], ['value', 'shared', 'shared', 'other.x', 'other.y', 'scratch[0]', 'scratch[1]']],
};

function randomStatement(random, where, few, depth) {
  const element = () => random.pick(PLACES[where][0]);
  const place = () => random.pick(few[where]);
  const call = () =>
    random.pick([
      `${random.pick('pq')}.visit(i, ${operand()}, ${random.pick('pq')})`,
      `helper(i, ${operand()}, ${random.pick('pq')}, ${random.pick('ab')}, ${random.pick('st')})`,
      `callback(i, ${operand()}, ${random.pick('pq')}, ${random.pick('ab')}, ${random.pick('st')})`,
      `view.get${random.pick(['Uint8(i', 'Int16(2 * i', 'Uint16(2 * i, true', 'Int32(4 * i, true'])})`,
    ]);
  const others = [
    'i',
    3,
    0.5,
    ...(where === 'loop' ? ['s[i & 1]', 't[a[i] % 3]', '[a, b][i & 1][i]', 's.length'] : []),
  ];
  const operand = () => random.pick([element, element, place, place, () => random.pick(others)])();
  const value = () => {
    if (where === 'loop' && random.oneIn(4)) return call();
    if (random.oneIn(10))
      return random.pick([...ODD_VALUES.map((each) => inspect(each)), test(), `${place()} ?? ${operand()}`]);
    return random.oneIn(2) ? operand() : `${operand()} ${random.pick('+-^*')} ${operand()}`;
  };
  const test = () =>
    random.oneIn(4)
      ? random.pick([place(), `${place()} === undefined`, `${place()} != null`, `typeof ${place()} === 'number'`])
      : `${operand()} > ${random.oneIn(2) ? 99 : place()}`;
  const inner = () => randomStatement(random, where, few, depth - 1);
  const store = () => `${element()} ${random.pick(['=', '=', '+='])} ${value()};`;
  const assignment = () => `${place()} ${random.pick(['=', '=', '=', '+=', '|='])} ${value()};`;
  const handOn = (held = place()) => `${random.oneIn(3) ? element() : place()} = ${held}; ${held} = ${value()};`;
  const branch = () => `if (${test()}) { ${inner()} }${random.oneIn(3) ? ` else { ${inner()} }` : ''}`;
  const ofLoop = () =>
    random.pick([
      `${call()};`,
      `view.set${random.pick(['Uint8(i', 'Int16(2 * i'])}, ${value()});`,
      `${random.oneIn(2) ? `if (${operand()} > 99) ` : ''}c[${random.pick(['p.at', 'q.at', 'w', 'shared'])}++] = ${value()};`,
      `if (${operand()} ${random.pick(['> 99) continue', '=== 7) break', '=== 7) return [i, v]'])};`,
      `c[i] = ${value()};`,
      `${random.pick(['p = q', 's = t', 'p.next = q', 'a = b', 'p.data = b', '[p, q] = [q, p]', '[a, b] = [b, a]'])};`,
      `${random.pick([`p.next = { x: ${value()} }`, `s = [${value()}, ${operand()}]`, `${place()} = [${value()}]`])};`,
      `(${test()} ? ${random.pick(['p : q).x', 's : t)[0]', 'a : b)[i]', 'p : p.next).x'])} ${random.pick(['=', '+='])} ${value()};`,
    ]);
  const rare = () => (where === 'loop' ? ofLoop() : `if (${operand()} > 99) return ${value()};`);
  const update = (own = place(), other = place()) =>
    random.pick([
      `[${own}, ${other}] = [${other}, ${random.oneIn(2) ? own : value()}];`,
      `${element()} = ${own}++;`,
      `${own} = Math.max(${own}, ${operand()});`,
      `${own} ${random.pick(['||=', '&&=', '??='])} ${value()};`,
      `if (${random.pick(PLACES[where][0].map((each) => `${each} > ${own}) { ${own} = ${each}`))}; ${other} = i; }`,
    ]);
  const loop = () => `for (let j = 0; j < ${random.pick([2, 17, 'i % 3'])}; j++) { ${inner()} }`;
  const nested = () => (depth === 0 ? store : random.oneIn(3) ? loop : branch)();
  return random.pick([store, assignment, assignment, handOn, update, rare, rare, nested])();
}

/** Each runs a body for `i` from 0 to about `n`. */
const LOOPS = [
  (body) => `for (let i = 0; i < n; i++) { ${body} }`,
  (body) => `for (let i = 0; i < n; i++) { ${body} }`,
  (body) => `for (let i = n - 1; i >= 0; i--) { ${body} }`,
  (body) => `for (let i = 0; i < p.count; i++) { ${body} }`,
  (body) => `let left = n; while (left-- > 0) { const i = --q.count; ${body} }`,
  (body) => `const part = b.subarray(0, n); let m = 0; for (const x of part) { const i = m++; w = x; ${body} }`,
  (body) => `const part = a.subarray(0, n); part.forEach((x, i) => { v = x; do { ${body} } while (false); });`,
  (body) =>
    `const part = b.subarray(0, n); const made = part.map((x, i) => { do { ${body} } while (false); return x + v; }); p.y = made[9];`,
  (body) =>
    `const part = a.subarray(0, n); p.y = part.reduce((sum, x, i) => { do { ${body} } while (false); return sum + x; }, 0);`,
];

function randomFile(random) {
  const few = Object.fromEntries(
    Object.entries(PLACES).map(([where, [, places]]) => [where, random.list(3, () => random.pick(places))]),
  );
  const some = (where, least, most) =>
    random.list(random.between(least, most), () => randomStatement(random, where, few, 1)).join(' ');
  const bodyOf = (where) => `{ ${some(where, 0, 2)} return ${random.pick(PLACES[where].flat())}; }`;
  return `let shared = 2;
    class Point { visit(i, value, other) ${bodyOf('method')} }
    class Twin extends Point { visit(i, value, other) ${bodyOf('method')} }
    function helper(i, value, other, list, scratch) ${bodyOf('helper')}
    const closureOver = (shared) => [(i, value, other, list, scratch) => ${bodyOf('helper')}, () => shared];
    function run({ a, b, c, view, p, q, s, t, n, k, callback, v, w }) {
      ${random.pick(LOOPS)(some('loop', 1, 3))}
      return [${random.pick(['v, w', 'v, w', 'v', ''])}];
    }
    module.exports = { run, Point, Twin, helper, closureOver, swapShared: (next) => [shared, (shared = next)][0] };`;
}

/** Each makes two names one, or changes what a member is. `log` hears of the user's own code. */
const CHANGES = {
  'q is p': (args) => Object.assign(args, { q: args.p }),
  'q inherits from p': (args) => Object.assign(args, { q: Object.create(args.p) }),
  'p.next is p': ({ p }) => Object.assign(p, { next: p }),
  'p.next is q': ({ p, q }) => Object.assign(p, { next: q }),
  't is s': (args) => Object.assign(args, { t: args.s }),
  't inherits from s': (args) => Object.assign(args, { t: Object.create(args.s) }),
  's is a part of a': (args) => Object.assign(args, { s: args.a.subarray(3, 5) }),
  't is a part of c': (args) => Object.assign(args, { t: args.c.subarray(0, 2) }),
  's and t are one typed array': (args) => Object.assign(args, { s: args.c.subarray(-2), t: args.c.subarray(-2) }),
  's is short': ({ s }) => s.pop(),
  's is frozen': ({ s }) => Object.freeze(s),
  'b is a': (args) => Object.assign(args, { b: args.a }),
  'b is within a': (args) => Object.assign(args, { b: args.a.subarray(1) }),
  'b has the bytes of a': (args) => Object.assign(args, { b: new args.b.constructor(args.a.buffer) }),
  'c is b': (args) => Object.assign(args, { c: args.b }),
  'the view has the bytes of a': (args) => Object.assign(args, { view: new DataView(args.a.buffer) }),
  'p.data is a': ({ p, a }) => Object.assign(p, { data: a }),
  'q.data is p.data': ({ p, q }) => Object.assign(q, { data: p.data }),
  'a is detached': ({ a }) => structuredClone(a.buffer, { transfer: [a.buffer] }),
  'a is short': (args) => Object.assign(args, { a: args.a.subarray(0, 11) }),
  'a has a length of its own': ({ a }) => Object.defineProperty(a, 'length', { value: 15 }),
  'b is a plain array': (args) => Object.assign(args, { b: [...args.b].slice(0, 75) }),
  'b has bigints': (args) => Object.assign(args, { b: new BigInt64Array(args.b.buffer) }),
  'the view is short': (args) => Object.assign(args, { view: new DataView(args.view.buffer, 3, 30) }),
  's has a hole': ({ s }) => Reflect.deleteProperty(s, 0),
  'p is frozen': ({ p }) => Object.freeze(p),
  'p lacks x': ({ p }) => Reflect.deleteProperty(p, 'x'),
  'q.x is read-only': ({ q }) => Object.defineProperty(q, 'x', { writable: false }),
  'p.x has accessors': ({ p }, _, log) =>
    Object.defineProperty(p, 'x', { get: () => log.push('get'), set: (x) => log.push(x), enumerable: false }),
  'q has another method': ({ q }, { Twin }) => Object.setPrototypeOf(q, Twin.prototype),
  'the callback is the helper': (args, { helper }) => Object.assign(args, { callback: helper }),
  'k is 1': (args) => Object.assign(args, { k: 1 }),
};

function effectOf(file, Types, { seed, n, changes, odd }) {
  const [random, log] = [new Random(seed), []];
  const arrays = Types.map((Type) => Type.from({ length: BYTES / Type.BYTES_PER_ELEMENT }, () => random.below(200)));
  const [a, b, c, bytes, ...data] = arrays;
  const scalar = (usual) => (odd.length > 0 && random.oneIn(2) ? odd[0] : usual);
  const [p, q] = data.map((own, i) =>
    Object.assign(new file.Point(), { x: scalar(i), y: scalar(5), at: i, count: n, data: own, next: { x: scalar(9) } }),
  );
  const [callback, readShared] = file.closureOver(scalar(3));
  const [s, t, [v, w]] = [
    [1, 2],
    [3, 4],
    [1, 0],
  ].map((pair) => pair.map(scalar));
  file.swapShared(scalar(2));
  const args = { a, b, c, view: new DataView(bytes.buffer), p, q, s, t, n, k: 0, callback, v, w };
  const { next } = p;
  for (const change of changes) {
    try {
      CHANGES[change](args, file, log);
    } catch {
      // An earlier change has frozen or detached what this one would change.
    }
  }
  let result;
  try {
    result = file.run(args);
  } catch (error) {
    result = `${error}`;
  }
  const known = [...arrays, p, q, next, s, t, ...Object.values(args).filter((each) => each instanceof Object)];
  const describe = (value) => (known.includes(value) ? `object ${known.indexOf(value)}` : value);
  const objects = [p, q, next, args.q, args.s, args.t].map((each) =>
    Object.entries(each).map(([key, value]) => [key, describe(value)]),
  );
  return {
    result,
    log,
    objects,
    shared: [file.swapShared(2), readShared()],
    arrays: [...arrays, args.b].map((each) => (each.byteLength === 0 ? [] : [...each])),
  };
}

/** Gives how many of the loops have run on lanes. */
export function checkAliases(seeds, first = 0) {
  let taken = 0;
  for (let seed = first; seed < first + seeds; seed++) {
    const random = new Random(seed);
    const text = `${random.oneIn(2) ? "'use strict'; " : ''}${randomFile(random)}`;
    const { plain, marked, sites, taken: entries } = bothOf(text, { isOfHook: seed % 2 === 1 });
    const Types = random.list(6, () => random.pick(random.oneIn(4) ? [Float32Array, Float64Array] : INTEGERS));
    const n = random.pick([20, 70]);
    for (const count of [0, 0, 1, 1, 2, 1, 0]) {
      const changes = random.list(count, () => random.pick(Object.keys(CHANGES)));
      const call = { seed: random.word(), n, changes, odd: random.oneIn(3) ? [random.pick(ODD_VALUES)] : [] };
      const [wanted, got] = [plain, marked].map((file) => effectOf(file, Types, call));
      const about = `seed ${seed}, for ${inspect(call, { breakLength: Infinity })}:\n${text}`;
      assert.deepEqual(got, wanted, about);
      demandNoFailure(sites(), about);
    }
    taken += Number(entries() > 0);
  }
  return taken;
}
