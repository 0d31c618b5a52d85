// What formulas, reductions and sets do on Arrow beyond pyarrow's answers and the model.

import * as arrow from 'apache-arrow';
import { between, convert, countTrue, filter, isIn, max, mean, min, sum, vectorize } from 'lanewise/arrow';
import { minify_sync as minify } from 'terser';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { rangeError, thrownBy, typeError } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';
import { throughIpc } from './arrow-values.mjs';

const { makeData, makeVector, Table, vectorFromArray: vectorOf } = arrow;
const identity = vectorize((x) => x);

function inBatches(table, rows) {
  const starts = Array.from({ length: Math.ceil(table.numRows / rows) }, (_, i) => i * rows);
  return throughIpc(new Table(starts.flatMap((start) => table.slice(start, start + rows).batches)));
}

function decimalsOf(unscaled, scale, bitWidth = 128) {
  const words = unscaled.flatMap((value) =>
    Array.from({ length: bitWidth / 32 }, (_, i) => Number(BigInt.asUintN(32, value >> BigInt(32 * i)))),
  );
  const type = new arrow.Decimal(scale, 38, bitWidth);
  return makeVector(makeData({ type, length: unscaled.length, data: Uint32Array.from(words) }));
}

const random = new Random(8);
const orders = random.list(70_000, () => ({
  city: `city ${random.below(700)}`,
  price: random.oneIn(50) ? null : random.below(4000) / 4,
  isPaid: random.oneIn(2),
}));
const byDefault = arrow.tableFromJSON(orders);

onEveryTier(() => {
  test.each([
    ['one batch', byDefault],
    ['batches', inBatches(byDefault, 2048)],
    ['uneven batches', inBatches(byDefault, 33_333)],
  ])('a query on what Arrow makes by default, in %s', (_, table) => {
    const formula = ({ city, price, isPaid }, least) => (isPaid && city >= 'city 5' && price > least ? price : -1);
    const isUnknown = ({ city, price, isPaid }) => isPaid && city >= 'city 5' && price === null;
    const values = orders.map((order) => (isUnknown(order) ? null : formula(order, 20)));
    const present = values.filter((value) => value !== null);
    const kernel = vectorize(formula);
    expect([...throughIpc(new Table({ x: kernel(table, 20) })).getChild('x')].join()).toBe(values.join());
    expect(kernel.sum(table, 20)).toBe(present.reduce((a, b) => a + b));
    expect(kernel.argmax(table, 20)).toBe(values.indexOf(Math.max(...present)));

    const cities = Array.from({ length: 300 }, (_, i) => `city ${2 * i + 150}`);
    const kept = orders.filter(({ city }) => cities.includes(city));
    for (const column of [
      table.getChild('city'),
      vectorOf(
        orders.map(({ city }) => city),
        new arrow.Utf8(),
      ),
    ]) {
      const condition = isIn(column, cities);
      expect(countTrue(condition)).toBe(kept.length);
      expect(JSON.stringify(throughIpc(filter(table, condition)).toArray())).toBe(JSON.stringify(kept));
    }
  });
});

test('a position counts the rows of all chunks, the null and the masked too', () => {
  const [short, long] = [[null, 5n], Array(40_000).fill(7n).with(39_999, 9n)].map((list) =>
    vectorOf(list, new arrow.Int64()),
  );
  const column = short.concat(long, short);
  expect([identity.argmax(column), identity.argmin(column)]).toEqual([40_001, 1]);
  const least = vectorOf([null, null, -(2 ** 31)], new arrow.Int32());
  expect(identity.argmax(least.slice(0, 1).concat(least))).toBe(3);
});

test('only the columns that a formula reads make it null', () => {
  const table = new Table({ a: vectorOf([1, null, 3]), b: vectorOf([null, 2, 3]) });
  expect([...vectorize('({ a, b }) => a + 1')(table.batches[0])]).toEqual([2, null, 4]);
  expect([...vectorize((_a, _b) => 7)(table.getChild('a'), null)]).toEqual([7, 7, 7]);
  expect([...vectorize((a, b) => a + b)(table.getChild('a'), null)]).toEqual([null, null, null]);
});

