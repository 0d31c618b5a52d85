// From an item's position to its index along an axis.

import type { Facts, Graph, Node } from '../graph';

const greatestOf = ({ facts }: Node): number => (facts as Facts).max;

/** `sizes` has each axis, and then the count of items. With rows, no lap crosses the end of the last axis. */
export function coordinate(g: Graph, sizes: readonly Node[], axis: number, hasRows: boolean): Node {
  const count = greatestOf(sizes.at(-1) as Node);
  const fits = count < 2 ** 31;
  const lane = fits ? 'int32' : 'float64';
  const inLane = (number: Node): Node => (fits ? g.op('toInt32', number) : number);
  const asNumber = (whole: Node, limit: number): Node =>
    g.within(fits ? g.op('toFloat64', whole) : whole, 0, limit - 1);

  let rest = g.numbered('position', lane, 0);
  for (let i = sizes.length - 2; i > 0; i--) {
    const quotient = inLane(g.op('floor', g.op('divide', asNumber(rest, count), sizes[i])));
    const outer = hasRows && rest.op === 'position' ? g.op('shared', quotient) : quotient;
    if (i === axis)
      return asNumber(g.op('subtract', rest, g.op('multiply', outer, inLane(sizes[i]))), greatestOf(sizes[i]));
    rest = outer;
  }
  return asNumber(rest, greatestOf(sizes[0]));
}
