// The variables that the loop and the functions that it calls may have in common, such as the position of a reader.
// Each gets its own copy at the entry, so none may use one that another assigns. Equal tags mean one declaration, but
// not one variable, since each call of the declaring function makes a new one. Only the loop's helpers surely have the loop's.

import type { Scope, Variable } from '../../formula/parse/values';
import type { Candidate } from '../description';
import type { Entry } from './entry';

/** A function, by its step, or the loop. */
type User = number | 'loop';

export class Sharing {
  /** By tag and user, whether that assigns it. */
  readonly #uses = new Map<number, Map<User, boolean>>();
  /** By a helper's step, the loop's names that it has too. */
  readonly #common = new Map<number, readonly string[]>();
  readonly #tags: ReadonlyMap<string, number>;

  /** `scope` has the loop's names. */
  constructor(
    { names, written, tags = [], helpers = [] }: Candidate,
    readonly scope: Scope,
    entry: Entry,
  ) {
    this.#tags = new Map(tags);
    for (const [name, tag] of tags) this.admits('loop', tag, written.includes(name));
    for (const [name, ...common] of helpers) this.#common.set(entry.ofGiven(names.indexOf(name)), common);
  }

  /** The loop's own variable, if the function at `step` surely means that one. */
  variableOfLoop(step: number, tag: number): Variable | undefined {
    const name = this.#common.get(step)?.find((each) => this.#tags.get(each) === tag);
    return name === undefined ? undefined : this.scope.find(name);
  }

  /** Notes a use. False if it and an earlier one could miss each other's assignments. */
  admits(user: User, tag: number, assigns: boolean): boolean {
    const uses = this.#uses.get(tag) ?? new Map<User, boolean>();
    this.#uses.set(tag, uses.set(user, assigns));
    return uses.size === 1 || ![...uses.values()].includes(true);
  }
}
