// Formulas, conversions and reductions on strided views, against indexing.

import Complex64Array from '@stdlib/array-complex64';
import stdlibNdarray from '@stdlib/ndarray-ctor';
import lanewise from 'lanewise';
import { argmax, argmin, convert, max, mean, min, sum, vectorize } from 'lanewise/ndarray';
import ndarray from 'ndarray';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { workOf } from '../support/addon.mjs';
import { ramp } from '../support/arrays.mjs';
import { node, rangeError, thrownBy, typeError } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';
import { REDUCTIONS, reduced, reducibleArray } from '../support/reducing.mjs';
import { positionsOf, randomShape, randomView } from '../sweep/strided.mjs';

const nd = { sum, mean, min, max, argmin, argmax };
/** Each tier gets its own. */
function seeds(count) {
  const { tiers, tier } = lanewise.runtime();
  return Array.from({ length: count }, (_, i) => count * tiers.indexOf(tier) + i);
}

const valuesOf = (view, shape = view.shape) => Array.from(positionsOf(view, shape), (at) => view.data[at]);
const firstDifference = (got, wanted) =>
  got.length === wanted.length ? wanted.findIndex((value, i) => !Object.is(got[i], value)) : 'length';

function reducibleView(random, Class, shape, broadcasts) {
  const view = randomView(random, Class, shape, broadcasts);
  view.data.set(reducibleArray(random, Class, view.data.length));
  return view;
}

/** The row-major `values` of `shape`, in a list for each position along the other axes. */
function groupsOf(values, shape, axes) {
  const kept = shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  const groups = Array.from({ length: kept.reduce((a, b) => a * b, 1) }, () => []);
  const targets = positionsOf(ndarray(groups, kept), shape);
  for (const [i, value] of values.entries()) groups[targets[i]].push(value);
  return groups;
}

function checkReduction(random, label, reduce, values, shape, isBig = false) {
  const [name, skipNaN] = [random.pick(REDUCTIONS), random.oneIn(2)];
  const mask = random.oneIn(2) ? randomView(random, Uint8Array, shape, true) : undefined;
  mask?.data.set(mask.data.map((byte) => byte & 2));
  const truth = mask && valuesOf(mask, shape);
  expect(reduce(name, { mask, skipNaN }), `${label}: ${name}`).toBe(reduced(name, values, { truth, skipNaN, isBig }));
  if (shape.length === 0) return;

  const axis = random.between(-shape.length, shape.length - 1);
  const axes = [(axis + shape.length) % shape.length];
  if (axes[0] > 0 && !name.startsWith('arg') && random.oneIn(3)) axes.push(0);
  const wanted = groupsOf(values, shape, axes).map((group) => reduced(name, group, { skipNaN, isBig }));
  const act = () => reduce(name, { axis: axes.length > 1 ? axes : axis, skipNaN });
  if (wanted.some((value) => value === undefined || (value === -1 && name.startsWith('arg'))))
    return expect(thrownBy(act)).toContain('no entries');
  const result = act();
  expect(result.shape).toEqual(shape.filter((_, i) => !axes.includes(i)));
  expect(
    firstDifference(result.data, name === 'sum' ? wanted.map(Number) : wanted),
    `${label}: ${name} along ${axes} of ${shape}`,
  ).toBe(-1);
}

const formula = (x, { y }, gain) => (x > y ? gain * x : y - x);
const kernel = vectorize(formula);
/** Past a tile, with long and short axes in each place. */
const LARGE = [
  [300, 130],
  [40, 30, 35],
  [3, 20_000],
  [9000, 5],
  [2, 40, 500],
  [30, 4200],
];
const shapeFor = (random, seed) => LARGE[seed % 12] ?? randomShape(random);

