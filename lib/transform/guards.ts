// Puts a guard in front of a loop, which itself stays as it is. `for (let i = 0; i < x.length; i++) total += x[i];` becomes, on one line:
//
//   { let r, due = typeof site === 'object' && --site.lanewise < 0;
//     for (let i = 0, g = due && site.look(x, i) && (r = site.run([i, x, total])) && (i = r[0], total = r[1]);
//          i < x.length; i++) total += x[i];
//     due && site.lanewiseStop(); }
//
// Lanes run some turns or all, and the loop goes on from there. The guard asks whether its site exists, so that the
// function's text still works in a worker. Its shape is what V8 pays least for:
//
// - An inner loop's guard waits for the outer site to wake it. Code that has never run costs nothing, and a call that has
//   makes V8 check the arrays again.
// - Where it can, it tells a short entry by itself, as trips.ts explains. That comes before the countdown, which costs more.
// - It makes no closure. A captured variable leaves its register, and any function within `for (let …)` slows each turn.
// - It hands over all values only for an entry that lanes may take. Until then, a scratch object need not even be allocated.

import type { AnyNode, ForStatement } from 'acorn';
import type { Candidate, Description, Estimate, Place } from '../loops/description';
import { TOO_SHORT } from '../loops/outcome';
import type { Additions } from './additions';
import { isBrief } from './counts';
import { untypedArrayIn } from './elements';
import type { Mark } from './marks';
import { type LoopNames, type Named, namesOfLoop } from './names';
import { recurrenceIn } from './recurrences';
import { obstacleIn } from './screen';
import { givesValue, type Shape, shapeOf } from './shapes';
import { contains, isFunction, isLoop, nodesIn, type Tree } from './tree';
import { hasCalls, tripTestOf } from './trips';

/** Without a power, a sum or a call, a loop has the same bits under either directive. */
const mayBeApproximate = (node: AnyNode): boolean =>
  node.type === 'CallExpression' ||
  (node.type === 'BinaryExpression' && node.operator === '**') ||
  (node.type === 'AssignmentExpression' &&
    (/^([-+]|\*\*)=$/.test(node.operator) || node.left.type !== 'MemberExpression' || !node.left.computed));

/** Tells the report of an entry that the site does not look at. Its value is false. */
const noteOf = (site: string): string => `(${site}.lanewiseIsNew = false)`;

const listOf = (named: readonly Named[]): string => `[${named.map(([, source]) => source).join(', ')}]`;

/** The texts with which a guard starts. */
interface Opening {
  readonly site: string;
  /** Whether the site exists, or for an inner loop, whether the outer one has woken it. */
  readonly gate: string;
  readonly look: string;
  readonly tripTest: string | undefined;
}

export class Guards {
  readonly descriptions: Description[] = [];
  /** What the turns of the loops that may be taken run. */
  readonly parts: AnyNode[] = [];
  /** The globals that they read. */
  readonly globals = new Set<string>();
  /** By loop, its site's number: for those that may be taken, and for all. */
  readonly #guarded = new Map<AnyNode, number>();
  readonly #listed = new Map<AnyNode, number>();

  /** The file has no name that starts with `prefix`. */
  constructor(
    readonly tree: Tree,
    readonly additions: Additions,
    readonly prefix: string,
    readonly placeOf: (node: AnyNode) => Place,
  ) {}

