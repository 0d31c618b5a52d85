// A call costs its rows, its chunks, and each distinct dictionary once. These count work and bytes, never time.

import * as arrow from 'apache-arrow';
import { compare, fillNull, filter, ifElse, isIn, take, vectorize } from 'lanewise/arrow';
import { expect, test } from 'vitest';
import { workOf } from '../support/addon.mjs';

const { makeData, Vector, vectorFromArray: vectorOf } = arrow;
const ramp = (length, step = 1) => Int32Array.from({ length }, (_, i) => i * step);
const bytesInIpc = (vector) => arrow.tableToIPC(new arrow.Table({ vector })).length;
const slices = (data, count) =>
  new Vector(Array.from(ramp(count, data.length / count), (start) => data.slice(start, data.length / count)));

const ROWS = 100_000;
const numbers = makeData({ type: new arrow.Int32(), data: ramp(ROWS) });
const letters = makeData({ type: new arrow.Utf8(), valueOffsets: ramp(ROWS + 1), data: new Uint8Array(ROWS).fill(97) });
const fieldOf = ({ type }) => new arrow.Field('item', type);
const lists = makeData({
  type: new arrow.List(fieldOf(letters)),
  valueOffsets: ramp(ROWS / 10 + 1, 10),
  child: letters,
});
const CHUNKS = {
  numbers,
  letters,
  lists,
  fixedLists: makeData({ type: new arrow.FixedSizeList(10, fieldOf(letters)), length: ROWS / 10, child: letters }),
  unions: makeData({
    type: new arrow.DenseUnion([0], [fieldOf(numbers)]),
    length: ROWS,
    typeIds: new Int8Array(ROWS),
    valueOffsets: ramp(ROWS),
    children: [numbers],
  }),
};

test.each(Object.entries(CHUNKS))('take of 100 rows of %s works on those alone', (_, chunk) => {
  for (const count of [1, 2, 4000]) {
    const source = new Vector(Array(count).fill(chunk));
    const { items, calls } = workOf(() => take(source, ramp(100, source.length / 100)));
    expect(items).toBeLessThan(10_000);
    expect(calls).toBeLessThan(20);
  }
});

test('a source may pass 2 GiB, and only a result may not', () => {
  const chunk = makeData({
    type: new arrow.Binary(),
    valueOffsets: Int32Array.of(0, 1, 2 ** 24),
    data: new Uint8Array(2 ** 24).fill(7),
  });
  const source = new Vector(Array(200).fill(chunk));
  expect([...take(source, ramp(200, 2))]).toEqual(Array(200).fill(Uint8Array.of(7)));
  expect(() => take(source, ramp(400))).toThrow('but Binary has 32-bit ones');
});

test('filter on 200 slices of a list does the work of one', () => {
  const mask = Uint8Array.from({ length: lists.length }, (_, i) => i % 100 === 0);
  const [one, many] = [1, 200].map((count) => workOf(() => filter(slices(lists, count), mask)).items);
  expect(many).toBeLessThan(2 * one);
});

test('string views take only their own text along', () => {
  const words = vectorOf(
    Array.from({ length: 20_000 }, (_, i) => `a long string, number ${i}`),
    new arrow.Utf8View(),
  );
  const few = take(words.concat(words), ramp(50, 701));
  expect(bytesInIpc(few)).toBeLessThan(4000);
  let again = few;
  for (let round = 0; round < 20; round++) again = ifElse(vectorOf(Array(50).fill(true)), again, again);
  expect(bytesInIpc(again)).toBe(bytesInIpc(few));
});

test('fillNull reads a shared dictionary once', () => {
  const [chunk] = vectorOf(Array.from({ length: 1000 }, (_, i) => (i % 7 ? `key${i}` : null))).data;
  let reads = 0;
  const counted = new Proxy(chunk.dictionary.data[0], {
    get(part, key) {
      reads += key === 'valueOffsets';
      return part[key];
    },
  });
  chunk.dictionary = new Vector([counted]);
  const [one, many] = [1, 50].map((count) => {
    reads = 0;
    fillNull(slices(chunk, count), 'z');
    return reads;
  });
  expect([one > 0, many]).toEqual([true, one]);
});

test.each([
  ['compare with a scalar', (column) => compare(column, '==', 'k5')],
  ['compare with a vector', (column) => compare(column, '==', column)],
  ['isIn', (column) => isIn(column, ['k5', 'k77'])],
  ['fillNull', (column) => fillNull(column, 'none')],
])('%s is linear in the deltas of a dictionary', (_, act) => {
  const [few, many] = [20, 200].map((batches) => {
    const builder = arrow.makeBuilder({ type: new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32()) });
    const chunks = Array.from({ length: batches }, (_, batch) => {
      for (let i = 0; i < 20; i++) builder.append(`k${20 * batch + i}`);
      return builder.flush();
    });
    return workOf(() => act(new Vector(chunks))).items;
  });
  expect(many).toBeLessThan(12 * few);
});

test('filter counts a condition once, whatever the columns, and picks no validity bit by itself', () => {
  const column = vectorOf(Array.from({ length: 1000 }, (_, i) => (i % 7 ? i : null)));
  const [condition, plain] = [compare(column, '>', 500), arrow.makeVector(ramp(1000))];
  const callsFor = (columns) => workOf(() => filter(new arrow.Table(columns), condition)).calls;
  expect(callsFor({ a: plain, b: plain, c: plain }) - callsFor({ a: plain })).toBe(2);
  expect(workOf(() => filter(column, condition)).names).not.toContain('takeBits');
});

test('a formula makes one call for each batch', () => {
  const total = vectorize((x, y) => (x > 5 && y < 9e4 ? x * y : 0));
  const column = slices(numbers, 50);
  total.sum(column, column);
  // One more joins their partial results.
  expect(workOf(() => total.sum(column, column)).calls).toBe(51);
});

test('isIn looks at the values of a dictionary once', () => {
  const [chunk] = vectorOf(Array.from({ length: 1000 }, (_, i) => `key${i % 300}`)).data;
  const { names } = workOf(() => isIn(slices(chunk, 50), ['key1', 'key299']));
  expect(names.filter((name) => name === 'findStrings')).toHaveLength(1);
});
