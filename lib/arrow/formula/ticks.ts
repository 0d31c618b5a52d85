// Terms that count whole ticks of 64 bits, and so keep what a double of milliseconds would round.

import type { DataType } from 'apache-arrow';
import type { Constant, Spot, Term } from '../../formula/formula';
import { EXACTLY } from '../../formula/operators';
import { parser } from '../../launch/compiler';
import { decoderFor } from '../milliseconds';
import { isInstant, nanosecondsPerTick } from '../time';

export interface Ticks {
  readonly term: Term;
  /** In nanoseconds. */
  readonly tick: bigint;
}

export class TickTerms {
  /** Where the next operation stands in the formula's text. */
  at: Spot = { start: 0, end: 0 };

  constructor(readonly add: (term: Term) => Term) {}

  #apply(operator: string, ...args: (Term | Constant)[]): Term {
    const terms = args.map((arg) => (typeof arg === 'object' ? arg : this.add({ kind: 'constant', value: arg })));
    return this.add({ kind: 'operation', operator, args: terms, at: this.at });
  }

  exactly(operator: string, ...args: (Term | Constant)[]): Term {
    return this.#apply(EXACTLY + operator, ...args);
  }

  /** A coarser tick drops the rest: downwards if it `floors`, and else towards 0. */
  #rescaled(operator: 'scaled' | 'ticks', { term, tick }: Ticks, wanted: bigint, floors: boolean): Term {
    return this.exactly(operator, term, tick / wanted || 1n, wanted / tick || 1n, floors);
  }

  /** All in the finest of their ticks. */
  aligned(all: readonly Ticks[]): [Term[], tick: bigint] {
    const [{ tick }] = all.toSorted((a, b) => Number(a.tick - b.tick));
    return [all.map((each) => (each.tick === tick ? each.term : this.#rescaled('scaled', each, tick, true))), tick];
  }

  /** As an element of `type`. With `mayCount`, a bigint is that already. */
  storedIn(type: DataType, ticks: Ticks, mayCount: boolean): Term {
    const own = this.#rescaled(mayCount ? 'ticks' : 'scaled', ticks, nanosecondsPerTick(type), isInstant(type));
    return type.ArrayType === Int32Array ? this.exactly('int32', own) : own;
  }

  /** The milliseconds that a column of `type` would give for these ticks. */
  decoded(type: DataType, ticks: Term, keepsOrder: boolean): Term {
    const { text, components } = decoderFor(type, keepsOrder);
    const bits = this.#apply('BigInt', ticks);
    const words = [this.#apply('BigInt.asIntN', 32, bits), this.#apply('>>', bits, 32n)];
    const inputs = components === 1 ? [ticks] : words.map((word) => this.#apply('Number', word));
    const [{ terms, results }, copies] = [parser().parseFormula('vectorize', text), new Map<Term, Term>()];
    const copyOf = (term: Term): Term => copies.get(term) as Term;
    for (const term of terms) {
      const copy = term.kind === 'operation' ? { ...term, args: term.args.map(copyOf) } : term;
      copies.set(term, copy.kind === 'input' ? inputs[copy.component] : this.add(copy));
    }
    return copyOf(results[0]);
  }
}
