// A probe makes its function longer, so V8 may no longer inline it, which has cost a chain of small helpers a fifth of its speed.
// The functions at the top of a file need none, since the file can hand over their outside values itself:
//
//   (f) => { switch (f) { case blend: return () => [gain, Math]; … } }
//
// That directory names them all, and would keep a bundler from dropping any. So only Node's hook makes one.

import type { AnyNode } from 'acorn';
import { type AnyFunction, outsideListOf } from './probes';
import type { Tree } from './tree';
import { blockOf, lastingFunctionIn } from './variables';

/** The name that stands for this function alone, from the top of the file and for good. */
function lastingNameOf(tree: Tree, node: AnyFunction): string | undefined {
  const declaration: AnyNode = node.type === 'FunctionDeclaration' ? node : tree.parentOf(node);
  const variable = tree.scopes
    .getDeclaredVariables(declaration as never)
    .find(({ scope }) => blockOf(scope).type === 'Program');
  return variable && lastingFunctionIn(tree, variable) === node ? variable.name : undefined;
}

export class Directory {
  /** A constant that has no value yet ends a search, so those come last, and in their order. */
  readonly #cases: [hoisted: string[], others: string[]] = [[], []];

  constructor(readonly tree: Tree) {}

  /** False for a function that needs a probe. */
  add(node: AnyFunction): boolean {
    const name = lastingNameOf(this.tree, node);
    const list = name && outsideListOf(this.tree, node);
    if (list) this.#cases[Number(node.type !== 'FunctionDeclaration')].push(`case ${name}: return ${list};`);
    return name !== undefined;
  }

  /** Undefined if it is empty. */
  textWith(parameter: string): string | undefined {
    const cases = this.#cases.flat().join(' ');
    return cases ? `(${parameter}) => { switch (${parameter}) { ${cases} } }` : undefined;
  }
}
