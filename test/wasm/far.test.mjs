// A call that picks little of a large input copies little of it.

import * as arrow from 'apache-arrow';
import { take } from 'lanewise';
import * as columns from 'lanewise/arrow';
import { expect, test, vi } from 'vitest';
import { Random } from '../support/random.mjs';

const TypedArray = Object.getPrototypeOf(Int8Array);
const random = new Random(16);

/** The result of `act`, which must have copied less than `limit` bytes. */
function copyingUnder(limit, act) {
  const spy = vi.spyOn(TypedArray.prototype, 'set');
  const result = act();
  const copied = spy.mock.calls.reduce((total, [source]) => total + (source.byteLength ?? 0), 0);
  spy.mockRestore();
  expect(copied).toBeLessThan(limit);
  return result;
}

const table = new Uint8Array(Uint32Array.from({ length: 3 * 5 * 2 ** 16 }, () => random.word()).buffer);

test.each([1, 2, 3, 4, 8, 40, 3072])('take of items of %i bytes', (components) => {
  const count = table.length / components;
  for (const Indices of [Int8Array, Uint8Array, Uint16Array, Int32Array]) {
    const indices = Indices.from({ length: 70 }, (_, i) => (i < 3 ? i - 1 : random.word()));
    const starts = Array.from(indices, (index) => (((index % count) + count) % count) * components);
    const taken = copyingUnder(table.length / 8, () => take(table, indices, { components, mode: 'wrap' }));
    expect([...taken]).toEqual(starts.flatMap((start) => [...table.subarray(start, start + components)]));
  }
});

test('take into the table itself reads it first', () => {
  const x = table.slice();
  take(x, [1, 0], { components: 2 ** 12, out: x.subarray(0, 2 ** 13) });
  expect([...x.subarray(0, 2 ** 13)]).toEqual([...table.subarray(2 ** 12, 2 ** 13), ...table.subarray(0, 2 ** 12)]);
});

// Rows 1003 and 1009 outgrow the room for a part, one after the other.
const LENGTHS = { 1003: 700, 1009: 3000 };
const words = Array.from({ length: 200_000 }, (_, i) => (i % 7 ? `${i % 13}`.padEnd(LENGTHS[i] ?? i % 41, 'é') : null));
const ROWS = [1000, 1020];

test.each([new arrow.Utf8(), new arrow.LargeUtf8(), new arrow.Utf8View()])('a slice of %s', (type) => {
  const column = arrow.vectorFromArray(words, type);
  const [slice, own] = [column.slice(...ROWS), words.slice(...ROWS)];
  const each = (holds) => own.map((word, i) => word && holds(word, i));
  const rows = (act) => [...copyingUnder(100_000, act)];
  const members = [own[3], own[4], 'absent'];
  const other = column.slice(1007, 1027);

  expect(rows(() => columns.compare(slice, '>=', own[9]))).toEqual(each((word) => word >= own[9]));
  expect(rows(() => columns.compare(slice, '<', other))).toEqual(each((word, i) => word < words[1007 + i]));
  expect(rows(() => columns.isIn(slice, members))).toEqual(own.map((word) => members.includes(word)));
  expect(
    rows(() =>
      columns.filter(
        slice,
        Array.from(own, (_, i) => i % 3 === 0),
      ),
    ),
  ).toEqual(own.filter((_, i) => i % 3 === 0));
  expect(rows(() => columns.take(column, [199_999, 1009, 7, 1]))).toEqual(
    [199_999, 1009, 7, 1].map((row) => words[row]),
  );
});

test('a few rows of lists of strings', () => {
  const lists = Array.from({ length: words.length / 4 }, (_, i) => words.slice(4 * i, 4 * i + (i % 5)));
  const column = arrow.vectorFromArray(lists, new arrow.List(new arrow.Field('item', new arrow.Utf8(), true)));
  const rows = [49_999, 252, 0, 3];
  const taken = copyingUnder(100_000, () => columns.take(column, rows));
  expect(Array.from(taken, (list) => [...list])).toEqual(rows.map((row) => lists[row]));
});
