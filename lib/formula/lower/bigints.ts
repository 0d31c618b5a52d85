// Bigints in lanes. A lane has the low 64 bits, and the bounds say whether those are all of the value.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';

export interface Bounds {
  readonly min: bigint;
  readonly max: bigint;
}

export interface Big extends Bounds {
  /** The value modulo 2 ** 64. */
  readonly low: Node;
  /** A 65th bit, for a value that is an int64 in some items and a uint64 in others. */
  readonly isNegative?: Node | undefined;
}

export type Wide = 'int64' | 'uint64';

export const TOP_BIT = 1n << 63n;
/** A bound of this size stands for none. */
export const HUGE = 1n << 192n;

export const BOUNDS: Record<Wide | 'either' | 'none', Bounds> = {
  int64: { min: -TOP_BIT, max: TOP_BIT - 1n },
  uint64: { min: 0n, max: 2n * TOP_BIT - 1n },
  either: { min: -TOP_BIT, max: 2n * TOP_BIT - 1n },
  none: { min: -HUGE, max: HUGE },
};

export const isWithin = ({ min, max }: Bounds, outer: Bounds): boolean => min >= outer.min && max <= outer.max;
export const fits = (bounds: Bounds, type: Wide): boolean => isWithin(bounds, BOUNDS[type]);
export const fitsOneType = (bounds: Bounds): boolean => fits(bounds, 'int64') || fits(bounds, 'uint64');
/** Whether lanes have all of it. Every function below needs that, but those that make a `Big`. */
export const isHeld = (big: Big): boolean => fitsOneType(big) || big.isNegative !== undefined;

export function boundsAround(...values: bigint[]): Bounds {
  const clipped = values.map((value) => (value > HUGE ? HUGE : value < -HUGE ? -HUGE : value));
  const ascending = clipped.sort((a, b) => Number(a - b));
  return { min: ascending[0], max: ascending[ascending.length - 1] };
}

/** The sign is kept only where it is needed, and enough. */
export function bigOf(low: Node, { min, max }: Bounds, signOf?: () => Node): Big {
  const needsSign = !fitsOneType({ min, max }) && isWithin({ min, max }, BOUNDS.either);
  return { low, min, max, isNegative: needsSign ? signOf?.() : undefined };
}

export const bigConstant = (g: Graph, value: bigint): Big => bigOf(g.constant('i64', value), boundsAround(value));

export function signOf(g: Graph, { low, min, max, isNegative }: Big): Node {
  return min >= 0n || max < 0n ? g.truth(max < 0n) : (isNegative ?? g.op('less', low, 0));
}

export function chooseBig(g: Graph, mask: Node, a: Big, b: Big): Big {
  const sign = (): Node => g.op('select', mask, signOf(g, a), signOf(g, b));
  const bounds = boundsAround(a.min, a.max, b.min, b.max);
  return bigOf(g.op('select', mask, a.low, b.low), bounds, isHeld(a) && isHeld(b) ? sign : undefined);
}

const bothFit = (a: Big, b: Big, type: Wide): boolean => fits(a, type) && fits(b, type);

export function isBigLess(g: Graph, a: Big, b: Big): Node {
  if (a.max < b.min || a.min >= b.max) return g.truth(a.max < b.min);
  if (bothFit(a, b, 'int64')) return g.op('less', a.low, b.low);
  const unsigned = g.op('less', g.op('xor', a.low, TOP_BIT), g.op('xor', b.low, TOP_BIT));
  if (bothFit(a, b, 'uint64')) return unsigned;
  return g.op('select', g.op('xor', signOf(g, a), signOf(g, b)), signOf(g, a), unsigned);
}

export function isBigEqual(g: Graph, a: Big, b: Big): Node {
  if (a.max < b.min || a.min > b.max) return g.truth(false);
  const sameBits = g.op('equal', a.low, b.low);
  if (bothFit(a, b, 'int64') || bothFit(a, b, 'uint64')) return sameBits;
  return g.op('and', sameBits, g.not(g.op('xor', signOf(g, a), signOf(g, b))));
}

/** A mask of where it lies outside these bounds. */
export function isBeyond(g: Graph, big: Big, bounds: Bounds): Node {
  if (isWithin(big, bounds)) return g.truth(false);
  return g.op('or', isBigLess(g, big, bigConstant(g, bounds.min)), isBigLess(g, bigConstant(g, bounds.max), big));
}

const INT32: Bounds = { min: -(1n << 31n), max: (1n << 31n) - 1n };

/** The nearest double. */
export function numberOfBig(g: Graph, big: Big): Node {
  const { low } = big;
  if (isWithin(big, INT32)) return g.op('toFloat64', g.op('toInt32', low));
  if (fitsOneType(big)) return g.op(fits(big, 'int64') ? 'toFloat64' : 'unsignedToFloat64', low);
  return g.op('select', signOf(g, big), g.op('toFloat64', low), g.op('unsignedToFloat64', low));
}

/** A double that rounds to any narrower float as the integer itself would. Bits that it has no room for make it odd. */
export function oddNumberOfBig(g: Graph, big: Big): Node {
  const nearest = numberOfBig(g, big);
  if (isWithin(big, INT32)) return nearest;
  const sticky = g.op('add', g.op('and', big.low, 0x7ff), 0x7ff);
  const odd = numberOfBig(g, { ...big, low: g.op('and', g.op('or', big.low, sticky), ~0x7ff) });
  return g.op('select', g.op('less', g.op('abs', nearest), 2 ** 53), nearest, odd);
}

/** Beside 1.5 × 2⁵², a whole number of up to 51 bits lies in the low bits of the sum. */
const SHIFT = 1.5 * 2 ** 52;

/** The whole part of a double, which has these bounds. NaN and the infinities give any bits, or without bounds 0. */
export function bigOfNumber(g: Graph, number: Node, bounds = BOUNDS.either): Big {
  const whole = g.op('trunc', number);
  if (isWithin(bounds, INT32)) return bigOf(g.op('toInt64', g.op('toInt32', whole)), bounds);
  if (isWithin(bounds, { min: -(1n << 51n), max: 1n << 51n }))
    return bigOf(
      g.op('subtract', g.as('i64', g.op('add', whole, SHIFT)), g.as('i64', g.constant('f64', SHIFT))),
      bounds,
    );
  const [low, high] = [whole, g.op('floor', g.op('multiply', whole, 2 ** -32))].map((half) =>
    g.op('toInt64', g.op('toInt32', half)),
  );
  const bits = g.op('or', g.op('shiftLeft', high, 32), g.op('and', low, 0xffffffff));
  return bigOf(bits, bounds, () => g.op('less', whole, 0));
}

/** Exactly. Rounding keeps the order, so it can only hide a difference where the double is a whole number. */
export function orderOfBig(g: Graph, big: Big, number: Node): { less: Node; equal: Node; greater: Node } {
  const rounded = numberOfBig(g, big);
  const isTie = g.op('equal', rounded, number);
  const isTooLarge = g.op('equal', number, 2 ** 64);
  const other = bigOfNumber(g, number);
  const unlessTooLarge = (mask: Node): Node => g.op('and', mask, g.not(isTooLarge));
  return {
    less: g.op('select', isTie, g.op('or', isTooLarge, isBigLess(g, big, other)), g.op('less', rounded, number)),
    equal: g.op('and', isTie, unlessTooLarge(isBigEqual(g, big, other))),
    greater: g.op('select', isTie, unlessTooLarge(isBigLess(g, other, big)), g.op('less', number, rounded)),
  };
}
