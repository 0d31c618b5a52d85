// JavaScript's operators on bigints. Most need only the low 64 bits of their operands to give those of their result.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { Op } from '../graph/operations';
import {
  type Big,
  BOUNDS,
  type Bounds,
  bigConstant,
  bigOf,
  boundsAround,
  chooseBig,
  HUGE,
  isBigLess,
  isHeld,
  isWithin,
  signOf,
} from './bigints';

/** Undefined if it needs all of an operand that lanes do not hold. */
type Rule = (g: Graph, a: Big, b: Big) => Big | undefined;

const isBounded = ({ min, max }: Bounds): boolean => min > -HUGE && max < HUGE;
const isConstant = ({ min, max }: Bounds): boolean => min === max && isBounded({ min, max });
const sizeOf = ({ min, max }: Bounds): bigint => (-min > max ? -min : max);
const isPowerOfTwo = (value: bigint): boolean => value > 0n && (value & (value - 1n)) === 0n;
/** How many bits a value that is not negative has. */
const digitsOf = (value: bigint): bigint => (value === 0n ? 0n : BigInt(value.toString(2).length));

/** For an operation whose extremes are at the corners. */
function corners(a: Bounds, b: Bounds, operate: (a: bigint, b: bigint) => bigint): Bounds {
  return boundsAround(operate(a.min, b.min), operate(a.min, b.max), operate(a.max, b.min), operate(a.max, b.max));
}

/** Of an operation that may outgrow any bound, but gives nothing negative for operands that are not. */
function growing(a: Bounds, b: Bounds, operate: (a: bigint, b: bigint) => bigint): Bounds {
  if (isBounded(a) && isBounded(b)) return corners(a, b, operate);
  return a.min >= 0n && b.min >= 0n ? { min: 0n, max: HUGE } : BOUNDS.none;
}

const negated = ({ min, max }: Bounds): Bounds => ({ min: -max, max: -min });

export const add = (g: Graph, a: Big, b: Big): Big =>
  bigOf(
    g.op('add', a.low, b.low),
    growing(a, b, (x, y) => x + y),
  );

export const subtract = (g: Graph, a: Big, b: Big): Big =>
  bigOf(
    g.op('subtract', a.low, b.low),
    growing(a, negated(b), (x, y) => x + y),
  );

export const multiply = (g: Graph, a: Big, b: Big): Big =>
  bigOf(
    isConstant(a) ? g.op('multiply', b.low, a.low) : g.op('multiply', a.low, b.low),
    growing(a, b, (x, y) => x * y),
  );

function negate(g: Graph, a: Big): Big {
  const sign = (): Node => isBigLess(g, bigConstant(g, 0n), a);
  return bigOf(g.op('subtract', 0, a.low), negated(a), isHeld(a) ? sign : undefined);
}

/** The bounds of all values that have no more bits than these. */
function boundsOfBits(a: Bounds, b: Bounds): Bounds {
  const { max } = boundsAround(a.max, b.max, ~a.min, ~b.min, 0n);
  const end = 1n << digitsOf(max);
  return boundsAround(a.min >= 0n && b.min >= 0n ? 0n : -end, end - 1n);
}

const onBits =
  (op: Op): Rule =>
  (g, a, b) =>
    bigOf(g.op(op, a.low, b.low), boundsOfBits(a, b));

/** A constant mask alone gives the bound, so that a loop's variable has its last bounds at once. */
function and(g: Graph, a: Big, b: Big): Big {
  const masks = [a, b].filter(({ min }) => min >= 0n);
  const mask = masks.find((each) => isConstant(each) && isHeld(each)) ?? masks.sort((x, y) => Number(x.max - y.max))[0];
  return bigOf(g.op('and', a.low, b.low), mask ? { min: 0n, max: mask.max } : boundsOfBits(a, b));
}

/** All ones where it is negative. */
const spreadSign = (g: Graph, big: Big): Node => g.as('i64', signOf(g, big));
const negatedBy = (g: Graph, sign: Node, bits: Node): Node =>
  sign.isAll(0) ? bits : g.op('subtract', g.op('xor', bits, sign), sign);

/** Beyond so many places, a shift has given its last value, or has outgrown all bounds. */
const MAX_PLACES = 256n;
const placesOf = ({ min, max }: Bounds): Bounds =>
  boundsAround(...[min, max].map((count) => (count < 0n ? 0n : count > MAX_PLACES ? MAX_PLACES : count)));

function shiftUp(g: Graph, a: Big, count: Big): Big {
  return bigOf(
    g.op('shiftLeft', a.low, count.low),
    growing(a, placesOf(count), (x, y) => x << y),
  );
}

/** With its bits flipped, a negative number shifts as a positive one does. */
function shiftDown(g: Graph, a: Big, count: Big): Big | undefined {
  if (!isHeld(a)) return undefined;
  const sign = spreadSign(g, a);
  const low = g.op('xor', g.op('shiftRight', g.op('xor', a.low, sign), count.low), sign);
  return bigOf(
    low,
    corners(a, placesOf(count), (x, y) => x >> y),
    () => signOf(g, a),
  );
}

/** A negative count shifts the other way. */
const shifting =
  (shift: Rule, back: Rule): Rule =>
  (g, a, count) => {
    if (!isHeld(count)) return undefined;
    if (count.min >= 0n) return shift(g, a, count);
    if (count.max < 0n) return back(g, a, negate(g, count));
    const [usual, other] = [shift(g, a, count), back(g, a, negate(g, count))];
    return usual && other && chooseBig(g, signOf(g, count), other, usual);
  };

