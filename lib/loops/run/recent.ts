// Remembers what has been decided for the last few lists of numbers, even if that was to decline.

import { isSameList } from '../../strided/view';
import { Declined } from '../outcome';

/** Stands in a key for what is not known, or is of no account. NaN would equal nothing. */
export const ANY = 0.5;

interface Known<Decision> {
  readonly key: readonly number[];
  readonly hash: number;
  readonly outcome: Decision | Declined;
}

/** The keys of an image's rows differ only in a few places, so most of a comparison would be spent before those. */
function hashOf(key: readonly number[]): number {
  let hash = 0;
  for (let i = 0; i < key.length; i++) hash = (31 * hash + (key[i] | 0)) & 0xffffff;
  return hash;
}

export class Recent<Decision> {
  /** Once it is full, each new one takes the place of the oldest. */
  readonly #known: Known<Decision>[] = [];
  #next = 0;

  constructor(readonly most: number) {}

  find(key: readonly number[], decide: () => Decision): Decision {
    const known = this.#known;
    const hash = hashOf(key);
    let at = 0;
    while (at < known.length && !(known[at].hash === hash && isSameList(known[at].key, key))) at++;
    const outcome = at < known.length ? known[at].outcome : this.#add(key, hash, decide);
    if (outcome instanceof Declined) throw outcome;
    return outcome;
  }

  #add(key: readonly number[], hash: number, decide: () => Decision): Decision | Declined {
    let outcome: Decision | Declined;
    try {
      outcome = decide();
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      outcome = error;
    }
    this.#known[this.#next] = { key, hash, outcome };
    this.#next = (this.#next + 1) % this.most;
    return outcome;
  }
}