onEveryTier(() => {
  test('vectorize and convert equal indexing', () => {
    for (const seed of seeds(12)) {
      const random = new Random(seed);
      const shape = shapeFor(random, seed);
      const [x, y] = [Int16Array, random.pick([Uint8Array, Float32Array])].map((Class) =>
        reducibleView(random, Class, shape, true),
      );
      const [out, bytes] = [Float64Array, Int8Array].map((Class) => randomView(random, Class, shape, false));
      const [a, b] = [valuesOf(x, shape), valuesOf(y, shape)];
      expect(kernel(x, { y }, 0.1, { out })).toBe(out);
      expect(
        firstDifference(
          valuesOf(out),
          a.map((value, i) => formula(value, { y: b[i] }, 0.1)),
        ),
        `seed ${seed}`,
      ).toBe(-1);
      convert(x, 'int8', { scale: 0.3, out: bytes });
      expect(firstDifference(valuesOf(bytes), [...Int8Array.from(a, (value) => value * 0.3)]), `seed ${seed}`).toBe(-1);
    }
  });

  test('the reductions equal indexing', () => {
    for (const seed of seeds(36)) {
      const random = new Random(seed);
      const [shape, Class] = [
        shapeFor(random, seed),
        random.pick([Uint8Array, Int32Array, Float32Array, Float64Array, BigInt64Array]),
      ];
      const size = shape.reduce((a, b) => a * b, 1);
      const x = random.oneIn(2)
        ? reducibleView(random, Class, shape, false)
        : ndarray(reducibleArray(random, Class, size), shape);
      checkReduction(
        random,
        `seed ${seed}`,
        (name, options) => nd[name](x, options),
        valuesOf(x),
        shape,
        Class === BigInt64Array,
      );
    }
  });

  test("a formula's reductions equal indexing", () => {
    for (const seed of seeds(12)) {
      const random = new Random(seed);
      const shape = shapeFor(random, seed);
      const [x, y] = [
        reducibleView(random, Int16Array, shape, false),
        reducibleView(random, Float32Array, shape, true),
      ];
      const b = valuesOf(y, shape);
      const values = valuesOf(x).map((value, i) => formula(value, { y: b[i] }, 0.5));
      checkReduction(random, `seed ${seed}`, (name, options) => kernel[name](x, { y }, 0.5, options), values, shape);
    }
  });
});

const matrix = ndarray(ramp(Int32Array, 6), [2, 3]);

test('a new result has the shape of the broadcast, and the class that the flat kernel gives', () => {
  const column = ndarray(Uint8Array.of(1, 2), [2, 1]);
  expect(vectorize((a, b) => a * b)(column, ndarray(Float32Array.of(1, 10)))).toEqual({
    data: Float64Array.of(1, 10, 2, 20),
    shape: [2, 2],
    stride: [2, 1],
    strides: [2, 1],
    offset: 0,
  });
  expect(vectorize((a, b) => a > b)(matrix, column).data).toEqual(Uint8Array.of(0, 0, 1, 1, 1, 1));
  expect(convert(matrix.transpose(1, 0), 'uint8clamped', { offset: -1 }).data).toEqual(
    Uint8ClampedArray.of(0, 2, 0, 3, 1, 4),
  );
});

test('keepDims gives a result that broadcasts back, and out may be any view', () => {
  const centred = vectorize((x, centre) => x - centre)(matrix, mean(matrix, { axis: -1, keepDims: true }));
  expect([...centred.data]).toEqual([-1, 0, 1, -1, 0, 1]);
  const out = ndarray(new Int32Array(3)).step(-1);
  expect([...max(matrix, { axis: 0, out }).data]).toEqual([5, 4, 3]);
});

test('components lie along the last axis, whatever its stride', () => {
  const swap = vectorize(([a, , c]) => [c, a], { components: 3, type: 'int32' });
  const [padded, planar] = [
    ndarray(ramp(Int32Array, 8), [2, 3], [3, 1], 2),
    ndarray(ramp(Int32Array, 6), [3, 2]).transpose(1, 0),
  ];
  expect(swap(padded)).toMatchObject({ data: Int32Array.of(4, 2, 7, 5), shape: [2, 2] });
  expect(swap(planar).data).toEqual(Int32Array.of(4, 0, 5, 1));
  expect(swap(matrix, { out: ndarray(new Int32Array(4), [2, 2]).transpose(1, 0) }).data).toEqual(
    Int32Array.of(2, 5, 0, 3),
  );
  expect(vectorize(([a, b, c]) => a * b + c, { components: 3 }).sum(matrix)).toBe(19);
});

test("stdlib's complex numbers are two components", () => {
  const z = stdlibNdarray('complex64', new Complex64Array([3, 4, 5, 12]), [2], [-1], 1, 'row-major');
  expect([...vectorize(([re, im]) => Math.sqrt(re * re + im * im), { components: 2 })(z).data]).toEqual([13, 5]);
  vectorize(([re, im]) => [re, -im], { components: 2 })(z, { out: z });
  expect([...new Float32Array(z.data.buffer)]).toEqual([3, -4, 5, -12]);
});

test('out may be an operand in another layout', () => {
  const square = ndarray(ramp(Float64Array, 90_000), [300, 300]);
  vectorize((a, b) => a - b)(square, square.transpose(1, 0), { out: square });
  expect(square.data.every((value, i) => value === 299 * (Math.floor(i / 300) - (i % 300)))).toBe(true);
});

