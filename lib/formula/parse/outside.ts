// What lies outside the formula's text. The text of the option `uses` gives the outside names, and calling it gives their
// values. Whatever the parser learns of those or of the arguments is noted, so that each later call can be held against it.

import type { AnyNode, ArrayExpression } from 'acorn';
import { type Assumption, type Dialect, idOf, LIMITS, type ListPlace, OUTSIDE, type Path, type Spot } from '../formula';
import { builtinNameOf, Given } from '../given';
import { helperIn, isKernel, type List } from '../helpers';
import { literalIn } from './build-tools';
import { pastLimit, Refusal } from './refusal';
import { bytesIn, readSyntax, type Syntax, withoutParentheses } from './syntax';
import { type Closure, type Reference, Scope, type Value } from './values';

/** What an expression gives in the end. Coverage tools put their counters before that, and compilers a `0,`. */
function outcomeOf(node: AnyNode | null | undefined): AnyNode | undefined {
  const inner = node ? withoutParentheses(node) : undefined;
  if (inner?.type === 'BlockStatement') return outcomeOf(inner.body.at(-1));
  if (inner?.type === 'ReturnStatement') return outcomeOf(inner.argument);
  return inner?.type === 'SequenceExpression' ? outcomeOf(inner.expressions.at(-1)) : inner;
}

export function entriesOf(list: List): ArrayExpression['elements'] {
  const { node, text } = readSyntax(list);
  const { body, params } = node;
  // A name that the list declares itself, or that depends on a branch, would not be the formula's.
  const before = body.type === 'BlockStatement' ? body.body.slice(0, -1) : [];
  const isPlain = params.length === 0 && before.every(({ type }) => type === 'ExpressionStatement');
  const array = outcomeOf(body);
  if (isPlain && array?.type === 'ArrayExpression' && !array.elements.some((entry) => entry?.type === 'SpreadElement'))
    return array.elements;
  throw new Refusal('uses must return an array literal of names, as in () => [gain, table]', body, text);
}

/** `['a', 'b']` for `a.b`. Undefined for anything else, such as a constant that a build tool has written out. */
export function pathOf(given: AnyNode | null): string[] | undefined {
  const node = outcomeOf(given);
  if (node?.type === 'Identifier') return [node.name];
  if (node?.type === 'ThisExpression') return ['this'];
  if (node?.type !== 'MemberExpression') return undefined;
  const [owner, key] = [pathOf(node.object), node.computed ? literalIn(node.property) : keyOf(node.property)];
  return owner && key !== undefined ? [...owner, `${key}`] : undefined;
}

/** Of a property that is not computed. */
export const keyOf = (node: AnyNode): string =>
  node.type === 'Identifier' ? node.name : node.type === 'PrivateIdentifier' ? `#${node.name}` : `${literalIn(node)}`;

/** What a reading of the formula has found out about its arguments, each by its id. A later one starts from there. */
export class Findings {
  /** Those that it tests for null or undefined, and that are one of those. */
  readonly absent = new Set<string>();
  /** Those of which it reads parts or entries. */
  readonly owners = new Set<string>();
  /** Those that this reading has taken for numbers in a condition. */
  readonly tested = new Set<string>();

  /** Whether it has taken one for a number, as in `row ? row[i] : 0`, before a part showed it to be none. */
  get hasMistakenOwner(): boolean {
    return [...this.tested].some((id) => this.owners.has(id));
  }
}

export class Outside {
  readonly lists: (List | ListPlace)[] = [];
  readonly assumptions: Assumption[] = [];
  readonly #given: Given;
  readonly #sorts = new Map<string, string>();
  readonly #closures = new Map<unknown, Closure>();
  /** The functions whose lists have been looked up. */
  readonly #known = new Set<string>();
  #bytes = 0;

  constructor(
    fn: string,
    { hasColumns }: Dialect,
    args: readonly unknown[] | undefined,
    readonly findings = new Findings(),
  ) {
    this.#given = new Given(fn, this.lists, args, hasColumns);
  }