  /** An outer loop must come before those within it. */
  add(node: AnyNode, given: Shape | string, mark: Mark): void {
    const { tree } = this;
    const number = this.descriptions.length;
    const site = `${this.prefix}${number}`;
    if (isLoop(node)) this.#listed.set(node, number);
    const outer = this.#numberAround(node, this.#guarded);
    const gate = outer === undefined ? `typeof ${site} === 'object'` : `${this.prefix}${outer}w`;
    const place = this.placeOf(node);
    let statement = node.type === 'CallExpression' ? tree.parentOf(node) : node;
    const own: string[] = [];
    for (let label = tree.parentOf(statement); label.type === 'LabeledStatement'; label = tree.parentOf(statement)) {
      own.push(label.label.name);
      statement = label;
    }
    // Even an idle guard would cost such a loop up to a third of its speed.
    const around = this.#numberAround(node, this.#listed);
    const shape = around !== undefined && isBrief(node) ? TOO_SHORT : given;
    const names = typeof shape === 'string' ? shape : this.#namesOf(node, shape);
    if (typeof shape === 'string' || typeof names === 'string') {
      // Most calls of `map` and its kin are of plain arrays, and of no interest to the report.
      if (node.type === 'CallExpression') return;
      this.descriptions.push({ ...place, outer: around, reason: names as string });
      if (around === undefined) this.additions.wrap(statement, `{ ${gate} && ${noteOf(site)}; `, ' }');
      return;
    }

    const sizes: string[] = [];
    const isValue = givesValue(shape);
    const tried = names.others.filter(([name]) => !isValue || name === rootOf(tree, shape));
    const readable = [...names.sure, ...tried].map(([name]) => name);
    const count = shape.countBy((name): Estimate | undefined => {
      if (!readable.includes(name)) return undefined;
      return ['name', sizes.includes(name) ? sizes.indexOf(name) : sizes.push(name) - 1];
    });
    const isApproximate =
      mark === 'approximate' &&
      (shape.iteration === 'reduce' || nodesIn(shape.parts.at(-1) as AnyNode).some(mayBeApproximate));
    // An approximate loop's bits depend on whether it is taken, so its site alone decides that.
    const tripTest = isApproximate ? undefined : tripTestOf(node, readable, site);
    this.descriptions.push({
      ...place,
      outer,
      count,
      ...(tripTest && hasCalls(tree, node) && { hasCalls: true }),
      ...this.#describe(statement, shape, names, own),
      ...(isApproximate && { isApproximate }),
    });
    this.parts.push(...shape.parts);
    for (const name of names.globals) this.globals.add(name);
    if (isLoop(node)) this.#guarded.set(node, number);
    const look = `${site}.look(${sizes.join(', ')})`;
    if (!isValue) this.#guard(node, statement, { site, gate, look, tripTest }, names, shape.iteration !== undefined);
    else {
      const run = `${site}.run(${listOf(names.sure)}, () => ${listOf(names.others)})`;
      this.additions.wrap(
        node,
        `[${gate} && --${site}.lanewise < 0 && ${look} && ${run} || [`,
        `], ${gate} && ${site}.lanewiseStop()][0][0]`,
      );
    }
  }