test('contiguous operands take one pass', () => {
  const x = ndarray(ramp(Float32Array, 200_000), [400, 500]);
  const add = vectorize((a, b) => a + b);
  for (const act of [() => add(x, x), () => sum(x.transpose(1, 0)), () => convert(x, 'int16')])
    expect(workOf(act).items - x.size).toBeOneOf([0, 1]); // Joining partial results is one more.
});

test('a broadcast is never stored whole', () => {
  const script = `const { vectorize } = require('lanewise/ndarray'), data = new Float64Array(8000).fill(1);
    const args = [{ data, shape: [8000, 1] }, { data, shape: [8000] }], product = vectorize((a, b) => a * b);
    console.log(product.sum(...args), product.sum(...args, { axis: 0 }).data[5], process.resourceUsage().maxRSS < 250_000)`;
  expect(node(['-e', script]).stdout).toBe('64000000 8000 true');
});

test('several results are reduced to a last axis', () => {
  const transposed = ndarray(Int16Array.of(1, 2, 3, 4, 5, 6), [2, 3]).transpose(1, 0);
  const moments = vectorize((x, shift) => [x + shift, x * x]);
  expect(moments.sum(transposed, 1)).toEqual(Float64Array.of(27, 91));
  expect(moments.sum(transposed, 1, { axis: 0 })).toMatchObject({
    shape: [2, 2],
    data: Float64Array.of(9, 14, 18, 77),
  });
  expect(moments.max(transposed, ndarray(Int8Array.of(9, 0)), { axis: 1, keepDims: true })).toMatchObject({
    shape: [3, 1, 2],
    data: Float64Array.of(10, 16, 11, 25, 12, 36),
  });
});

test('no entries', () => {
  const empty = ndarray(new Float32Array(0), [2, 0]);
  expect(REDUCTIONS.map((name) => nd[name](empty))).toEqual([0, NaN, undefined, undefined, -1, -1]);
  expect([sum(empty, { axis: 1 }).data, max(empty, { axis: 0 }).data]).toEqual([
    new Float64Array(2),
    new Float32Array(0),
  ]);
});

test.each([
  [
    () => kernel(matrix, { y: ndarray(new Int8Array(2)) }, 1),
    rangeError('vectorize: the shapes must broadcast, but they are x [2, 3], y [2]'),
  ],
  [
    () => kernel(1, { y: 2 }, 3),
    typeError('vectorize: at least one argument that the formula names must be an ndarray'),
  ],
  [() => kernel(matrix.data, { y: 2 }, 3), typeError('vectorize: x must be an ndarray')],
  [
    () => kernel(matrix, { y: 2 }, 3, { out: ndarray(new Int8Array(3), [2, 3], [0, 1]) }),
    rangeError('vectorize: out must not be broadcast'),
  ],
  [
    () => vectorize(([a]) => a, { components: 4 })(matrix),
    'must have a last axis of 4 components, but it has shape [2, 3]',
  ],
  [() => vectorize((a) => a, { type: 'int24' }), typeError('vectorize: an ndarray cannot hold int24')],
  [() => convert(matrix, 'int8', { out: matrix }), typeError('convert: out.data must be an Int8Array')],
  [() => convert(matrix, 'int8', { round: true }), typeError('convert: there is no option round')],
  [() => sum(matrix, { axis: 2 }), rangeError('sum: axis must be an integer from -2 to 1')],
  [() => sum(matrix, { axis: [1, -1] }), rangeError('sum: axis must list each once')],
  [() => argmax(matrix, { axis: [0, 1] }), typeError('argmax: axis must be a number')],
  [() => sum(matrix, { axis: 0, mask: ndarray([true]) }), typeError('sum: mask does not go with axis')],
  [() => sum(matrix, { mask: ndarray([1, 1], [2, 1, 1]) }), rangeError('sum: mask must broadcast to [2, 3]')],
  [() => sum(matrix, { keepDims: true }), typeError('sum: keepDims needs the option axis')],
  [
    () => min(matrix, { axis: 0, out: ndarray(new Int32Array(2)) }),
    rangeError('min: out has shape [2], but the result has [3]'),
  ],
  [() => min(ndarray(new Int8Array(0), [2, 0]), { axis: 1 }), rangeError('min: the axis has no entries')],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});

test('a 64-bit integer beside a float is reduced along an axis as in a flat array', () => {
  const views = [BigInt64Array.of(1n, -2n, 3n, 4n), Float64Array.of(0.5, 1, 2, 4)].map((data) => ndarray(data, [2, 2]));
  const both = vectorize((a, b) => [a, b]);
  expect([...both.sum(...views, { axis: 0 }).data]).toEqual([4, 2.5, 2, 5]);
  expect([...both.max(...views, { axis: 1 }).data]).toEqual([1, 1, 4, 4]);
});
