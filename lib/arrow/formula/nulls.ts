// Makes nulls flow through a formula, by rewriting it into one that has none. Each value gets a mask of the rows where it is
// null, and what lies under those means nothing. docs/arrow.md has the rules.

import type { Formula, Operation, Term } from '../../formula/formula';
import { PREDICATES } from '../../formula/operators';
import { FALSE, Masks, TRUE } from './masks';

/** A value that is nothing but null has no kind. Beside a boolean it counts as one. */
export type Kind = 'boolean' | 'other' | undefined;

export interface Nullable {
  readonly kind: Kind;
  readonly isNull: Term;
}

/** A boolean that is null is unknown: neither true nor false. Any other null is falsy. */
interface Known extends Nullable {
  /** Undefined if it is null in every row. */
  readonly value: Term | undefined;
  readonly isTrue: Term;
  readonly isFalse: Term;
  readonly isUnknown: Term;
}

type Input = Extract<Term, { kind: 'input' }>;

/** What a loop is taken to carry. */
interface Guess {
  readonly kind: Kind;
  readonly hasNulls: boolean;
}

const kindOfEither = (a: Kind, b: Kind): Kind => (a && b && a !== b ? 'other' : (a ?? b));

/** One pass over the terms. What a loop carries depends on later ones, so that is a guess which may have to widen. */
class Pass {
  isSettled = true;
  readonly masks = new Masks();
  readonly #known = new Map<Term, Known>();
  /** By the end of a loop: the rows whose test is unknown in this turn. */
  readonly #unknownTests = new Map<Term, Term>();

  constructor(
    readonly nullsOf: (input: Input, masks: Masks) => Nullable,
    readonly guesses: Map<Term, Guess>,
  ) {}

  of(term: Term): Known {
    return this.#known.get(term) as Known;
  }

  /** Any term of the right kind will do for a value that is always null. */
  valueOf({ value, kind }: Pick<Known, 'value' | 'kind'>): Term {
    return value ?? (kind === 'boolean' ? FALSE : this.masks.add({ kind: 'constant', value: 0 }));
  }

  read(term: Term): void {
    const { masks } = this;
    if (term.kind === 'operation') masks.at = term.at;
    this.#known.set(term, term.kind === 'operation' ? this.#apply(term) : this.#leaf(term));
  }

