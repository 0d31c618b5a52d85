// An item's index along an axis.

import type { Facts, Graph, Node } from '../graph';

/**
 * Where a program has its items' indices from. With `rows`, it has the shape's own axes. A `flat` one has a single axis, so
 * that its laps may cross short rows. The items of a `listed` one lie anywhere, and it gets a column for each axis.
 */
export type Indices = 'rows' | 'flat' | 'listed';

const greatestOf = ({ facts }: Node): number => (facts as Facts).max;

/** `sizes` has each axis of the program's shape, and then the count of items. `other` is another shape of the same items. */
export function coordinateOf(
  g: Graph,
  indices: Indices,
  sizes: readonly Node[],
  axis: number,
  other?: readonly Node[],
): Node {
  const count = greatestOf(sizes.at(-1) as Node);
  const fits = indices === 'listed' || count < 2 ** 31;
  const inLane = (number: Node): Node => (fits ? g.op('toInt32', number) : number);
  const asNumber = (whole: Node, limit: number): Node =>
    g.within(fits ? g.op('toFloat64', whole) : whole, 0, limit - 1);
  const last = indices === 'rows' ? sizes.length - 2 : 0;
  const along = (i: number): Node =>
    indices === 'listed'
      ? g.numbered('load', 'int32', i, [], { element: 'int32', isIndex: true })
      : g.numbered('coordinate', fits ? 'int32' : 'float64', i, [], { isShared: i < last });
  if (indices !== 'flat' && !other) return asNumber(along(axis), greatestOf(sizes[axis]));

  let rest = along(0);
  for (let i = 1; i <= last; i++) rest = g.op('add', g.op('multiply', rest, inLane(sizes[i])), along(i));
  const wanted = other ?? sizes;
  for (let i = wanted.length - 2; i > 0; i--) {
    const outer = inLane(g.op('floor', g.op('divide', asNumber(rest, count), wanted[i])));
    if (i === axis)
      return asNumber(g.op('subtract', rest, g.op('multiply', outer, inLane(wanted[i]))), greatestOf(wanted[i]));
    rest = outer;
  }
  return asNumber(rest, greatestOf(wanted[0]));
}
