// Booleans that are never null, as terms. Constants fold, and equal sets of alternatives are one term, so that results
// with the same nulls are known to have them.

import type { Spot, Term } from '../../formula/formula';

export const TRUE: Term = { kind: 'constant', value: true };
export const FALSE: Term = { kind: 'constant', value: false };

export class Masks {
  /** Each after its own arguments. */
  readonly terms: Term[] = [TRUE, FALSE];
  /** Where the next operation stands in the formula's text. */
  at: Spot = { start: 0, end: 0 };
  readonly #negations = new Map([
    [TRUE, FALSE],
    [FALSE, TRUE],
  ]);
  readonly #inputs = new Map<string, Term>();
  readonly #numbers = new Map<Term, number>();
  /** By the result of `or`: the numbers of its alternatives. By those: the result. */
  readonly #alternatives = new Map<Term, readonly number[]>();
  readonly #unions = new Map<string, Term>();

  add(term: Term): Term {
    this.terms.push(term);
    return term;
  }

  /** A component of an input. Unless `isBoolean`, that is a byte. */
  input(leaf: Extract<Term, { kind: 'input' }>, isBoolean: boolean): Term {
    const key = `${leaf.source} ${leaf.component}`;
    if (!this.#inputs.has(key))
      this.#inputs.set(key, isBoolean ? this.add(leaf) : this.not(this.apply('unary !', this.add(leaf))));
    return this.#inputs.get(key) as Term;
  }

  apply(operator: string, ...args: Term[]): Term {
    return this.add({ kind: 'operation', operator, args, at: this.at });
  }

  not(mask: Term): Term {
    const negation = this.#negations.get(mask) ?? this.apply('unary !', mask);
    this.#negations.set(mask, negation).set(negation, mask);
    return negation;
  }

  and(a: Term, b: Term): Term {
    if (a === FALSE || b === TRUE || a === b) return a;
    return b === FALSE || a === TRUE ? b : this.apply('&&', a, b);
  }

  #alternativesOf(mask: Term): readonly number[] {
    if (!this.#numbers.has(mask)) this.#numbers.set(mask, this.#numbers.size);
    return this.#alternatives.get(mask) ?? [this.#numbers.get(mask) as number];
  }

  or(a: Term, b: Term): Term {
    if (a === TRUE || b === FALSE || a === b) return a;
    if (b === TRUE || a === FALSE) return b;
    const alternatives = [...new Set([...this.#alternativesOf(a), ...this.#alternativesOf(b)])].sort((x, y) => x - y);
    const union = this.#unions.get(`${alternatives}`) ?? this.apply('||', a, b);
    this.#unions.set(`${alternatives}`, union);
    this.#alternatives.set(union, alternatives);
    return union;
  }

  /** `mask ? a : b`. */
  choose(mask: Term, a: Term, b: Term): Term {
    if (a === b || mask === TRUE) return a;
    if (mask === FALSE) return b;
    if (a === TRUE || b === FALSE) return a === TRUE ? this.or(mask, b) : this.and(mask, a);
    if (a === FALSE || b === TRUE) return a === FALSE ? this.and(this.not(mask), b) : this.or(this.not(mask), a);
    return this.apply('?:', mask, a, b);
  }
}
