// Formulas, reductions and conversions of random columns, against loops over their plain values.

import assert from 'node:assert/strict';
import * as arrow from 'apache-arrow';
import { convert, max, mean, min, sum, vectorize } from 'lanewise/arrow';
import { REDUCTIONS, reduced } from '../support/reducing.mjs';
import { columnOf } from './columns.mjs';
import { randomValue } from './types.mjs';

const plainOrEncoded = (random, type) => (random.oneIn(4) ? new arrow.Dictionary(type, new arrow.Int16()) : type);
const NUMBERS = [arrow.Int8, arrow.Uint16, arrow.Int32, arrow.Uint32, arrow.Float32, arrow.Float64];
const TEXTS = [arrow.Utf8, arrow.LargeUtf8, arrow.Utf8View].filter(Boolean);

const formula = ({ x, y, flag, word }, limit) => (x > limit || word < 'b' ? x - y : flag ? y / 4 : NaN);
const kernel = vectorize(formula);

function withNulls(x, y, flag, word, limit) {
  if ((x !== null && x > limit) || (word !== null && word < 'b')) return x === null || y === null ? null : x - y;
  if (x === null || word === null || flag === null) return null;
  return flag ? (y === null ? null : y / 4) : NaN;
}

function checkReductions(random, names, call, values) {
  const truth = random.oneIn(2) ? values.map(() => random.pick([true, false, null])) : undefined;
  const options = { mask: truth && columnOf(random, new arrow.Bool(), truth), skipNaN: random.oneIn(2) };
  const counts = values.map((value, row) => value !== null && (!truth || truth[row]));
  const isOfNone = values.every((value, row) => !counts[row] || (options.skipNaN && Number.isNaN(value)));
  for (const name of names)
    assert.equal(call(name, options), isOfNone ? null : reduced(name, values, { ...options, truth: counts }), name);
}

export function checkFormulas(random, length, expectValues) {
  const types = { x: random.pick(NUMBERS), y: random.pick(NUMBERS), flag: arrow.Bool, word: random.pick(TEXTS) };
  const [lists, columns] = [{}, {}];
  for (const [name, Type] of Object.entries(types)) {
    const type = plainOrEncoded(random, new Type());
    const list = random.list(length, () => randomValue(random, type));
    const filler = random.oneIn(2) ? list.find((value) => value !== null) : undefined;
    lists[name] = list.map((value) => value ?? filler ?? null);
    columns[name] = columnOf(random, type, lists[name]);
  }
  const limit = random.between(-9, 9) / 2;
  const expected = lists.x.map((_, row) => withNulls(...Object.values(lists).map((list) => list[row]), limit));
  expectValues('vectorize', kernel(columns, limit), expected);
  checkReductions(random, REDUCTIONS, (name, options) => kernel[name](columns, limit, options), expected);
  checkReductions(
    random,
    REDUCTIONS.slice(0, 4),
    (name, options) => ({ sum, mean, min, max })[name](columns.x, options),
    lists.x,
  );
  expectValues(
    'convert',
    convert(columns.x, 'int8', { scale: 3, offset: 0.5 }),
    lists.x.map((value) => (value === null ? null : Int8Array.of(value * 3 + 0.5)[0])),
  );
}
