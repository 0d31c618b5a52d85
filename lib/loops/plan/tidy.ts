// Simplifies a turn, once all of it is known.

import { type Carry, type Expression, isCarry } from '../read/expressions';
import { addOccurrence, type Occurrence } from '../read/memory';
import type { Turn } from '../read/turn';

type Replace = Parameters<Turn['expressions']['rewriter']>[0];

/** Loops and their variables stay the objects that they are. */
export function rewritten(turn: Turn, replace: Replace): Turn {
  const copy = turn.expressions.rewriter(replace);
  for (const loop of turn.loops) {
    [loop.enters, loop.goesOn] = [turn.expressions.truthOf(copy(loop.enters)), copy(loop.goesOn)];
    for (const carry of loop.carries) [carry.first, carry.next] = [copy(carry.first), copy(carry.next)];
  }
  const reads = new Map<Expression, Occurrence>();
  for (const [read, occurrence] of turn.reads) addOccurrence(reads, copy(read), occurrence);
  for (const { cell } of turn.stores)
    Object.assign(cell, { old: copy(cell.old), spellings: new Set([...cell.spellings].map(copy)) });
  return {
    ...turn,
    test: copy(turn.test),
    stop: turn.expressions.truthOf(copy(turn.stop)),
    tracks: turn.tracks
      .map((track) => ({ ...track, next: copy(track.next) }))
      .filter(({ start, next }) => next !== start),
    stores: turn.stores
      .map((store) => ({ ...store, value: copy(store.value), isWritten: copy(store.isWritten) }))
      .filter(({ isWritten }) => isWritten.value !== false),
    reads,
  };
}

/** The parser reads a loop first as if its counter stood still, and so may take a variable for changed that is not. */
export function withoutIdleCarries(given: Turn): Turn {
  const dropped = new Set<Carry>();
  let turn = rewritten(given, () => undefined);
  for (;;) {
    const idle = turn.loops.flatMap(({ carries }) =>
      carries.filter((carry) => carry.next === carry && !dropped.has(carry)),
    );
    if (idle.length === 0) return turn;
    for (const carry of idle) dropped.add(carry);
    turn = rewritten(turn, (each, copy) => (isCarry(each) && dropped.has(each) ? copy(each.first) : undefined));
  }
}
