import BooleanArray from '@stdlib/array-bool';
import Complex64Array from '@stdlib/array-complex64';
import stdlibNdarray from '@stdlib/ndarray-ctor';
import { compare, copy, where } from 'lanewise/ndarray';
import ndarray from 'ndarray';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { bitsOf, ramp } from '../support/arrays.mjs';
import { rangeError, thrownBy, typeError } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';
import { checkStridedCopies, positionsOf, randomShape, randomView } from '../sweep/strided.mjs';

/** The bits of a view's elements, broadcast to `shape`, in row-major order. */
function elementsOf(view, shape = view.shape, read = bitsOf) {
  const data = read(view.data);
  const positions = positionsOf(view, shape);
  const elements = new data.constructor(positions.length);
  for (let i = 0; i < positions.length; i++) elements[i] = data[positions[i]];
  return elements;
}

const isSame = (a, b) => Buffer.from(a.buffer).equals(Buffer.from(b.buffer));

onEveryTier(() => {
  test('copy equals indexing', () => {
    expect(checkStridedCopies(300)).toBe(300);
  });

  test('where and compare equal indexing', () => {
    for (let seed = 0; seed < 120; seed++) {
      const random = new Random(seed);
      const [shape, Type] = [randomShape(random), random.pick([Uint8Array, Int16Array, Float32Array, Float64Array])];
      const [mask, x, y] = [Uint8Array, Type, Type].map((Class) => randomView(random, Class, shape, true));
      const [chosen, truth] = [Type, Uint8Array].map((Class) => randomView(random, Class, shape, false));
      const [flags, set, clear] = [mask, x, y].map((view) => elementsOf(view, shape));
      const [a, b] = [x, y].map((view) => elementsOf(view, shape, (data) => data));

      expect(where(mask, x, y, { out: chosen })).toBe(chosen);
      expect(
        isSame(
          elementsOf(chosen),
          set.map((bits, i) => (flags[i] ? bits : clear[i])),
        ),
        `where, seed ${seed}`,
      ).toBe(true);
      compare(x, '<', y, { out: truth });
      expect(
        isSame(
          elementsOf(truth),
          flags.map((_, i) => a[i] < b[i]),
        ),
        `compare, seed ${seed}`,
      ).toBe(true);
    }
  });
});

test('a new result is row-major, and both libraries can wrap it', () => {
  const column = ndarray(Int32Array.of(1, 2), [2, 1]);
  const result = where(compare(column, '<=', ndarray(Int32Array.of(2, 1, 0))), column, -1);
  expect(result).toEqual({
    data: Int32Array.of(1, 1, -1, 2, -1, -1),
    shape: [2, 3],
    stride: [3, 1],
    strides: [3, 1],
    offset: 0,
  });
  expect(ndarray(result.data, result.shape, result.stride, result.offset).get(1, 0)).toBe(2);
  expect(stdlibNdarray('int32', result.data, result.shape, result.strides, result.offset, 'row-major').get(1, 0)).toBe(
    2,
  );
});

test("takes scijs's transposed, reversed and sliced views", () => {
  const view = ndarray(ramp(Float64Array, 12), [3, 4]).transpose(1, 0).step(-1, 2).lo(1, 0);
  expect(copy(view).data).toEqual(Float64Array.of(2, 10, 1, 9, 0, 8));
});

test("unwraps stdlib's booleans and complex numbers, and takes its arrays without axes", () => {
  const mask = stdlibNdarray('bool', new BooleanArray([true, false]), [2], [-1], 1, 'row-major');
  const z = stdlibNdarray('complex64', new Complex64Array([1, 2, 3, 4]), [2], [1], 0, 'row-major');
  const { data } = where(mask, z, 7);
  expect(data).toBeInstanceOf(Complex64Array);
  expect(new Float32Array(data.buffer)).toEqual(Float32Array.of(7, 0, 3, 4));
  expect(copy(stdlibNdarray('int8', Int8Array.of(4, 5), [], [0], 1, 'row-major')).data).toEqual(Int8Array.of(5));
});

