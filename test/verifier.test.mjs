// The rules that a program must keep, each broken by hand.

import { expect, test } from 'vitest';
import { addon } from './support/addon.mjs';
import { thrownBy } from './support/expect.mjs';
import { callFor, ElementType, encode, formOf } from './support/programs.mjs';

const { float64, int32 } = ElementType;
const load = (op) => op('load', 'f64', 0, 0, float64);
const isSet = (op) => op('equal', 'f64', load(op), op.f64(1));

test.each([
  ['an operand must be a value that is in scope', (op) => op('add', 'f64', load(op), 5)],
  [
    'an operand must be a value that is in scope',
    (op) => {
      op('when', 'm64', isSet(op));
      const inner = op('add', 'f64', 0, 0);
      op('end', 'm32');
      op('add', 'f64', inner, 0);
    },
  ],
  ['an operand must have the type of the signature', (op) => op('add', 'i64', load(op), 0)],
  ['an operand must have the type of the signature', (op) => op('set', 'f64', load(op), 0)],
  ['an operand must have the type of the signature', (op) => op('add', 'f64', op('variable', 'f64', load(op)), 0)],
  ['the operation must have that type', (op) => op('divide', 'i32', op.i32(1), 0)],
  ['the element must lie within its item', (op) => op('load', 'f64', 0, 1, float64)],
  ['the element must suit the lanes', (op) => op('store', 'f64', load(op), 0, 0, int32)],
  ['the input must exist', (op) => op('load', 'f64', 1, 0, float64)],
  ['the output must exist', (op) => op('store', 'f64', load(op), 1, 0, float64)],
  ['the column must be of bits', (op) => op('loadBits', 'm32', 0)],
  ['the scalar must exist', (op) => op('scalar', 'f64', 0)],
  ['the table must exist', (op) => op('table', 'i32', 1)],
  ['the stride must be short', (op) => op('readRun', 'f64', op('table', 'i32', 0), op.i32(0), 1, float64, 0, 9)],
  ['a read is close or not', (op) => op('read', 'i32', op('table', 'i32', 0), op.i32(0), int32, 0, 2)],
  ['only a float may be NaN', (op) => op('read', 'i32', op('table', 'i32', 0), op.i32(0), int32, 1)],
  [
    'a table must have a class of its own',
    (op) => op('read', 'i32', op('table', 'i32', 0), op.i32(0), ElementType.int24),
  ],
  ['the entries must be a power of two', (op) => op('entries', 'i32', op('table', 'i32', 0), int32, 0, 24)],
  ['the entries must be a power of two', (op) => op('entries', 'i8', op('table', 'i32', 0), int32, 0, 512)],
  [
    'too many lists',
    (op) => Array.from({ length: 257 }, () => op('entries', 'i8', op('table', 'i32', 0), int32, 0, 16)),
  ],
  ['the element must suit the lanes', (op) => op('entries', 'f64', op('table', 'i32', 0), int32, 0, 16)],
  ['the element must suit the lanes', (op) => op('load', 'i8', 0, 0, ElementType.int16)],
  ['an operand must have the type of the signature', (op) => op('lookUp', 'i32', op('table', 'i32', 0), op.i32(0))],
  [
    'an operand must have the type of the signature',
    (op) => op('lookUp', 'i32', op('entries', 'i8', op('table', 'i32', 0), int32, 0, 16), op.i32(0)),
  ],
  ["a constant's lanes must fill its 64 bits", (op) => op('constant', 'i16', 1, 1)],
  ['a mask must be all ones or zeros', (op) => op('constant', 'm32', 1, 1)],
  ['an effect or a region must not take a uniform value', (op) => op('store', 'f64', op.f64(1), 0, 0, float64)],
  ['effects must come last', (op) => op('add', 'f64', op('store', 'f64', load(op), 0, 0, float64) - 1, 0)],
  ['loads and effects must be outside all regions', (op) => [op('loop', 'm32'), load(op)]],
  ['a count must be within a loop', (op) => op('count', 'm32')],
  ['a region must end', (op) => op('loop', 'm32')],
  ['a region must have begun', (op) => [op('when', 'm64', isSet(op)), op('again', 'm64', 2)]],
  ['regions must not lie too deep', (op) => Array.from({ length: 34 }, () => op('loop', 'm32'))],
  ['a program must either store or reduce', (op) => op('absorb', 'f64', load(op), 0, 0, 0)],
])('the verifier says that %s', (rule, write) => {
  expect(thrownBy(() => addon.prepare(encode(formOf({ outputs: [8], inputs: [8], tables: 1 }, write))))).toContain(
    rule,
  );
});

const isInRow = (op) => op('equal', 'i32', op('coordinate', 'i32', 1), op.i32(0));
const ACCESSES = [
  { table: 0, itemBytes: 4, counters: 0 },
  { table: 1, itemBytes: 6, counters: 1 },
];

test.each([
  ['the axis must exist', (op) => op('coordinate', 'i32', 2)],
  ['the counter must exist', (op) => op('loop', 'm32', 2)],
  ['a counter must have one loop', (op) => [op('loop', 'm32', 1), op('loop', 'm32', 1)]],
  ['the access must exist', (op) => op('loadAccess', 'i32', 2, 0, int32)],
  ['the element must lie near its item', (op) => op('loadAccess', 'i32', 0, 2 ** 30, int32)],
  ['the element must lie within its item', (op) => op('loadAccess', 'i32', 0, 2, int32)],
  ['the element must suit its access', (op) => op('loadAccess', 'i32', 0, 0, ElementType.uint8)],
  [
    'an access must be within the loops that move it',
    (op) => op('storeAccess', 'i32', isInRow(op) - 2, 2, 1, 0, int32),
  ],
  ['a store must be to a target', (op) => op('storeAccess', 'i32', isInRow(op) - 2, 2, 0, 0, int32)],
  ['a store must be to a target', (op) => op('storeAt', 'i32', op('table', 'i32', 0), 1, 1, isInRow(op), int32)],
  ['a target must not be looked up', (op) => op('entries', 'i32', op('table', 'i32', 1), int32, 0, 16)],
  ['a period must be short', (op) => op('coordinate', 'i8', 1, 129)],
  ['a period must be short', (op) => op('coordinate', 'i32', 1, 3)],
  ['a program must either store or reduce', (op) => op('absorb', 'i32', op('coordinate', 'i32', 1), 0, 0, 0)],
])('of a program with axes, the verifier says that %s', (rule, write) => {
  const header = { outputs: [], inputs: [], tables: 2, targets: 1, axes: 2, counters: 1, accesses: ACCESSES };
  expect(thrownBy(() => addon.prepare(encode(formOf(header, write))))).toContain(rule);
});

test('a handle that was never given is refused', () => {
  const [form, x] = [
    formOf({ outputs: [8], inputs: [8] }, (op) => op('store', 'f64', load(op), 0, 0, float64)),
    Float64Array.of(1),
  ];
  expect(addon.evaluate(1, addon.prepare(encode(form)) + 1, ...callFor(form, x, [x]))).toBe(2 ** 30);
});
