// Remembers what has been decided for the last few lists of numbers, even if that was to decline.

import { isSameList } from '../../strided/view';
import { Declined } from '../outcome';

/** Stands in a key for what is not known, or is of no account. NaN would equal nothing. */
export const ANY = 0.5;

export class Recent<Decision> {
  /** The newest comes first. */
  readonly #known: { readonly key: readonly number[]; readonly outcome: Decision | Declined }[] = [];

  constructor(readonly most: number) {}

  find(key: readonly number[], decide: () => Decision): Decision {
    const known = this.#known;
    let at = 0;
    while (at < known.length && !isSameList(known[at].key, key)) at++;
    const outcome = at < known.length ? known[at].outcome : this.#add(key, decide);
    if (outcome instanceof Declined) throw outcome;
    return outcome;
  }

  #add(key: readonly number[], decide: () => Decision): Decision | Declined {
    let outcome: Decision | Declined;
    try {
      outcome = decide();
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      outcome = error;
    }
    if (this.#known.unshift({ key, outcome }) > this.most) this.#known.pop();
    return outcome;
  }
}
