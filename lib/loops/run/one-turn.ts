// What an expression is in one turn, as JavaScript has it: a number, a boolean or undefined.

import type { Plan } from '../plan/index';
import { computeOf, type Expression, isCarry } from '../read/expressions';

/** `turns` has the turn along each axis. The expressions must need no inner loop, and memory must be as it was before. */
export function valuesIn(
  { expressions, counters, axes }: Plan,
  turns: readonly number[],
): (expression: Expression) => unknown {
  const known = new Map<Expression, unknown>();
  function valueIn(expression: Expression): unknown {
    if (!known.has(expression)) known.set(expression, compute(expression));
    return known.get(expression);
  }
  function compute(expression: Expression): unknown {
    if (!isCarry(expression)) return computeOf(expression)(expression.args.map(valueIn), expressions.entry.values);
    const [first, step] = [expression.first, counters.steppingOf(expression)?.step as Expression].map(
      valueIn,
    ) as number[];
    const turn = turns[axes.indexOf(expression.loop)];
    return turn === 0 ? first : first + step * turn;
  }
  return valueIn;
}
