// Every rewrite of the compiler, a law to a line. A condition says when the law keeps the bits.

import { hasIntegers, isExact, isPowerOfTwo, sizeOf } from '../graph/facts';
import type { Rule } from '../graph/graph';
import type { Node } from '../graph/node';
import { isFloat, isInteger, isMask } from '../graph/operations';
import { type Match, not, ONES, PATTERNS, rule, WILDCARDS, ZEROS } from '../graph/patterns';
import {
  areSmallWholes,
  bounded,
  dividesExactly,
  extreme,
  indexOf,
  isMultiple,
  leadingZerosOf,
  remainderOf,
  rounded,
  roundedQuotient,
  wrapped,
} from './expansions';

const { x, y, z, a, b, m, c, k } = WILDCARDS;
const { abs, add, and, andNot, asFloat, asInteger, bound, clamp, divide, divideByWhole, equal, exit } = PATTERNS;
const { isOutside, leadingZeros, less, lessOrEqual, maximum, minimum, multiply, narrowMask, negate, or } = PATTERNS;
const { remainder, round, select, subtract, toFloat32, toFloat64, toIndex, toInt32, widenMask, xor } = PATTERNS;

const numberIn = ({ value }: Node): number => Number(value);
const onInt32 = ({ x }: Match): boolean => x.type === 'i32';
const ofIntegers = ({ x }: Match): boolean => isInteger(x.type) || hasIntegers(x.facts);
const onMasks = ({ node }: Match): boolean => isMask(node.type);
/** Facts are doubles, which round a 64-bit integer. */
const areOrdered = ({ x, y }: Match): boolean => x.type !== 'i64' && !x.facts.mayBeNaN && !y.facts.mayBeNaN;

const ON_INT32: Record<string, (a: number, b: number) => number> = {
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  shiftLeft: (a, b) => (b >>> 0 < 32 ? a << b : 0),
};

/** These make a graph smaller, in any lanes. */
export const SIMPLIFICATIONS: readonly Rule[] = [
  ...(['floor', 'ceil', 'trunc', 'round', 'nearest'] as const).map((op) =>
    rule(PATTERNS[op](x), x, ({ x }) => x.facts.grain >= 1),
  ),
  rule(clamp(x, y, z), bound(x, y, z), ({ x, y }) => !x.facts.mayBeNaN || y.isAll(0)),
  rule(abs(x), x, (match) => ofIntegers(match) && match.x.facts.min >= 0),
  rule(add(x, 0), x, ofIntegers),
  rule(add(0, x), x, ofIntegers),
  rule(subtract(x, 0), x, ofIntegers),
  rule(multiply(x, 1), x, ofIntegers),
  rule(multiply(1, x), x, ofIntegers),
  rule(
    divide(x, c),
    (g, { x, c }) => g.op('multiply', x, 1 / numberIn(c)),
    ({ c }) => hasExactInverse(c),
  ),

  rule(less(x, x), ZEROS),
  rule(equal(x, x), ONES, ({ x }) => !x.facts.mayBeNaN),
  rule(less(x, y), ONES, (match) => areOrdered(match) && match.x.facts.max < match.y.facts.min),
  rule(less(x, y), ZEROS, ({ x, y }) => x.type !== 'i64' && x.facts.min >= y.facts.max),
  rule(lessOrEqual(x, y), ONES, (match) => areOrdered(match) && match.x.facts.max <= match.y.facts.min),
  rule(lessOrEqual(x, y), ZEROS, ({ x, y }) => x.type !== 'i64' && x.facts.min > y.facts.max),

  rule(select(ONES, a, b), a),
  rule(select(ZEROS, a, b), b),
  rule(select(m, a, a), a),
  rule(select(not(m), a, b), select(m, b, a)),
  rule(exit(m, x), x, ({ x }) => x.isUniform),

  rule(and(x, ONES), x),
  rule(and(ONES, x), x),
  rule(and(x, ZEROS), ZEROS),
  rule(and(ZEROS, x), ZEROS),
  ...Object.entries(ON_INT32).map(([op, fold]) =>
    rule(
      PATTERNS[op as 'and'](c, k),
      (_, { c, k }) => fold(numberIn(c), numberIn(k)),
      ({ c }) => c.type === 'i32',
    ),
  ),
  ...[toInt32, toFloat64, toFloat32].map((convert) =>
    rule(
      convert(c),
      (_, { c }) => c.value,
      ({ c }) => c.type !== 'i64',
    ),
  ),
  rule(
    and(x, c),
    x,
    ({ x, c }) => x.type === 'i32' && isPowerOfTwo(numberIn(c) + 1) && x.facts.min >= 0 && x.facts.max <= c.value,
  ),
  rule(or(x, ZEROS), x),
  rule(or(ZEROS, x), x),
  rule(or(x, ONES), ONES, onMasks),
  rule(or(ONES, x), ONES, onMasks),
  ...[widenMask, narrowMask].map((resize) => rule(resize(c), (g, { c, node }) => g.as(node.type, c))),
  rule(xor(x, ZEROS), x),
  rule(xor(ZEROS, x), x),
  rule(not(ONES), ZEROS),
  rule(not(not(x)), x),
  ...(['shiftLeft', 'shiftRight', 'shiftRightSigned'] as const).map((op) => rule(PATTERNS[op](x, 0), x)),
];

