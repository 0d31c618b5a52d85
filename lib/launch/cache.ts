import type { Stored } from '../elements/stored';
import type { ArrayInput, Input } from '../formula/inputs';

export type Kind = Stored | Exclude<Input, ArrayInput>;

/** Holds a value for each list of kinds, and each variant of that. A kernel meets few, so a search beats a hash. */
export class Cache<Value> {
  readonly #kind: Kind | undefined;
  readonly #branches: Cache<Value>[] = [];
  readonly #variants: unknown[] = [];
  readonly #values: Value[] = [];

  constructor(readonly kinds: readonly Kind[] = []) {
    this.#kind = kinds.at(-1);
  }

  /** That of the lists which go on with `kind`. */
  after(kind: Kind): Cache<Value> {
    const branches = this.#branches;
    for (let i = 0; i < branches.length; i++) if (branches[i].#kind === kind) return branches[i];
    return branches[branches.push(new Cache([...this.kinds, kind])) - 1];
  }

  get(variant: unknown): Value | undefined {
    const variants = this.#variants;
    for (let i = 0; i < variants.length; i++) if (variants[i] === variant) return this.#values[i];
    return undefined;
  }

  add(variant: unknown, value: Value): Value {
    this.#variants.push(variant);
    this.#values.push(value);
    return value;
  }
}
