// The work of a program whose items may take different numbers of turns.

import { MAX_STRIDE } from '../host/enums';
import { type Effect, isStore, type Node, nodesBehind, valuesOf } from './graph/node';

/** For one item, as weights count. */
export interface Work {
  readonly turn: number;
  /** Outside the loop. */
  readonly rest: number;
  /** Of a turn, if no other item shares the registers. */
  readonly singleTurn: number;
  /** Whether generated code can store one item's results. */
  readonly mayRunSingly: boolean;
}

/** What each turn spends on the masks of the items that still run. */
const MASKING = 6;
/** The items that share an instruction. A read takes each lane by itself anyway. */
const SHARERS = 4;

/** The end of the only outermost loop that items leave one by one. With several, an item that is cut short might never leave the next. */
export function unevenLoopOf(effects: readonly Effect[]): Node | undefined {
  const ends = effects.flatMap(({ op, values: [again] }) =>
    op === 'keep' && !again.loop && !again.isShared ? again : [],
  );
  return ends.length === 1 ? ends[0] : undefined;
}

export function workOf(effects: readonly Effect[]): Work | undefined {
  // What an item computes after it is cut short means nothing, and so must raise no fault.
  if (!unevenLoopOf(effects) || effects.some(({ op }) => op === 'fail')) return undefined;
  let [turn, rest, singleTurn] = [MASKING, 0, 0];
  for (const { op, depth, weight, isShared } of nodesBehind(valuesOf(effects))) {
    if (depth === 0) rest += weight;
    else if (op !== 'carry') {
      turn += isShared ? weight / SHARERS : weight;
      singleTurn += op === 'read' ? weight : weight * SHARERS;
    }
  }
  const isSimple = ({ op, width = 0, values }: Effect): boolean =>
    op === 'store' && width !== 3 && values.length <= (width < 4 ? 1 : MAX_STRIDE);
  return { turn, rest, singleTurn, mayRunSingly: effects.filter(isStore).every(isSimple) };
}
