// The option `uses`, helpers, and plain arrays as scalars.

import { createRequire } from 'node:module';
import { Float64, vectorFromArray } from 'apache-arrow';
import * as lanewise from 'lanewise';
import * as overArrow from 'lanewise/arrow';
import * as overNdarray from 'lanewise/ndarray';
import { expect, test } from 'vitest';
import { TOOLS } from '../support/build-tools.mjs';
import { rangeError, thrownBy, typeError } from '../support/expect.mjs';

const { helper, indexed, vectorize } = lanewise;
const x = Float64Array.from({ length: 300 }, (_, i) => (i % 23) / 2 - 3);

test('outside values are read at every call', () => {
  const formula = (v) => shape(v) * gain + (table[v] ?? config.offsets[1].by) + (config.absent ?? table.length);
  const kernel = vectorize(formula, { uses: () => [gain, table, config, shape] });
  let [gain, table, shape] = [2, [5, 6, 7], (v) => v * v];
  const config = { offsets: [{ by: 1 }, { by: -1 }] };
  expect(kernel(x)).toEqual(x.map(formula));
  table[1] = 0.25;
  config.offsets[1].by = true;
  expect(kernel(x)).toEqual(x.map(formula));
  [gain, table, shape] = [0.5, Int8Array.of(-9), (v) => v / 3];
  config.absent = 7;
  const wanted = x.map(formula);
  expect([kernel(x), kernel.max(x)]).toEqual([wanted, Math.max(...wanted)]);
  config.offsets = undefined;
  expect(thrownBy(() => kernel(x))).toContain(typeError('vectorize: this reads a part of undefined'));
});

test('a helper does what its function does, and has its own names', () => {
  const scaleBy = (gain) => helper((v, more = 0) => v * gain + more, { uses: () => [gain] });
  const [twice, thrice, gain, { sqrt }] = [scaleBy(2), scaleBy(3), 100, Math];
  const formula = (v) => twice(v) + thrice(v, gain) + sqrt(gain + v);
  expect([twice(4), twice.length]).toEqual([8, 1]);
  expect(vectorize(formula, { uses: () => [twice, thrice, gain, sqrt] })(x)).toEqual(x.map(formula));
  expect(vectorize(helper(formula, { uses: () => [twice, thrice, gain, sqrt] }))(x)).toEqual(x.map(formula));
});

test('tables pass through functions, choices and objects', () => {
  const curves = { low: Float32Array.of(1, 2, 3), high: [10, 20], all: [[1], Uint8Array.of(2, 3)] };
  const total = (table) => {
    let sum = 0;
    for (const entry of table) sum += entry;
    return sum;
  };
  const formula = (v) => {
    let result = total(v > 2 ? curves.high : curves.low);
    for (const each of curves.all) result = result * 10 + each[v & 1];
    return result;
  };
  expect(vectorize(formula, { uses: () => [curves, total] })(x)).toEqual(x.map(formula));
});

test('a plain array is one item for a pattern, in every kind of kernel', () => {
  const [tint, options] = [([r, g], [dr, dg]) => [r + dr, g * dg], { components: 2 }];
  const [pixels, wanted] = [Uint8Array.of(1, 2, 3, 4), [10, 1, 12, 2]];
  expect([...vectorize(tint, options)(pixels, [9, 0.5])]).toEqual(wanted);
  expect([...overNdarray.vectorize(tint, options)({ data: pixels, shape: [2, 2] }, [9, 0.5]).data]).toEqual(wanted);
  const pairs = overArrow.vectorize((v) => [v, v + 1])(vectorFromArray([1, 3]));
  expect([...overArrow.vectorize(tint, options)(pairs, [9, 0.5])].flatMap((item) => [...item])).toEqual(wanted);
  expect(thrownBy(() => vectorize(tint, options)(pixels, [1, 2, 3, 4]))).toContain(
    rangeError('vectorize: argument 2 has 4 elements, but a plain array stands for one item'),
  );
});

test('Arrow kernels take outside values, and no null runs a loop', () => {
  const [steps, city] = [[3, 1], 'Oslo'];
  const formula = ({ n, place }) => {
    let turns = 0;
    for (; n % 2 === 0; n /= 2) turns += steps[turns & 1];
    return place === city ? turns : -turns;
  };
  const rows = Array.from({ length: 700 }, (_, i) => ({ n: i % 5 ? i : null, place: i % 3 ? 'Oslo' : 'Lima' }));
  const columns = {
    n: vectorFromArray(
      rows.map(({ n }) => n),
      new Float64(),
    ),
    place: vectorFromArray(rows.map(({ place }) => place)),
  };
  const [kernel, wanted] = [
    overArrow.vectorize(formula, { uses: () => [steps, city] }),
    rows.map((row) => (row.n === null ? null : formula(row))),
  ];
  expect([[...kernel(columns)], kernel.sum(columns)]).toEqual([wanted, wanted.reduce((a, b) => a + b)]);
});

