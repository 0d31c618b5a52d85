// What an expression can be while a formula is read. Only terms are left at the end.

import type { Function as FunctionNode } from 'acorn';
import type { Spot, Term } from '../formula';

/** An argument or an outside value, or a part of one. Its use decides whether it is a number, an item or an object. */
export interface Reference {
  readonly kind: 'reference';
  readonly name: string;
  readonly parameter: number;
  readonly keys: readonly string[];
  /** A last subscript, as in `p[2]`. It is a component or a table's entry, unless a further key follows. */
  readonly index?: number;
}

/** An array or an object of the formula's own. Each part is a variable, which all that hold the literal share. */
export interface Literal {
  readonly kind: 'array' | 'object';
  readonly parts: ReadonlyMap<string, Variable>;
}

export interface Closure {
  readonly kind: 'function';
  readonly node: FunctionNode;
  readonly scope: Scope;
}

/** `condition ? a : b` of values that are no terms. Whatever is done with it is done with both ways. */
export interface Choice {
  readonly kind: 'choice';
  readonly condition: Term;
  readonly ways: readonly [Value, Value];
  readonly at: Spot;
}

/** The start of some entries of `uses`, as `utils_1` is of `utils_1.gain`. */
export interface Namespace {
  readonly kind: 'namespace';
  readonly name: string;
  readonly members: Map<string, Value>;
}

export type Value =
  | Term
  | Reference
  | Literal
  | Closure
  | Choice
  | Namespace
  | { readonly kind: 'builtin'; readonly name: string }
  | { readonly kind: 'unset' | 'null' | 'lost' };

/** Of a variable that does not exist yet. No item can see it, so a choice may take its other way. */
export const UNSET: Value = { kind: 'unset' };
export const NULL: Value = { kind: 'null' };
/** What an earlier turn of a loop left in a variable, if no lanes can carry that. */
export const LOST: Value = { kind: 'lost' };

export const isTerm = (value: Value): value is Term =>
  value.kind === 'constant' || value.kind === 'input' || value.kind === 'operation';
export const isLiteral = (value: Value): value is Literal => value.kind === 'array' || value.kind === 'object';

/**
 * Maps the ways of a choice, and of the choices among those, and joins the results. It takes each once, and without
 * recursion, since every `if` of a long formula can add one. `known` may have some results already.
 */
export function foldChoices<Result>(
  value: Value,
  map: (way: Value) => Result,
  join: (choice: Choice, a: Result, b: Result) => Result,
  known = new Map<Value, Result>(),
): Result {
  const pending = [value];
  for (let next = pending.at(-1); next; next = pending.at(-1)) {
    const way = next.kind === 'choice' && next.ways.find((each) => !known.has(each));
    if (way) pending.push(way);
    else if (!known.has(pending.pop() as Value))
      known.set(
        next,
        next.kind === 'choice'
          ? join(next, known.get(next.ways[0]) as Result, known.get(next.ways[1]) as Result)
          : map(next),
      );
  }
  return known.get(value) as Result;
}

export interface Variable {
  value: Value;
  /** A frozen one is part of a literal that a loop has copied. */
  access: 'writable' | 'constant' | 'outside' | 'frozen';
  /** The same for all that one place in the text makes. */
  readonly origin: unknown;
}

export class Scope {
  readonly variables = new Map<string, Variable>();

  /** The outermost one has the outside names. It says whether they are a helper's. */
  constructor(
    readonly parent?: Scope,
    readonly isOfHelper: boolean = parent?.isOfHelper ?? false,
  ) {}

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name);
  }
}
