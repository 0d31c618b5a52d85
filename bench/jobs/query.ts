// TPC-H query 1 on an Arrow file, with the filter, the grouping and the order of the answer counted.

import { DateDay, makeVector, Table, tableFromIPC, tableToIPC, Utf8, type Vector, vectorFromArray } from 'apache-arrow';
import { compare, groupBy, sortIndices, vectorize } from 'lanewise/arrow';
import { random } from '../inputs';
import type { Job } from './jobs';

const BATCH_ROWS = 2 ** 16;
const DAY = 86_400_000;
/** Days since 1970: the first order, the benchmark's "today", and the query's limit. */
const [FIRST_DAY, TODAY, LAST_DAY] = [8036, 9298, 10471];

const between = (low: number, high: number): number => low + Math.floor(random() * (high - low + 1));

/** The benchmark's distributions, with doubles for its decimals. */
function lineitem(n: number): Uint8Array {
  const shipped = new Int32Array(n).map(() => FIRST_DAY + between(0, 2405) + between(1, 121));
  const numbers = (make: () => number): Vector => makeVector(new Float64Array(n).map(make));
  const strings = (make: (day: number) => string): Vector => vectorFromArray(Array.from(shipped, make), new Utf8());
  const table = new Table({
    flag: strings((day) => (day + between(1, 30) > TODAY ? 'N' : 'AR'[between(0, 1)])),
    status: strings((day) => (day > TODAY ? 'O' : 'F')),
    quantity: numbers(() => between(1, 50)),
    price: numbers(() => between(90_000, 10_000_000) / 100),
    discount: numbers(() => between(0, 10) / 100),
    tax: numbers(() => between(0, 8) / 100),
    shipped: makeVector({ type: new DateDay(), data: shipped }),
  });
  const starts = Array.from({ length: Math.ceil(n / BATCH_ROWS) }, (_, i) => i * BATCH_ROWS);
  return tableToIPC(new Table(starts.flatMap((start) => table.slice(start, start + BATCH_ROWS).batches)), 'file');
}

const columnOf = (table: Table, name: string): Vector => table.getChild(name) as Vector;

function answerOf([quantity, price, net, charge, discount, count]: Iterable<number>): number[] {
  return [quantity, price, net, charge, quantity / count, price / count, discount / count, count];
}

const measures = vectorize(({ quantity, price, discount, tax }) => [
  quantity,
  price,
  price * (1 - discount),
  price * (1 - discount) * (1 + tax),
  discount,
  1,
]);

function byLanewise(table: Table): Float64Array {
  const by = groupBy(table, ['flag', 'status']);
  const sums = measures.sum(table, { by, mask: compare(columnOf(table, 'shipped'), '<=', LAST_DAY * DAY) });
  return Float64Array.from(
    Array.from(sortIndices(by.keys, ['flag', 'status']), (row) => answerOf(sums.get(row) as Vector)).flat(),
  );
}

/** It knows that each key is one letter. */
function byLoop(table: Table): Float64Array {
  const sums = new Float64Array(6 * 2 ** 10);
  for (const batch of table.batches) {
    const [flag, status, quantity, price, discount, tax, shipped] = batch.data.children.map(({ values }) => values);
    addBatch(sums, batch.numRows, flag, status, quantity, price, discount, tax, shipped);
  }
  const groups = Array.from({ length: 2 ** 10 }, (_, i) => sums.subarray(6 * i, 6 * i + 6));
  return Float64Array.from(groups.filter((group) => group[5] > 0).flatMap(answerOf));
}

function addBatch(
  sums: Float64Array,
  rows: number,
  flag: Uint8Array,
  status: Uint8Array,
  quantity: Float64Array,
  price: Float64Array,
  discount: Float64Array,
  tax: Float64Array,
  shipped: Int32Array,
): void {
  for (let i = 0; i < rows; i++) {
    if (shipped[i] > LAST_DAY) continue;
    const at = 6 * (((flag[i] & 31) << 5) | (status[i] & 31));
    const net = price[i] * (1 - discount[i]);
    sums[at] += quantity[i];
    sums[at + 1] += price[i];
    sums[at + 2] += net;
    sums[at + 3] += net * (1 + tax[i]);
    sums[at + 4] += discount[i];
    sums[at + 5]++;
  }
}

function query(n: number): Job {
  const file = lineitem(n);
  const table = tableFromIPC(file);
  return { inputs: [file], run: () => byLanewise(table), loop: () => byLoop(table), tolerance: 1e-12 };
}

export const QUERIES = { 'query 1': query };
