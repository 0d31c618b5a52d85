// How much work an entry of a loop has ahead, in turns of its innermost loops.

import type { Count, Estimate } from '../description';
import { propertyOf } from './builtins';

/** For a loop whose bound only running it would show. Timing then finds what an entry costs. */
export const UNKNOWN_TURNS = 100;

function evaluate(estimate: Estimate, sizes: readonly unknown[]): unknown {
  if (typeof estimate === 'number') return estimate;
  if (estimate[0] === 'name') return sizes[estimate[1]];
  const a = evaluate(estimate[1], sizes);
  if (estimate[0] === 'elements') return ArrayBuffer.isView(a) ? propertyOf(a, 'length') : 0;
  if (estimate[0] === '.') return typeof a === 'object' && a !== null ? propertyOf(a, estimate[2]) : undefined;
  const [operator, b] = [estimate[0], evaluate(estimate[2], sizes)];
  if (typeof a !== 'number' || typeof b !== 'number') return undefined;
  return operator === '+' ? a + b : operator === '-' ? a - b : operator === '*' ? a * b : a / b;
}

export function turnsOf(count: Count, sizes: readonly unknown[], ifUnknown = UNKNOWN_TURNS): number {
  const own = count[0] === null ? undefined : evaluate(count[0], sizes);
  let inner = 0;
  for (let i = 1; i < count.length; i++) inner += turnsOf(count[i] as Count, sizes, 1);
  const size = typeof own === 'number' ? (own < 0 ? -own : own) : NaN;
  return (size < 2 ** 40 ? size : ifUnknown) * (inner > 1 ? inner : 1);
}