test('a null struct makes its fields null', () => {
  const [child] = vectorOf([1, 2, 3]).data;
  const type = new arrow.Struct([new arrow.Field('x', child.type)]);
  const point = makeVector(
    makeData({ type, length: 3, nullCount: 1, nullBitmap: Uint8Array.of(0b101), children: [child] }),
  );
  expect([...vectorize((row) => 2 * row.point.x)(new Table({ point }).slice(1))]).toEqual([null, 6]);
});

test('items of fixed-size lists are components', () => {
  const type = new arrow.FixedSizeList(2, new arrow.Field('item', new arrow.Float32(), true));
  const points = vectorOf([[0, 0], [1, 2], null, [3, null], [5, 6]], type).slice(1);
  const turned = vectorize(([x, y]) => [-y, x, 1], { components: 2, type: 'int8' })(points);
  const rows = [...throughIpc(new Table({ turned })).getChild('turned')].map((row) => row && [...row]);
  expect(rows).toEqual([
    [-2, 1, 1],
    [null, null, 1],
    [null, 3, 1],
    [-6, 5, 1],
  ]);
  expect(vectorize(([x, y]) => [y, x], { components: 2 })(points).get(1)).toBe(null);
});

test.each(['TimestampSecond', 'TimestampMillisecond', 'TimestampMicrosecond', 'TimestampNanosecond'])(
  'a formula reads a %s as get does',
  (name) => {
    const [type, draws] = [new (Reflect.get(arrow, name))(), new Random(2)];
    const perSecond = 1000n ** BigInt(type.unit);
    const ticks = draws.list(2000, (i) => {
      const fraction = BigInt(draws.word()) % perSecond;
      return (
        BigInt(draws.word() - 2 ** 31) * perSecond +
        (i % 2 || type.unit < 2 ? fraction : fraction - (fraction % (perSecond / 1000n)))
      );
    });
    const column = makeVector(makeData({ type, data: BigInt64Array.from([0n, 1n, -1n, ...ticks]) }));
    expect([...identity(column)]).toEqual([...column]);
    expect([...vectorize((x) => x, { precision: 'float32' })(column)]).toEqual([...column].map(Math.fround));
  },
);

test.each([32, 64, 128, 256])('a decimal of %i bits is the double nearest to it', (bitWidth) => {
  const unscaled = Array.from({ length: 2001 }, (_, i) => BigInt((i - 1000) * 1013));
  expect([...convert(decimalsOf(unscaled, 2, bitWidth), new arrow.Float64())]).toEqual(
    unscaled.map((value) => Number(`${value}e-2`)),
  );
});

test.each([32, 64, 128, 256])('so is one of %i bits with any digits, at any scale', (bitWidth) => {
  const draws = new Random(bitWidth);
  const anyBits = (bits) =>
    BigInt.asIntN(
      bits,
      draws.list(8, () => BigInt(draws.word() >>> 0)).reduce((a, b) => (a << 32n) | b),
    );
  for (const scale of [-330, -181, -180, -23, -3, 0, 1, 2, 9, 18, 22, 23, 30, 38, 76, 180, 181, 330]) {
    // Halfway between two doubles, and the decimals on either side of that.
    const ties = [1n, 3n].flatMap((odd) =>
      [-1n, 0n, 1n].map((off) => (2n ** 53n + odd) * 5n ** BigInt(Math.abs(scale)) + off),
    );
    const ends = [0n, 1n, -1n, 2n ** 32n, -(2n ** 32n), 2n ** BigInt(bitWidth - 1) - 1n, -(2n ** BigInt(bitWidth - 1))];
    const unscaled = [...ties, ...ends, ...draws.list(300, () => anyBits(draws.between(1, bitWidth)))].map((value) =>
      BigInt.asIntN(bitWidth, value),
    );
    const column = decimalsOf([7n, ...unscaled], scale, bitWidth).slice(1);
    const wanted = unscaled.map((value) => Number(`${value}e${-scale}`));
    expect([[...convert(column, 'float64')], [...identity(column)]], `scale ${scale}`).toEqual([wanted, wanted]);
  }
});

