// What an expression can be while a formula is read. Only terms are left at the end.

import type { CallExpression, Function as FunctionNode, NewExpression } from 'acorn';
import type { Stored } from '../../elements/stored';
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
  /** Of a typed array. */
  readonly type?: Stored | undefined;
  /** Whether a constructor has made it. */
  readonly isMade?: boolean;
  /** Whether a subscript that varies has written outside it. */
  readonly hasStrays: Variable;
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

/** A term is a subscript that varies. */
export type Key = string | number | Term;

/** An object or a function of the running program. Only a marked loop meets one, and lib/loops/ gives it its meaning. */
export interface Live {
  readonly kind: 'live';
  /** Whether its iterator gives what its subscripts do. */
  isSequence(): boolean;
  part(key: Key, at: Spot): Value;
  assign(key: Key, value: Value, at: Spot): void;
  call(self: Value | undefined, args: readonly Value[], at: CallExpression | NewExpression): Value;
}

export type Value =
  | Live
  | { readonly kind: 'string'; readonly text: string }
  | Term
  | Reference
  | Literal
  | Closure
  | Choice
  | Namespace
  | { readonly kind: 'builtin'; readonly name: string }
  | { readonly kind: 'unset' | 'null' | 'lost' | 'ambiguous' };

/** Of a variable that does not exist yet. No item can see it, so a choice may take its other way. */
export const UNSET: Value = { kind: 'unset' };
/** No lanes hold JavaScript's null. Arrow's is a term instead. */
export const NULL: Value = { kind: 'null' };
/** What an earlier turn of a loop left in a variable, if no lanes can carry that. */
export const LOST: Value = { kind: 'lost' };
/** What differs between sloppy and strict mode. A function's text does not say which of those it is in. */
export const AMBIGUOUS: Value = { kind: 'ambiguous' };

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

/** Whether a value, or some way of a choice, passes `test`. */
export const someWay = (value: Value, test: (way: Value) => boolean): boolean =>
  value.kind === 'choice' ? foldChoices(value, test, (_, a, b) => a || b) : test(value);

export interface Variable {
  value: Value;
  /** A frozen one is part of a literal that a loop has copied. An ambiguous one exists in sloppy mode only. */
  access: 'writable' | 'constant' | 'outside' | 'frozen' | 'ambiguous';
  /** The same for all that one place in the text makes. */
  readonly origin: unknown;
  /** In sloppy mode, a parameter and its entry of `arguments` are one variable. */
  alias?: Variable;
  /** Of one that the journal has not made: the loop in whose every turn it is another. */
  readonly loop?: Term | undefined;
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