  /** The number of the nearest among these loops that has the node in its body. */
  #numberAround(node: AnyNode, numbers: ReadonlyMap<AnyNode, number>): number | undefined {
    const hasNode = (each: AnyNode): boolean => numbers.has(each) && contains((each as ForStatement).body, node);
    return numbers.get(aroundOf(this.tree, node).find(hasNode) as AnyNode);
  }

  #namesOf(node: AnyNode, shape: Shape): LoopNames | string {
    const { parts, range, iteration } = shape;
    const bodies = parts.map((part) => (isFunction(part) ? part.body : part));
    const names = obstacleIn(this.tree, bodies, true) ?? namesOfLoop(this.tree, node, range, parts);
    if (typeof names === 'string') return names;
    const assignsArray = (name: string): boolean => name === rootOf(this.tree, shape) || givesValue(shape);
    if (iteration && names.written.some(assignsArray)) return 'it assigns its array';
    return recurrenceIn(this.tree, bodies, names.written) ?? untypedArrayIn(this.tree, node, shape, bodies) ?? names;
  }

  #describe(
    statement: AnyNode,
    { source, iteration }: Shape,
    { sure, others, globals, written, ...lists }: LoopNames,
    own: readonly string[],
  ): Omit<Candidate, 'line' | 'count'> {
    const labels = aroundOf(this.tree, statement).flatMap((outer) =>
      outer.type === 'LabeledStatement' ? outer.label.name : [],
    );
    return {
      source: own.map((label) => `${label}: `).join('') + source,
      names: [...[...sure, ...others].map(([name]) => name), ...globals],
      written,
      ...Object.fromEntries(Object.entries({ labels, ...lists }).filter(([, list]) => list.length > 0)),
      ...(this.tree.hasHiddenUses && written.length > 0 && { sharesWritten: true }),
      ...(iteration && { iteration }),
    };
  }

  /** A loop that `isWhole` is skipped once lanes have run it. */
  #guard(
    node: AnyNode,
    statement: AnyNode,
    { site, gate, look, tripTest }: Opening,
    { sure, others, written }: LoopNames,
    isWhole: boolean,
  ): void {
    const [due, results] = ['d', 'r'].map((letter) => this.prefix + letter);
    const assignments = written.map((name, i) => `${name} = ${results}[${i}]`);
    const countdown = `--${site}.lanewise < 0`;
    const isLong = tripTest ? `(${due} = (${tripTest} || ${noteOf(site)}) && ${countdown}) && ` : '';
    const taking = `${due} && ${isLong}${look} && (${results} = ${site}.run(${listOf([...sure, ...others])})) && (${[...assignments, 'true'].join(', ')})`;
    const hasInner = nodesIn(node, isFunction).some(
      (each) => each !== node && (isLoop(each) || (each.type === 'CallExpression' && shapeOf(this.tree, each))),
    );
    const guard = hasInner ? `(${taking} || (${site}w = ${gate} && ${site}.wakesInner, false))` : taking;
    const init = node.type === 'ForStatement' ? node.init : undefined;
    // A variable that has a value once keeps one. No minifier drops these reads, and they allocate nothing.
    const reads = others.map(([, source]) => `${source} !== ${site}`).join(' && ');
    // A trip is tested before the countdown, so the wait after a refusal needs one of its own.
    const wait = tripTest ? `${site}.lanewise > 0 ? !${site}.lanewise-- : ` : '';
    const trial = `if (${due}) try { ${due} = ${wait}${reads}; } catch { ${due} = ${site}.refuse(); } `;
    const head = `{ let ${results}, ${hasInner ? `${site}w = false, ` : ''}${due} = ${gate}${tripTest ? '' : ` && ${countdown}`}; ${others.length > 0 ? trial : ''}`;
    const [before, stop] = [
      isWhole ? `if (!(${guard})) ` : init ? '' : `${guard}; `,
      `${due} && ${site}.lanewiseStop();`,
    ];
    // A `try` may slow a loop a little, so only one that can jump past its end gets it.
    const mayJump = nodesIn(node, isFunction).some(
      (each) => each.type === 'ReturnStatement' || ('label' in each && each.type !== 'LabeledStatement' && each.label),
    );
    if (mayJump) this.additions.wrap(statement, `${head}try { ${before}`, `; } finally { ${stop} } }`);
    else this.additions.wrap(statement, head + before, `; ${stop} }`);
    // A `var` must not have the name of a `let` in a loop around it.
    const unused = init?.type === 'VariableDeclaration' ? `${this.prefix}${init.kind === 'var' ? 'v' : 'g'} = ` : '';
    if (init) this.additions.insert(init.end, `, ${unused}${guard}`);
  }
}

/** What lies around a node within its function, the innermost first. */
function aroundOf(tree: Tree, node: AnyNode): AnyNode[] {
  const around = tree.ancestorsOf(node);
  const home = around.findIndex((outer) => isFunction(outer) || outer.type === 'ClassBody');
  return around.slice(0, home < 0 ? undefined : home);
}

/** The name that the array of a loop over elements starts from. */
const rootOf = (tree: Tree, { parts }: Shape): string => tree.textOf(parts[0]).split(/[^\p{ID_Continue}$]/u)[0];
