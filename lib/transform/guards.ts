// Puts a guard in front of a loop, which itself stays as it is. For `for (let i = 0; i < n; i++) total += x[i];` that is:
//
//   { let r; for (let i = 0, g = typeof site === 'object' && --site.lanewise < 0
//                               && (r = site.run([i, n, total, x])) && (i = r[0], total = r[1]); i < n; i++) total += x[i];
//     typeof site === 'object' && site.isTimed && site.stop(); }
//
// Lanes run some turns or all, and the loop goes on from there. The guard passes values, since a closure over a variable
// would slow the loop itself. It asks whether the site exists, so that the function's text still works in a worker.
// No line is added, so every line keeps its number.

import type { AnyNode } from 'acorn';
import type MagicString from 'magic-string';
import type { Candidate, Description } from '../loops/description';
import type { Mark } from './marks';
import { type LoopNames, type Named, namesOfLoop } from './names';
import { obstacleIn } from './screen';
import type { Shape } from './shapes';
import { isFunction, nodesIn, type Tree } from './tree';

/** Without one of these, a loop has the same bits under either directive. */
const MAY_BE_APPROXIMATE = /\*\*|[-+]=|=[^;]*[-+]|\w\s*\(.*\w\s*\(/s;

const listOf = (named: readonly Named[]): string => `[${named.map(([, source]) => source).join(', ')}]`;

export class Guards {
  readonly descriptions: Description[] = [];
  /** What the turns of the loops that may be taken run. */
  readonly parts: AnyNode[] = [];

  /** The file has no name that starts with `prefix`. */
  constructor(
    readonly tree: Tree,
    readonly text: MagicString,
    readonly prefix: string,
    readonly lineOf: (node: AnyNode) => number,
  ) {}

  /** An outer loop must come before those within it. */
  add(node: AnyNode, shape: Shape | string, mark: Mark): void {
    const { tree } = this;
    const site = `${this.prefix}${this.descriptions.length}`;
    const [isDue, line] = [`typeof ${site} === 'object' && --${site}.lanewise < 0`, this.lineOf(node)];
    let statement = node.type === 'CallExpression' ? tree.parentOf(node) : node;
    const own: string[] = [];
    for (let outer = tree.parentOf(statement); outer.type === 'LabeledStatement'; outer = tree.parentOf(statement)) {
      own.push(outer.label.name);
      statement = outer;
    }
    const names = typeof shape === 'string' ? shape : this.#namesOf(node, shape);
    if (typeof shape === 'string' || typeof names === 'string') {
      // Most calls of `map` are of plain arrays, and of no interest to the report.
      if (node.type === 'CallExpression') return;
      this.descriptions.push({ line, reason: names as string });
      this.#wrap(statement, `{ ${isDue} && ${site}.enter(); `, ' }');
      return;
    }

    const description = this.#describe(statement, shape, names, own);
    const isApproximate =
      mark === 'approximate' && shape.parts.slice(1).some((part) => MAY_BE_APPROXIMATE.test(`f(${tree.textOf(part)}`));
    this.descriptions.push({ line, ...description, ...(isApproximate && { isApproximate }) });
    this.parts.push(...shape.parts);
    const run = `${site}.run(${listOf(names.locals)}${names.others.length > 0 ? `, () => ${listOf(names.others)}` : ''})`;
    const stop = `typeof ${site} === 'object' && ${site}.isTimed && ${site}.stop()`;
    if (shape.iteration === 'map') this.#wrap(node, `[${isDue} && (${run} || 0)[0] || `, `, ${stop}][0]`);
    else this.#guard(node, statement, `${isDue} && (${this.prefix}r = ${run})`, stop, description);
  }

  #namesOf(node: AnyNode, { parts, range, iteration }: Shape): LoopNames | string {
    const bodies = parts.map((part) => (isFunction(part) ? part.body : part));
    const names = obstacleIn(this.tree, bodies, true) ?? namesOfLoop(this.tree, node, range, parts);
    if (typeof names === 'string' || !iteration) return names;
    const [array] = this.tree.textOf(parts[0]).split('.');
    return names.written.some((name) => name === array || iteration === 'map') ? 'it assigns its array' : names;
  }

  #describe(
    statement: AnyNode,
    { source, iteration, countBy }: Shape,
    { locals, others, written, dead, sharesWritten }: LoopNames,
    own: readonly string[],
  ): Omit<Candidate, 'line'> {
    const around = this.tree.ancestorsOf(statement);
    const home = around.findIndex(isFunction);
    const labels = around
      .slice(0, home < 0 ? undefined : home)
      .flatMap((outer) => (outer.type === 'LabeledStatement' ? outer.label.name : []));
    const names = [...locals, ...others].map(([name]) => name);
    return {
      source: own.map((label) => `${label}: `).join('') + source,
      names,
      locals: locals.length,
      written,
      count: countBy((name) => (names.includes(name) ? ['name', names.indexOf(name)] : undefined)),
      ...(labels.length > 0 && { labels }),
      ...(dead.length > 0 && { dead }),
      ...(sharesWritten && { sharesWritten }),
      ...(iteration && { iteration }),
    };
  }

  #wrap({ start, end }: AnyNode, before: string, after: string): void {
    this.text.appendRight(start, before).prependLeft(end, after);
  }

  #guard(
    node: AnyNode,
    statement: AnyNode,
    isTaken: string,
    stop: string,
    { written, iteration }: Omit<Candidate, 'line'>,
  ): void {
    const { prefix } = this;
    const assignments = written.map((name, i) => `${name} = ${prefix}r[${i}]`);
    const guard = `${isTaken} && (${[...assignments, 'true'].join(', ')})`;
    const init = node.type === 'ForStatement' ? node.init : undefined;
    const before = iteration ? `if (!(${guard})) ` : init ? '' : `${guard}; `;
    // A `try` may slow a loop a little, so only one that can jump past its end gets it.
    const mayJump = nodesIn(node, isFunction).some(
      (each) => each.type === 'ReturnStatement' || ('label' in each && each.type !== 'LabeledStatement' && each.label),
    );
    if (mayJump) this.#wrap(statement, `{ let ${prefix}r; try { ${before}`, `; } finally { ${stop}; } }`);
    else this.#wrap(statement, `{ let ${prefix}r; ${before}`, `; ${stop}; }`);
    if (init)
      this.text.appendLeft(init.end, init.type === 'VariableDeclaration' ? `, ${prefix}g = ${guard}` : `, ${guard}`);
  }
}
