// A formula's variables. Both ways of a branch are read, so each has its assignments recorded and then undone.

import { UNSET, type Value } from './values';

export interface Variable {
  value: Value;
  readonly isConstant: boolean;
}

export type Changes = Map<Variable, Value>;

export class Variables {
  readonly #scopes: Map<string, Variable>[] = [new Map()];
  #undo: Changes = new Map();

  declare(name: string, isConstant: boolean): void {
    const scope = this.#scopes.at(-1) as Map<string, Variable>;
    if (!scope.has(name)) scope.set(name, { value: UNSET, isConstant });
  }

  find(name: string): Variable | undefined {
    return this.#scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  assign(variable: Variable, value: Value): void {
    if (!this.#undo.has(variable)) this.#undo.set(variable, variable.value);
    variable.value = value;
  }

  inScope<Result>(read: () => Result): Result {
    this.#scopes.push(new Map());
    const result = read();
    for (const variable of this.#scopes.pop()?.values() ?? []) this.#undo.delete(variable);
    return result;
  }

  /** What `read` returns and assigns. The variables are left as they were. */
  tentatively<Result>(read: () => Result): [Result, Changes] {
    const outer = this.#undo;
    this.#undo = new Map();
    const result = read();
    const changes: Changes = new Map();
    for (const [variable, before] of this.#undo) {
      changes.set(variable, variable.value);
      variable.value = before;
    }
    this.#undo = outer;
    return [result, changes];
  }
}
