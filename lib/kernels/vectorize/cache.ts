import type { Kind } from './arguments';

type Branch<Value> = Map<unknown, Branch<Value> | Value>;

/** Holds a value for each list of kinds, and each variant of that. */
export class Cache<Value> {
  readonly #root: Branch<Value> = new Map();

  branchFor(kinds: readonly Kind[]): Map<unknown, Value> {
    let branch = this.#root;
    for (const kind of kinds) {
      if (!branch.has(kind)) branch.set(kind, new Map());
      branch = branch.get(kind) as Branch<Value>;
    }
    return branch as Map<unknown, Value>;
  }
}