test('numbers and bigints are equal by value, and booleans are still no numbers', () => {
  const table = arrow.tableFromArrays({ id: BigInt64Array.of(1n, 2n ** 53n + 1n), n: Int32Array.of(1, 0) });
  const answers = (body) => [...vectorize(`({ id, n }) => ${body}`)(table)];
  for (const body of [
    'id === 1',
    'id === n',
    'n === 1n',
    'id !== 2 ** 53 && n !== 0n',
    '(n ? id : false) === 1',
    '1n === 1 && n > 0',
  ])
    expect(answers(body), body).toEqual([true, false]);
  for (const body of ['id === true', '(n ? true : id) === 1', '!Number.isInteger(id)'])
    expect(answers(body), body).toEqual([false, false]);
});

test("a struct's fields can be read in a table without batches", () => {
  const { schema } = new Table({ point: vectorOf([{ x: 1, inner: { name: 'a' } }]) });
  const kernel = vectorize(({ point: { x, inner } }) => (inner.name === 'a' ? x : 0));
  for (const empty of [new Table(schema), throughIpc(new Table(schema))])
    expect([[...kernel(empty)], kernel.sum(empty), throughIpc(filter(empty, [])).numRows]).toEqual([[], null, 0]);
});

test('isIn encodes its members as Arrow does', () => {
  const texts = ['é', '\u{1f600}', 'a\ud83d', '\ude00b', 'a\u{1f600}b', ''];
  expect([...isIn(vectorOf(texts, new arrow.Utf8()), texts.slice(1, 4))]).toEqual([
    false,
    true,
    true,
    true,
    false,
    false,
  ]);
});

test('decimals past 64 bits, and with a negative scale', () => {
  const unscaled = [2n ** 63n, -(2n ** 63n) - 2048n, 2n ** 64n, -(2n ** 100n)];
  expect([...convert(decimalsOf(unscaled, -1), 'float64')]).toEqual(unscaled.map((value) => Number(value * 10n)));
});

test('TPC-H Q6 on dates and decimals', () => {
  const shipped = vectorOf(
    ['1993-12-31', '1994-01-01', '1994-06-01'].map((day) => new Date(day)),
    new arrow.DateDay(),
  );
  const table = new Table({
    shipped,
    discount: decimalsOf([7n, 7n, 8n], 2),
    price: decimalsOf([100n, 20_000n, 300n], 2),
  });
  const revenue = vectorize(({ shipped, discount, price }, from) =>
    shipped >= from && discount <= 0.07 ? price * discount : 0,
  );
  expect(revenue.sum(table, new Date('1994-01-01'))).toBe(200 * 0.07);
});

test('strings may be arguments, on either side, and minified', () => {
  const [city, source] = [
    vectorOf(['Oslo', 'Lima', null]),
    "({ city }, mode) => { const c = city; if (c === 'Oslo') return 1; return mode !== `a` ? 2 : 3; }",
  ];
  const minified = minify(`f = ${source}`).code.slice(2);
  for (const text of [source, minified]) expect([...vectorize(text)({ city }, 'b')]).toEqual([1, 2, null]);
  expect([...vectorize((a, b) => a < b)('M', city)]).toEqual([true, false, null]);
  expect([...vectorize((a, b) => a === b)(city, null)]).toEqual([null, null, null]);
});

test('NaN spreads unless it is skipped, and nothing but NaN is then nothing', () => {
  const column = vectorOf([NaN, null, 2]);
  for (const reduce of [sum, mean, min, max]) {
    const skipping = [column, column.slice(0, 2)].map((vector) => reduce(vector, { skipNaN: true }));
    expect([reduce(column), ...skipping]).toEqual([NaN, 2, null]);
  }
  expect(sum(vectorOf([-1, NaN, 1]), { skipNaN: true, mask: [1, 1, 1] })).toBe(0);
  expect([...isIn(column, Float32Array.of(NaN))]).toEqual([true, false, false]);
});

