// How each operation gets narrower lanes, a law to a line. A condition says when the law keeps the bits. Every node can also be
// computed as it stands, and converted.

import { fitsInt32, isExact, isPowerOfTwo, isWhole, sizeOf } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { isFloat, isMask, type Op } from '../graph/operations';
import { type Match, not, PATTERNS, type Tree, WILDCARDS } from '../graph/patterns';
import { BITS, Form, fits, formOf, LANE_BYTES, ownerOf, rangeOf, SHORT, typeIn } from './forms';
import { type Recipe, recipe, type Way, way, wayBy, wayThrough } from './recipes';

const { x, y, z, a, b, m, c, k } = WILDCARDS;
const { abs, add, and, averageUnsigned, bound, clamp, divide, equal, exit, greater, greaterUnsigned, less } = PATTERNS;
const { lesser, lesserUnsigned, lessOrEqual, magnitude, maximum, minimum, multiply, nearest, negate, or } = PATTERNS;
const { select, shiftLeft, shiftRight, shiftRightSigned, squareRoot, subtract, subtractSaturatedUnsigned } = PATTERNS;
const { toFloat32, toIndex, toInt32, trunc, unsignedToFloat64, xor } = PATTERNS;
const { bits8, bits16, bits32, single, wide } = Form;

const numberIn = ({ value }: Node): number => Number(value);
const bitsOf = (form: Form): number => 8 * LANE_BYTES[form];
const operandsOf = ({ node }: Match): readonly Node[] => node.args.filter(({ type }) => !isMask(type));

/** A double that rounds nothing has the low bits that an integer's would. */
const wraps = ({ node }: Match): boolean =>
  !isFloat(node.type) || (node.type === 'f64' && isExact(node.facts) && node.args.every(({ facts }) => isExact(facts)));
const signed = ({ x, y = x }: Match, form: Form): boolean => fits(x, form, true) && fits(y, form, true);
const unsigned = ({ x, y = x }: Match, form: Form): boolean => fits(x, form, false) && fits(y, form, false);
const only = (holds: typeof signed) => (match: Match, form: Form) => holds({ x: match.x } as Match, form);
/** Short lanes shift quickly only by a count that they share. */
const isCount = (count: Node): boolean => count.isUniform && count.op !== 'constant' && fits(count, bits16, false);
const ofSingles = (match: Match): boolean =>
  match.node.type === 'f64' && operandsOf(match).every(({ facts }) => facts.isFloat32);

/** The low bits of these depend on no higher ones. */
const WRAPPING: readonly Way[] = [
  way(add(x, y), add(x, y), BITS, wraps),
  way(subtract(x, y), subtract(x, y), BITS, wraps),
  way(multiply(x, y), multiply(x, y), [bits16, bits32], wraps),
  way(negate(x), subtract(0, x), BITS, wraps),
  ...[and, or, xor].map((op) => way(op(x, y), op(x, y), BITS, ({ node }) => !isFloat(node.type))),
  way(select(m, a, b), select(m, a, b), BITS),
  way(and(x, c), x, BITS, ({ c }, form) => c.type === 'i32' && (numberIn(c) + 1) % 2 ** bitsOf(form) === 0),
  wayThrough(multiply(x, c), [bits8], (g, match) => {
    const factor = numberIn(match.c);
    const isDoubling = wraps(match) && isPowerOfTwo(factor) && factor >= 1 && factor < 256;
    return isDoubling && match.x.type === 'f64'
      ? g.op('shiftLeft', g.op('toInt32', match.x), Math.log2(factor))
      : undefined;
  }),
  wayBy(shiftLeft(x, c), SHORT, ({ x, c, node }, form) => {
    if (node.type !== 'i32') return undefined;
    if (c.value >= bitsOf(form)) return recipe(0, form, [], (g) => g.constant(typeIn(node, form), 0));
    return recipe(form === bits8 ? 2 : 1, form, [[x, form]], (g, x) => g.op('shiftLeft', x, c.value));
  }),
  way(shiftLeft(x, y), shiftLeft(x, y), [bits16], ({ node, y }) => node.type === 'i32' && isCount(y)),
  // A byte from the middle of 16 bits needs none of the higher ones.
  ...[shiftRight, shiftRightSigned].map((shift) =>
    wayBy(shift(x, c), [bits8], ({ x, c, node }) =>
      node.type === 'i32' && c.value <= 8
        ? recipe(c.value < 8 ? 3.5 : 2.5, bits16, [[x, bits16]], (g, x) => {
            const shifted = g.op('shiftRight', x, c.value);
            return g.op('saturateUnsigned', c.value < 8 ? g.op('and', shifted, 255) : shifted);
          })
        : undefined,
    ),
  ),

  way(trunc(x), x, BITS),
  way(toInt32(x), x, BITS),
  wayThrough(toInt32(x), BITS, (g, { x }) => (x.type === 'f64' && x.facts.grain < 1 ? g.op('trunc', x) : undefined)),
  way(unsignedToFloat64(x), x, BITS, ({ node }) => node.args[0].type === 'i32'),
  // One that wraps from under 2³² is negative, and so outside the table too.
  way(toIndex(x), x, BITS, ({ x }) => isWhole(x.facts) && x.facts.min >= -(2 ** 31) && x.facts.max < 2 ** 32),
];

