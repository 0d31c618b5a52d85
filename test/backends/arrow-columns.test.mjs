// Columns as Arrow's own functions make them.

import { createRequire } from 'node:module';
import * as arrow from 'apache-arrow';
import { buildSync } from 'esbuild';
import { and, compare, fillNull, filter, ifElse, or, take, vectorize } from 'lanewise/arrow';
import { describe, expect, test } from 'vitest';
import { node, rangeError, thrownBy, typeError } from '../support/expect.mjs';

const { Dictionary, Field, Int32, Utf8, vectorFromArray: vectorOf } = arrow;
const names = (prefix, length) => Array.from({ length }, (_, i) => prefix + i);
const tableThroughIpc = (table) => arrow.tableFromIPC(arrow.tableToIPC(table));
const throughIpc = (vector) => tableThroughIpc(new arrow.Table({ vector })).getChildAt(0);
const listOf = (type) => new arrow.List(new Field('item', type, true));
const json = (vector) => JSON.parse(JSON.stringify([...vector]));

describe('dictionaries', () => {
  test('1,000 distinct strings survive fillNull and IPC', () => {
    expect([...throughIpc(fillNull(vectorOf([...names('c', 1000), null]), 'none'))]).toEqual([
      ...names('c', 1000),
      'none',
    ]);
  });

  test('chunks with differing ones merge', () => {
    const [a, b] = ['a', 'b'].map((prefix) => vectorOf(names(prefix, 200), new Dictionary(new Utf8(), new Int32(), 7)));
    expect([...throughIpc(take(a.concat(b), [300, null, 0, 399]))]).toEqual(['b100', null, 'a0', 'b199']);
  });

  test.each([
    [new arrow.Float64(), 1.5, -0, 0],
    [new arrow.Int64(), 1n, 2n, 9n],
    [new arrow.TimestampMillisecond(), 1, 2, 3],
    [new arrow.Binary(), Uint8Array.of(1), Uint8Array.of(1, 0), Uint8Array.of(2)],
    [
      new arrow.Struct([new Field('x', new Utf8()), new Field('y', new Utf8())]),
      { x: 'a', y: 'b' },
      { x: 'ab', y: '' },
      { x: '', y: 'ab' },
    ],
  ])('those of %s merge by value, without repeats', (valueType, ...values) => {
    const type = new Dictionary(valueType, new arrow.Int8());
    const chunkOf = (entries) =>
      arrow.makeData({ type, data: Int8Array.of(1, 0), dictionary: vectorOf(entries, valueType) });
    const source = new arrow.Vector([chunkOf(values.slice(0, 2)), chunkOf(values.slice(1))]);
    const taken = take(source, [0, 1, 2, 3]);
    expect(taken.data[0].dictionary.length).toBe(3);
    expect([...taken].map(String)).toEqual([...source].map(String));
  });

  test('two that differ only in a middle delta stay apart', () => {
    const type = new Dictionary(new Utf8(), new Int32());
    const [first, left, right, last] = ['first', 'left', 'right', 'last'].map((word) =>
      vectorOf([word], type.dictionary),
    );
    for (const rows of [1, 50]) {
      const chunks = [left, right].map((middle) =>
        arrow.makeData({ type, data: new Int32Array(rows).fill(1), dictionary: first.concat(middle, last) }),
      );
      const source = new arrow.Vector(chunks);
      expect([...fillNull(source, 'none')]).toEqual([...source]);
      expect([...compare(source, '==', 'right')]).toEqual([...source].map((word) => word === 'right'));
    }
  });

  test('too many values for the indices are refused', () => {
    const [a, b] = ['a', 'b'].map((prefix) =>
      vectorOf(names(prefix, 100), new Dictionary(new Utf8(), new arrow.Int8())),
    );
    expect(thrownBy(() => take(a.concat(b), [0, 100]))).toContain(
      rangeError('lanewise/arrow: the dictionaries have 200 values'),
    );
  });

  test('chunks with indices of two widths are refused', () => {
    const [a, b] = [new arrow.Int8(), new Int32()].map((indices) =>
      vectorOf(['a'], new Dictionary(new Utf8(), indices)),
    );
    expect(thrownBy(() => take(a.concat(b), [0, 1]))).toContain(
      typeError('take: the vector must have chunks of one type'),
    );
  });

  test('a nested one stands beside its source', () => {
    const source = vectorOf(
      [{ city: 'Oslo' }, null],
      new arrow.Struct([new Field('city', new Dictionary(new Utf8(), new Int32()))]),
    );
    const table = tableThroughIpc(new arrow.Table({ source, filled: fillNull(source, { city: 'Lima' }) }));
    expect(json(table)[1]).toEqual({ source: null, filled: { city: 'Lima' } });
  });
});

