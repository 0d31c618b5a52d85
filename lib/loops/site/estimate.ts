// How much work an entry of a loop has ahead, in turns of its innermost loops.

import type { Candidate, Count, Estimate } from '../description';
import { elementsIn, propertyOfAny } from './builtins';

function evaluate(estimate: Estimate, sizes: readonly unknown[]): unknown {
  if (typeof estimate === 'number') return estimate;
  if (estimate[0] === 'name') return sizes[estimate[1]];
  const a = evaluate(estimate[1], sizes);
  if (estimate[0] === 'elements') return elementsIn(a) ?? 0;
  const operator = estimate[0];
  const b = typeof estimate[2] === 'string' ? estimate[2] : evaluate(estimate[2], sizes);
  if (operator === '.') return (b === 'length' ? elementsIn(a) : undefined) ?? propertyOfAny(a, b);
  if (typeof a !== 'number' || typeof b !== 'number') return undefined;
  return operator === '+' ? a + b : operator === '-' ? a - b : operator === '*' ? a * b : a / b;
}

/** Of the loop alone. NaN if only running it would show them. */
export function ownTurnsOf({ 0: turns }: Count, sizes: readonly unknown[]): number {
  const own = turns === null ? undefined : evaluate(turns, sizes);
  const size = typeof own === 'number' ? (own < 0 ? -own : own) : NaN;
  return size < 2 ** 40 ? size : NaN;
}

/** Of the innermost loops, in one turn of this one. */
export function innerTurnsOf(count: Count, sizes: readonly unknown[]): number {
  let turns = 0;
  for (let i = 1; i < count.length; i++)
    turns += ownTurnsOf(count[i] as Count, sizes) * innerTurnsOf(count[i] as Count, sizes);
  return turns < 1 ? 1 : turns;
}

/** Before it is timed, a turn is taken to cost half a nanosecond, and one more for each 100 characters. */
export const guessedTurnMs = ({ source }: Candidate): number => (0.5 + source.length / 100) * 1e-6;

/** The whole part of the logarithm to base 4. */
export function magnitudeOf(turns: number): number {
  let magnitude = 0;
  for (let rest = turns; rest >= 4 && magnitude < 31; rest /= 4) magnitude++;
  return magnitude;
}