  closureFrom({ node, text }: Syntax, places: readonly (List | ListPlace)[], isHelper: boolean): Closure {
    this.#bytes += bytesIn(text.slice(2));
    if (this.#bytes > LIMITS.bytes) throw pastLimit('bytes');
    const names = new Map<string, Value>();
    for (const place of places) this.#addNames(names, place);
    const scope = new Scope(undefined, isHelper);
    for (const [name, value] of names) scope.variables.set(name, { value, access: 'outside', origin: name });
    return { kind: 'function', node, scope };
  }

  #numberOf(place: List | ListPlace): number {
    const given = this.#given;
    const list = this.lists.findIndex((known) => given.listAt(known) === given.listAt(place));
    if (list < 0) return this.lists.push(place) - 1;
    if (typeof place !== 'function') this.assumptions.push({ place, list });
    return list;
  }

  #addNames(names: Map<string, Value>, place: List | ListPlace): void {
    const [entries, list] = [entriesOf(this.#given.listAt(place)), this.#numberOf(place)];
    for (const [i, entry] of entries.entries()) {
      const path = pathOf(entry) ?? [];
      let members: Map<string, Value> | undefined = names;
      for (const [depth, key] of path.entries()) {
        const name = path.slice(0, depth + 1).join('.');
        const keys = [`${list}`, `${i}`];
        if (depth + 1 === path.length) members?.set(key, { kind: 'reference', name, parameter: OUTSIDE, keys });
        else if (!members?.has(key)) members?.set(key, { kind: 'namespace', name, members: new Map() });
        const owner: Value | undefined = members?.get(key);
        members = owner?.kind === 'namespace' ? owner.members : undefined;
      }
    }
  }

  /** The formula is good only for calls that have this sort there. given.ts explains the sorts. */
  sortOf({ parameter, keys }: Path): string {
    const id = idOf({ parameter, keys });
    if (!this.#sorts.has(id)) {
      const sort = this.#given.sortAt({ parameter, keys });
      this.#sorts.set(id, sort);
      this.assumptions.push({ parameter, keys, sort });
      if (parameter !== OUTSIDE && sort !== 'present') this.findings.absent.add(id);
    }
    return this.#sorts.get(id) as string;
  }

  /** An argument that the formula never tests must be there, so that a misspelt key is an error. */
  mayBeAbsent(path: Path): boolean {
    return path.parameter === OUTSIDE || this.findings.absent.has(idOf(path));
  }

  noteOwner(reference: Reference): void {
    if (reference.parameter >= 0) this.findings.owners.add(idOf(reference));
  }

  /** For a condition: whether it is an argument with parts, and so truthy if it is there. */
  isOwner(reference: Reference): boolean {
    if (reference.parameter < 0 || reference.index !== undefined) return false;
    const isOwner = this.findings.owners.has(idOf(reference));
    if (isOwner) this.sortOf(reference);
    else this.findings.tested.add(idOf(reference));
    return isOwner;
  }

  /** For messages only, since no later call is held to it. */
  peek(path: Path): unknown {
    return this.#given.valueAt(path);
  }

  /** For messages too: whether some list has an object. */
  get listsObjects(): boolean {
    return this.#given.outside.flat().some((value) => typeof value === 'object' && !ArrayBuffer.isView(value));
  }

  /** The function that `reference` names, if it is one. */
  functionOf(reference: Reference, at: Spot): Value | undefined {
    if (reference.parameter !== OUTSIDE) return undefined;
    this.sortOf(reference);
    const given = this.peek(reference);
    if (typeof given !== 'function') return undefined;
    if (isKernel(given))
      throw new Refusal(
        `${reference.name} is a kernel, which is no helper; list its formula instead, or helper(formula, { uses })`,
        at,
      );
    const { source, lists } = helperIn(given);
    const name = builtinNameOf(source);
    if (name) return { kind: 'builtin', name };
    const places = lists.map((_, position) => ({ keys: reference.keys, position }));
    if (!this.#closures.has(given)) this.#closures.set(given, this.closureFrom(readSyntax(source), places, true));
    else if (!this.#known.has(idOf(reference))) for (const place of places) this.#numberOf(place);
    this.#known.add(idOf(reference));
    return this.#closures.get(given);
  }
}