test('a struct with null rows survives IPC at any length', () => {
  const source = vectorOf([{ a: 1 }, { a: 3 }]);
  for (let rows = 1; rows <= 130; rows++) {
    const indices = Array.from({ length: rows }, (_, i) => (i % 3 ? i % 2 : null));
    expect(json(throughIpc(take(source, indices)))).toEqual(indices.map((i) => (i === null ? null : { a: 1 + 2 * i })));
  }
});

describe('columns that Arrow makes up', () => {
  const long = arrow.tableFromArrays({ a: Int32Array.of(1, 2, 3) });

  test('one padded by assign', () => {
    const table = long.assign(arrow.tableFromArrays({ b: Int32Array.of(7) }));
    const b = table.getChild('b');
    expect([...filter(table, [1, 0, 1]).getChild('b')]).toEqual([7, null]);
    expect([...take(table.concat(table), [2, 3]).getChild('b')]).toEqual([null, 7]);
    expect([[...compare(b, '>', 1)], [...fillNull(b, 0)]]).toEqual([
      [true, null, null],
      [7, 0, 0],
    ]);
  });

  test('a padded slice does not show the rows beyond it', () => {
    const short = new arrow.Table({ b: vectorOf([null, 8, 9], new Int32()) }).slice(0, 1);
    expect([...fillNull(long.assign(short).getChild('b'), 0)]).toEqual([0, 0, 0]);
  });

  test.each([listOf(new Utf8()), new arrow.Struct([new Field('x', listOf(new Int32()))]), new Utf8()])(
    'a missing one of %s',
    (type) => {
      const schema = new arrow.Schema([...long.schema.fields, new Field('b', type, true)]);
      const table = new arrow.Table(new arrow.RecordBatch(schema, long.batches[0].data));
      for (const result of [filter(table, [1, 0, 1]), take(table, [2, 0])])
        expect([...tableThroughIpc(result).getChild('b')]).toEqual([null, null]);
    },
  );

  test('a table with no batches', () => {
    const empty = new arrow.Table(new arrow.Schema([new Field('list', listOf(new Int32()), true)]));
    for (const table of [empty, tableThroughIpc(empty)]) {
      expect(tableThroughIpc(filter(table, [])).schema.fields.map(String)).toEqual(['list: List<Int32>']);
      expect(json(tableThroughIpc(take(table, [null])))).toEqual([{ list: null }]);
    }
  });
});

describe('scalars', () => {
  const filled = (type, scalar) => fillNull(take(vectorOf([], type), [null]), scalar).get(0);

  test.each([
    [1.9999, 2],
    [0.49999, 0.5],
    [2047.9, 2048],
    [2049, 2048],
    [2051, 2052],
    [65519, 65504],
    [65520, Infinity],
    [2 ** -25, 0],
    [-1e-9, -0],
    [1.5 * 2 ** -24, 2 ** -23],
    [NaN, NaN],
  ])('a Float16 rounds %d to %d', (value, rounded) => expect(filled(new arrow.Float16(), value)).toBe(rounded));

  test('a list takes a Vector, an array or a typed array', () => {
    for (const items of [vectorOf([7, 8], new Int32()), vectorOf([7, 8]), [7, 8], Int8Array.of(7, 8)])
      expect([...filled(listOf(new Int32()), items)]).toEqual([7, 8]);
  });

  test('a year-month interval takes years and months, or months', () => {
    for (const interval of [Int32Array.of(1, 2), Int32Array.of(14)])
      expect([...filled(new arrow.IntervalYearMonth(), interval)]).toEqual([1, 2]);
  });

  test('a union takes the child that holds the value exactly', () => {
    const children = [new arrow.Float32(), new arrow.Float64(), new Utf8()].map(
      (type, i) => new Field(`${i}`, type, true),
    );
    const column = take(arrow.makeVector(arrow.makeData({ type: new arrow.DenseUnion([0, 1, 2], children) })), [null]);
    for (const value of [0.1, 0.5, 'text']) expect(ifElse(vectorOf([true]), value, column).get(0)).toBe(value);
  });

  test('a microsecond is named by the number that Arrow reads', () => {
    const data = BigInt64Array.from({ length: 1000 }, (_, i) => 1_700_000_000_000_000n + BigInt(i));
    const column = arrow.makeVector(arrow.makeData({ type: new arrow.TimestampMicrosecond(), data }));
    for (const row of [1, 123, 999]) expect([...compare(column, '==', column.get(row))].indexOf(true)).toBe(row);
  });

  test('an item that does not fit is named', () => {
    expect(thrownBy(() => filled(listOf(new arrow.Int8()), [1, 300]))).toContain(
      rangeError('fillNull: scalar[1] must be an integer from'),
    );
  });
});