const isWholeFloat = ({ type, facts }: Node): boolean => isFloat(type) && hasIntegers(facts);
const ofTwoIntegers = ({ x, y }: Match): boolean => isWholeFloat(x) && isWholeFloat(y);
const onWholeDoubles = ({ x, c }: Match): boolean =>
  x.type === 'f64' && isExact(x.facts) && Math.abs(numberIn(c)) < 2 ** 52;
const isNear = ({ x, c, k }: Match, below: number): boolean =>
  isWholeFloat(x) && isWholeFloat(k) && [0, below].includes(numberIn(c) - numberIn(k));

/** These give one spelling to what has many, so that lanes/ways.ts knows it. They apply until the lanes are chosen. */
export const SPELLINGS: readonly Rule[] = [
  ...(['add', 'multiply', 'minimum', 'maximum', 'and', 'xor'] as const).map((op) =>
    rule(PATTERNS[op](c, x), PATTERNS[op](x, c), ({ x, c }) => x.op !== 'constant' && !c.facts.mayBeNaN),
  ),
  rule(minimum(x, y), x, (match) => ofTwoIntegers(match) && match.x.facts.max <= match.y.facts.min),
  rule(maximum(x, y), x, (match) => ofTwoIntegers(match) && match.x.facts.min >= match.y.facts.max),
  rule(lessOrEqual(x, c), (g, { x, c }) => g.op('less', x, Math.floor(numberIn(c)) + 1), onWholeDoubles),
  rule(lessOrEqual(c, x), (g, { x, c }) => g.op('less', Math.ceil(numberIn(c)) - 1, x), onWholeDoubles),
  rule(
    equal(remainder(x, y), 0),
    (g, { x, y }) => g.op('isMultiple', x, y),
    ({ x, y }) => areSmallWholes(x, y) && !y.isUniform,
  ),
  rule(less(0, abs(x)), not(equal(x, 0)), ({ x }) => isExact(x.facts)),
  rule(and(and(m, less(c, x)), less(x, k)), and(m, and(less(c, x), less(x, k))), onWholeDoubles),
  rule(and(and(m, less(x, k)), less(c, x)), and(m, and(less(c, x), less(x, k))), onWholeDoubles),

  ...[less, lessOrEqual].flatMap((isBelow) => [
    rule(select(isBelow(x, y), x, y), minimum(x, y), ofTwoIntegers),
    rule(select(isBelow(x, y), y, x), maximum(x, y), ofTwoIntegers),
    rule(select(isBelow(x, y), subtract(y, x), subtract(x, y)), abs(subtract(x, y)), ofTwoIntegers),
    rule(select(isBelow(x, y), subtract(y, x), 0), maximum(subtract(y, x), 0), ofTwoIntegers),
    rule(select(isBelow(x, y), 0, subtract(x, y)), maximum(subtract(x, y), 0), ofTwoIntegers),
  ]),
  rule(select(less(x, c), x, k), minimum(x, k), (match) => isNear(match, 1)),
  rule(select(less(c, x), x, k), maximum(x, k), (match) => isNear(match, -1)),
  rule(select(less(x, c), k, x), maximum(x, k), (match) => isNear(match, 1)),
  rule(select(less(c, x), k, x), minimum(x, k), (match) => isNear(match, -1)),
  rule(
    select(less(x, c), k, minimum(x, y)),
    maximum(minimum(x, y), k),
    (match) => isNear(match, 1) && ofTwoIntegers(match) && match.y.facts.min >= match.k.value,
  ),
  rule(
    select(less(c, x), k, maximum(x, y)),
    minimum(maximum(x, y), k),
    (match) => isNear(match, -1) && ofTwoIntegers(match) && match.y.facts.max <= match.k.value,
  ),
  rule(select(less(x, 0), negate(x), x), abs(x), ({ x }) => hasIntegers(x.facts)),
  rule(select(less(-1, x), x, negate(x)), abs(x), ({ x }) => hasIntegers(x.facts)),
];

