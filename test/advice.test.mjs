// Every piece of advice in an error is followed here, and must then give the right answer.

import { readdirSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { tokenizer } from 'acorn';
import * as arrow from 'apache-arrow';
import { bincount, bitwiseNot, factorize, helper, indexed, mean, sum, vectorize } from 'lanewise';
import * as overArrow from 'lanewise/arrow';
import * as overNdarray from 'lanewise/ndarray';
import { expect, test } from 'vitest';
import { ROOT, thrownBy } from './support/expect.mjs';

const [x, ids] = [Float64Array.of(0, 1, 2), BigInt64Array.of(0n, 1n, 2n)];
const [gain, table, rows] = [
  2,
  [5, 6, 7],
  [
    [1, 2],
    [3, 4],
    [5, 6],
  ],
];
const square = (v) => v * v;
const scaled = (v) => v * gain;
const cubed = (v) => v * square(v);
const [arrayLike, typed] = [{ ...table }, Float64Array.from(table)];
const isDebugging = globalThis.debugging !== undefined;
const addPairs = vectorize(([a], [b]) => a + b, { components: 1 });
const addHalf = vectorize(`(v) => v${'+1'.repeat(2500)}`);
const kernel = vectorize(square);
const of =
  (formula, ...args) =>
  () =>
    vectorize(formula)(...(args.length > 0 ? args : [x]));
const using = (uses, formula) => () => vectorize(formula, { uses })(x);
const at =
  (formula, ...args) =>
  () =>
    indexed(formula)(3, ...args);
const inBody = (body) => of(`(v) => { ${body} }`);

const shapes = { square };

/** The function as bytecode, over other text of the same length. */
function withoutSource(text) {
  const cachedData = new Script(text).createCachedData();
  return new Script(`"${' '.repeat(text.length - 2)}"`, { cachedData }).runInThisContext();
}

class Fader {
  #gain = 2;
  whole = using(
    () => [this],
    (v) => v * this.#gain,
  );
  field = using(
    () => [this.#gain],
    (v) => v * this.#gain,
  );
  unlisted = of((v) => v * this.gain);
  gain = 2;
  listed = using(
    () => [this.gain],
    (v) => v * this.gain,
  );
}
const fader = new Fader();

/** The advice, a call that gets it, that call with the advice followed, and its result. */
const OF_FORMULAS = [
  ['pass `gain` as an argument', of((v) => v * gain), of((v, gain) => v * gain, x, 2), [0, 2, 4]],
  [
    'list it in the option uses',
    of((v) => v * gain),
    using(
      () => [gain],
      (v) => v * gain,
    ),
    [0, 2, 4],
  ],
  [
    'list it in the option uses',
    of((v) => square(v)),
    using(
      () => [square],
      (v) => square(v),
    ),
    [0, 1, 4],
  ],
  ['list it in the option uses', fader.unlisted, fader.listed, [0, 2, 4]],
  ['list the field itself in uses', fader.whole, fader.field, [0, 2, 4]],
  [
    'write an arrow function, and list what it reads',
    of('function (v) { return v * this[0]; }'),
    fader.listed,
    [0, 2, 4],
  ],
  ...[
    ['give that function its own list', scaled, () => [gain], [0, 2, 4]],
    ['give the function that calls it its own list', cubed, () => [square], [0, 1, 8]],
  ].map(([advice, bare, uses, result]) => {
    const [wrong, right] = [bare, helper(bare, { uses })].map((f) =>
      using(
        () => [f],
        (v) => f(v),
      ),
    );
    return [advice, wrong, right, result];
  }),
  [
    'list the members that are used',
    using(
      () => [shapes],
      (v) => square(v),
    ),
    using(
      () => [shapes.square],
      (v) => shapes.square(v),
    ),
    [0, 1, 4],
  ],
  [
    'list its formula instead',
    using(
      () => [kernel],
      (v) => kernel(v),
    ),
    using(
      () => [square],
      (v) => square(v),
    ),
    [0, 1, 4],
  ],
  ['pass its formula instead', () => helper(kernel), of(helper(square)), [0, 1, 4]],
  [
    'list the whole of it',
    using(
      () => [fader.gain],
      (v) => (fader ? v * fader.gain : 0),
    ),
    using(
      () => [fader],
      (v) => (fader ? v * fader.gain : 0),
    ),
    [0, 2, 4],
  ],
  [
    'to look values up, list a table in the option uses',
    of('(v) => ({ 0: 5, 1: 6, 2: 7 })[v]'),
    using(
      () => [table],
      (v) => table[v],
    ),
    [5, 6, 7],
  ],
  ['or use indexed', of('(v, t) => t[v]', x, table), at('(i, x, t) => t[x[i]]', x, table), [5, 6, 7]],
  [
    'copy it into a typed array',
    using(
      () => [arrayLike],
      (v) => arrayLike[v],
    ),
    using(
      () => [typed],
      (v) => typed[v],
    ),
    [5, 6, 7],
  ],
  [
    'as in cells[row * width + column]',
    at('(i, t) => t[i][1]', rows),
    at('(i, t) => t[i * 2 + 1]', Int8Array.from(rows.flat())),
    [2, 4, 6],
  ],
  [
    'flatten the rows into one typed array',
    at('(i, t) => t[2 * i + 1]', rows),
    at('(i, t) => t[2 * i + 1]', Int8Array.from(rows.flat())),
    [2, 4, 6],
  ],
  [
    'test that outside, and list the answer in uses',
    of((v) => (globalThis.debugging !== undefined ? 0 : v)),
    using(
      () => [isDebugging],
      (v) => (isDebugging ? 0 : v),
    ),
    [0, 1, 2],
  ],
  ['call Math.trunc', of('(v) => parseInt(v * 1.5, 10)'), of('(v) => Math.trunc(v * 1.5)'), [0, 1, 3]],
  ['remove this call', inBody('console.log(v); return v;'), inBody('return v;'), [0, 1, 2]],
  ['write out what it computes', of('(v) => v.toFixed(0)'), of('(v) => Math.round(v)'), [0, 1, 2]],
  ['wrap it, as in (x) => Math.sqrt(x)', of(Math.abs), of((v) => Math.abs(v)), [0, 1, 2]],
  ['remove async or *', of('async (v) => v'), of('(v) => v'), [0, 1, 2]],
  ['give it one for each array', of('() => 1'), of('(v) => 1'), [1, 1, 1]],
  ['return at least one', of('(v) => []'), of('(v) => [v]'), [0, 1, 2]],
  ['return a value on every path', inBody('if (v) return 1;'), inBody('if (v) return 1; return 0;'), [0, 1, 1]],
  ['return a value', inBody('if (v) return; return 1;'), inBody('if (v) return 0; return 1;'), [1, 0, 0]],
  [
    'write a loop',
    of('function f(v) { return v ? v + f(v - 1) : 0; }'),
    inBody('let s = 0; for (; v; v--) s += v; return s;'),
    [0, 1, 3],
  ],
  [
    'write a loop',
    of('(v) => [v, 1].reduce((a, b) => a + b)'),
    inBody('let s = 0; for (const b of [v, 1]) s += b; return s;'),
    [1, 2, 3],
  ],
  [
    'use variables, functions, branches, loops and return',
    inBody('if (v > 1) throw v; return v;'),
    inBody('if (v > 1) return NaN; return v;'),
    [0, 1, NaN],
  ],
  ['use arithmetic, comparisons and Math', of('(v) => class {}'), of('(v) => +v'), [0, 1, 2]],
  ['write an object literal', of('(v) => new Object({ v }).v'), of('(v) => ({ v }).v'), [0, 1, 2]],
  ['declare it with let', inBody('const a = 1; a += v; return a;'), inBody('let a = 1; a += v; return a;'), [1, 2, 3]],
  ['declare it first', inBody('v += a; let a = 1; return v;'), inBody('let a = 1; v += a; return v;'), [1, 2, 3]],
  ['return the value', of('(v) => (total = v)'), of('(v) => v'), [0, 1, 2]],
  [
    'declare a variable with let',
    at('(i, t) => ++t[i]', x),
    at('(i, t) => { let a = t[i]; return ++a; }', x),
    [1, 2, 3],
  ],
  ['name each part', of('(...all) => all[0]'), of('(a) => a'), [0, 1, 2]],
  [
    'as in { gain } = {}',
    inBody('const f = ({ a = 1 }) => a; return f() + v;'),
    inBody('const f = ({ a = 1 } = {}) => a; return f() + v;'),
    [1, 2, 3],
  ],
  ['write ?. for the dot', inBody('let o; return o.a ?? v;'), inBody('let o; return o?.a ?? v;'), [0, 1, 2]],
  [
    'read the properties of an object by name',
    inBody('const [a] = { a: v }; return a;'),
    inBody('const { a } = { a: v }; return a;'),
    [0, 1, 2],
  ],
  ['as in value ?? NaN', of('(v) => (v ? v : null)'), of('(v) => (v ? v : null) ?? NaN'), [NaN, 1, 2]],
  ['return it, or take it apart', of('(v) => [v] * 2'), of('(v) => [v][0] * 2'), [0, 2, 4]],
  ['to give several results return an array', of('(v) => ({ v, w: 1 })'), of('(v) => [v, 1]'), [0, 1, 1, 1, 2, 1]],
  ['call it', of('(v) => () => v'), of('(v) => (() => v)()'), [0, 1, 2]],
  ['call it, or use one of its constants', of('(v) => Math.abs + v'), of('(v) => Math.abs(v)'), [0, 1, 2]],
  ['give it a subscript', at('(i, t) => t[i] + t', x), at('(i, t) => t[i] + t[1]', x), [1, 2, 3]],
  [
    'take it apart with a pattern',
    of('(p) => p + p[0]'),
    () => vectorize('([a, b]) => a + b', { components: 3 })(x),
    [1],
  ],
  ['give both as many', of('(v) => (v ? [v, 1] : [v])'), of('(v) => (v ? [v, 1] : [v, 0])'), [0, 0, 1, 1, 2, 1]],
  [
    'give it all its parts where it is made',
    inBody('const a = []; a[0] = v; return a;'),
    inBody('const a = [0]; a[0] = v; return a;'),
    [0, 1, 2],
  ],
  [
    'give this that shape before the loop',
    inBody('let a; for (let i = 0; i < v; i++) if (i & 1) a = [i, v]; return a[0];'),
    inBody('let a = [0, 0]; for (let i = 0; i < v; i++) if (i & 1) a = [i, v]; return a[0];'),
    [0, 0, 1],
  ],
  [
    'declare a function in a block with const',
    inBody('function f() { return 1; } if (v) { function f() { return 2; } v += f(); } return v + f();'),
    inBody('function f() { return 1; } if (v) { const f = () => 2; v += f(); } return v + f();'),
    [1, 4, 5],
  ],
  [
    'copy a parameter',
    inBody('function f(a) { a++; return a * arguments[0]; } return f(v);'),
    inBody('function f(a) { let b = a; b++; return b * arguments[0]; } return f(v);'),
    [0, 2, 6],
  ],
  ['split it into several', of(`(v) => v${'+1'.repeat(5000)}`), () => addHalf(addHalf(x)), [5000, 5001, 5002]],
  [
    'give it a counter with a bound',
    inBody('let n = 0; while (n * n < 2 ** 48 * v) n++; return n > 2 ** 24 ? 1 : 0;'),
    inBody('let n = 0; for (let k = 0; k < 1e9 && n * n < 2 ** 48 * v; k++) n++; return n > 2 ** 24 ? 1 : 0;'),
    [0, 0, 1],
  ],
  ['use a number', of('(v) => (v < 0x400000000000000000n ? 1 : 0)'), of('(v) => (v < 2 ** 70 ? 1 : 0)'), [1, 1, 1]],
  ['as in table[k] ?? 0n', at('(i, t) => t[i + 1]', ids), at('(i, t) => t[i + 1] ?? 0n', ids), [1n, 2n, 0n]],
  [
    'pass the integer to Number()',
    of('(v) => (v ? v : 0.5)', ids),
    of('(v) => (v ? Number(v) : 0.5)', ids),
    [0.5, 1, 2],
  ],
  [
    'choose one with the option type',
    of('(a, b) => [a, b]', ids, x),
    () => vectorize('(a, b) => [a, b]', { type: 'int8' })(ids, x),
    [0, 0, 1, 1, 2, 2],
  ],
  [
    'call Math.fround',
    () => indexed('(i) => i / 3', { precision: 'float32' }),
    at('(i) => Math.fround(i / 3)'),
    [0, 1, 2].map((i) => Math.fround(i / 3)),
  ],
  [
    'write a pattern, as in ([y, x])',
    () => indexed('(i) => i')([1, 3]),
    () => indexed('([y, x]) => y + x')([1, 3]),
    [0, 1, 2],
  ],
  [
    'write one, as in ([r, g, b])',
    () => vectorize('(v) => v', { components: 3 }),
    () => vectorize('([r, g, b]) => r + g + b', { components: 3 })(x),
    [3],
  ],
  [
    'give that option to a reduction',
    () => vectorize('(v) => v', { components: 3 }),
    () => kernel.mean(x, { components: 3 }),
    [0, 1, 4],
  ],
  ['for several, pass a typed array', () => addPairs(x, table), () => addPairs(x, typed), [5, 7, 9]],
  [
    'leave the option type out',
    () => vectorize(square, { type: 'int16' })(x, { out: new Int8Array(3) }),
    () => vectorize(square)(x, { out: new Int8Array(3) }),
    [0, 1, 4],
  ],
  ['pass the formula as a string', of('(v) => _pow(v, 2)'), of('(v) => v ** 2'), [0, 1, 4]],
  [
    'with its helpers inside it',
    of(withoutSource('(function (v) { return v; })')),
    of('(v, gain) => { const f = (a) => a * gain; return f(v); }', x, 2),
    [0, 2, 4],
  ],
];

const [view, cells] = [new DataView(Uint8Array.of(9, 1, 2).buffer, 1), [10, null, '', '30']];
const [months, sparse] = [Uint8Array.of(1, 2, 2), Uint32Array.of(7, 2 ** 32 - 1, 7)];

const OF_ARRAYS = [
  ['Float64Array.from(values)', () => sum(table), () => [sum(Float64Array.from(table))], [18]],
  ['BigInt64Array.from(values)', () => sum([1n, 2n]), () => [sum(BigInt64Array.from([1n, 2n]))], [3n]],
  [
    'Float64Array.from(values, parseFloat)',
    () => mean(cells),
    () => [mean(Float64Array.from(cells, parseFloat), { skipNaN: true })],
    [20],
  ],
  [
    'Float64Array.from(values.flatMap((row) => [...row]))',
    () => sum(rows),
    () => [sum(Float64Array.from(rows.flatMap((row) => [...row])))],
    [21],
  ],
  [
    'give each entry a number first',
    () => sum([{ a: 1 }]),
    () => [sum(Float64Array.from([{ a: 1 }], ({ a }) => a))],
    [1],
  ],
  ['new Uint8Array(buffer)', () => sum(view.buffer), () => [sum(new Uint8Array(view.buffer))], [12]],
  [
    'new Uint8Array(view.buffer, view.byteOffset, view.byteLength)',
    () => sum(view),
    () => [sum(new Uint8Array(view.buffer, view.byteOffset, view.byteLength))],
    [3],
  ],
  [
    'to write into it, pass { out }',
    () => bitwiseNot(months, new Uint8Array(3)),
    () => bitwiseNot(months, { out: new Uint8Array(3) }),
    [254, 253, 253],
  ],
  ['pass groups: 3 or more', () => bincount(months, { groups: 2 }), () => bincount(months, { groups: 3 }), [0, 1, 2]],
  [
    "pass mode: 'skip'",
    () => sum(x, { by: months, groups: 2 }),
    () => sum(x, { by: months, groups: 2, mode: 'skip' }),
    [0, 0],
  ],
  [
    'pass skipNaN: true',
    () => bincount(x.with(0, NaN), { groups: 3 }),
    () => bincount(x.with(0, NaN), { groups: 3, skipNaN: true }),
    [0, 1, 1],
  ],
  [
    'call Math.floor in a formula',
    () => bincount(x.with(2, 0.5), { groups: 2 }),
    () => vectorize((v) => Math.floor(v)).bincount(x.with(2, 0.5), { groups: 2 }),
    [2, 1],
  ],
  [
    'factorize numbers sparse keys densely',
    () => sum(x, { by: sparse, groups: 2 ** 32 }),
    () => sum(x, { by: factorize(sparse).indices, groups: 2 }),
    [2, 1],
  ],
];

const onIds = (body) => of(`(n) => ${body}`, ids);

const OF_BIGINTS = [
  ['test the divisor first', onIds('6n / n'), onIds('(n === 0n ? 0n : 6n / n)'), [0n, 6n, 3n]],
  ['round this first', of('(v) => BigInt(v)'), of('(v) => BigInt(Math.trunc(v))'), [0n, 1n, 2n]],
  [
    'test for those first',
    of('(v) => BigInt(Math.trunc(2 / v))'),
    of('(v) => (isFinite(2 / v) ? BigInt(Math.trunc(2 / v)) : 0n)'),
    [0n, 2n, 1n],
  ],
  ['wrap that in BigInt.asIntN', onIds('(n * n) % 3n'), onIds('BigInt.asIntN(64, n * n) % 3n'), [0n, 1n, 1n]],
  ['write the number as a bigint', onIds('n * 2'), onIds('n * 2n'), [0n, 2n, 4n]],
  ['pass the bigint to Number()', onIds('n * 2'), onIds('Number(n) * 2'), [0, 2, 4]],
  ['pass it to Number() first', onIds('Math.abs(n)'), onIds('Math.abs(Number(n))'), [0, 1, 2]],
  ['write BigInt.asUintN(64, x) >> n', onIds('n >>> 1n'), onIds('BigInt.asUintN(64, n) >> 1n'), [0n, 0n, 1n]],
  ['write 1n << n', onIds('2n ** n'), onIds('1n << n'), [1n, 2n, 4n]],
  [
    'multiply in a loop',
    onIds('3n ** n'),
    onIds('{ let p = 1n; for (let k = 0n; k < n; k++) p *= 3n; return p; }'),
    [1n, 3n, 9n],
  ],
  [
    'pass this to BigInt() first',
    of('(v) => BigInt.asIntN(8, v | 0)'),
    of('(v) => BigInt.asIntN(8, BigInt(v | 0))'),
    [0n, 1n, 2n],
  ],
  ["as in BigInt('12')", onIds("n + BigInt('1.5')"), onIds("n + BigInt('12')"), [12n, 13n, 14n]],
];

const OF_LOCAL_ARRAYS = [
  [
    'test the subscript first',
    inBody('const a = [0, 0]; a[v] = 7; return a[v];'),
    inBody('const a = [0, 0]; if (v < 2) a[v] = 7; return a[v];'),
    [7, 7, NaN],
  ],
  [
    'make it a typed array',
    inBody('const a = [0, 0]; a[v] = 7; return a;'),
    inBody('const a = new Int8Array(2); a[v] = 7; return a;'),
    [7, 0, 0, 7, 0, 0],
  ],
  ['make it shorter', of('(v) => Array(33).fill(4)[v]'), of('(v) => Array(32).fill(4)[v]'), [4, 4, 4]],
  [
    'write the greatest that it may need',
    of('(v) => new Int8Array(v + 1)[v]'),
    of('(v) => new Int8Array(3)[v]'),
    [0, 0, 0],
  ],
  ['give it a length alone', of('(v) => new Int8Array(v, 0, 3)[v]'), of('(v) => new Int8Array(3)[v]'), [0, 0, 0]],
];

const matrix = { data: x, shape: [1, 3] };
const [keep, out] = [Uint8Array.of(1, 0, 1), new Float64Array(3)].map((data) => ({ data, shape: [1, 3] }));
const vectorOf = arrow.vectorFromArray;
const column = (type, ...ticks) => arrow.makeVector(arrow.makeData({ type, data: BigInt64Array.from(ticks) }));
const [naive, zoned] = [null, 'UTC'].map((zone) => column(new arrow.TimestampMillisecond(zone), zone ? 1n : 2n));
const [seconds, milliseconds] = [new arrow.DurationSecond(), new arrow.DurationMillisecond()].map((type) =>
  column(type, 2n),
);
const nanoseconds = column(new arrow.TimestampNanosecond(), 5_000_000n);
const ages = column(seconds.type, 2n ** 62n);
const shop = new arrow.Table({
  price: vectorOf([1, null]),
  city: vectorOf(['Oslo', 'Oslo']),
  units: column(new arrow.Int64(), 2n ** 62n, 2n ** 62n),
});
const [price, units, by] = [shop.getChild('price'), shop.getChild('units'), overArrow.groupBy(shop, ['city'])];
const twins = shop.selectAt([0, 0]);
const onArrow =
  (formula, ...args) =>
  () =>
    overArrow.vectorize(formula)(...args);
const pairs = onArrow('(v) => [v, 3]', vectorOf([1]))();

const OF_BACKENDS = [
  [
    'choose in a formula, as in (x, keep) => (keep ? x : 0)',
    () => overNdarray.sum(matrix, { axis: 1, mask: keep }),
    () => overNdarray.vectorize((x, keep) => (keep ? x : 0)).sum(matrix, keep, { axis: 1 }).data,
    [2],
  ],
  ['pass { out }', () => overNdarray.copy(matrix, out), () => overNdarray.copy(matrix, { out }).data, [0, 1, 2]],
  ['name its columns', onArrow('(row) => 2 * row', shop), onArrow('({ price }) => 2 * price', shop), [2, null]],
  [
    'use ifElse',
    onArrow("(v) => (v > 0 ? 'a' : 'b')", price),
    () => overArrow.ifElse(overArrow.compare(price, '>', 0), 'a', 'b'),
    ['a', null],
  ],
  [
    'use ifElse',
    () => overArrow.fillNull(price, vectorOf([5, 6])),
    () => overArrow.ifElse(overArrow.isNull(price), vectorOf([5, 6]), price),
    [1, 6],
  ],
  [
    'take it apart with an array pattern',
    onArrow('(p) => p + 1', pairs),
    () => overArrow.vectorize('([a, b]) => a + b', { components: 2 })(pairs),
    [4],
  ],
  [
    "in a pair with its name, as in [['delay', 'descending']]",
    () => overArrow.sortIndices(shop, ['price'], 'descending'),
    () =>
      overArrow.sortIndices(shop.select(['price']).concat(new arrow.Table({ price: vectorOf([2]) })), [
        ['price', 'descending'],
      ]),
    [2, 0, 1],
  ],
  [
    'select one of them',
    onArrow('({ price }) => price', twins),
    onArrow('({ price }) => price', twins.selectAt([0])),
    [1, null],
  ],
  [
    'pass it to Number() to allow that',
    onArrow('(n) => n / 2', units),
    onArrow('(n) => Number(n) / 2', units),
    [2 ** 61, 2 ** 61],
  ],
  ['compute with bigints', onArrow('(n) => n / 2', units), onArrow('(n) => n / 2n', units), [2n ** 61n, 2n ** 61n]],
  [
    'pass each time to Number()',
    onArrow('(t) => t + t', ages),
    onArrow('(t) => Number(t) + Number(t)', ages),
    [2 ** 63],
  ],
  [
    'pass it to Number() first',
    () => overArrow.vectorize('(t) => t', { type: seconds.type })(naive),
    () => overArrow.vectorize('(t) => Number(t)', { type: seconds.type })(naive),
    [2n],
  ],
  [
    'round in the formula',
    () => overArrow.vectorize('(v) => v * 1.5', { type: seconds.type, rounding: 'ceil' }),
    () => overArrow.vectorize('(v) => Math.ceil(v * 1.5)', { type: seconds.type })(price),
    [2n, null],
  ],
  ['wrap it by makeVector', onArrow('(v) => v', x), onArrow('(v) => v', arrow.makeVector(x)), [0, 1, 2]],
  [
    'reduce with { axis: 1 }',
    onArrow('(v, q) => v * q', pairs, Int8Array.of(2, 5)),
    () => overArrow.vectorize('(v, q) => v * q').sum(pairs, Int8Array.of(2, 5), { axis: 1 }),
    [17],
  ],
  [
    'sum Number(value) in a formula',
    () => overArrow.sum(units, { by }),
    () => overArrow.vectorize('(v) => Number(v)').sum(units, { by }),
    [2 ** 63],
  ],
  [
    'as in (a, b) => Number(a) > Number(b)',
    () => overArrow.compare(naive, '>', zoned),
    onArrow('(a, b) => Number(a) > Number(b)', naive, zoned),
    [true],
  ],
  [
    'scale them to one unit',
    onArrow('(a, b) => a > b + 1', seconds, milliseconds),
    onArrow('(a, b) => 1000 * Number(a) > Number(b) + 1', seconds, milliseconds),
    [true],
  ],
  [
    'pass each to Number()',
    onArrow('(a, b) => a === b', naive, milliseconds),
    onArrow('(a, b) => Number(a) === Number(b)', naive, milliseconds),
    [true],
  ],
  [
    'compare it with a Date or a number',
    onArrow('(a, b) => a + 1 > b', nanoseconds, 5n),
    onArrow('(a, b) => a + 1 > b', nanoseconds, new Date(5)),
    [true],
  ],
];

const ALL = [...OF_FORMULAS, ...OF_BIGINTS, ...OF_LOCAL_ARRAYS, ...OF_ARRAYS, ...OF_BACKENDS];

test.each(ALL)('%s', (advice, wrong, right, result) => {
  expect(thrownBy(wrong)).toContain(advice);
  expect([...right()]).toEqual(result);
});

/** These follow a semicolon too, but say what is so, or need another process to be followed. */
const NOT_HERE =
  /^(the options are|its columns are|its values are|only an? |without it|install one version|split its arrays)/;

test('no advice is missing from this file', () => {
  const messages = ALL.map(([, wrong]) => thrownBy(wrong)).join('\n');
  const files = readdirSync(`${ROOT}/dist`, { recursive: true }).filter((name) =>
    /^(?!host|tfjs).*\/.*\.js$/.test(name),
  );
  const texts = files
    .flatMap((name) => [...tokenizer(readFileSync(`${ROOT}/dist/${name}`, 'utf8'), { ecmaVersion: 'latest' })])
    .flatMap(({ type, value }) => (['string', 'template'].includes(type.label) ? value : []));
  const pieces = texts.flatMap((text) => /(?:^|[a-z`)]); ([a-z]+ [a-z].*)/.exec(text)?.[1] ?? []);
  expect(pieces.length).toBeGreaterThan(50);
  expect(pieces.filter((piece) => !NOT_HERE.test(piece) && !messages.includes(piece))).toEqual([]);
});

test.each([
  ['vectorize', of((v) => v * gain)],
  [
    'vectorize',
    inBody('const f = (a) => { for (;;) if (a) { return Math.max(1, -(2 * unknown(a))); } }; return f(v);'),
  ],
  ['indexed', at('(i, t) => y[i]', x)],
  ['indexed', at('(i, t) => t[i] * 2', ids)],
  ['argmax', () => kernel.argmax(table)],
  ['mean', () => overArrow.mean(shop.getChild('city'))],
  ['sortBy', () => overArrow.sortBy(shop, ['cost'])],
  ['max', () => overNdarray.max(matrix, { axis: 2 })],
])('an error of %s names it, and its stack has the frame that called it', (name, act) => {
  expect(act).toThrow(
    expect.objectContaining({
      message: expect.stringMatching(`^${name}: `),
      stack: expect.stringContaining('advice.test.mjs'),
    }),
  );
});
