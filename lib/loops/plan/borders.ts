// A store through a helper such as `indexOf(x, y)` has clamps and tests for the border in its subscript. It still steps evenly
// if each of those has one answer for all the turns of an entry.

import { COMPARISONS } from '../../formula/operators';
import { reachOf } from '../read/expressions';
import type { Turn } from '../read/turn';
import type { Counters } from './counters';
import { mayBeMinusZero } from './nest';
import { rewritten } from './tidy';

export function withSettledBorders(turn: Turn, counters: Counters): Turn {
  const { expressions } = turn;
  const uneven = turn.stores.flatMap(({ cell }) => [...cell.spellings]).filter((index) => !counters.wholeOf(index));
  const inSubscripts = reachOf(uneven, () => true);
  return rewritten(turn, (old, copy) => {
    if (!old.loop || !inSubscripts.has(old)) return undefined;
    const each = expressions.remake(old, old.args.map(copy));
    const { operator, args } = each;
    if (operator === '?:' && !args[0].loop)
      return args[expressions.entry.sortAt(expressions.stepOf(args[0]), Boolean) ? 1 : 2];
    const isExtreme = (operator === 'Math.min' || operator === 'Math.max') && args.length === 2;
    const test = isExtreme ? expressions.make(operator === 'Math.min' ? '<=' : '>=', args) : each;
    const truth = COMPARISONS[test.operator] && counters.truthThroughout(test);
    if (!isExtreme) return truth === undefined ? each : expressions.constant(truth);
    // Of 0 and -0, which are equal, an extreme may give the other.
    if (args.some(mayBeMinusZero)) return each;
    return truth
      ? args[0]
      : counters.truthThroughout(expressions.make(test.operator, args.toReversed()))
        ? args[1]
        : each;
  });
}
