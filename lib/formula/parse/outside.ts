// The option `uses`: its text gives the outside names, and calling it gives their values.

import type { AnyNode, ArrayExpression } from 'acorn';
import { typeError } from '../../errors';
import { badFormula, LIMITS, OUTSIDE, pastLimit } from '../formula';
import { helperIn, isKernel, type List, readList, textOf } from '../helpers';
import { literalIn } from './build-tools';
import { bytesIn, readSyntax, type Syntax, withoutParentheses } from './syntax';
import { type Closure, type Reference, Scope, type Value } from './values';

/** What an expression gives in the end. Coverage tools put their counters before that, and compilers a `0,`. */
function outcomeOf(node: AnyNode | null | undefined): AnyNode | undefined {
  const inner = node ? withoutParentheses(node) : undefined;
  if (inner?.type === 'BlockStatement') return outcomeOf(inner.body.at(-1));
  if (inner?.type === 'ReturnStatement') return outcomeOf(inner.argument);
  return inner?.type === 'SequenceExpression' ? outcomeOf(inner.expressions.at(-1)) : inner;
}

function entriesOf(list: List): ArrayExpression['elements'] {
  const { node, text } = readSyntax(textOf(list));
  const array = outcomeOf(node.body);
  if (array?.type === 'ArrayExpression' && !array.elements.some((entry) => entry?.type === 'SpreadElement'))
    return array.elements;
  throw badFormula(text, node.body, 'uses must return an array literal of names, as in () => [gain, table]');
}

/** `['a', 'b']` for `a.b`. Undefined for anything else, such as a constant that a build tool has written out. */
function pathOf(given: AnyNode | null): string[] | undefined {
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

export class Outside {
  readonly lists: List[] = [];
  /** What each gave when the formula was read. Only functions and shapes are kept from that. */
  readonly #values: (readonly unknown[])[] = [];
  readonly #closures = new Map<unknown, Closure>();
  #bytes = 0;

  closureFrom({ node, text }: Syntax, lists: readonly List[], isHelper: boolean): Closure {
    this.#bytes += bytesIn(text.slice(2));
    if (this.#bytes > LIMITS.bytes) throw pastLimit('bytes');
    const names = new Map<string, Value>();
    for (const list of lists) this.#addNames(names, list);
    const scope = new Scope(undefined, isHelper);
    for (const [name, value] of names) scope.variables.set(name, { value, access: 'outside', origin: name });
    return { kind: 'function', node, scope };
  }

  #addNames(names: Map<string, Value>, list: List): void {
    const entries = entriesOf(list);
    if (!this.lists.includes(list)) this.#values[this.lists.push(list) - 1] = readList(list);
    for (const [i, entry] of entries.entries()) {
      const path = pathOf(entry) ?? [];
      let members: Map<string, Value> | undefined = names;
      for (const [depth, key] of path.entries()) {
        const name = path.slice(0, depth + 1).join('.');
        const keys = [`${this.lists.indexOf(list)}`, `${i}`];
        if (depth + 1 === path.length) members?.set(key, { kind: 'reference', name, parameter: OUTSIDE, keys });
        else if (!members?.has(key)) members?.set(key, { kind: 'namespace', name, members: new Map() });
        const owner: Value | undefined = members?.get(key);
        members = owner?.kind === 'namespace' ? owner.members : undefined;
      }
    }
  }

  /** Undefined for an argument, which is not known yet. */
  peek({ parameter, keys }: Reference): unknown {
    if (parameter !== OUTSIDE) return undefined;
    return keys.reduce((owner: unknown, key) => (owner as Record<string, unknown> | undefined)?.[key], this.#values);
  }

  /** The function that `reference` names, if it is one. */
  functionOf(reference: Reference): Value | undefined {
    const given = this.peek(reference);
    if (typeof given !== 'function') return undefined;
    if (isKernel(given))
      throw typeError(
        'vectorize',
        `${reference.name} is a kernel, which is no helper; list its formula instead, or helper(formula, { uses })`,
      );
    const { source, lists } = helperIn(given);
    const text = textOf(source);
    const [, native] = /^function (\w+)\(\) \{\s*\[native code\]/.exec(text) ?? [];
    if (native) {
      const owner = Object.entries({ Math, Number }).find(([, object]) => Reflect.get(object, native) === source);
      return { kind: 'builtin', name: owner ? `${owner[0]}.${native}` : native };
    }
    if (!this.#closures.has(given)) this.#closures.set(given, this.closureFrom(readSyntax(text), lists, true));
    return this.#closures.get(given);
  }
}