function shiftedRight({ x, c, node }: Match, form: Form): Recipe | undefined {
  const isUnsigned = fits(x, form, false);
  if (node.type !== 'i32' || !(isUnsigned || (node.op === 'shiftRightSigned' && fits(x, form, true)))) return undefined;
  const [op, steps] = isUnsigned ? (['shiftRight', 2] as const) : (['shiftRightSigned', 4] as const);
  return recipe(form === bits8 ? steps : 1, form, [[x, form]], (g, x) => g.op(op, x, c.value));
}

/** `low < x && x < high` as one comparison: a sum moves the range to the least integer. */
function between({ c, x, k }: Match, form: Form): Recipe | undefined {
  const [first, end, least] = [numberIn(c) + 1, numberIn(k), rangeOf(form, true)[0]];
  const holds = (isSigned: boolean): boolean => [c, x, k].every((each) => fits(each, form, isSigned));
  if (first >= end || !(holds(true) || holds(false))) return undefined;
  return recipe(2, form, [[x, form]], (g, x) => g.op('less', g.op('add', x, least - first), end - first + least));
}

/** These depend on the whole of their operands, so the lanes must hold those. */
const ORDERING: readonly Way[] = [
  way(minimum(x, y), lesser(x, y), BITS, signed),
  way(minimum(x, y), lesserUnsigned(x, y), BITS, unsigned),
  way(maximum(x, y), greater(x, y), BITS, signed),
  way(maximum(x, y), greaterUnsigned(x, y), BITS, unsigned),
  way(lesserUnsigned(x, y), lesserUnsigned(x, y), SHORT, unsigned),
  way(bound(x, y, z), bound(x, y, z), [bits32], (match, form) => signed(match, form) && fits(match.z, form, true)),
  way(abs(x), magnitude(x), BITS, signed),
  way(abs(subtract(x, y)), or(subtractSaturatedUnsigned(x, y), subtractSaturatedUnsigned(y, x)), SHORT, unsigned),
  way(abs(subtract(x, y)), subtract(greater(x, y), lesser(x, y)), SHORT, signed),

  way(equal(x, y), equal(x, y), BITS, (match, form) => signed(match, form) || unsigned(match, form)),
  way(less(x, y), less(x, y), BITS, signed),
  way(less(x, y), not(equal(greaterUnsigned(x, y), x)), BITS, unsigned),
  way(lessOrEqual(x, y), not(less(y, x)), BITS, signed),
  way(lessOrEqual(x, y), equal(lesserUnsigned(x, y), x), BITS, unsigned),
  wayBy(and(less(c, x), less(x, k)), BITS, between),
  wayBy(and(less(x, k), less(c, x)), BITS, between),

  wayBy(shiftRight(x, c), SHORT, shiftedRight),
  wayBy(shiftRightSigned(x, c), SHORT, shiftedRight),
  way(
    shiftRightSigned(x, y),
    shiftRightSigned(x, y),
    [bits16],
    (match, form) => isCount(match.y) && only(signed)(match, form),
  ),
  way(
    shiftRightSigned(x, y),
    shiftRight(x, y),
    [bits16],
    (match, form) => isCount(match.y) && only(unsigned)(match, form),
  ),
];

