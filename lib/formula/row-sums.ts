// A loop that sums along a row of a table, as in a dot product, would have each lane gather from a row of its own. With the
// loop's counter as one more axis, the lanes go along the row instead. So such a formula is taken apart: into its addends, and
// the rest, which reads their sums from a table. That keeps the bits if the addends are whole numbers, which only a call's types show.

import { MAX_AXES } from '../host/enums';
import { type Formula, loopsAmong, neededBy, nextsOf, type Operation, type Source, type Term } from './formula';
import { foldOf, isExact, makesBigint } from './operators';

export interface RowSums {
  /** The source that has the index, and how many axes its shape must have. */
  readonly index: number;
  readonly axes: number;
  /** It has the formula's sources, and one more axis. */
  readonly addends: Formula;
  /** After the formula's sources, it takes the sums of all items, and then the size of each axis. */
  readonly rest: Formula;
  /** `values` has what the call gives each source. NaN if the loop does not simply count. */
  turnsFor(values: readonly unknown[], sizes: readonly number[]): number;
}

/** A variable that each turn adds a step to. */
interface Stepping {
  readonly carried: Operation;
  readonly next: Term;
  readonly step: Term;
}

/** A longer chain of operators is not followed. */
const MAX_CHAIN = 8;
const NOWHERE = { start: 0, end: 0 };
const ZERO: Term = { kind: 'constant', value: 0 };

const operatorOf = (term: Term): string => (term.kind === 'operation' ? term.operator : '');
const argsOf = (term: Term): readonly Term[] => (term.kind === 'operation' ? term.args : []);
const apply = (operator: string, ...args: Term[]): Term => ({ kind: 'operation', operator, args, at: NOWHERE });
const isWrapped = (term: Term): boolean =>
  operatorOf(term) === '|' && (argsOf(term)[1] as { value?: unknown }).value === 0;

/** The terms that depend on `roots`, but not through the end of a loop. */
function dependentsOf(terms: readonly Term[], roots: readonly Term[]): Set<Term> {
  const found = new Set(roots);
  for (const term of terms)
    if (operatorOf(term) !== 'exit' && argsOf(term).some((arg) => found.has(arg))) found.add(term);
  return found;
}

/** For a step, whose own new terms are few. */
const dependsOn = (term: Term, old: ReadonlySet<Term>): boolean =>
  old.has(term) || (term.kind === 'operation' && term.at === NOWHERE && term.args.some((arg) => dependsOn(arg, old)));

/** What `value` adds to `carried`. `others` are the terms that depend on that. */
function stepOf(carried: Term, value: Term, others: ReadonlySet<Term>, depth = 0): Term | undefined {
  if (value === carried) return ZERO;
  const [operator, args] = [operatorOf(value), argsOf(value)];
  const from = (term: Term): Term | undefined =>
    depth < MAX_CHAIN ? stepOf(carried, term, others, depth + 1) : undefined;
  if (operator === 'unary +') return from(args[0]);
  if (operator === '?:') {
    const [ifTrue, ifFalse] = others.has(args[0]) ? [] : [from(args[1]), from(args[2])];
    return ifTrue && ifFalse && apply(operator, args[0], ifTrue, ifFalse);
  }
  if (operator !== '+' && operator !== '-') return undefined;
  const [own, more] = operator === '+' && others.has(args[1]) ? args.toReversed() : args;
  const step = !others.has(more) && from(own);
  return step ? apply(operator, step, more) : undefined;
}