test.each([4, 400])('a matrix of side %i transposes onto itself', (side) => {
  const expected = ramp(Int32Array, side * side).map((i) => (i % side) * side + Math.floor(i / side));
  for (const assign of [copy, (x, options) => where(ndarray([true]), x, 0, options)]) {
    const out = ndarray(ramp(Int32Array, side * side), [side, side]);
    assign(out.transpose(1, 0), { out });
    expect(isSame(out.data, expected)).toBe(true);
  }
});

test("a result without axes suits stdlib's constructor", () => {
  const { data, shape, strides, offset } = copy({ data: Int8Array.of(7), shape: [] });
  expect(stdlibNdarray('int8', data, shape, strides, offset, 'row-major').get()).toBe(7);
});

test('an empty view may be reversed', () => {
  expect(copy(ndarray(new Int8Array(0), [0, 3]).step(-1, -1)).shape).toEqual([0, 3]);
});

test('out is refused just if two of its positions are one element', () => {
  const random = new Random(8);
  for (let round = 0; round < 2000; round++) {
    const shape = random.list(random.between(1, 3), () => random.between(1, 4));
    const out = ndarray(
      new Int8Array(200),
      shape,
      shape.map(() => random.between(-9, 9)),
      100,
    );
    const positions = shape.reduce(
      (all, size, axis) => all.flatMap((at) => random.list(size, (i) => at + i * out.stride[axis])),
      [0],
    );
    const error = thrownBy(() => copy({ data: Int8Array.of(1), shape: [] }, { out }));
    expect(error).toContain(new Set(positions).size < positions.length ? rangeError('copy: out must not') : 'nothing');
  }
});

test('an empty shape broadcasts', () => {
  expect(where(ndarray(new Uint8Array(0), [0, 1]), ndarray(Int8Array.of(1, 2)), 0).shape).toEqual([0, 2]);
});

const matrix = ndarray(new Uint8Array(6), [2, 3]);

test.each([
  [
    () => compare(matrix, '<', matrix.transpose(1, 0)),
    rangeError('compare: the shapes must broadcast, but they are a [2, 3], b [3, 2]'),
  ],
  [
    () => copy(matrix, { out: matrix.pick(0) }),
    rangeError('copy: the shapes must broadcast to that of out, but they are x [2, 3], out [3]'),
  ],
  [
    () => copy(ndarray(matrix.data, [2, 3], [4, 1])),
    rangeError('copy: x has shape [2, 3], strides [4, 1] and offset 0, which do not fit the 6'),
  ],
  [() => copy(ndarray(matrix.data, [2], [-1], 0)), rangeError('copy: x has shape [2], strides [-1]')],
  [
    () =>
      copy(matrix, {
        out: stdlibNdarray('int32', new Int32Array(6), [2, 3], [3, 1], 0, 'row-major', { readonly: true }),
      }),
    typeError('copy: out must be writable, but it is read-only'),
  ],
  [() => copy(matrix, { out: ndarray(matrix.data, [2, 3], [0, 1]) }), rangeError('copy: out must not be broadcast')],
  [
    () => copy(matrix, matrix),
    typeError('copy: options must be an object, but it is an ndarray; to write into it, pass { out }'),
  ],
  [() => copy(matrix.data), typeError('copy: x must be an ndarray')],
  [() => copy(ndarray([1, 2])), typeError('copy: x.data must be a typed array')],
  [() => where(matrix, matrix, ndarray(new Int8Array(3))), typeError('where: y.data must be of the type of x.data')],
  [() => where(ndarray(new Float32Array(3)), matrix, 0), typeError('where: mask.data must be an array of bytes')],
  [() => where(matrix, matrix, 256), rangeError('where: y must be an integer from 0 to 255')],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
