// What an expression can be while a formula is read, and the terms that come of it.

import { badFormula, type Constant, LIMITS, LITERAL, pastLimit, type Source, type Spot, type Term } from '../formula';
import { CONSTANTS } from '../operators';

/** An argument, or a part of one. How the formula uses it decides whether it is a number, an item or an object. */
export interface Reference {
  readonly kind: 'reference';
  readonly name: string;
  readonly parameter: number;
  readonly keys: readonly string[];
}

export type Value =
  | Term
  | Reference
  | { readonly kind: 'list'; readonly items: readonly Value[] }
  | { readonly kind: 'builtin'; readonly name: string }
  | { readonly kind: 'unset' };

export const UNSET: Value = { kind: 'unset' };

const NO_NUMBER = {
  list: 'an array cannot be used as a number; return it, or take it apart',
  builtin: 'this is no number; call it, or use one of its constants',
  unset: 'this has no value on some path; give it one first',
};

/** Makes terms, and holds them to the limits. */
export class Terms {
  readonly all: Term[] = [];
  readonly sources: Source[] = [];
  readonly #inputs = new Map<string, Term>();
  #operations = 0;

  constructor(
    readonly text: string,
    readonly allowsStrings: boolean,
  ) {}

  refuse(at: Spot, problem: string): never {
    throw badFormula(this.text, at, problem);
  }

  constant(value: Constant): Term {
    return this.#add({ kind: 'constant', value });
  }

  literal(value: unknown, at: Spot): Value {
    if (['number', 'bigint', 'boolean'].includes(typeof value)) return this.constant(value as Constant);
    if (!this.allowsStrings) return this.refuse(at, 'only numbers and booleans can be in a formula');
    if (typeof value !== 'string') return this.refuse(at, 'only numbers, booleans and strings can be in a formula');
    return this.termOf({ kind: 'reference', name: JSON.stringify(value), parameter: LITERAL, keys: [value] }, at);
  }

  operation(operator: string, args: readonly Value[], at: Spot): Term {
    if (++this.#operations > LIMITS.operations) throw pastLimit('operations');
    return this.#add({ kind: 'operation', operator, args: args.map((arg) => this.termOf(arg, at)), at });
  }

  termOf(value: Value, at: Spot): Term {
    if (value.kind === 'reference') return this.#input(value, undefined, at);
    return value.kind in NO_NUMBER ? this.refuse(at, NO_NUMBER[value.kind as 'list']) : (value as Term);
  }

  builtin(name: string): Value {
    const value = CONSTANTS.get(name);
    return value === undefined ? { kind: 'builtin', name } : this.constant(value);
  }

  /** `owner[key]`. */
  member(owner: Value, key: string | number, at: Spot): Value {
    if (owner.kind === 'builtin') return this.builtin(owner.name === 'globalThis' ? `${key}` : `${owner.name}.${key}`);
    if (owner.kind === 'list' && typeof key === 'number' && key < owner.items.length) return owner.items[key];
    if (owner.kind !== 'reference')
      return this.refuse(at, `there is no ${key} in this; only an argument or an array has parts`);
    if (typeof key === 'number') return this.#input(owner, key, at);
    return { ...owner, name: key, keys: [...owner.keys, key] };
  }

  /** `condition ? a : b`, for any two values of one shape. */
  choose(condition: Value, a: Value, b: Value, at: Spot): Value {
    if (a === b) return a;
    if (a === UNSET || b === UNSET) return UNSET;
    if (a.kind !== 'list' && b.kind !== 'list') return this.operation('?:', [condition, a, b], at);
    if (a.kind !== 'list' || b.kind !== 'list' || a.items.length !== b.items.length)
      return this.refuse(at, 'the two ways differ in their number of components; give both as many');
    return { kind: 'list', items: a.items.map((item, i) => this.choose(condition, item, b.items[i], at)) };
  }

  /** The position of the source that `reference` names, which is read whole or by components, and never both. */
  sourceOf({ name, parameter, keys }: Reference, hasComponents: boolean, at: Spot): number {
    const path = keys.join('\0');
    let index = this.sources.findIndex((source) => source.parameter === parameter && source.keys.join('\0') === path);
    if (index < 0) index = this.sources.push({ name, parameter, keys, components: hasComponents ? 0 : undefined }) - 1;
    if (this.sources.length > LIMITS.inputs) throw pastLimit('inputs');
    if (hasComponents !== (this.sources[index].components !== undefined))
      this.refuse(at, `${name} is used both as a number and by its components; take it apart with a pattern`);
    return index;
  }

  #input(reference: Reference, component: number | undefined, at: Spot): Term {
    const source = this.sourceOf(reference, component !== undefined, at);
    const key = `${source} ${component}`;
    if (!this.#inputs.has(key)) this.#inputs.set(key, this.#add({ kind: 'input', source, component: component ?? 0 }));
    if (this.#inputs.size > LIMITS.inputs) throw pastLimit('inputs');
    return this.#inputs.get(key) as Term;
  }

  #add(term: Term): Term {
    this.all.push(term);
    return term;
  }
}
