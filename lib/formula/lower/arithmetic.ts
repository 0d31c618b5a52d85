// JavaScript's operators on numbers, in lanes of doubles.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { Op } from '../graph/operations';
import { splitOfSum } from './missing';

type Rule = (g: Graph, ...args: Node[]) => Node;

const as =
  (op: Op): Rule =>
  (g, ...args) =>
    g.make(op, 'f64', args);

function int32Of(g: Graph, number: Node): Node {
  // The result of one operator on bits is often the operand of the next.
  if (number.op === 'toFloat64' && number.args[0].type === 'i32') return number.args[0];
  const split = splitOfSum(g, number);
  return split ? g.op('select', split.missing, 0, g.op('toInt32', split.number)) : g.op('toInt32', number);
}

const onInt32 =
  (op: Op): Rule =>
  (g, ...args) =>
    g.op('toFloat64', g.op(op, ...args.map((arg) => int32Of(g, arg))));
const shift =
  (op: Op, toNumber: Op): Rule =>
  (g, a, b) =>
    g.op(
      toNumber,
      g.op(op, int32Of(g, a), b.op === 'constant' ? Number(b.value) & 31 : g.op('and', int32Of(g, b), 31)),
    );
const extreme =
  (op: Op, ofNone: number): Rule =>
  (g, ...args) =>
    args.length > 0 ? args.reduce((a, b) => g.op(op, a, b)) : g.constant('f64', ofNone);

export const ARITHMETIC: Record<string, Rule | undefined> = {
  '+': as('add'),
  '-': as('subtract'),
  '*': as('multiply'),
  '/': as('divide'),
  '%': as('remainder'),
  '&': onInt32('and'),
  '|': onInt32('or'),
  '^': onInt32('xor'),
  '<<': shift('shiftLeft', 'toFloat64'),
  '>>': shift('shiftRightSigned', 'toFloat64'),
  '>>>': shift('shiftRight', 'unsignedToFloat64'),
  'unary -': as('negate'),
  'unary +': (_, a) => a,
  'unary ~': (g, a) => g.op('toFloat64', g.not(int32Of(g, a))),
  'Math.abs': as('abs'),
  'Math.min': extreme('minimum', Infinity),
  'Math.max': extreme('maximum', -Infinity),
  'Math.floor': as('floor'),
  'Math.ceil': as('ceil'),
  'Math.trunc': as('trunc'),
  'Math.sqrt': as('squareRoot'),
  'Math.imul': onInt32('multiply'),
  'Math.clz32': onInt32('leadingZeros'),
  'Math.fround': (g, a) => g.op('toFloat64', g.op('toFloat32', a)),
  'Math.sign': (g, a) => g.op('select', g.op('less', 0, a), 1, g.op('select', g.op('less', a, 0), -1, a)),
  'Math.round': as('round'),
  asClamped: (g, a) => g.op('toFloat64', g.op('toInt32', g.op('nearest', g.op('clamp', a, 0, 255)))),
  asFloat16: (g, a) => g.op('toFloat64', g.op('fromFloat16', g.op('toFloat16', g.op('toOddFloat32', a)))),
  bitsOfFloat32: (g, a) => g.op('toFloat64', g.as('i32', g.op('toFloat32', a))),
  float32OfBits: (g, a) => g.op('toFloat64', g.as('f32', int32Of(g, a))),
  lowBitsOf: (g, a) => g.op('toFloat64', g.op('toInt32', g.as('i64', a))),
  highBitsOf: (g, a) => g.op('toFloat64', g.op('toInt32', g.op('shiftRight', g.as('i64', a), 32))),
  float64OfBits(g, ...words) {
    const [low, high] = words.map((word) => g.op('toInt64', int32Of(g, word)));
    return g.as('f64', g.op('or', g.op('and', low, 0xffffffff), g.op('shiftLeft', high, 32)));
  },
};

const isNotANumber: Rule = (g, a) => g.not(g.op('equal', a, a));
const isFiniteNumber: Rule = (g, a) => g.op('less', g.op('abs', a), Infinity);

/** Each gives a mask. A strict one is false of anything but a number. */
export const TESTS: Record<string, { readonly holds: Rule; readonly isStrict?: boolean } | undefined> = {
  isNaN: { holds: isNotANumber },
  isFinite: { holds: isFiniteNumber },
  'Number.isNaN': { holds: isNotANumber, isStrict: true },
  'Number.isFinite': { holds: isFiniteNumber, isStrict: true },
  'Number.isInteger': {
    holds: (g, a) => g.op('and', isFiniteNumber(g, a), g.op('equal', g.op('trunc', a), a)),
    isStrict: true,
  },
};
