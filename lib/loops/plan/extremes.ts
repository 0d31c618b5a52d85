// Brings other spellings of an extreme to the one that totals.ts knows, which has a single test of its own.

import { COMPARISONS } from '../../formula/operators';
import type { Expression, Expressions } from '../read/expressions';
import type { Running } from './totals';

type Uses = (expression: Expression, track: Running) => boolean;

/** `test ? key : best`, where the test compares those two. */
interface Contest {
  readonly test: Expression;
  readonly key: Expression;
  readonly best: Expression;
}

function contestOf({ operator, args: [test, key, best] }: Expression): Contest | undefined {
  const relation = operator === '?:' ? COMPARISONS[test.operator]?.relation : undefined;
  const isContest = relation && relation !== 'equal' && test.args.includes(key) && test.args.includes(best);
  return isContest ? { test, key, best } : undefined;
}

export const seeksGreatest = ({ test, key }: Pick<Contest, 'test' | 'key'>): boolean =>
  (test.args[0] === key) === Boolean(COMPARISONS[test.operator]?.isSwapped);

const isStrict = ({ test }: Contest): boolean => COMPARISONS[test.operator]?.relation === 'less';

/** In `if (r > top) top = r; if (g > top) top = g`, the keys may as well meet each other first. */
function withOneContest(expressions: Expressions, uses: Uses, track: Running): Running {
  const { start } = track;
  const contestIn = (value: Expression): Contest | undefined => {
    const last = contestOf(value);
    if (!last || uses(last.key, track)) return undefined;
    if (last.best === start) return last;
    const before = contestIn(last.best);
    if (!before || seeksGreatest(before) !== seeksGreatest(last) || isStrict(before) !== isStrict(last))
      return undefined;
    const testOf = (key: Expression, best: Expression): Expression =>
      expressions.remake(last.test, last.test.args[0] === last.key ? [key, best] : [best, key]);
    const wins = expressions.make('||', [testOf(last.key, before.key), expressions.make('isNaN', [before.key])]);
    const key = expressions.make('?:', [wins, last.key, before.key], value.at);
    return { test: testOf(key, start), key, best: start };
  };
  const contest = contestIn(track.next);
  return contest
    ? { ...track, next: expressions.make('?:', [contest.test, contest.key, start], track.next.at) }
    : track;
}

/** In `if (v < low) low = v; else if (v > high) high = v`, no turn passes both tests unless `low` starts above `high`. */
function withoutElse(expressions: Expressions, tracks: readonly Running[]): readonly Running[] {
  for (const first of tracks) {
    const one = contestOf(first.next);
    if (one?.best !== first.start || !isStrict(one)) continue;
    const elseOf = ({ start, next: { operator, args } }: Running): Expression | undefined =>
      operator === '?:' && args[0] === one.test && args[1] === start ? args[2] : undefined;
    for (const second of tracks) {
      const other = contestOf(elseOf(second) ?? second.start);
      const isOpposite = other?.best === second.start && isStrict(other) && seeksGreatest(other) !== seeksGreatest(one);
      if (!isOpposite || other.key !== one.key) continue;
      const isInOrder = expressions.make(seeksGreatest(one) ? '>=' : '<=', [first.first, second.first]);
      if (!expressions.holds(isInOrder)) continue;
      // This includes what is assigned beside the second.
      return tracks.map((track) => {
        const next = elseOf(track);
        return next?.operator === '?:' && next.args[0] === other.test && next.args[2] === track.start
          ? { ...track, next }
          : track;
      });
    }
  }
  return tracks;
}

export const withPlainExtremes = (expressions: Expressions, uses: Uses, tracks: readonly Running[]): Running[] =>
  withoutElse(expressions, tracks).map((track) => withOneContest(expressions, uses, track));