test('ndarray kernels take them too, and an out that is the table gets what a copy would give', () => {
  const table = Float64Array.from({ length: 60_000 }, (_, i) => i);
  const kernel = overNdarray.vectorize((k, by) => table[k] * by, { uses: () => [table] });
  const keys = { data: Int32Array.from(table).reverse(), shape: [200, 300], stride: [1, 200] };
  const wanted = table.map((_, i) => 2 * keys.data[Math.floor(i / 300) + 200 * (i % 300)]);
  expect([kernel.max(keys, 2), kernel.max(keys, 2, { axis: 1 }).data[1]]).toEqual([119_998, 119_996]);
  kernel(keys, 2, { out: { data: table, shape: [200, 300] } });
  expect(table).toEqual(wanted);
});

const gain = 2;
const bare = (v) => v * gain;
const table = [1, 2];
const kernel = vectorize((v) => v);

test.each([
  [
    () => vectorize((v) => bare(v), { uses: () => [bare, gain] })(x),
    'give that function its own list, with helper(fn, { uses: () => [gain] })\n  (v) => v * gain',
  ],
  [() => vectorize((v) => kernel(v), { uses: () => [kernel] })(x), 'kernel is a kernel, which is no helper'],
  [() => helper(kernel), typeError('helper: fn is a kernel')],
  [() => helper(bare, { use: () => [] }), typeError('helper: there is no option use')],
  [
    () => vectorize((v) => v * gain, { uses: { gain } }),
    typeError('vectorize: uses must be a function that returns an array literal'),
  ],
  [() => vectorize((v) => v * gain, { uses: () => table })(x), 'uses must return an array literal of names'],
  [() => vectorize((v) => v * gain, { uses: () => [...table] })(x), 'uses must return an array literal of names'],
  [() => vectorize((v) => v * gain, { uses: () => [table] })(x), '`gain` is a variable from outside the formula'],
  [() => vectorize((v) => (table[0] = v), { uses: () => [table] })(x), 'a formula never writes to a table'],
  [
    () => vectorize((v) => v * table, { uses: () => [table] })(x),
    'table must be a scalar, since the formula gives it no subscript',
  ],
  [() => vectorize((v) => gain[v], { uses: () => [gain] })(x), 'gain has no parts'],
  [() => vectorize('(v) => v +', { uses: () => [] }), 'the formula does not parse'],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});

const BUILT = `
  const RATE = 0.03, taps = Float32Array.of(1, 2, 3), settings = { depth: 3 };
  let bias = 1;
  box.setBias = (value) => { bias = value; };
  const square = (v) => v * v;
  function ramp(v, from = 0) { return v < from ? 0 : v - from; }
  const bell = box.helper((v) => 1 / (1 + square(v) / 2), { uses: () => [square] });
  box.formula = (i, signal) => {
    const at = (k) => signal[i + k] ?? 0;
    let total = bias;
    for (let k = 0; k < taps.length; k++) {
      if (k >= settings.depth) break;
      total += taps[k] * bell(at(k - 1));
    }
    switch (i % 3) {
      case 0: return RATE * total;
      case 1: total = ramp(total);
    }
    return ramp(total, signal[i + 1]);
  };
  box.uses = () => [RATE, taps, settings, bias, bell, ramp];`;

test.each(Object.entries(TOOLS))('after %s, the names are still found', async (_, tool) => {
  const box = { helper };
  new Function('box', 'require', 'exports', await tool(BUILT))(box, createRequire(import.meta.url), {});
  const built = indexed(box.formula, { uses: box.uses });
  for (const bias of [1, -4]) {
    box.setBias(bias);
    expect(built(x.length, x)).toEqual(x.map((_each, i) => box.formula(i, x)));
  }
});

test('a compiler may turn an imported name into a member', () => {
  const utils_1 = { gain: 3, square: (v) => v * v, other: 'unlisted' };
  // biome-ignore lint/complexity/noCommaOperator: this is how tsc writes the call.
  const formula = (v) => (0, utils_1.square)(v) * utils_1.gain;
  expect(vectorize(formula, { uses: () => [utils_1.square, utils_1.gain, 7] })(x)).toEqual(x.map(formula));
});
