// A store through a helper such as `indexOf(x, y)` has clamps and tests for the border in its subscript. It still steps evenly
// if each of those has one answer for all the turns of an entry.

import { COMPARISONS } from '../../formula/operators';
import { type Expression, type Expressions, reachOf } from '../read/expressions';
import type { Turn } from '../read/turn';
import type { Counters } from './counters';
import { mayBeMinusZero } from './nest';
import { rewritten } from './tidy';

/** The operand that an extreme of two gives in all turns. */
function winnerOf(
  expressions: Expressions,
  counters: Counters,
  { operator, args }: Expression,
): Expression | undefined {
  // Of 0 and -0, which are equal, an extreme may give the other.
  if (args.length !== 2 || args.some(mayBeMinusZero)) return undefined;
  const relation = operator === 'Math.min' ? '<=' : '>=';
  return args.find((arg, i) => counters.truthThroughout(expressions.make(relation, [arg, args[1 - i]])));
}

export function withSettledBorders(turn: Turn, counters: Counters): Turn {
  const { expressions } = turn;
  const uneven = turn.stores.flatMap(({ cell }) => [...cell.spellings]).filter((index) => !counters.wholeOf(index));
  if (uneven.length === 0) return turn;
  const inSubscripts = reachOf(uneven, () => true);
  return rewritten(turn, (old, copy) => {
    if (!old.loop || !inSubscripts.has(old)) return undefined;
    const each = expressions.remake(old, old.args.map(copy));
    const { operator, args } = each;
    if (operator === '?:' && !args[0].loop) return args[expressions.holds(args[0]) ? 1 : 2];
    if (operator === 'Math.min' || operator === 'Math.max') return winnerOf(expressions, counters, each) ?? each;
    const truth = COMPARISONS[operator] && counters.truthThroughout(each);
    return truth === undefined ? each : expressions.constant(truth);
  });
}