/** The formula with these results and loops, and with another term in the place of some. New terms may refer to old ones. */
function rebuilt(
  formula: Formula,
  results: readonly Term[],
  loops: readonly Term[],
  replaced: ReadonlyMap<Term, Term>,
): Formula {
  const [terms, copies] = [[] as Term[], new Map<Term, Term>()];
  const copyOf = (term: Term): Term => {
    if (replaced.has(term)) return copyOf(replaced.get(term) as Term);
    if (!copies.has(term)) {
      const copy = term.kind === 'operation' ? { ...term, args: term.args.map(copyOf) } : term;
      copies.set(term, terms[terms.push(copy) - 1]);
    }
    return copies.get(term) as Term;
  };
  // In their order, the old terms need no deep recursion.
  for (const term of formula.terms) copyOf(term);
  const [copied, kept] = [results.map(copyOf), loops.map(copyOf)];
  return { ...formula, terms: neededBy([...copied, ...kept], terms), results: copied };
}

/** Whether neighbouring items read far apart, since something multiplies the last index on its way to a subscript in the loop. */
function readsAcrossRows(terms: readonly Term[], last: readonly Term[], inLoop: ReadonlySet<Term>): boolean {
  const [ofIndex, ofData] = [last, terms.filter((term) => operatorOf(term) === 'read')].map((roots) =>
    dependentsOf(terms, roots),
  );
  const isScaled = (term: Term): boolean =>
    ofIndex.has(term) && !ofData.has(term) && ['*', '<<', 'Math.imul'].includes(operatorOf(term));
  const scaled = dependentsOf(terms, terms.filter(isScaled));
  return terms.some((term) => operatorOf(term) === 'read' && [inLoop, scaled].every((set) => set.has(argsOf(term)[1])));
}

/** NaN unless the term follows from `numberOf` its inputs, through operators that `allows`. */
function evaluate(
  term: Term,
  numberOf: (leaf: Term) => number,
  allows: (operator: string) => boolean,
  depth = 0,
): number {
  if (term.kind !== 'operation') return numberOf(term);
  const args =
    depth < MAX_CHAIN && allows(term.operator)
      ? term.args.map((arg) => evaluate(arg, numberOf, allows, depth + 1))
      : [NaN];
  return args.some(Number.isNaN) ? NaN : Number(foldOf(term.operator)?.(...args));
}

/** The loop goes on while `test` holds of the first of `counters`. */
function turnsOf(
  { args: [enters] }: Operation,
  test: Operation,
  counters: readonly Stepping[],
  index: number,
): RowSums['turnsFor'] {
  return (values, sizes) => {
    const numberOf = (leaf: Term): number => {
      const value = leaf.kind === 'input' ? values[leaf.source] : (leaf as { value: unknown }).value;
      return typeof value === 'number' || typeof value === 'boolean' ? Number(value) : NaN;
    };
    // Sums and products of these are whole, never -0, and no larger than with each index at its end.
    const sizeOf = (leaf: Term): number => {
      const size = leaf.kind === 'input' && leaf.source === index ? sizes[leaf.component] : numberOf(leaf);
      return Object.is(size, Math.abs(Math.trunc(size))) ? size : NaN;
    };
    const [{ carried, step }] = counters;
    const [isEntered, first, stride, limit] = [enters, carried.args[1], step, test.args[1]].map((term) =>
      evaluate(term, numberOf, isExact),
    );
    const end = test.operator === '<' ? Math.ceil(limit) : Math.floor(limit) + 1;
    const turns = Math.max(1, Math.ceil((end - first) / stride));
    const reachOf = (term: Term): number => evaluate(term, sizeOf, (operator) => operator === '+' || operator === '*');
    const isExactly = counters.every((each) => reachOf(each.carried.args[1]) + turns * reachOf(each.step) < 2 ** 48);
    return isEntered && isExactly ? turns : NaN;
  };
}