/** Granlund and Montgomery's method. `most` bounds the dividend, and may spare the factor its 65th bit. */
function byConstant(g: Graph, dividend: Node, most: bigint, divisor: bigint): Node {
  const digits = digitsOf(divisor - 1n);
  if (isPowerOfTwo(divisor)) return g.op('shiftRight', dividend, digits);
  const scale = 1n << (63n + digits);
  const factor = scale / divisor + 1n;
  if ((factor * divisor - scale) * most < scale)
    return g.op('shiftRight', g.op('multiplyHighUnsigned', dividend, factor), digits - 1n);
  const high = g.op('multiplyHighUnsigned', dividend, (2n * scale) / divisor + 1n);
  return g.op('shiftRight', g.op('add', high, g.op('shiftRight', g.op('subtract', dividend, high), 1)), digits - 1n);
}

/** The sizes of both operands, and of their quotient. */
function divideSizes(g: Graph, a: Big, b: Big): Record<'above' | 'below' | 'quotient', Node> {
  const above = negatedBy(g, spreadSign(g, a), a.low);
  const isKnown = isConstant(b) && b.min !== 0n;
  const below = isKnown ? g.constant('i64', sizeOf(b)) : negatedBy(g, spreadSign(g, b), b.low);
  return {
    above,
    below,
    quotient: isKnown ? byConstant(g, above, sizeOf(a), sizeOf(b)) : g.op('divideUnsigned', above, below),
  };
}

export function divide(g: Graph, a: Big, b: Big): Big | undefined {
  if (!isHeld(a) || !isHeld(b)) return undefined;
  const { quotient } = divideSizes(g, a, b);
  const areOpposed = b.min >= 0n ? signOf(g, a) : g.op('xor', signOf(g, a), signOf(g, b));
  // The extremes are at the ends of the divisors on either side of 0.
  const divisors = [b.min, b.max, -1n, 1n].filter((each) => each !== 0n && each >= b.min && each <= b.max);
  const bounds = boundsAround(0n, ...divisors.flatMap((divisor) => [a.min / divisor, a.max / divisor]));
  return bigOf(negatedBy(g, g.as('i64', areOpposed), quotient), bounds, () =>
    g.op('and', areOpposed, g.not(g.op('equal', quotient, 0))),
  );
}

/** As with a mask, the divisor alone gives the bound. */
export function remainder(g: Graph, a: Big, b: Big): Big | undefined {
  const size = sizeOf(b);
  if (a.min >= 0n && isConstant(b) && isPowerOfTwo(size)) return and(g, a, bigConstant(g, size - 1n));
  if (!isHeld(a) || !isHeld(b)) return undefined;
  const { above, below, quotient } = divideSizes(g, a, b);
  const rest = g.op('subtract', above, g.op('multiply', quotient, below));
  const most = size > 0n ? size - 1n : 0n;
  const own = { min: a.min < 0n ? -most : 0n, max: a.max > 0n ? most : 0n };
  const bounds = isWithin(own, a.min < 0n ? BOUNDS.int64 : BOUNDS.uint64) ? own : boundsAround(a.min, a.max, 0n);
  return bigOf(negatedBy(g, spreadSign(g, a), rest), bounds, () =>
    g.op('and', signOf(g, a), g.not(g.op('equal', rest, 0))),
  );
}

/** By squaring. */
function power(g: Graph, base: Big, exponent: bigint): Big {
  if (exponent <= 1n) return exponent === 0n ? bigConstant(g, 1n) : base;
  const root = power(g, base, exponent / 2n);
  const square = multiply(g, root, root);
  return exponent % 2n === 0n ? { ...square, min: 0n } : multiply(g, square, base);
}

/** Whether `a ** b` has a rule. */
export const isPlainPower = (a: Big, b: Big): boolean =>
  b.min >= 0n && isHeld(b) && (isConstant(b) || (isConstant(a) && a.min === 2n));

export const BIG_ARITHMETIC: Record<string, Rule | undefined> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  '/': divide,
  '%': remainder,
  '**': (g, a, b) => (isConstant(b) ? power(g, a, b.min) : shiftUp(g, bigConstant(g, 1n), b)),
  '&': and,
  '|': onBits('or'),
  '^': onBits('xor'),
  '<<': shifting(shiftUp, shiftDown),
  '>>': shifting(shiftDown, shiftUp),
  'unary -': negate,
  'unary ~': (g, a) => bigOf(g.not(a.low), isBounded(a) ? { min: ~a.max, max: ~a.min } : BOUNDS.none),
};

/** `BigInt.asIntN` and `BigInt.asUintN`. */
export function wrapTo(g: Graph, bits: number, isSigned: boolean, a: Big): Big {
  const values = 1n << BigInt(Math.min(bits, Number(MAX_PLACES)));
  const min = isSigned ? -(values / 2n) : 0n;
  const bounds = boundsAround(min, min + values - 1n);
  if (isBounded(a) && isWithin(a, bounds)) return a;
  if (bits >= 64) return bigOf(a.low, bounds);
  const masked = g.op('and', a.low, values - 1n);
  return bigOf(min === 0n ? masked : g.op('subtract', g.op('xor', masked, -min), -min), bounds);
}

/** A loop's variable whose bounds keep growing gets the next of these. */
const ENDS = [31n, 32n, 63n, 64n].map((bits) => 1n << bits).concat(HUGE + 1n);

export function widenedBounds(old: Bounds, { min, max }: Bounds): Bounds {
  const endAbove = (size: bigint): bigint => ENDS.find((end) => end > size) as bigint;
  return boundsAround(
    min >= old.min ? min : min >= 0n ? 0n : -endAbove(~min),
    max <= old.max ? max : max < 0n ? -1n : endAbove(max) - 1n,
  );
}