/** The bits of a product from `count` on. Its two halves come from two instructions. */
function highProduct({ x, y, c, node }: Match): Recipe | undefined {
  const [count, pair] = [numberIn(c), { x, y } as Match];
  const isSigned = signed(pair, bits16);
  const isLogical = node.op === 'shiftRight';
  if (isSigned ? isLogical && node.args[0].facts.min < 0 : !unsigned(pair, bits16)) return undefined;
  const high: Op = isSigned ? 'multiplyHigh' : 'multiplyHighUnsigned';
  const needs = [x, y].map((factor) => [factor, bits16] as const);
  if (count >= 16)
    return recipe(count > 16 ? 2 : 1, bits16, needs, (g, x, y) =>
      g.op(isSigned ? 'shiftRightSigned' : 'shiftRight', g.op(high, x, y), count - 16),
    );
  if (y.isUniform && sizeOf(y.facts) * 2 ** (16 - count) <= rangeOf(bits16, isSigned)[1])
    return recipe(1, bits16, needs, (g, x, y) => g.op(high, x, g.op('shiftLeft', y, 16 - count)));
  return recipe(5, bits16, needs, (g, x, y) =>
    g.op('or', g.op('shiftLeft', g.op(high, x, y), 16 - count), g.op('shiftRight', g.op('multiply', x, y), count)),
  );
}

/** A shift to the right of bytes that were joined by shifts to the left, as in base64, needs no wide lanes for the whole. */
function shiftedApart(g: Graph, op: Op, whole: Node, count: number, depth = 0): Node | undefined {
  const [first, second] = whole.args;
  if (whole.facts.min < 0 || depth > 3) return undefined;
  if (
    whole.op === 'shiftLeft' &&
    second.op === 'constant' &&
    first.facts.min >= 0 &&
    first.facts.max * 2 ** numberIn(second) < 2 ** 31
  )
    return g.op(numberIn(second) > count ? 'shiftLeft' : op, first, Math.abs(numberIn(second) - count));
  const parts = whole.op === 'or' ? whole.args.map((arg) => shiftedApart(g, op, arg, count, depth + 1)) : [];
  if (!parts.some(Boolean)) return undefined;
  return g.op('or', ...parts.map((part, i) => part ?? g.op(op, whole.args[i], count)));
}

/** These would overflow their lanes on the way to a result that does not. */
const WIDENING: readonly Way[] = [
  way(shiftRightSigned(add(x, y), 1), add(and(x, y), shiftRightSigned(xor(x, y), 1)), [bits16], signed),
  ...[shiftRight, shiftRightSigned].flatMap((shift) => [
    way(shift(add(add(x, y), 1), 1), averageUnsigned(x, y), SHORT, unsigned),
    way(shift(add(x, y), 1), subtract(averageUnsigned(x, y), and(xor(x, y), 1)), SHORT, unsigned),
    wayBy(shift(multiply(x, y), c), [bits16], highProduct),
    wayThrough(shift(x, c), SHORT, (g, { x, c, node }) =>
      node.type === 'i32' ? shiftedApart(g, node.op, x, numberIn(c)) : undefined,
    ),
  ]),
];

/** The nearest float32 at or above a uniform double, or at or below it. No other float32 lies between the two. */
function float32Beside(g: Graph, limit: Node, isAbove: boolean): Node {
  const near = g.op('toFloat32', limit);
  const back = g.op('toFloat64', near);
  const isOnWrongSide = isAbove ? g.op('less', back, limit) : g.op('less', limit, back);
  const bits = g.as('i32', near);
  const upwards = g.op('or', g.op('shiftRightSigned', bits, 31), 1);
  return g.as('f32', g.op(isAbove ? 'add' : 'subtract', bits, g.op('select', isOnWrongSide, upwards, 0)));
}

function comparedAsSingles({ x, y, node: { op, args } }: Match): Recipe | undefined {
  const isKept = ({ facts, isUniform }: Node): boolean => facts.isFloat32 || (isUniform && op !== 'equal');
  if (args[0].type !== 'f64' || !isKept(x) || !isKept(y) || !(x.facts.isFloat32 || y.facts.isFloat32)) return undefined;
  const needs = [x, y].map((side) => [side, side.facts.isFloat32 ? single : wide] as const);
  return recipe(1, single, needs, (g, ...sides) =>
    g.op(
      op,
      ...sides.map((side, i) => (side.type === 'f32' ? side : float32Beside(g, side, (op === 'less') === (i === 1)))),
    ),
  );
}

