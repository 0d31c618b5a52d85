// A probe makes its function longer, so V8 may no longer inline it, which has cost a chain of small helpers a fifth of its speed.
// A function that is made only once needs none. Right after it is made, its file enters it in the directory:
//
//   function blend(a, b) { … }            file.lanewiseList(0, () => [blend, () => [gain, Math]]);
//   Point.prototype.scale = function …    file.lanewiseList(Point.prototype.scale = function …, (made) => [made, () => [gain]]);
//   class Point { scale(k) { … } }        static { file.lanewiseList(this, (made) => [made.prototype.scale, () => [gain]]); }
//
// An entry takes as long as making 60 closures, so closures keep their probes. It would also keep a bundler from dropping
// its function, so only Node's hook makes any.

import type { AnyNode, Identifier, MethodDefinition, Property } from 'acorn';
import type { Additions } from './additions';
import { showsExports } from './exports';
import { isMadeOnce } from './once';
import { type AnyFunction, outsideListOf } from './probes';
import { isPlainValue } from './shapes';
import { childrenOf, type Tree } from './tree';
import { lastingFunctionIn } from './variables';

type Member = Property | MethodDefinition;

/** Whether it may become the argument of a call, with no change to the words of any error. */
function mayBeWrapped(tree: Tree, node: AnyNode): boolean {
  const parent = tree.parentOf(node);
  if (/^(Array|Sequence)Expression$/.test(parent.type)) return mayBeWrapped(tree, parent);
  return /^(ExpressionStatement|ExportDefaultDeclaration)$/.test(parent.type) || isPlainValue(tree, node);
}

/** The members of a class or an object whose place no later one could take. */
function lastingMembersOf(tree: Tree, owner: AnyNode): Set<AnyNode> {
  const byName = new Map<unknown, AnyNode>();
  for (const member of childrenOf(owner)) {
    if (member.type === 'SpreadElement') byName.clear();
    if (member.type !== 'Property' && member.type !== 'MethodDefinition') continue;
    const { key } = member;
    if (!member.computed) byName.set(key.type === 'Literal' ? key.value : (key as Identifier).name, member);
    else if (!/^Symbol\.\w+$/.test(tree.textOf(key)) || tree.referencesIn(key.start, key.end)[0].resolved)
      byName.clear();
  }
  return new Set(byName.values());
}

/** Where a statement may stand that names the functions of this declaration or block. */
const momentOf = (maker: AnyNode): number =>
  maker.type === 'VariableDeclaration'
    ? maker.end
    : (childrenOf(maker).find((each) => !('directive' in each)) as AnyNode).start;

/** The node that makes a function, and an expression that then gives that function. */
type Home = readonly [maker: AnyNode, path: string];

export class Directory {
  /** By the node that makes some functions, the path and the list of each. */
  readonly #entries = new Map<AnyNode, string[]>();
  readonly #lasting = new Map<AnyNode, Set<AnyNode>>();
  /** The name of what an expression or a class has made. */
  readonly #made: string;

  /** The file has no name that starts with `prefix`. */
  constructor(
    readonly tree: Tree,
    readonly prefix: string,
  ) {
    this.#made = `${prefix}p`;
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  /** False for a function that needs a probe. */
  add(node: AnyFunction): boolean {
    const home = isMadeOnce(this.tree, node) && this.#homeOf(node);
    if (!home) return false;
    const [[maker, path], list] = [home, outsideListOf(this.tree, node)];
    if (list && !this.#entries.has(maker)) this.#entries.set(maker, []);
    if (list) this.#entries.get(maker)?.push(path, list);
    return true;
  }

  #homeOf(node: AnyFunction): Home | undefined {
    const { tree } = this;
    const parent = tree.parentOf(node);
    if (node.type === 'FunctionDeclaration') return this.#homeByName(node, node);
    if (parent.type === 'VariableDeclarator') return this.#homeByName(node, parent);
    if (parent.type === 'Property' || parent.type === 'MethodDefinition') return this.#homeOfMember(parent as Member);
    const isAssigned =
      parent.type === 'AssignmentExpression' && parent.operator === '=' && !parent.left.type.endsWith('Pattern');
    return isAssigned && mayBeWrapped(tree, parent) ? [parent, this.#made] : undefined;
  }

  /** A declared function is there from the start of its block, and a variable's from the end of its statement. */
  #homeByName(node: AnyFunction, declaration: AnyNode): Home | undefined {
    const { tree } = this;
    const variable = tree.scopes
      .getDeclaredVariables(declaration as never)
      .find((each) => lastingFunctionIn(tree, each) === node);
    const maker = tree.ancestorsOf(declaration).find(({ type }) => !type.startsWith('Export')) as AnyNode;
    return variable && [maker, variable.name];
  }

  #homeOfMember(member: Member): Home | undefined {
    const { tree } = this;
    const [owner, name] = [tree.parentOf(member), tree.textOf(member.key)];
    const isPlain =
      !member.computed && /^(init|method)$/.test(member.kind) && /^(?!__proto__$)[a-z_$][\w$]*$/i.test(name);
    if (!this.#lasting.has(owner)) this.#lasting.set(owner, lastingMembersOf(tree, owner));
    if (!isPlain || !this.#lasting.get(owner)?.has(member)) return undefined;
    if (member.type === 'MethodDefinition') return [owner, `${this.#made}${member.static ? '' : '.prototype'}.${name}`];
    return mayBeWrapped(tree, owner) && !showsExports(tree, owner) ? [owner, `${this.#made}.${name}`] : undefined;
  }

  /** Must come after the probes. Each entry asks whether the file exists, as a guard does. */
  writeInto(additions: Additions): void {
    const [made, exists, list] = [this.#made, `typeof ${this.prefix}f === 'object'`, `${this.prefix}f.lanewiseList`];
    for (const [maker, entries] of this.#entries) {
      const entriesOf = `(${made}) => [${entries.join(', ')}]`;
      if (maker.type.endsWith('Expression'))
        this.#wrap(additions, maker, `(${exists} ? ${list} : (${made}) => ${made})(`, `, ${entriesOf})`);
      else if (maker.type === 'ClassBody')
        additions.insert(maker.start + 1, ` static { ${exists} && ${list}(this, ${entriesOf}); }`);
      else additions.insert(momentOf(maker), `; ${exists} && ${list}(0, ${entriesOf}); `);
    }
  }

  /** Brackets at either end of a statement would join it to a neighbour, where the file has no semicolons. */
  #wrap(additions: Additions, node: AnyNode, before: string, after: string): void {
    const statement = this.tree.ancestorsOf(node).find(({ type }) => /(Statement|Declaration)$/.test(type)) as AnyNode;
    const [isFirst, isLast] = [statement.start === node.start, statement.end === node.end];
    additions.wrap(node, isFirst ? `void ${before}` : before, isLast ? `${after};` : after);
  }
}