function restOf(
  formula: Formula,
  again: Term,
  exits: readonly Term[],
  sums: readonly Stepping[],
  index: number,
  axes: number,
): Formula {
  const inputOf = (source: number, component = 0): Term => ({ kind: 'input', source, component });
  const table = formula.sources.length;
  let position = inputOf(index);
  for (let axis = 1; axis < axes; axis++)
    position = apply('+', apply('*', position, inputOf(table + 1 + axis)), inputOf(index, axis));
  const first = apply('*', position, { kind: 'constant', value: sums.length });
  const totals = sums.map(({ carried, next }, i): [Term, Term] => {
    const total = apply(
      '+',
      carried.args[1],
      apply('read', inputOf(table), apply('+', first, { kind: 'constant', value: i })),
    );
    return [exits.find((exit) => argsOf(exit)[1] === next) as Term, isWrapped(next) ? apply('|', total, ZERO) : total];
  });
  const sourceOf = (role: Source['role']): Source => ({ name: 'the sums', parameter: 0, keys: [], role });
  const sources = [...formula.sources, sourceOf('table'), ...Array.from({ length: axes }, () => sourceOf('scalar'))];
  const loops = loopsAmong(formula.terms).filter((other) => other !== again);
  return {
    ...rebuilt(formula, formula.results, loops, new Map(totals)),
    sources: sources.map((source, parameter) => ({ ...source, parameter, keys: [] })),
    parameters: sources.length,
  };
}

function separate(formula: Formula, again: Operation, index: number, axes: number): RowSums | undefined {
  const [{ terms }, [loop, test]] = [formula, again.args as Operation[]];
  const last = terms.filter((term) => term.kind === 'input' && term.source === index && term.component === axes - 1);
  const isNested =
    loop.args.length > 1 || terms.some((term) => operatorOf(term) === 'loop' && argsOf(term)[1] === loop);
  const inLoop = dependentsOf(terms, [loop]);
  if (isNested || !['<', '<='].includes(operatorOf(test)) || !readsAcrossRows(terms, last, inLoop)) return undefined;

  // A variable that leaves the loop is a sum, and any other a counter.
  const exits = terms.filter((term) => operatorOf(term) === 'exit' && argsOf(term)[0] === again);
  const [sums, counters]: Stepping[][] = [[], []];
  for (const [carried, next] of nextsOf(again) as [Operation, Term][]) {
    const isSum = exits.some((exit) => argsOf(exit)[1] === next);
    const step = stepOf(carried, isSum && isWrapped(next) ? argsOf(next)[0] : next, dependentsOf(terms, [carried]));
    const { value: first } = carried.args[1] as { value?: unknown };
    if (step && isSum && Object.is(first, Number(first) | 0)) sums.push({ carried, next, step });
    if (step && !isSum && !dependsOn(step, inLoop))
      counters[next === test.args[0] ? 'unshift' : 'push']({ carried, next, step });
  }
  if (counters[0]?.next !== test.args[0] || sums.length === 0 || sums.length !== exits.length) return undefined;

  const turn: Term = { kind: 'input', source: index, component: axes };
  const counted = counters.map(({ carried, step }): [Term, Term] => [
    carried,
    apply('+', carried.args[1], apply('*', step, turn)),
  ]);
  const addends = rebuilt(
    formula,
    sums.map(({ step }) => step),
    [],
    new Map(counted),
  );
  if (addends.terms.some((term) => operatorOf(term) === 'loop')) return undefined;
  return {
    index,
    axes,
    addends,
    rest: restOf(formula, again, exits, sums, index, axes),
    turnsFor: turnsOf(loop, test, counters, index),
  };
}

/** Of the first loop that has such sums. */
export function rowSumsOf(formula: Formula): RowSums | undefined {
  const index = formula.sources.findIndex(({ role }) => role === 'index');
  const axes = formula.sources[index]?.components ?? 1;
  const mayThrow = formula.terms.some(
    (term) =>
      makesBigint(operatorOf(term)) ||
      operatorOf(term) === 'outsideArray' ||
      typeof (term as { value?: unknown }).value === 'bigint',
  );
  const loops = index >= 0 && axes < MAX_AXES && !mayThrow ? loopsAmong(formula.terms).slice(0, MAX_CHAIN) : [];
  return loops.reduce<RowSums | undefined>(
    (found, again) => found ?? separate(formula, again as Operation, index, axes),
    undefined,
  );
}
