// Assignments. Both ways of a branch are read, so each assignment is recorded, and can be undone.

import { UNSET, type Value, type Variable } from './values';

export type Changes = Map<Variable, Value>;

export class Journal {
  /** By origin. */
  readonly newest = new Map<unknown, Variable>();
  readonly #entries: [Variable, before: Value][] = [];

  constructor(readonly step: (count: number) => void) {}

  get mark(): number {
    return this.#entries.length;
  }

  create(origin: unknown, access: Variable['access'], value = UNSET): Variable {
    const variable = { value: UNSET, access, origin };
    this.newest.set(origin, variable);
    this.assign(variable, value);
    return variable;
  }

  assign(variable: Variable, value: Value): void {
    if (value === variable.value) return;
    this.#entries.push([variable, variable.value]);
    variable.value = value;
  }

  apply(changes: Changes): void {
    for (const [variable, value] of changes) this.assign(variable, value);
  }

  since(mark: number): Changes {
    this.step(this.mark - mark);
    return new Map(this.#entries.slice(mark).map(([variable]) => [variable, variable.value]));
  }

  /** Gives what it has undone. */
  undo(mark: number): Changes {
    const changes = this.since(mark);
    for (const [variable, before] of this.#entries.splice(mark).reverse()) variable.value = before;
    return changes;
  }
}
