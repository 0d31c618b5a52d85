// A file's syntax tree, with each node's parent, and with what each name refers to.

import { type AnyNode, type Function as FunctionNode, type Program, parse } from 'acorn';
import { analyze, type Reference, type ScopeManager } from 'eslint-scope';

export type { Reference };
export type Variable = NonNullable<Reference['resolved']>;
export type Scope = Reference['from'];

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === 'string';

export const isFunction = (node: AnyNode): node is AnyNode & FunctionNode =>
  /^(Arrow)?Function(Expression|Declaration)$/.test(node.type);
export const isLoop = ({ type }: AnyNode): boolean => /^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(type);
export const contains = (outer: { start: number; end: number }, inner: { start: number }): boolean =>
  inner.start >= outer.start && inner.start < outer.end;
export const spotOf = (reference: Reference): AnyNode => reference.identifier as unknown as AnyNode;

export function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const value of Object.values(node)) {
    if (isNode(value)) children.push(value);
    else if (Array.isArray(value)) for (const each of value) if (isNode(each)) children.push(each);
  }
  return children;
}

/** `root` and all within it, each before its children. The search does not go into a node that `isEnd`. */
export function nodesIn(root: AnyNode, isEnd?: (node: AnyNode) => boolean): AnyNode[] {
  const nodes = [root];
  for (const node of nodes)
    if (node === root || !isEnd?.(node)) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

function parseAs(code: string, sourceType: 'module' | 'script'): Program | undefined {
  try {
    const isScript = sourceType === 'script';
    return parse(code, {
      ecmaVersion: 'latest',
      sourceType,
      ranges: true,
      locations: true,
      allowReturnOutsideFunction: isScript,
    });
  } catch {
    return undefined;
  }
}

export class Tree {
  /** Each comes before its children. */
  readonly nodes: AnyNode[];
  readonly scopes: ScopeManager;
  /** Whether `with` or `eval` may reach a variable unseen. */
  readonly hasHiddenUses: boolean;
  readonly #parents = new Map<AnyNode, AnyNode>();
  /** In the order of the text. */
  readonly #references: Reference[];

  private constructor(
    readonly code: string,
    readonly program: Program,
  ) {
    const { sourceType } = program;
    this.scopes = analyze(program as never, {
      ecmaVersion: 2026,
      sourceType,
      nodejsScope: sourceType === 'script',
      ignoreEval: true,
      fallback: 'iteration',
    });
    this.#references = this.scopes.scopes
      .flatMap(({ references }) => references)
      .sort((a, b) => spotOf(a).start - spotOf(b).start);
    this.nodes = [program];
    for (const node of this.nodes) {
      for (const child of childrenOf(node)) {
        this.nodes.push(child);
        this.#parents.set(child, node);
      }
    }
    this.hasHiddenUses = this.scopes.scopes.some(({ type }) => type === 'with') || this.usesGlobal('eval');
  }

  /** Undefined if the text does not parse. Unless it `isModule`, it is first taken for CommonJS. */
  static of(code: string, isModule: boolean): Tree | undefined {
    const program = (isModule ? undefined : parseAs(code, 'script')) ?? parseAs(code, 'module');
    return program && new Tree(code, program);
  }

  textOf({ start, end }: AnyNode): string {
    return this.code.slice(start, end);
  }

  parentOf(node: AnyNode): AnyNode {
    return this.#parents.get(node) as AnyNode;
  }

  /** The innermost comes first. */
  ancestorsOf(node: AnyNode): AnyNode[] {
    const ancestors: AnyNode[] = [];
    for (let outer = this.#parents.get(node); outer; outer = this.#parents.get(outer)) ancestors.push(outer);
    return ancestors;
  }

  usesGlobal(...names: string[]): boolean {
    return this.#references.some(({ resolved, identifier }) => !resolved && names.includes(identifier.name));
  }

  referencesIn(start: number, end: number): Reference[] {
    const all = this.#references;
    const firstFrom = (position: number): number => {
      let [low, high] = [0, all.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (spotOf(all[middle]).start < position) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    return all.slice(firstFrom(start), firstFrom(end));
  }
}
