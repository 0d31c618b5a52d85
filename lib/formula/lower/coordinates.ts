// An item's index along an axis.

import { ElementType } from '../../host/enums';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';

/**
 * Where a program has its items' indices from. With `rows`, it has the shape's own axes. A `flat` one has a single axis, so
 * that its laps may cross short rows. The items of a `listed` one lie anywhere, and it gets a column for each axis.
 * A `single` one is flat, and has a second axis of size 1. So each item is a row, and has the registers to itself.
 */
export type Indices = 'rows' | 'flat' | 'listed' | 'single';

/** `lanes` as a double. They are an int32 or a double, and sure to be a whole number from `min` to `max`. */
export function wholeNumber(g: Graph, lanes: Node, min: number, max: number): Node {
  const fits = min >= -(2 ** 31) && max < 2 ** 31;
  if (lanes.type === 'f64' && !fits) return lanes.within(min, max);
  return g.op('toFloat64', (lanes.type === 'f64' ? g.op('truncToInt32', lanes) : lanes).within(min, max));
}

/** A whole number that is the same for all items, and the greatest that it may be. */
export interface Size {
  readonly number: Node;
  readonly most: number;
}

/** `sizes` has each axis of the program's shape, and then the count of items. `other` is another shape of the same items. */
export function coordinateOf(
  g: Graph,
  indices: Indices,
  sizes: readonly Size[],
  axis: number,
  other?: readonly Size[],
): Node {
  const count = (sizes.at(-1) as Size).most;
  const fits = indices === 'listed' || count < 2 ** 31;
  const inLane = (number: Node): Node => (fits ? g.op('toInt32', number) : number);
  const asNumber = (index: Node, size: number): Node => wholeNumber(g, index, 0, size - 1);
  const last = indices === 'rows' ? sizes.length - 2 : 0;
  const along = (i: number): Node =>
    indices === 'listed'
      ? g.input('load', 'i32', [i, 0, ElementType.int32, 4], { isOfData: false })
      : g.input('coordinate', fits ? 'i32' : 'f64', [i, 0], {
          isShared: i < last || indices === 'single',
          isOfData: false,
        });
  if ((indices === 'rows' || indices === 'listed') && !other) return asNumber(along(axis), sizes[axis].most);

  let rest = along(0);
  for (let i = 1; i <= last; i++) rest = g.op('add', g.op('multiply', rest, inLane(sizes[i].number)), along(i));
  const wanted = other ?? sizes;
  for (let i = wanted.length - 2; i > 0; i--) {
    const { number, most } = wanted[i];
    const outer = inLane(g.op('floor', g.op('divide', asNumber(rest, count), number)));
    if (i === axis) return asNumber(g.op('subtract', rest, g.op('multiply', outer, inLane(number))), most);
    rest = outer;
  }
  return asNumber(rest, wanted[0].most);
}