  #leaf(term: Exclude<Term, Operation>): Known {
    const { masks } = this;
    if (term.kind === 'constant' && typeof term.value === 'boolean') return this.#sure(term.value ? TRUE : FALSE);
    const { kind, isNull } =
      term.kind === 'input' ? this.nullsOf(term, masks) : ({ kind: 'other', isNull: FALSE } as const);
    return this.#make(isNull === TRUE ? undefined : masks.add(term), kind, isNull);
  }

  #make(value: Term | undefined, kind: Kind, isNull: Term, isUnknown = kind === 'boolean' ? isNull : FALSE): Known {
    const { masks } = this;
    const truth = !value ? FALSE : kind === 'boolean' ? value : masks.not(masks.apply('unary !', value));
    const isTrue = masks.and(masks.not(isNull), truth);
    const isFalse = masks.and(masks.not(isUnknown), masks.not(kind === 'boolean' ? truth : isTrue));
    return { value, kind, isNull, isTrue, isFalse, isUnknown };
  }

  #sure(mask: Term): Known {
    return this.#make(mask, 'boolean', FALSE);
  }

  #ofLogic(isTrue: Term, isFalse: Term, isUnknown = this.masks.not(this.masks.or(isTrue, isFalse))): Known {
    return { value: isTrue, kind: 'boolean', isNull: isUnknown, isTrue, isFalse, isUnknown };
  }

  /** Without nulls, a condition stays as its author wrote it. */
  #conditionOf({ value, isNull, isTrue }: Known): Term {
    return isNull === FALSE ? (value as Term) : isTrue;
  }

  #beside(other: Known, known: Known): Known {
    return !known.kind && other.kind === 'boolean' ? this.#make(undefined, 'boolean', TRUE) : known;
  }

  /** `a` where `mask` is true, else `b`, and null where `isUnknown` is. */
  #choose(mask: Term, isUnknown: Term, given: readonly Known[], condition = mask): Known {
    const { masks } = this;
    const [a, b] = [this.#beside(given[1], given[0]), this.#beside(given[0], given[1])];
    const value = a.value && b.value ? masks.apply('?:', condition, a.value, b.value) : (a.value ?? b.value);
    const [kind, isNull] = [kindOfEither(a.kind, b.kind), masks.or(isUnknown, masks.choose(mask, a.isNull, b.isNull))];
    if (kind === 'boolean') return this.#make(value, kind, isNull);
    return this.#make(
      value,
      kind,
      isNull,
      masks.and(masks.not(isUnknown), masks.choose(mask, a.isUnknown, b.isUnknown)),
    );
  }

  /** Where the left side is unknown, the right one may still settle the answer. */
  #logic(isAnd: boolean, given: readonly Known[]): Known {
    const { masks } = this;
    const [a, b] = [this.#beside(given[1], given[0]), this.#beside(given[0], given[1])];
    const isTrue = isAnd ? masks.and(a.isTrue, b.isTrue) : masks.or(a.isTrue, b.isTrue);
    const isFalse = isAnd ? masks.or(a.isFalse, b.isFalse) : masks.and(a.isFalse, b.isFalse);
    if (a.kind === 'boolean' && b.kind === 'boolean') return this.#ofLogic(isTrue, isFalse);
    const takesRight = masks.or(isAnd ? a.isTrue : a.isFalse, masks.and(a.isUnknown, isAnd ? b.isFalse : b.isTrue));
    return { ...this.#choose(takesRight, FALSE, [b, a]), isTrue, isFalse };
  }

  #isUndefined({ value, isNull }: Known): Term {
    const { masks } = this;
    return value?.kind === 'operation' ? masks.and(masks.not(isNull), masks.apply('isUndefined', value)) : FALSE;
  }

  #orElse(a: Known, b: Known): Known {
    const { masks } = this;
    const defined = a.value && b.value && masks.apply('??', a.value, b.value);
    const kept = this.#make(defined ?? a.value, a.kind, masks.and(this.#isUndefined(a), b.isNull), FALSE);
    return a.isNull === FALSE
      ? { ...kept, kind: kindOfEither(a.kind, b.kind) }
      : this.#choose(a.isNull, FALSE, [b, kept]);
  }

  #carry(term: Term, loop: Term, first: Known): Known {
    const guess = this.guesses.get(term);
    const kind = kindOfEither(first.kind, guess?.kind);
    const isNull = first.isNull !== FALSE || guess?.hasNulls ? this.masks.apply('carry', loop, first.isNull) : FALSE;
    const value = kind && this.masks.apply('carry', loop, this.valueOf({ value: first.value, kind }));
    return this.#make(value, kind, isNull);
  }

  #again(term: Operation, [loop, test, ...pairs]: readonly Known[]): Known {
    const links: Term[] = [];
    for (let i = 0; i < pairs.length; i += 2) {
      const [carried, next] = [pairs[i], pairs[i + 1]];
      const guess = {
        kind: kindOfEither(carried.kind, next.kind),
        hasNulls: carried.isNull !== FALSE || next.isNull !== FALSE,
      };
      this.isSettled &&= guess.kind === carried.kind && guess.hasNulls === (carried.isNull !== FALSE);
      this.guesses.set(term.args[2 + i], guess);
      if (carried.value) links.push(carried.value, this.valueOf({ value: next.value, kind: carried.kind }));
      if (carried.isNull !== FALSE) links.push(carried.isNull, next.isNull);
    }
    this.#unknownTests.set(term, test.isUnknown);
    return this.#make(this.masks.apply('again', loop.value as Term, this.#conditionOf(test), ...links), 'other', FALSE);
  }

  #exit(again: Term, last: Known): Known {
    const { masks } = this;
    const exit = (value: Term): Term =>
      value.kind === 'operation' ? masks.apply('exit', this.of(again).value as Term, value) : value;
    const isNull = exit(masks.or(last.isNull, this.#unknownTests.get(again) as Term));
    return this.#make(
      last.value && exit(last.value),
      last.kind,
      isNull,
      last.kind === 'boolean' ? isNull : exit(last.isUnknown),
    );
  }

  /** An operator that is null if any operand is. */
  #strictly(operator: string, args: readonly Known[], kind: Kind): Known {
    const values = args.flatMap(({ value }) => value ?? []);
    const isNull = args.reduce((any, arg) => this.masks.or(any, arg.isNull), FALSE);
    return this.#make(values.length === args.length ? this.masks.apply(operator, ...values) : undefined, kind, isNull);
  }

  #apply(term: Operation): Known {
    const { masks } = this;
    const [{ operator }, args] = [term, term.args.map((arg) => this.of(arg))];
    const [a, b, c] = args;
    const hasNulls = args.some(({ isNull }) => isNull !== FALSE);
    switch (operator) {
      case 'null':
        return this.#make(undefined, undefined, TRUE);
      case 'isNull':
        return this.#sure(a.isNull);
      case 'isUndefined':
        return this.#sure(this.#isUndefined(a));
      case 'isNothing':
        return this.#sure(masks.or(a.isNull, this.#isUndefined(a)));
      case 'mayHold':
        return this.#sure(masks.not(a.isFalse));
      case 'andThen':
        return hasNulls
          ? this.#ofLogic(masks.and(a.isTrue, b.isTrue), masks.or(a.isFalse, masks.and(a.isTrue, b.isFalse)))
          : this.#sure(masks.and(a.isTrue, b.isTrue));
      case 'unary !':
        return this.#ofLogic(a.isFalse, a.isTrue, a.isUnknown);
      case '&&':
      case '||':
        return hasNulls
          ? this.#logic(operator === '&&', args)
          : this.#strictly(operator, args, kindOfEither(a.kind, b.kind));
      case '?:':
        return this.#choose(a.isTrue, a.isUnknown, [b, c], this.#conditionOf(a));
      case '??':
        return this.#orElse(a, b);
      case 'loop':
        return this.#make(masks.apply(operator, this.#conditionOf(a), ...(b ? [b.value as Term] : [])), 'other', FALSE);
      case 'hazard':
        return this.#sure(
          b.value
            ? masks.apply(operator, masks.and(a.isTrue, masks.not(b.isNull)), b.value, ...(c ? [c.value as Term] : []))
            : FALSE,
        );
      case 'carry':
        return this.#carry(term, a.value as Term, b);
      case 'again':
        return this.#again(term, args);
      case 'exit':
        return this.#exit(term.args[0], b);
      default:
        return this.#strictly(operator, args, PREDICATES.has(operator) ? 'boolean' : 'other');
    }
  }
}

export interface WithoutNulls {
  readonly terms: readonly Term[];
  /** For each result: its value, and a mask of the rows where it is not null. */
  readonly values: readonly Term[];
  readonly validities: readonly Term[];
}

/** `nullsOf` adds the terms that it needs to `masks`. */
export function withoutNulls(formula: Formula, nullsOf: (input: Input, masks: Masks) => Nullable): WithoutNulls {
  for (const guesses = new Map<Term, Guess>(); ; ) {
    const pass = new Pass(nullsOf, guesses);
    for (const term of formula.terms) pass.read(term);
    if (!pass.isSettled) continue;
    const results = formula.results.map((term) => pass.of(term));
    const values = results.map((result) => pass.valueOf(result));
    return { values, validities: results.map(({ isNull }) => pass.masks.not(isNull)), terms: pass.masks.terms };
  }
}
