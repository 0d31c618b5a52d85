// Every function, on every column of the files that Polars and DuckDB write by default.

import * as arrow from 'apache-arrow';
import * as overArrow from 'lanewise/arrow';
import { describe, expect, test } from 'vitest';
import { checkColumns } from '../arrow-model/check.mjs';
import { decode } from '../arrow-model/columns.mjs';
import { Random } from '../support/random.mjs';
import { filesIn, valuesOf as plainValuesOf, throughIpc } from './arrow-values.mjs';

const { and, convert, countTrue, groupBy, isIn, not, or, quantile, sortBy, sortIndices, take, vectorize } = overArrow;
/** scripts/record-default-files.py writes these. */
const [files, answerFiles] = ['defaults', 'default-answers'].map(filesIn);

const NESTED = ['list', 'words', 'pair', 'embedding', 'point', 'map'];
const NUMBERS = ['tiny', 'whole', 'unsigned', 'single', 'double'];
const TEXTS = ['short', 'long', 'mixed', 'blank', 'choice', 'category', 'uuid'];
const TIMES = ['day', 'moment', 'fine', 'zoned', 'clock', 'wait'];

function comparable(type, value) {
  if (value === null || !arrow.DataType.isDecimal(type)) return value;
  return BigInt.asIntN(
    128,
    [...value].reduceRight((high, word) => (high << 32n) | BigInt(word), 0n),
  );
}

describe.each(Object.keys(files))('a file of %s', (writer) => {
  const table = arrow.tableFromIPC(files[writer]);
  const names = table.schema.fields.map(({ name }) => name);
  const among = (list) => names.filter((name) => list.includes(name));
  const valuesOf = (name, source = table) => decode(source.getChild(name));
  const rows = Array.from({ length: table.numRows }, (_, row) => row);

  test.each(names)('rows of %s are kept, chosen and compared', (name) => {
    const [column, other] = [table.getChild(name).slice(1), table.getChild(name).slice(0, -1)];
    const values = valuesOf(name);
    for (const seed of [1, 2, 3]) checkColumns(new Random(seed), column, values.slice(1), other, values.slice(0, -1));
  });

  test.each(names.filter((name) => !NESTED.includes(name)))('%s groups, alone and with another key', (name) => {
    for (const keys of [[name], ['choice', name].slice(name === 'choice')]) {
      const [lists, groups] = [keys.map((key) => valuesOf(key)), new Map()];
      for (const row of rows) {
        const id = lists.map((list) => `${list[row]}`).join('|');
        groups.set(id, [...(groups.get(id) ?? []), row]);
      }
      const [by, members] = [groupBy(table, keys), [...groups.values()]];
      expect([...by.counts]).toEqual(members.map(({ length }) => length));
      expect(valuesOf(name, throughIpc(by.keys))).toEqual(members.map(([first]) => lists.at(-1)[first]));
    }
  });

  test.each(names.filter((name) => ![...NESTED, 'span'].includes(name)))('%s sorts', (name) => {
    const values = valuesOf(name).map((value) => comparable(table.getChild(name).type, value));
    const order = ([a, b]) => (a === null || b === null ? (a === null) - (b === null) : (a < b) - (a > b));
    const sorted = rows.toSorted((a, b) => order([values[a], values[b]]));
    expect([...sortIndices(table, [[name, 'descending']])]).toEqual(sorted);
    for (const limit of [0, 1, 10, 60, 1000])
      expect([...sortIndices(table, [[name, 'descending']], { limit })]).toEqual(sorted.slice(0, limit));
    const whole = throughIpc(sortBy(table, [[name, 'descending']]));
    for (const other of ['short', 'long', 'words', 'point', 'choice'])
      expect(valuesOf(other, whole)).toEqual(((list) => sorted.map((row) => list[row]))(valuesOf(other)));
  });

  test.each(among([...NUMBERS, ...TIMES]))('%s is reduced, and read by a formula', (name) => {
    const column = table.getChild(name);
    const numbers = [...column].map((value) => (value === null ? null : Number(value)));
    const present = numbers.filter((value) => value !== null).sort((a, b) => a - b);
    expect([...vectorize((x) => Number(x))(column)]).toEqual(numbers);
    expect([overArrow.min(column), overArrow.max(column)].map(Number)).toEqual([present[0], present.at(-1)]);
    if (!NUMBERS.includes(name) && name !== 'wait') return;
    const total = present.reduce((a, b) => a + b);
    expect([Number(overArrow.sum(column)), overArrow.mean(column)]).toEqual([total, total / present.length]);
    expect(quantile(column, 1)).toBe(present.at(-1));
    if (name !== 'wait') expect([...convert(column, 'float64')]).toEqual(numbers);
  });

  test.each(among(TEXTS))('a formula compares %s', (name) => {
    const [values, shorts] = [valuesOf(name), valuesOf('short')];
    expect([...vectorize((a, b) => a < b || a === 'low')(table.getChild(name), table.getChild('short'))]).toEqual(
      values.map((a, row) => (a === null ? null : a < shorts[row] || a === 'low')),
    );
  });

  const answers = arrow.tableFromIPC(answerFiles[writer]);
  const saved = (vector) => plainValuesOf(throughIpc(new arrow.Table({ vector })).getChild('vector'));

  test.each(answers.schema.fields.filter(({ name }) => name.includes('=>')))('$name is as in pyarrow', (field) => {
    const isTime = !['Int', 'Float', 'Bool'].some((kind) => arrow.DataType[`is${kind}`](field.type));
    const result = vectorize(field.name, { type: isTime ? field.type : undefined })(table);
    expect([`${result.type}`, saved(result)]).toEqual([`${field.type}`, plainValuesOf(answers.getChild(field.name))]);
  });

  test('embeddings are scored, and ids are found, as in pyarrow', () => {
    const query = Float32Array.from({ length: 80 }, (_, i) => i);
    const scores = vectorize((v, q) => v * q).sum(table.getChild('embedding'), query, { axis: 1 });
    expect(saved(scores)).toEqual([...answers.getChild('dot')]);
    expect(saved(isIn(table.getChild('id'), table.getChild('id').slice(0, 40)))).toEqual([...answers.getChild('isIn')]);
  });

  test('a query takes the best row of each group', () => {
    const by = groupBy(table, ['choice']);
    const score = vectorize(({ money, flag, pair: [n], point }) => (flag ? money : n + Number(point.x)), {
      components: 2,
    });
    const objects = table.toArray();
    const scores = objects.map(({ flag, whole }) =>
      flag === null ? null : (Number(whole) + 100) / (flag ? 100 : 0.5),
    );
    const best = valuesOf('choice', by.keys).map((choice) => {
      const members = rows.filter((row) => objects[row].choice === choice && scores[row] !== null);
      return members.length > 0 ? objects[members.reduce((a, b) => (scores[b] > scores[a] ? b : a))].short : null;
    });
    expect(valuesOf('short', throughIpc(take(table, score.argmax(table, { by }))))).toEqual(best);
    const flag = table.getChild('flag');
    expect([countTrue(or(flag, not(flag))), countTrue(and(flag, not(flag)))]).toEqual([
      flag.length - flag.nullCount,
      0,
    ]);
  });
});
