// A file's syntax tree, with each node's parent, and with what each name refers to.

import { type AnyNode, type Function as FunctionNode, type Program, parse } from 'acorn';
import { analyze, type Reference, type ScopeManager } from 'eslint-scope';

export type { Reference };
export type Variable = NonNullable<Reference['resolved']>;
export type Scope = Reference['from'];

/** A stretch of the text. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === 'string';

export const isFunction = (node: AnyNode): node is AnyNode & FunctionNode =>
  /^(Arrow)?Function(Expression|Declaration)$/.test(node.type);
export const isLoop = ({ type }: AnyNode): boolean => /^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(type);
export const contains = (outer: Range, inner: { start: number }): boolean =>
  inner.start >= outer.start && inner.start < outer.end;
export const spotOf = (reference: Reference): AnyNode => reference.identifier as unknown as AnyNode;

/** Where a node stands among all of its file's. Those within it follow it, up to `end`. */
interface Standing {
  readonly parent: AnyNode | undefined;
  readonly all: readonly AnyNode[];
  readonly index: number;
  end: number;
}

/** A map by node would take a fifth of the transform's time. */
const STANDING = Symbol('standing');
const standingOf = (node: AnyNode): Standing => (node as unknown as { [STANDING]: Standing })[STANDING];

function list(node: AnyNode, parent: AnyNode | undefined, all: AnyNode[]): void {
  const standing = { parent, all, index: all.push(node) - 1, end: 0 };
  for (const key in node) {
    const value: unknown = node[key as keyof AnyNode];
    if (typeof value !== 'object' || key === 'range') continue;
    if (isNode(value)) list(value, node, all);
    else if (Array.isArray(value)) for (const each of value) if (isNode(each)) list(each, node, all);
  }
  standing.end = all.length;
  (node as unknown as Record<symbol, Standing>)[STANDING] = standing;
}

/** `root` and all within it, each before its children. The search does not go into a node that `isEnd`. */
export function nodesIn(root: AnyNode, isEnd?: (node: AnyNode) => boolean): AnyNode[] {
  const { all, index, end } = standingOf(root);
  if (!isEnd) return all.slice(index, end);
  const nodes = [root];
  for (let i = index + 1; i < end; i = isEnd(all[i]) ? standingOf(all[i]).end : i + 1) nodes.push(all[i]);
  return nodes;
}

export const childrenOf = (node: AnyNode): AnyNode[] => nodesIn(node, () => true).slice(1);

function parseAs(code: string, sourceType: 'module' | 'script'): Program | undefined {
  try {
    const isScript = sourceType === 'script';
    return parse(code, {
      ecmaVersion: 'latest',
      sourceType,
      ranges: true,
      allowReturnOutsideFunction: isScript,
    });
  } catch {
    return undefined;
  }
}

export class Tree {
  /** Each comes before its children. */
  readonly nodes: AnyNode[] = [];
  readonly scopes: ScopeManager;
  /** Whether `with` or `eval` may reach a variable unseen. */
  readonly hasHiddenUses: boolean;
  #lineStarts: number[] | undefined;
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
    list(program, undefined, this.nodes);
    this.hasHiddenUses = this.scopes.scopes.some(({ type }) => type === 'with') || this.usesGlobal('eval');
  }

  /** Undefined if the text does not parse. Unless it `isModule`, it is first taken for CommonJS. */
  static of(code: string, isModule: boolean): Tree | undefined {
    const program = (isModule ? undefined : parseAs(code, 'script')) ?? parseAs(code, 'module');
    try {
      return program && new Tree(code, program);
    } catch (error) {
      // A tree may be deeper than the stack.
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  textOf({ start, end }: AnyNode): string {
    return this.code.slice(start, end);
  }

  parentOf(node: AnyNode): AnyNode {
    return standingOf(node).parent as AnyNode;
  }

  /** The innermost comes first. */
  ancestorsOf(node: AnyNode): AnyNode[] {
    const ancestors: AnyNode[] = [];
    for (let outer = standingOf(node).parent; outer; outer = standingOf(outer).parent) ancestors.push(outer);
    return ancestors;
  }

  usesGlobal(...names: string[]): boolean {
    return this.#references.some(({ resolved, identifier }) => !resolved && names.includes(identifier.name));
  }

  referencesIn(start: number, end: number): Reference[] {
    const all = this.#references;
    const [first, last] = [start, end].map((position) =>
      countWhile(all.length, (i) => spotOf(all[i]).start < position),
    );
    return all.slice(first, last);
  }

  positionOf({ start }: AnyNode): { line: number; column: number } {
    this.#lineStarts ??= [
      0,
      ...Array.from(this.code.matchAll(/\r\n?|[\n\u2028\u2029]/g), (end) => end.index + end[0].length),
    ];
    const starts = this.#lineStarts;
    const line = countWhile(starts.length, (i) => starts[i] <= start);
    return { line, column: start - starts[line - 1] };
  }
}

/** `holds` is true of some first positions, and of no later one. */
function countWhile(length: number, holds: (position: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
