// 64-bit integers of either sign. With a 65th bit for the sign, one set of rules serves any mix of them.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';

export interface Big {
  /** The value modulo 2 ** 64. */
  readonly low: Node;
  readonly isNegative: Node;
  /** Set where the type alone says how to read `low`. */
  readonly type?: 'int64' | 'uint64';
}

const TOP_BIT = 1n << 63n;

export const fitsBig = (value: bigint): boolean => value >= -TOP_BIT && value < 2n * TOP_BIT;

export function bigOf(g: Graph, low: Node, type: 'int64' | 'uint64'): Big {
  const isKnown = type === 'uint64' || low.op === 'constant';
  return { low, type, isNegative: isKnown ? g.truth(type === 'int64' && low.value < 0) : g.op('less', low, 0) };
}

export function bigConstant(g: Graph, value: bigint): Big {
  return bigOf(g, g.constant('i64', value), value < TOP_BIT ? 'int64' : 'uint64');
}

export function chooseBig(g: Graph, mask: Node, a: Big, b: Big): Big {
  const low = g.op('select', mask, a.low, b.low);
  return a.type && a.type === b.type
    ? bigOf(g, low, a.type)
    : { low, isNegative: g.op('select', mask, a.isNegative, b.isNegative) };
}

export function isBigLess(g: Graph, a: Big, b: Big): Node {
  if (a.type === 'int64' && b.type === 'int64') return g.op('less', a.low, b.low);
  const unsigned = g.op('less', g.op('xor', a.low, TOP_BIT), g.op('xor', b.low, TOP_BIT));
  return g.op('select', g.op('xor', a.isNegative, b.isNegative), a.isNegative, unsigned);
}

export function isBigEqual(g: Graph, a: Big, b: Big): Node {
  const sameBits = g.op('equal', a.low, b.low);
  return a.type && a.type === b.type ? sameBits : g.op('and', sameBits, g.not(g.op('xor', a.isNegative, b.isNegative)));
}

/** The nearest double. */
export function numberOfBig(g: Graph, { low, isNegative, type }: Big): Node {
  const [signed, unsigned] = [g.op('toFloat64', low), g.op('unsignedToFloat64', low)];
  return type ? (type === 'int64' ? signed : unsigned) : g.op('select', isNegative, signed, unsigned);
}

/** A double that rounds to any narrower float as the integer itself would. Bits that it has no room for make it odd. */
export function oddNumberOfBig(g: Graph, big: Big): Node {
  const nearest = numberOfBig(g, big);
  const sticky = g.op('add', g.op('and', big.low, 0x7ff), 0x7ff);
  const odd = numberOfBig(g, { ...big, low: g.op('and', g.op('or', big.low, sticky), ~0x7ff) });
  return g.op('select', g.op('less', g.op('abs', nearest), 2 ** 53), nearest, odd);
}

/** The whole part of a double, modulo 2 ** 64. NaN and the infinities give 0. */
export function wrapToBig(g: Graph, number: Node): Big {
  const whole = g.op('trunc', number);
  const [low, high] = [whole, g.op('floor', g.op('multiply', whole, 2 ** -32))].map((half) =>
    g.op('toInt64', g.op('toInt32', half)),
  );
  return {
    low: g.op('or', g.op('shiftLeft', high, 32), g.op('and', low, 0xffffffff)),
    isNegative: g.op('less', whole, 0),
  };
}

/** Exactly. Rounding keeps the order, so it can only hide a difference where the double is a whole number. */
export function orderOfBig(g: Graph, big: Big, number: Node): { less: Node; equal: Node; greater: Node } {
  const rounded = numberOfBig(g, big);
  const isTie = g.op('equal', rounded, number);
  const isBeyond = g.op('equal', number, 2 ** 64);
  const other = wrapToBig(g, number);
  const unlessBeyond = (mask: Node): Node => g.op('and', mask, g.not(isBeyond));
  return {
    less: g.op('select', isTie, g.op('or', isBeyond, isBigLess(g, big, other)), g.op('less', rounded, number)),
    equal: g.op('and', isTie, unlessBeyond(isBigEqual(g, big, other))),
    greater: g.op('select', isTie, unlessBeyond(isBigLess(g, other, big)), g.op('less', number, rounded)),
  };
}
