// Subscripts that divide a counter and still step evenly, as `grey[p >> 2]` does when `p` steps by 4. Each becomes the
// quotient of its first value, plus a multiple of each loop's turn.

import { BASE, type Linear } from '../../formula/linear';
import { type Expression, type Expressions, integerIn, reachOf } from '../read/expressions';
import type { Turn } from '../read/turn';
import { wrap } from '../read/wholes';
import type { Counters } from './counters';
import { mayBeMinusZero } from './nest';
import { rewritten } from './tidy';

interface Division {
  readonly dividend: Expression;
  readonly divisor: number;
  /** A quotient that is not rounded at all must be whole. */
  readonly rounds: 'down' | 'towards zero' | 'not';
}

function divisionOf({ operator, args: [a, b] }: Expression): Division | undefined {
  const amount = integerIn(b);
  // With a dividend that is not negative, `>>>` rounds towards zero.
  if ((operator === '>>' || operator === '>>>') && amount > 0 && amount < 31)
    return { dividend: a, divisor: 2 ** amount, rounds: operator === '>>' ? 'down' : 'towards zero' };
  if (operator === '/' && amount > 0 && !mayBeMinusZero(a)) return { dividend: a, divisor: amount, rounds: 'not' };
  const truncates = operator === 'Math.trunc' || (operator === '|' && amount === 0);
  const inner = a?.operator === '/' && (truncates || operator === 'Math.floor') ? divisionOf(a) : undefined;
  return inner && { ...inner, rounds: truncates ? 'towards zero' : 'down' };
}

function expressionOf(expressions: Expressions, counters: Counters, first: Expression, linear: Linear): Expression {
  return linear.reduce((sum, { factor, uniforms, variable }) => {
    const factors = uniforms.map((step) => expressions.given(step));
    if (variable !== BASE) factors.push(counters.turnOf(counters.loops[variable]));
    if (factor !== 1 || factors.length === 0) factors.unshift(expressions.constant(factor));
    return expressions.make('+', [sum, factors.reduce((a, b) => expressions.make('*', [a, b]))]);
  }, first);
}

function evenQuotientOf(expressions: Expressions, counters: Counters, division: Division): Expression | undefined {
  const { dividend, divisor, rounds } = division;
  const whole = counters.wholeOf(dividend);
  const moving = whole?.linear.filter(({ variable }) => variable !== BASE) ?? [];
  const isEven = ({ factor, variable }: Linear[0]): boolean =>
    factor % divisor === 0 && counters.countOf(counters.loops[variable]) !== undefined;
  if (!whole || moving.length === 0 || !moving.every(isEven)) return undefined;

  const zero = expressions.constant(0);
  const holds = (operator: string, a: Expression): boolean => expressions.holds(expressions.make(operator, [a, zero]));
  const fixed = whole.linear.filter(({ variable }) => variable === BASE);
  const first = [expressionOf(expressions, counters, zero, fixed), expressions.constant(divisor)];
  if (rounds === 'not' && !holds('===', expressions.make('%', first))) return undefined;
  const grows = ({ factor, uniforms }: Linear[0]): boolean =>
    factor > 0 && uniforms.every((step) => holds('>=', expressions.given(step)));
  if (rounds === 'towards zero' && !(holds('>=', first[0]) && moving.every(grows))) return undefined;

  counters.trusted.push(wrap(whole));
  const steps = moving.map((monomial) => ({ ...monomial, factor: monomial.factor / divisor }));
  return expressionOf(expressions, counters, expressions.make('Math.floor', [expressions.make('/', first)]), steps);
}

export function withEvenQuotients(turn: Turn, counters: Counters): Turn {
  const ofReads = [...turn.reads.keys()].map(({ args }) => args[0]);
  const spellings = turn.stores.flatMap(({ cell }) => [...cell.spellings]);
  const inSubscripts = reachOf([...ofReads, ...spellings], () => true);
  return rewritten(turn, (each) => {
    const division = each.loop && inSubscripts.has(each) ? divisionOf(each) : undefined;
    return division && evenQuotientOf(turn.expressions, counters, division);
  });
}
