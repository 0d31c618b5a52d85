// No function of any entry ignores an option that it does not know.

import * as arrow from 'apache-arrow';
import * as flat from 'lanewise';
import * as overArrow from 'lanewise/arrow';
import * as overNdarray from 'lanewise/ndarray';
import { describe, expect, test } from 'vitest';

const [x, floats] = [Uint8Array.of(1, 0, 1, 0), Float32Array.of(1, 2, 3, 4)];
const matrix = { data: x, shape: [2, 2] };
const table = arrow.tableFromArrays({ x, flag: [true, false, true, true] });
const [column, flag] = ['x', 'flag'].map((name) => table.getChild(name));
const double = (v) => 2 * v;

/** By the functions that take them: sound arguments, and then any options that must be given. */
const ENTRIES = {
  lanewise: {
    entry: flat,
    'all any argmax argmin argsort bitwiseNot byteswap countTrue cumsum factorize logicalNot max mean min': [[x]],
    'nonzero packMask popcount reverse sort sum unpackMask': [[x]],
    'isFinite isInf isNaN': [[floats]],
    'bitwiseAnd bitwiseOr bitwiseXor filter isIn logicalAnd logicalOr logicalXor take': [[x, x]],
    'cyclicShiftBits quantile rotateLeft rotateRight shiftLeft shiftRight topK': [[x, 1]],
    'bitselect where': [[x, x, x]],
    between: [[x, 0, 1]],
    bincount: [[x], { groups: 2 }],
    blend: [[floats, floats, 1], { lanes: 2 }],
    compare: [[x, '<', 1]],
    configure: [[]],
    convert: [[x, 'int8']],
    deinterleave: [[x, 2]],
    expand: [[x.subarray(2), x]],
    interleave: [[[x, x]]],
    runtime: [[]],
    select: [[x, x, x]],
    shuffle: [[x, x], { lanes: 4 }],
    shuffle2: [[x, x, x], { lanes: 4 }],
    swizzle: [[x, [1, 0]], { lanes: 2 }],
    'helper indexed vectorize': [[double]],
  },
  'lanewise/arrow': {
    entry: overArrow,
    'isNull max mean min sum': [[column]],
    'countTrue not': [[flag]],
    'and or': [[flag, flag]],
    'fillNull quantile': [[column, 1]],
    'groupBy sortBy sortIndices': [[table, ['x']]],
    'isIn take': [[column, [1]]],
    between: [[column, 0, 1]],
    compare: [[column, '<', 1]],
    convert: [[column, 'int8']],
    filter: [[table, flag]],
    ifElse: [[flag, column, 1]],
    vectorize: [[double]],
  },
  'lanewise/ndarray': {
    entry: overNdarray,
    'argmax argmin copy max mean min sum': [[matrix]],
    compare: [[matrix, '<', 1]],
    convert: [[matrix, 'int8']],
    vectorize: [[double]],
    where: [[matrix, matrix, 1]],
  },
};

describe.each(Object.entries(ENTRIES))('in %s', (_, { entry, ...calls }) => {
  const cases = Object.entries(calls).flatMap(([names, call]) => names.split(' ').map((name) => [name, ...call]));

  test('every function is listed here', () => {
    const names = Object.keys(entry).filter((name) => typeof entry[name] === 'function');
    expect(cases.map(([name]) => name).sort()).toEqual(names.sort());
  });

  test.each(cases)('%s refuses it', (name, args, options) => {
    entry[name](...args, ...(options || name === 'configure' ? [{ ...options }] : []));
    expect(() => entry[name](...args, { ...options, ouy: x })).toThrow(new RegExp(`^${name}: .*(ouy|an Object)`));
  });
});

test.each([
  ['a flat kernel', flat.vectorize(double), [x]],
  ['an indexed kernel', flat.indexed(double), [4]],
  ["Arrow's kernel", overArrow.vectorize(double), [column]],
  ["ndarray's kernel", overNdarray.vectorize(double), [matrix]],
])('%s refuses it, in every method', (_, kernel, args) => {
  for (const method of [kernel, ...Object.values(kernel)]) expect(() => method(...args, { ouy: x })).toThrow(TypeError);
});
