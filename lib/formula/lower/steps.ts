// The bounds of a bigint to which each turn of a loop adds a little, as to a counter.

import { isUpdate, type Term } from '../formula';
import { type Bounds, boundsAround } from './bigints';

/** A longer chain of sums is not followed. */
const MAX_CHAIN = 8;

/** What `value` adds to `carried`, if that is all that it does. `boundsOf` gives those of any other term. */
function stepOf(
  carried: Term,
  value: Term,
  boundsOf: (term: Term) => Bounds | undefined,
  depth = 0,
): Bounds | undefined {
  if (value === carried) return boundsAround(0n);
  if (value.kind !== 'operation' || depth > MAX_CHAIN) return undefined;
  const from = (term: Term): Bounds | undefined => stepOf(carried, term, boundsOf, depth + 1);
  const { operator, args } = value;
  if (operator === 'unary +' && isUpdate(value)) return from(args[0]);
  if (operator === '?:') {
    const [a, b] = [from(args[1]), from(args[2])];
    return a && b && boundsAround(a.min, a.max, b.min, b.max);
  }
  if (operator !== '+' && operator !== '-') return undefined;
  const left = from(args[0]);
  const [step, more] = left || operator === '-' ? [left, boundsOf(args[1])] : [from(args[1]), boundsOf(args[0])];
  if (!step || !more) return undefined;
  return operator === '+'
    ? boundsAround(step.min + more.min, step.max + more.max)
    : boundsAround(step.min - more.max, step.max - more.min);
}

/** Of `carried`, which starts within `first`, in a loop of at most so many turns. Undefined unless it steps. */
export function reachOf(
  carried: Term,
  next: Term,
  first: Bounds,
  turnsOf: () => bigint,
  boundsOf: (term: Term) => Bounds | undefined,
): Bounds | undefined {
  const step = stepOf(carried, next, boundsOf);
  if (!step) return undefined;
  const turns = turnsOf() + 1n;
  return boundsAround(first.min, first.max, first.min + turns * step.min, first.max + turns * step.max);
}
