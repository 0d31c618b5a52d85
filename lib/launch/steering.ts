// Which of a call's scalars a program is compiled for.

import { type Formula, nextsOf, type Term } from '../formula/formula';
import { firstWordOf, type Input, isArray, isBound, isShape, isTable } from '../formula/inputs';
import { COMPARISONS, isExact, PREDICATES } from '../formula/operators';

/** These give fractions even for whole arguments, so a scalar that passes through one steers nothing. */
const givesFractions = (operator: string): boolean => !isExact(operator) || operator === 'Math.sqrt';

/** Undefined unless the term is one of the call's numbers. */
function wordOf(term: Term, inputs: readonly Input[]): number | undefined {
  if (term.kind !== 'input') return undefined;
  const input = inputs[term.source];
  const isNumber = input === 'number' || (isBound(input) && input.is === 'list');
  return isNumber ? firstWordOf(inputs, term.source) + term.component : undefined;
}

/** The words of the scalars that reach a subscript, a loop's test, `BigInt` or a comparison with an index, and those of a shape. */
export function steeringWords({ terms }: Formula, inputs: readonly Input[]): number[] {
  const reached = new Set<Term>();
  const nexts = new Map<Term, Term>();
  const isIndex = (term: Term): boolean => term.kind === 'input' && isShape(inputs[term.source]);
  for (const term of terms) {
    if (term.kind !== 'operation') continue;
    if (term.operator === 'read' || term.operator === 'again') reached.add(term.args[1]);
    if (term.operator === 'BigInt') reached.add(term.args[0]);
    if (COMPARISONS[term.operator] && term.args.some(isIndex)) for (const arg of term.args) reached.add(arg);
    if (term.operator === 'again') for (const [carried, next] of nextsOf(term)) nexts.set(carried, next);
  }
  const words = new Set<number>();
  for (const term of reached) {
    const word = wordOf(term, inputs);
    if (word !== undefined) words.add(word);
    if (term.kind !== 'operation' || term.operator === 'read' || givesFractions(term.operator)) continue;
    const skipsFirst = ['carry', 'exit', '?:'].includes(term.operator);
    for (const arg of [...term.args.slice(Number(skipsFirst)), nexts.get(term)]) if (arg) reached.add(arg);
  }
  for (const [source, input] of inputs.entries())
    if (isShape(input)) for (let i = 0; i < input.words; i++) words.add(firstWordOf(inputs, source) + i);
  return [...words];
}

/** These give whole numbers, whatever they are given. */
const ROUNDING = new Set([...PREDICATES, '&', '|', '^', '<<', '>>', '>>>', 'unary ~', 'Math.imul', 'Math.clz32']);

/** The words of the scalars that meet the items' integers. While those are whole too, the work stays in integer lanes. */
export function integerWords({ terms }: Formula, inputs: readonly Input[]): number[] {
  if (!terms.some((term) => wordOf(term, inputs) !== undefined)) return [];
  const [integers, varying, reached] = [new Set<Term>(), new Set<Term>(), new Set<Term>()];
  for (const term of terms) {
    if (term.kind === 'operation') {
      if (term.operator === 'hazard') continue;
      const operands =
        term.operator === '?:' ? term.args.slice(1) : term.operator === 'read' ? [term.args[0]] : term.args;
      const isOfIntegers = !givesFractions(term.operator) && operands.every((arg) => integers.has(arg));
      if (isOfIntegers || ROUNDING.has(term.operator)) integers.add(term);
      if (term.args.some((arg) => varying.has(arg))) varying.add(term);
      if (isOfIntegers && varying.has(term)) for (const arg of operands) if (!varying.has(arg)) reached.add(arg);
    } else if (term.kind === 'constant') {
      if (Number.isInteger(Number(term.value) * 256)) integers.add(term);
    } else {
      const input = inputs[term.source];
      const type = isArray(input) || isTable(input) ? input.type : undefined;
      if (!type || (type.kind !== 'float' && type.width <= 4)) integers.add(term);
      if (type || isShape(input)) varying.add(term);
    }
  }
  for (const term of reached) if (term.kind === 'operation') for (const arg of term.args) reached.add(arg);
  return [...new Set([...reached].flatMap((term) => wordOf(term, inputs) ?? []))];
}
