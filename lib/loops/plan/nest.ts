// Turns the inner loops of a nest into axes, so that each of their turns is an item of its own.

import { MAX_AXES } from '../../host/enums';
import { type Carry, type Expression, type Expressions, type Loop, reachOf } from '../read/expressions';
import type { Store, Turn } from '../read/turn';
import { decline, quote } from '../read/world';
import type { Counters } from './counters';
import type { Running } from './totals';
import { storedApart } from './ways';

/** The totals as the innermost turn has them, and the stores as their own turns do. */
export interface Nest {
  readonly axes: readonly Loop[];
  readonly stores: readonly Store[];
  readonly totals: readonly Running[];
}

/** An expression after `loop`, as one within it. A condition around the loop becomes one within it too. */
function within(
  expressions: Expressions,
  value: Expression,
  leafOf: (leaf: Expression) => Expression | undefined,
): Expression | undefined {
  if (value.operator !== '?:') return leafOf(value);
  const [a, b] = value.args.slice(1).map((way) => within(expressions, way, leafOf));
  return a && b && expressions.make('?:', [value.args[0], a, b], value.at);
}

function totalWithin(expressions: Expressions, total: Running, loop: Loop): Running | undefined {
  for (const start of loop.carries.filter(({ first }) => first === total.start)) {
    const leafOf = (leaf: Expression): Expression | undefined =>
      leaf === total.start ? start : leaf.left === loop && leaf.args[0] === start.next ? start.next : undefined;
    const next = within(expressions, total.next, leafOf);
    if (next && next !== start) return { ...total, start, next };
  }
  return undefined;
}

function deeper(
  { expressions }: Turn,
  counters: Counters,
  { axes, stores, totals }: Nest,
  loop: Loop,
): Nest | undefined {
  const count = counters.countOf(loop);
  if (!count || count.others.length > 0 || axes.length === MAX_AXES) return undefined;
  const inside = (value: Expression): Expression =>
    within(expressions, value, (leaf) => (leaf.left === loop ? leaf.args[0] : leaf)) as Expression;
  const inner = totals.map((total) => totalWithin(expressions, total, loop));
  if (inner.includes(undefined)) return undefined;
  return {
    axes: [...axes, loop],
    stores: stores.map((store) =>
      store.loop.depth < loop.depth
        ? store
        : { ...store, value: inside(store.value), isWritten: inside(store.isWritten) },
    ),
    totals: inner as Running[],
  };
}

export const loopsAround = (loop: Loop | undefined): Loop[] => (loop ? [...loopsAround(loop.outer), loop] : []);

export const innermostStoreOf = ({ stores }: Turn): Store | undefined =>
  stores.toSorted((a, b) => b.loop.depth - a.loop.depth)[0];

/** The nests that the turn could run as, the deepest first. Its stores leave no choice. */
export function nestsOf(turn: Turn, counters: Counters, totals: readonly Running[]): Nest[] {
  const nests: Nest[] = [{ axes: [turn.loop], stores: turn.stores, totals }];
  const first = innermostStoreOf(turn);
  if (first) {
    // One loop around the innermost may have stores too.
    const [outer, ...others] = turn.stores.filter(({ loop }) => loop !== first.loop);
    if (outer && !loopsAround(first.loop).includes(outer.loop)) storedApart(first.cell.at, outer.cell.at);
    for (const { loop, cell } of others) if (loop !== outer.loop) storedApart(outer.cell.at, cell.at);
    const descend = (nest: Nest, loop: Loop): Nest =>
      deeper(turn, counters, nest, loop) ??
      decline(
        `the inner loop that stores ${quote(first.cell.at)} has no fixed count, or something is totalled beside it`,
      );
    return [loopsAround(first.loop).slice(1).reduce(descend, nests[0])];
  }
  for (let nest: Nest | undefined = nests[0]; nest && totals.length > 0; ) {
    const {
      axes,
      totals: [{ next }],
    }: Nest = nest;
    const loop: Loop | undefined = [...reachOf([next], () => true)].find(
      ({ left }) => left?.outer === axes.at(-1),
    )?.left;
    nest = loop && deeper(turn, counters, nest, loop);
    if (nest) nests.unshift(nest);
  }
  return nests;
}

/** Where a variable of an axis is -0 at first, a sum would make it 0. */
export function mayBeMinusZero(value: Expression): boolean {
  const { operator, args } = value;
  if (operator === 'carry') return mayBeMinusZero((value as Carry).first);
  if (operator === 'constant') return Object.is(value.value, -0);
  if (operator === '+') return args.every(mayBeMinusZero);
  return operator === '-' ? mayBeMinusZero(args[0]) : !['given', '|', '<<', '>>', 'Math.imul'].includes(operator);
}
