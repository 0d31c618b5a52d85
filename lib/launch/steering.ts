// Which of a call's scalars a program is compiled for.

import { type Formula, nextsOf, type Term } from '../formula/formula';
import { firstWordOf, type Input, isBound, isShape } from '../formula/inputs';
import { COMPARISONS, isExact } from '../formula/operators';

/** These give fractions even for whole arguments, so a scalar that passes through one steers nothing. */
const givesFractions = (operator: string): boolean => !isExact(operator) || operator === 'Math.sqrt';

/** The words of the scalars that reach a subscript, a loop's test or a comparison with an index, and those of a shape. */
export function steeringWords({ terms }: Formula, inputs: readonly Input[]): number[] {
  const reached = new Set<Term>();
  const nexts = new Map<Term, Term>();
  const isIndex = (term: Term): boolean => term.kind === 'input' && isShape(inputs[term.source]);
  for (const term of terms) {
    if (term.kind !== 'operation') continue;
    if (term.operator === 'read' || term.operator === 'again') reached.add(term.args[1]);
    if (COMPARISONS[term.operator] && term.args.some(isIndex)) for (const arg of term.args) reached.add(arg);
    if (term.operator === 'again') for (const [carried, next] of nextsOf(term)) nexts.set(carried, next);
  }
  const words = new Set<number>();
  for (const term of reached) {
    const input = term.kind === 'input' ? inputs[term.source] : undefined;
    if (term.kind === 'input' && input && (input === 'number' || (isBound(input) && input.is === 'list')))
      words.add(firstWordOf(inputs, term.source) + term.component);
    if (term.kind !== 'operation' || term.operator === 'read' || givesFractions(term.operator)) continue;
    const skipsFirst = ['carry', 'exit', '?:'].includes(term.operator);
    for (const arg of [...term.args.slice(Number(skipsFirst)), nexts.get(term)]) if (arg) reached.add(arg);
  }
  for (const [source, input] of inputs.entries())
    if (isShape(input)) for (let i = 0; i < input.words; i++) words.add(firstWordOf(inputs, source) + i);
  return [...words];
}