function hasExactInverse(divisor: Node): boolean {
  const inverse = 1 / numberIn(divisor);
  return isPowerOfTwo(numberIn(divisor)) && isPowerOfTwo(divisor.type === 'f32' ? Math.fround(inverse) : inverse);
}

const isDoubling = ({ x, c }: Match): boolean =>
  isInteger(x.type) && !x.isUniform && isExact(c.facts) && isPowerOfTwo(numberIn(c));

/** These leave only what the engines have, in its cheapest form. */
export const EXPANSIONS: readonly Rule[] = [
  rule(abs(x), andNot(-0, x)),
  rule(negate(x), xor(x, -0)),
  rule(minimum(x, y), (g, { x, y }) => extreme(g, 'lesser', x, y)),
  rule(maximum(x, y), (g, { x, y }) => extreme(g, 'greater', x, y)),
  rule(clamp(x, y, z), (g, { x, y, z }) => bounded(g, g.op('select', g.op('equal', x, x), x, 0), x, y, z)),
  rule(bound(x, y, z), (g, { x, y, z }) => bounded(g, x, x, y, z)),
  rule(round(x), (g, { x }) => rounded(g, x)),
  rule(isOutside(m, x, y), not(less(xor(x, -(2 ** 31)), xor(y, -(2 ** 31))))),
  rule(leadingZeros(x), (g, { x }) => leadingZerosOf(g, x)),
  // Neighbours share their clamp, and may then share a gather. A sum that wraps is outside the table too.
  rule(
    toIndex(add(x, c)),
    (g, { x, c }) => g.op('add', indexOf(g, x), c.value),
    ({ x, c }) => x.type === 'f64' && x.facts.grain >= 1 && [1, 2, 3].includes(numberIn(c)),
  ),
  rule(toIndex(x), (g, { x }) => indexOf(g, x)),
  rule(
    toInt32(x),
    (g, { x }) => wrapped(g, x),
    ({ x }) => x.type === 'f64' && !x.facts.mayBeNaN && sizeOf(x.facts) < 2 ** 50,
  ),

  rule(add(x, x), PATTERNS.shiftLeft(x, 1), onInt32),
  rule(multiply(x, c), (g, { x, c }) => g.op('shiftLeft', x, Math.log2(numberIn(c))), isDoubling),
  rule(divide(x, c), divideByWhole(x, c), ({ x, c }) => dividesExactly(x, numberIn(c))),
  rule(PATTERNS.isMultiple(x, y), (g, { x, y }) => isMultiple(g, x, y)),
  rule(remainder(x, y), (g, { x, y }) => remainderOf(g, x, y)),
  ...(['floor', 'trunc', 'truncToInt32'] as const).flatMap((op) =>
    [divide, divideByWhole].map((quotient) =>
      rule(
        PATTERNS[op](quotient(x, y)),
        (g, { x, y }) => roundedQuotient(g, op, x, y),
        ({ x, y }) => areSmallWholes(x, y) && y.isUniform && y.facts.min > 0,
      ),
    ),
  ),

  // A negation moves outwards, where a choice swaps its ways or another negation cancels it.
  rule(and(not(x), not(y)), not(or(x, y))),
  rule(and(x, not(y)), andNot(y, x)),
  rule(and(not(x), y), andNot(x, y)),
  rule(or(not(x), not(y)), not(and(x, y))),
  rule(or(not(x), y), not(andNot(y, x)), onMasks),
  rule(or(x, not(y)), not(andNot(x, y)), onMasks),
  rule(widenMask(not(m)), not(widenMask(m))),
  rule(narrowMask(not(m)), not(narrowMask(m))),
  rule(asInteger(asFloat(x)), x),

  // No engine chooses between masks.
  rule(select(m, ONES, b), or(m, b), onMasks),
  rule(select(m, m, b), or(m, b)),
  rule(select(m, a, ZEROS), and(m, a), onMasks),
  rule(select(m, a, m), and(m, a)),
  rule(select(m, a, ONES), or(not(m), a), onMasks),
  rule(select(m, a, b), or(and(m, a), and(not(m), b)), onMasks),
  rule(and(m, m), m),
  rule(or(m, m), m),
];
