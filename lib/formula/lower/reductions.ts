// From a value to the endings that reduce it.

import type { Ending, Graph, Node, Op } from '../graph';
import { numberOf, truthOf, type Value } from './values';

export type ReductionName = 'sum' | 'mean' | 'min' | 'max' | 'argmin' | 'argmax';

export interface Reducing {
  readonly name: ReductionName;
  /** Whether the last input is a mask of the items that count. */
  readonly isMasked: boolean;
  readonly skipsNaN: boolean;
}

/** How to read a reduction's rings. */
export interface Meaning {
  /** A 64-bit sum has a ring for each half. An unsigned extreme has its top bit flipped. */
  readonly values: 'floats' | 'integers' | 'int64' | 'uint64';
  /** Whether the second ring counts the items. */
  readonly isCounted: boolean;
}

const ENDINGS: Record<ReductionName, Op> = {
  sum: 'sum',
  mean: 'sum',
  min: 'least',
  max: 'greatest',
  argmin: 'firstLeast',
  argmax: 'firstGreatest',
};

export function reduce(
  g: Graph,
  value: Value,
  mask: Value | undefined,
  { name, skipsNaN }: Reducing,
): [Ending[], Meaning] {
  const op = ENDINGS[name];
  const selected = mask ? truthOf(g, mask) : g.constant('int64', -1);
  const ending = (ring: number, how: Op, node: Node, counts: Node): Ending => ({
    op: how,
    type: node.lane,
    values: [node, counts],
    column: ring,
  });

  if (value.kind === 'bigint') {
    const { low, isNegative, type = value.types[0] === 'uint64' ? 'uint64' : 'int64' } = value.big;
    const high = g.op(
      'subtract',
      g.op('toFloat64', g.op('shiftRight', low, 32)),
      g.op('select', isNegative, g.constant('float64', 2 ** 32), 0),
    );
    const parts =
      op === 'sum'
        ? [g.op('toFloat64', g.op('and', low, 0xffffffff)), high]
        : [type === 'uint64' ? g.op('xor', low, 1n << 63n) : low];
    return [parts.map((part, ring) => ending(ring, op, part, selected)), { values: type, isCounted: false }];
  }

  const number = numberOf(g, value);
  const areIntegers = value.kind !== 'number' || value.big !== undefined;
  const skips = skipsNaN && !areIntegers;
  const counts = skips ? g.op('and', selected, g.op('equal', number, number)) : selected;
  const isCounted = skips && name !== 'sum' && !name.startsWith('arg');
  const counter = isCounted ? [ending(1, 'sum', g.constant('float64', 1), counts)] : [];
  return [[ending(0, op, number, counts), ...counter], { values: areIntegers ? 'integers' : 'floats', isCounted }];
}
