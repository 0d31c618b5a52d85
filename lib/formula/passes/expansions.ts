// The longer sides of the rules: what no CPU has an instruction for, spelled out once for all engines.

import { hasIntegers, isPowerOfTwo, sizeOf } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { typeFor } from '../graph/operations';

/** `Math.min` and `Math.max` of floats. `lesser` and `greater` differ from those only for NaNs and zeros. */
export function extreme(g: Graph, op: 'lesser' | 'greater', first: Node, second: Node): Node {
  const [bound, x] = first.isUniform ? [first, second] : [second, first];
  const one = g.op(op, bound, x);
  if (!bound.isUniform) {
    const other = g.op(op, x, bound);
    const either = g.op('or', one, other);
    // For the two zeros, this is -0 less -0.
    return op === 'lesser' ? either : g.op('subtract', either, g.op('xor', one, other));
  }
  // `one` is right unless the bound is NaN or the zero that must win. Then combining the two mends it.
  const [winner, mend, neutral] = op === 'lesser' ? ([-0, 'or', 0] as const) : ([0, 'add', -0] as const);
  if (op === 'lesser' && hasIntegers(bound.facts)) return one;
  // Beside 0 it is enough to clear the sign, which more of a CPU's units can do than add.
  if (op === 'greater' && bound.isAll(0)) return g.op('andNot', -0, one);
  if (bound.op === 'constant')
    return Number.isNaN(bound.value) || Object.is(bound.value, winner) ? g.op(mend, one, bound) : one;
  const isWinner = g.typed('equal', typeFor('I', x.type), [bound, g.constant(x.type, winner)]);
  const needsMending = g.op('or', isWinner, g.not(g.op('equal', bound, bound)));
  return g.op(mend, one, g.op('select', needsMending, bound, neutral));
}

/** `number` between two bounds, less those that `x` never passes. It is `x`, or `x` with 0 for NaN. */
export function bounded(g: Graph, number: Node, { facts }: Node, low: Node, high: Node): Node {
  const raised = facts.min >= low.facts.max && !facts.mayBeNaN ? number : g.op('greater', number, low);
  return facts.max <= high.facts.min ? raised : g.op('lesser', raised, high);
}

/** Whether `a / by` is of whole numbers that are small enough for `wholeQuotient`. */
export const areSmallWholes = (a: Node, by: Node): boolean =>
  a.type === 'f64' && [a, by].every(({ facts }) => facts.grain >= 1 && sizeOf(facts) < 2 ** 50);

/**
 * `Math.floor(x / divisor)` for a positive divisor, but for the sign of zero. A multiplication is far cheaper than a
 * division, and with a half added to `x`, the product is too far from any whole number for its error to matter.
 */
function wholeQuotient(g: Graph, x: Node, divisor: Node): Node {
  if (!divisor.isShared) return g.op('floor', g.op('divide', x, divisor));
  return g.op('floor', g.op('multiply', g.op('add', x, 0.5), g.op('divide', 1, divisor)));
}

/** `x % by === 0`. The nearest multiple is exact, and it is `x` only if that is one. */
export function isMultiple(g: Graph, x: Node, by: Node): Node {
  const quotient = by.isShared ? g.op('multiply', x, g.op('divide', 1, by)) : g.op('divide', x, by);
  return g.op('equal', g.op('multiply', g.op('nearest', quotient), by), x);
}

/** Whether a division keeps the promises of `divideByWhole`. */
export function dividesExactly(x: Node, divisor: number): boolean {
  const isShort = Number.isInteger(divisor) && divisor > 2 && divisor < 2 ** 20 && !isPowerOfTwo(divisor);
  return isShort && !x.isUniform && x.facts.grain >= (x.type === 'f64' ? 2 ** -900 : 2 ** -60);
}

const withSignOf = (g: Graph, model: Node, x: Node): Node => g.op('or', x, g.op('and', model, -0));

/** `x % by` without a call, where the quotient's whole part can be had exactly. */
export function remainderOf(g: Graph, x: Node, by: Node): Node | undefined {
  const known = by.op === 'constant' ? Math.abs(Number(by.value)) : 0;
  // A smaller power could make the quotient overflow.
  const scales = known >= 1 && isPowerOfTwo(known);
  if (!scales && !areSmallWholes(x, by)) return undefined;
  const [size, divisor] = [g.op('abs', x), g.op('abs', by)];
  const quotient = scales ? g.op('floor', g.op('multiply', size, 1 / known)) : wholeQuotient(g, size, divisor);
  const rest = g.op('subtract', size, g.op('multiply', quotient, divisor));
  return hasIntegers(x.facts) && x.facts.min >= 0 ? rest : withSignOf(g, x, rest);
}

/** A quotient of small whole numbers that is rounded down or towards zero, without a division. */
export function roundedQuotient(g: Graph, op: 'floor' | 'trunc' | 'truncToInt32', x: Node, divisor: Node): Node {
  const isDown = op === 'floor' || x.facts.min >= 0;
  const whole = wholeQuotient(g, isDown ? x : g.op('abs', x), divisor);
  const signed = isDown && (op === 'truncToInt32' || hasIntegers(x.facts)) ? whole : withSignOf(g, x, whole);
  return op === 'truncToInt32' ? g.op(op, signed) : signed;
}

/** A half goes up. Adding 0.5 first would round by itself, and lose -0. */
export function rounded(g: Graph, x: Node): Node {
  const above = g.op('ceil', x);
  return g.op('select', g.op('less', x, g.op('subtract', above, 0.5)), g.op('floor', x), above);
}

/** `x | 0`. Beside 1.5 × 2⁵², a whole number that is not too large lies in the low bits of the sum. */
export const wrapped = (g: Graph, x: Node): Node =>
  g.typed('toInt32', 'i64', [g.op('add', g.op('trunc', x), 1.5 * 2 ** 52)]);

export function indexOf(g: Graph, x: Node): Node {
  if (x.facts.grain >= 1 && x.type === 'f64')
    return g.op('truncToInt32', g.op('lesser', g.op('greater', x, -(2 ** 31)), 2 ** 31 - 1));
  const whole = g.op('truncToInt32', x);
  return g.op('select', g.op('equal', g.op(x.type === 'f64' ? 'toFloat64' : 'toFloat32', whole), x), whole, -1);
}

/** A float's exponent is the place of its first one. No rounding carries into that once the next bit is clear. */
export function leadingZerosOf(g: Graph, x: Node): Node {
  const firstAlone = g.op('andNot', g.op('shiftRight', x, 1), x);
  const exponent = g.typed('shiftRightSigned', 'i32', [g.op('toFloat32', firstAlone), 23]);
  const count = g.op('lesser', g.op('subtract', 127 + 31, exponent), 32);
  return g.op('andNot', g.op('shiftRightSigned', x, 31), count);
}