/** An operation that takes a float in this form, and gives an int32. */
const fromFloat = (pattern: Tree, form: Form, op: Op, holds: (match: Match) => boolean = () => true): Way =>
  wayBy(
    pattern,
    [bits32],
    (match) => {
      const isKept = (form === wide || match.x.facts.isFloat32) && holds(match);
      return isKept ? recipe(1.25, form, [[match.x, form]], (g, x) => g.op(op, x)) : undefined;
    },
    ownerOf,
  );

/** The product, rounded to a whole number by one instruction, is exact up to 2²², and beyond that as good for a clamp. */
function roundedProduct({ x, y, c, k, node }: Match): Recipe | undefined {
  const [{ op }] = node.args;
  const isExactly = c ? isWhole(c.facts) && isWhole(k.facts) : !node.facts.mayBeNaN;
  if (!x.facts.isFloat32 || !y.facts.isFloat32 || !isExactly || sizeOf(node.facts) > 2 ** 22) return undefined;
  if (ownerOf(c ? node.args[0].args[0] : node.args[0]).type !== 'f64') return undefined;
  return recipe(
    c ? 5 : 3,
    single,
    [
      [x, single],
      [y, single],
    ],
    (g, x, y) => {
      const product = g.op('nearestProduct', x, y);
      return g.op('truncToInt32', c ? g.op(op, product, c.value, k.value) : product);
    },
  );
}

const ROUNDINGS = [PATTERNS.floor, PATTERNS.ceil, trunc, PATTERNS.round, nearest];

const SINGLE: readonly Way[] = [
  // A double has more than twice a float's digits, so rounding to it first changes nothing.
  ...[add, subtract, multiply, divide].map((op) => way(op(x, y), op(x, y), [single], ofSingles)),
  ...[squareRoot, ...ROUNDINGS].map((op) => way(op(x), op(x), [single], ofSingles)),
  ...[clamp, bound].map((op) => way(op(x, y, z), op(x, y, z), [single], ofSingles)),
  // Rounding keeps the order.
  ...[negate, abs].map((op) => way(op(x), op(x), [single])),
  ...[minimum, maximum].map((op) => way(op(x, y), op(x, y), [single])),
  way(select(m, a, b), select(m, a, b), [single], ({ node }) => isFloat(node.type)),
  way(toFloat32(x), x, [single]),
  // A quotient or a root of small whole numbers lies too far from any whole or half one for its rounding to matter.
  ...ROUNDINGS.map((op) =>
    way(
      op(divide(x, y)),
      op(divide(x, y)),
      [single],
      ({ x, y }) => isWhole(x.facts) && sizeOf(x.facts) < 2 ** 22 && y.facts.grain >= 1 && y.facts.isFloat32,
    ),
  ),
  ...ROUNDINGS.map((op) =>
    way(op(squareRoot(x)), op(squareRoot(x)), [single], ({ x }) => isWhole(x.facts) && sizeOf(x.facts) < 2 ** 21),
  ),
  ...[less, lessOrEqual, equal].map((op) => wayBy(op(x, y), [bits32], comparedAsSingles, ownerOf)),
  ...[single, wide].map((form) => fromFloat(nearest(x), form, 'nearestToInt32', ({ node }) => fitsInt32(node.facts))),
  fromFloat(toIndex(x), single, 'toIndex'),
  ...[multiply(x, y), clamp(multiply(x, y), c, k), bound(multiply(x, y), c, k)].map((product) =>
    wayBy(nearest(product), [bits32], roundedProduct, ownerOf),
  ),
];

/** A loop holds each value that leaves it in a variable of its own. */
const LEAVING = wayBy(
  exit(m, x),
  [...BITS, single, wide],
  ({ m, x, node }, form) => {
    if (form === single ? !isFloat(node.type) : form === wide && formOf(node.type) !== wide) return undefined;
    return recipe(
      8,
      form,
      [
        [m, wide],
        [x, form],
      ],
      (g, again, last) => g.make('exit', last.type, [again, last]),
    );
  },
  (node) => node,
);

export const WAYS: readonly Way[] = [...WRAPPING, ...ORDERING, ...WIDENING, ...SINGLE, LEAVING];