test('and and or take more than two, and still serve reduce', () => {
  const conditions = [
    [true, true, false],
    [true, true, false],
    [true, false, true],
  ].map((list) => vectorOf(list));
  expect([[...and(...conditions)], [...conditions.reduce(and)]]).toEqual(Array(2).fill([true, false, false]));
  expect([...or(...conditions)]).toEqual([true, true, true]);
  expect(thrownBy(() => and(...conditions, [true]))).toContain(typeError('and: condition 4 must be an Arrow Vector'));
});

describe('copies of Arrow', () => {
  const require = createRequire(import.meta.url);

  test('a result belongs to the copy of its input', () => {
    for (const library of [arrow, require('apache-arrow')]) {
      const table = library.tableFromArrays({ s: ['a', 'b'] });
      const mask = compare(table.getChild('s'), '==', 'a');
      const classes = [mask, mask.type, mask.data[0], filter(table, mask), ifElse(mask, 'x', 'y').type].map(
        (object) => object.constructor,
      );
      expect(classes.map((Class) => Class === library[Class.name])).toEqual(Array(5).fill(true));
    }
  });

  test.runIf(process.features.require_module)("a module's vector keeps its classes through require", () => {
    const script = `import('apache-arrow').then((arrow) =>
      console.log(require('lanewise/arrow').isNull(arrow.vectorFromArray([1])).type instanceof arrow.Bool))`;
    expect(node(['-e', script]).stdout).toBe('true');
  });

  test("a bundle's own copy gets results that it can read, join and write", () => {
    const settings = { entryPoints: ['apache-arrow'], bundle: true, platform: 'node', minify: true, write: false };
    const module = {};
    new Function('module', 'require', buildSync(settings).outputFiles[0].text)(module, require);
    const other = module.exports;
    const table = other.tableFromArrays({
      n: Int32Array.of(1, 2, 3),
      s: ['a', 'b', 'a'],
      p: [{ x: 1 }, { x: 2 }, { x: 3 }],
    });
    const reread = (result) => JSON.stringify(other.tableFromIPC(other.tableToIPC(result)).toArray());
    const rows = table.toArray();
    expect(reread(filter(table, [1, 0, 1]).concat(take(table, [1])))).toBe(JSON.stringify([rows[0], rows[2], rows[1]]));
    expect(reread(filter(new other.Table(table.schema), []))).toBe('[]');

    const isBig = compare(table.getChild('n'), '>', 1);
    const made = {
      isBig,
      name: ifElse(isBig, 'big', 'small'),
      filled: fillNull(table.getChild('s'), 'z'),
      pair: vectorize(({ n, p }) => [n, -p.x], { type: 'int8' })(table),
    };
    expect(JSON.parse(reread(new other.Table(made)))[1]).toEqual({
      isBig: true,
      name: 'big',
      filled: 'b',
      pair: [2, -2],
    });
  });

  test('another version is named as the cause', () => {
    const table = require('apache-arrow-17').tableFromArrays({ s: ['a', 'b'] });
    expect(thrownBy(() => filter(table, [1, 0]))).toContain(
      typeError('filter: the table comes from another copy of apache-arrow'),
    );
  });
});
