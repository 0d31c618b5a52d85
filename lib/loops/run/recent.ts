// Remembers what has been decided for the last few lists of numbers, even if that was to decline.

import { Declined } from '../outcome';

function areEqual(a: readonly number[], b: readonly number[]): boolean {
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return a.length === b.length;
}

export class Recent<Decision> {
  /** The newest comes first. */
  readonly #known: { readonly key: readonly number[]; readonly outcome: Decision | Declined }[] = [];

  constructor(readonly most: number) {}

  find(key: readonly number[], decide: () => Decision): Decision {
    const known = this.#known;
    let at = 0;
    while (at < known.length && !areEqual(known[at].key, key)) at++;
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
