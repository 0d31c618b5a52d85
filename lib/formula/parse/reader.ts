// Where the reading of a formula stands. Expressions and statements hold each other, and meet here.

import type { AnyNode, Function as FunctionNode } from 'acorn';
import { LIMITS, type Operation, OUTSIDE, type Spot, type Term } from '../formula';
import { Flow } from './flow';
import { Journal } from './journal';
import type { Outside } from './outside';
import { pastLimit, type Refusal } from './refusal';
import type { Terms } from './terms';
import { AMBIGUOUS, type Reference, Scope, type Value, type Variable } from './values';

/** A call that is being inlined. The formula's own is the outermost. */
export interface Call {
  readonly caller: Call | undefined;
  readonly node: FunctionNode;
  /** The function, and those among its arguments. */
  readonly functions: readonly unknown[];
  readonly result: Variable;
}

export interface Place {
  readonly scope: Scope;
  readonly call: Call | undefined;
  /** The innermost one that turns at run time. */
  readonly loop: Term | undefined;
  readonly nesting: number;
}

/** How a loop had to be read, and the origins of the variables that it carried. A later reading starts there. */
export interface Lesson {
  /** A loop is `rolled` once unrolling it for a subscript's sake has failed. */
  way?: 'turning' | 'unrolled' | 'rolled';
  /** What has asked for it to be unrolled. */
  wish?: Refusal;
  readonly carried: Set<unknown>;
}

export interface Grammar {
  expression(reader: Reader, node: AnyNode): Value;
  statement(reader: Reader, node: AnyNode): void;
  /** Is told of each operator and built-in function that is applied, since some may throw. */
  operation(reader: Reader, term: Operation): void;
  /** Only a marked loop has this, since a formula is read before its types are known. */
  typeOf?(value: Value, at: AnyNode): string;
  /** A marked loop may know the answer of a test for equality. */
  settle?(test: Term): Term;
}

export class Reader {
  readonly journal = new Journal((count) => this.terms.step(count / 8));
  readonly flow: Flow;
  place: Place = { scope: new Scope(), call: undefined, loop: undefined, nesting: 0 };
  /** The parameters that have a numeric subscript or an array pattern somewhere, read or not. */
  readonly subscripted = new Set<number>();
  /** By loop. */
  readonly lessons = new Map<AnyNode, Lesson>();
  /** The terms of the loops that a subscript may have unrolled. */
  readonly unrollable = new Set<Term>();

  constructor(
    readonly terms: Terms,
    readonly outside: Outside,
    readonly grammar: Grammar,
  ) {
    this.flow = new Flow(terms, this.journal);
  }

  read(node: AnyNode): Value {
    return this.grammar.expression(this, node);
  }

  /** One that the formula's author wrote. */
  apply(operator: string, args: readonly Value[], at: Spot): Term {
    const term = this.terms.operation(operator, args, at);
    if (term.kind === 'operation') this.grammar.operation(this, term);
    return term;
  }

  /** Undefined or null, if that is what the call has there. In Arrow a null stays a reference, and acts as a column. */
  settled(reference: Reference): Value {
    const sort = this.outside.mayBeAbsent(reference) ? this.outside.sortOf(reference) : undefined;
    if (sort === 'undefined') return this.terms.undefined;
    return sort === 'null' && !this.terms.dialect.isOfArrow ? this.terms.null : reference;
  }

  /** Whether it is an outside object, table or function. */
  isOutsideObject(value: Value): boolean {
    return (
      value.kind === 'reference' &&
      value.parameter === OUTSIDE &&
      !['scalar', 'null'].includes(this.outside.sortOf(value))
    );
  }

  /** An assignment that the formula's author wrote. */
  write(variable: Variable, value: Value): void {
    this.journal.assign(variable, value);
    if (variable.alias) this.journal.assign(variable.alias, AMBIGUOUS);
  }

  run(node: AnyNode): void {
    this.grammar.statement(this, node);
  }

  at<Result>(changes: Partial<Place>, read: () => Result): Result {
    const outer = this.place;
    this.terms.step();
    const { scope = outer.scope, call = outer.call, loop = outer.loop, nesting = outer.nesting } = changes;
    this.place = { scope, call, loop, nesting };
    try {
      return read();
    } finally {
      this.place = outer;
    }
  }

  nested<Result>(read: () => Result): Result {
    if (this.place.nesting > LIMITS.nesting) throw pastLimit('nesting');
    return this.at({ nesting: this.place.nesting + 1 }, read);
  }

  inScope<Result>(read: () => Result): Result {
    return this.at({ scope: new Scope(this.place.scope) }, read);
  }

  /** A scope beside the present one, with new variables that have the same values. */
  copyOfScope(): Scope {
    const { parent, variables } = this.place.scope;
    const copy = new Scope(parent);
    for (const [name, { origin, access, value }] of variables)
      copy.variables.set(name, this.journal.create(origin, access, value));
    return copy;
  }

  /** A name that the scope has already, as a `var` may, stays what it is. */
  declare(name: string, origin: unknown, access: Variable['access'], value?: Value): void {
    const { variables } = this.place.scope;
    if (!variables.has(name)) variables.set(name, this.journal.create(origin, access, value));
  }
}