test('a sum of 64-bit integers never wraps', () => {
  const column = makeVector(new BigUint64Array(3).fill(2n ** 64n - 1n));
  expect(sum(column.concat(column))).toBe(6n * (2n ** 64n - 1n));
});

test('bounds and members between two ticks', () => {
  const seconds = vectorOf([1000, 2000, 3000], new arrow.TimestampSecond());
  expect([...between(seconds, new Date(1001), 2999)]).toEqual([false, true, false]);
  expect([...between(seconds, null, 2000)]).toEqual([null, null, false]);
  expect([...isIn(seconds, [1001, new Date(2000), 3n])]).toEqual([false, true, true]);
  expect([...isIn(seconds, vectorOf([1001, 2000], new arrow.TimestampNanosecond()))]).toEqual([false, true, false]);
});

const small = arrow.tableFromJSON([{ city: 'Oslo', price: 1, tags: [1] }]);
const [city, price, tags] = ['city', 'price', 'tags'].map((name) => small.getChild(name));

test.each([
  [
    () => vectorize(({ cost }) => cost)(small),
    typeError('vectorize: argument 1 has no column cost; its columns are city, price, tags'),
  ],
  [() => identity(small), typeError('vectorize: x is a table; name its columns')],
  [() => identity(Float64Array.of(1)), typeError('vectorize: x must be an Arrow Vector or a scalar')],
  [() => identity(1), typeError('vectorize: at least one argument that the formula names must be a Vector')],
  [() => identity(price, { out: 1 }), typeError('vectorize: the kernel takes 1 argument, but it is given 2')],
  [
    () => identity(tags),
    typeError('vectorize: x must be of numbers, booleans, times or strings, but it is of type List'),
  ],
  [() => identity(city), typeError('vectorize: a string can only be compared with a string')],
  [() => vectorize("(x) => (x ? 'a' : 'b')"), typeError('vectorize: a string can only be compared with a string')],
  [
    () => vectorize((x) => x.length)(city),
    typeError('vectorize: argument 1 must be a table, a vector of structs or an object'),
  ],
  [() => vectorize((x) => x === 'a')(price), typeError('vectorize: x is no string')],
  [
    () => vectorize((a, b) => a + b)(price, price.concat(price)),
    rangeError('vectorize: b has 2 elements, but a has 1'),
  ],
  [() => vectorize((x) => x, { planar: true }), typeError('vectorize: there is no option planar')],
  [() => vectorize((x) => x, { type: 'int24' }), rangeError('vectorize: type must be one that Arrow has')],
  [() => sum(price.concat(makeVector(Int8Array.of(1)))), typeError('sum: vector must have chunks of one type')],
  [() => sum(price, { mask: [] }), rangeError('sum: mask has 0 elements, but vector has 1')],
  [() => sum(price, { skipNulls: true }), typeError('sum: there is no option skipNulls')],
  [() => max(city), typeError('max: vector must be of numbers, booleans or times')],
  [() => countTrue(price), typeError('countTrue: condition must be of type Bool')],
  [() => isIn(city, ['a', 1]), typeError('isIn: values[1] must be null or a scalar for Utf8')],
  [() => isIn(city, 'Oslo'), typeError('isIn: values must be a plain or a typed array, a Set or a Vector')],
  [() => between(tags, 1, 2), typeError('between: List<Float64> cannot be compared')],
  [() => between(price, 1, 'a'), typeError('between: high must be a vector or a scalar for Float64')],
  [
    () => convert(decimalsOf([1n], 2), 'int32'),
    typeError('convert: it converts among numbers, and from decimals to floats'),
  ],
  [() => convert(price, 'float32', { saturate: true }), typeError('convert: saturate is for integer types')],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
