// From values to the effects that reduce them.

import type { Graph } from '../graph/graph';
import type { Effect, EndingName, Node } from '../graph/node';
import type { Op } from '../graph/operations';
import { type Big, signOf, TOP_BIT, type Wide } from './bigints';
import { asNumber, numberOf, ofNumber, type Value, wideTypesOf } from './values';

export interface Reducing {
  readonly ending: EndingName;
  readonly skipsNaN: boolean;
  /** Whether the values that are not skipped must be counted. */
  readonly counts: boolean;
  /** Whether an item's values all go into one result, in their order. Else each has its own. */
  readonly isRow?: boolean;
}

export const findsPositions = (ending: EndingName): boolean => ending === 'firstLeast' || ending === 'firstGreatest';

/** What a result is made of. A sum of 64-bit integers is kept as two halves, and an unsigned extreme with its top bit flipped. */
export type Content = 'floats' | 'integers' | Wide;

export const isWideContent = (content: Content): content is Wide => content === 'int64' || content === 'uint64';

export function contentOf(value: Value): Content {
  if (value.kind === 'bigint') return wideTypesOf(value)[0] ?? (value.big.max < TOP_BIT ? 'int64' : 'uint64');
  return value.kind === 'number' && !value.big ? 'floats' : 'integers';
}

/** The low 32 bits and the rest, as doubles, whose sums stay exact for a long time. */
export function halvesOf(g: Graph, big: Big): Node[] {
  const { low } = big;
  const high = g.op('toFloat64', g.op('shiftRight', low, 32));
  const borrowed = g.op('select', signOf(g, big), g.constant('f64', 2 ** 32), 0);
  return [g.op('toFloat64', g.op('and', low, 0xffffffff)), g.op('subtract', high, borrowed)];
}

/** In lanes that compare as signed. */
export const inOrder = (g: Graph, { low }: Big, content: Content): Node =>
  content === 'uint64' ? g.op('xor', low, TOP_BIT) : low;

/** The extremes of several results share an array, so they stay 64-bit integers only if all are of one type. */
export function ofOneClass(g: Graph, values: readonly Value[]): readonly Value[] {
  if (new Set(values.map(contentOf)).size === 1) return values;
  return values.map((value) => (value.kind === 'bigint' ? ofNumber(asNumber(g, value)) : value));
}

const OPERATORS: Partial<Record<EndingName, Op>> = { sum: 'add', least: 'minimum', greatest: 'maximum' };

/** A row's values as one, where the ending does just what an operator does. That spares each a trip to the ring. */
function joined(g: Graph, values: readonly Value[], { ending, skipsNaN }: Reducing): readonly Value[] {
  const operator = OPERATORS[ending];
  if (!operator || values.length === 1 || skipsNaN || values.some(({ kind }) => kind !== 'number')) return values;
  return [ofNumber(values.map((value) => numberOf(g, value)).reduce((a, b) => g.op(operator, a, b)))];
}

/** What a ring absorbs, and a mask of the items that count. */
type Ring = readonly [ending: EndingName, value: Node, counts: Node];

function ringsOf(g: Graph, value: Value, selected: Node, { ending, skipsNaN, counts }: Reducing): Ring[] {
  if (value.kind === 'bigint') {
    const parts = ending === 'sum' ? halvesOf(g, value.big) : [inOrder(g, value.big, contentOf(value))];
    return parts.map((part) => [ending, part, selected]);
  }
  const number = numberOf(g, value);
  if (!skipsNaN || contentOf(value) !== 'floats') return [[ending, number, selected]];
  const kept = g.op('and', selected, g.op('equal', number, number));
  const counter: Ring = ['sum', g.constant('f64', 1), kept];
  return [[ending, number, kept], ...(counts ? [counter] : [])];
}

export interface Reduced {
  readonly effects: Effect[];
  readonly contents: readonly Content[];
  /** Of each result. */
  readonly rings: number;
  /** Whether the second ring counts the items. */
  readonly isCounted: boolean;
}

export function reduce(g: Graph, given: readonly Value[], selected: Node, reducing: Reducing): Reduced {
  const { ending, skipsNaN, counts, isRow } = reducing;
  const hasPositions = findsPositions(ending);
  const skips = skipsNaN && given.some((value) => contentOf(value) === 'floats');
  // All results are finished alike. So if one needs a count, or may have no position, all are taken as floats.
  const areFloats = !isRow && given.length > 1 && skips && (counts || hasPositions);
  let values = isRow ? joined(g, given, reducing) : given;
  if (areFloats) values = values.map((value) => ofNumber(asNumber(g, value)));
  else if (ending !== 'sum' && !hasPositions) values = ofOneClass(g, values);

  const lists = values.map((value) => ringsOf(g, value, selected, reducing));
  const rings = Math.max(...lists.map(({ length }) => length));
  const noHighHalf: Ring = ['sum', g.constant('f64', 0), selected];
  const effects = lists.flatMap((list, i) =>
    [...list, noHighHalf].slice(0, rings).map(
      ([op, value, mask], ring): Effect => ({
        op,
        values: [value, mask],
        column: isRow ? ring : 2 * i + ring,
        component: isRow ? i : 0,
        keepsLanes: areFloats && hasPositions,
      }),
    ),
  );
  const contents = (isRow ? values.slice(0, 1) : values).map(contentOf);
  return { effects, contents, rings: hasPositions ? 2 : rings, isCounted: skips && counts };
}
