// Variables that one turn hands to the next, and that still follow from the turn's number: what the turn before has left, as
// in `previous = x[i]`, and a counter that goes round, as in `k = (k + 1) % 3`. Lanes compute them from that number.

import { type Carry, type Expression, isCarry, isConstant, type Loop, reachOf } from '../read/expressions';
import { addOccurrence } from '../read/memory';
import type { Turn } from '../read/turn';
import { isWholeNumber } from '../read/wholes';
import type { Counters } from './counters';
import { innermostStoreOf, loopsAround, mayBeMinusZero } from './nest';
import { rewritten } from './tidy';

/** Each link of a chain such as `x2 = x1; x1 = x` repeats the work of the first. */
const MAX_CLOSED = 16;

const isValue = (expression: Expression, value: number): boolean =>
  isConstant(expression) && Object.is(expression.value, value);

/** What `carry.next` was in the turn before. */
function lagOf({ expressions }: Turn, counters: Counters, carry: Carry): Expression | undefined {
  const { loop, first, next } = carry;
  const isOwn = (each: Expression): each is Carry => isCarry(each) && each.loop === loop;
  const stepsBack = (each: Expression): boolean =>
    !each.left && (!isOwn(each) || (counters.wholeOf(each) !== undefined && !mayBeMinusZero(each)));
  if (![...reachOf([next], () => true)].every(stepsBack)) return undefined;
  const before = expressions.rewriter((each) =>
    isOwn(each) ? expressions.make('-', [each, counters.steppingOf(each)?.step as Expression]) : undefined,
  );
  const isLater = expressions.make('>', [counters.turnOf(loop), expressions.constant(0)]);
  return expressions.make('?:', [isLater, before(next), first], next.at);
}

/** For a counter that starts again at 0 once it gets there. */
function periodOf({ expressions }: Turn, carry: Carry): Expression | undefined {
  const { operator, args } = carry.next;
  const isOneMore = ({ operator, args }: Expression): boolean =>
    operator === '+' && isValue(args[1], 1) && (args[0].operator === 'unary +' ? args[0].args[0] : args[0]) === carry;
  if (operator === '%' && isOneMore(args[0])) return args[1];
  if (operator === '&' && isOneMore(args[0]) && isConstant(args[1])) {
    const period = Number(args[1].value) + 1;
    return Number.isInteger(Math.log2(period)) ? expressions.constant(period) : undefined;
  }
  if (operator !== '?:') return undefined;
  const [test, ifTrue, ifFalse] = args;
  const [atEnd, before] = /^(===?|>=)$/.test(test.operator) ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  const isCycle = /^([=!]==?|>=|<)$/.test(test.operator) && test.args[0] === before && isOneMore(before);
  return isCycle && isValue(atEnd, 0) ? test.args[1] : undefined;
}

function cycleOf(turn: Turn, counters: Counters, carry: Carry): Expression | undefined {
  const [{ expressions }, { first, loop }, period] = [turn, carry, periodOf(turn, carry)];
  if (!period || period.loop || first.loop) return undefined;
  const [{ entry }, from, to] = [expressions, expressions.stepOf(first), expressions.stepOf(period)];
  const startsWithin = (values: readonly unknown[]): boolean => {
    const start = values[from];
    const end = values[to];
    return isWholeNumber(start) && isWholeNumber(end) && start >= 0 && start < end && end < 2 ** 31;
  };
  return entry.pin(entry.derive(`${carry.id} goes round`, startsWithin))
    ? expressions.make('%', [expressions.make('+', [first, counters.turnOf(loop)]), period])
    : undefined;
}

/** A form reads again what the turn before has read. That is before its own loop's stores, but may be after an outer loop's. */
function withReadsOf(turn: Turn, form: Expression, loop: Loop): Turn {
  const within = turn.stores.filter((store) => store.loop.depth >= loop.depth);
  const occurrence = { times: new Map([[undefined, Math.min(...within.map(({ cell }) => cell.time))]]), loops: [loop] };
  const reads = new Map(turn.reads);
  for (const each of reachOf([form], () => true))
    if (each.operator === 'read' && each.loop === loop) addOccurrence(reads, each, occurrence);
  return { ...turn, reads };
}

/** The variables of these loops that some turn reads. */
function usedAmong({ stores, tracks, test, stop }: Turn, loops: readonly Loop[]): Carry[] {
  const roots = stores.flatMap(({ cell, value, isWritten }) => [cell.old, value, isWritten]);
  const reached = reachOf([...roots, ...tracks.map(({ next }) => next), test, stop], (loop) => loop === loops[0]);
  return loops.flatMap(({ carries }) => carries.filter((carry) => reached.has(carry)));
}

/** Gives the turn without such variables, and those that it has replaced. */
export function withClosedForms(given: Turn, counters: Counters): [Turn, ReadonlySet<Carry>] {
  // Only an axis needs this, and a loop with a store must be one.
  const loops = loopsAround(innermostStoreOf(given)?.loop ?? given.loop);
  const closed = new Set<Carry>();
  const closeOne = (turn: Turn): Turn | undefined => {
    for (const carry of usedAmong(turn, loops)) {
      const { first } = carry;
      if (counters.wholeOf(carry) || (!first.loop && typeof turn.expressions.valueOf(first) === 'bigint')) continue;
      const form = lagOf(turn, counters, carry) ?? cycleOf(turn, counters, carry);
      if (!form) continue;
      closed.add(carry);
      return rewritten(withReadsOf(turn, form, carry.loop), (each) => (each === carry ? form : undefined));
    }
    return undefined;
  };
  let turn = given;
  for (let next = closeOne(turn); next; next = closed.size < MAX_CLOSED ? closeOne(turn) : undefined) turn = next;
  return [turn, closed];
}
