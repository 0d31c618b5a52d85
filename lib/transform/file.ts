// Transforms one file: guards for its marked loops, probes for what they may call, and one statement that makes their sites.

import type { AnyNode } from 'acorn';
import { Additions } from './additions';
import { addBindNote } from './binds';
import { isTransformed } from './choice';
import { Directory } from './directory';
import { Guards } from './guards';
import { placeFinder, type SourceMap } from './maps';
import { directivesOf, markAt } from './marks';
import { addProbe, functionsFor } from './probes';
import { shapeOf } from './shapes';
import { isFunction, isLoop, Tree } from './tree';

export interface Job {
  readonly filename: string;
  readonly all: boolean;
  /** For a file that shows no sign of being either. */
  readonly format: 'module' | 'commonjs';
  readonly isModule: boolean;
  /** Whether the file runs as it is, and no bundler looks at it. */
  readonly isFinal?: boolean;
  /** From the text to what its author wrote. */
  readonly earlierMap: SourceMap | undefined;
  /** What to import for `lanewise/loops`, or for `lanewise/loops/eager`. */
  addressOf(entry: 'index' | 'eager', isImport: boolean): string;
}

export interface Transformed {
  readonly code: string;
  /** From that to the text that was given. It is made when it is first asked for. */
  readonly map: SourceMap;
}

/** JavaScript would count these two as the ends of lines. */
const literalOf = (value: unknown): string =>
  JSON.stringify(value).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');

function headerOf(tree: Tree, guards: Guards, { filename, format, addressOf }: Job): string | undefined {
  const { descriptions, prefix } = guards;
  const isImport =
    tree.program.sourceType === 'module' || (format === 'module' && !tree.usesGlobal('require', 'module', 'exports'));
  const isEager = descriptions.some((each) => 'isApproximate' in each);
  const address = literalOf(addressOf(isEager ? 'eager' : 'index', isImport));
  const hidesRequire = tree.scopes.scopes[1]?.set.get('require')?.defs.some(({ type }) => type === 'FunctionName');
  if (!isImport && hidesRequire) return undefined;
  const [start, mark] = isImport
    ? [`import { mark as ${prefix}m } from ${address}; `, `${prefix}m`]
    : ['', `require(${address}).mark`];
  const globals = Array.from(guards.globals, (name) => `${name}: () => ${name}`);
  const sites = descriptions.map((_, i) => `, ${prefix}${i} = ${prefix}f.sites[${i}]`).join('');
  return `${start}var ${prefix}f = ${mark}(${literalOf(filename)}, ${literalOf(descriptions)}, {${globals}})${sites}; `;
}

export function transformFile(code: string, job: Job): Transformed | undefined {
  const tree = isTransformed(code) ? undefined : Tree.of(code, job.isModule);
  if (!tree) return undefined;
  let prefix = '$lw';
  while (code.includes(prefix)) prefix += '_';
  const [additions, findPlace] = [new Additions(), placeFinder(job.earlierMap, job.filename)];
  const guards = new Guards(tree, additions, prefix, (node) => findPlace(tree.positionOf(node)));
  const isMarked = (node: AnyNode): boolean => markAt(tree, node, job.all) !== undefined;
  const loops = tree.nodes.flatMap((node) => {
    const shape = shapeOf(tree, node);
    const mark = shape && markAt(tree, node, job.all);
    return mark ? [[node, shape, mark] as const] : [];
  });

  const parts = loops.flatMap(([, shape]) => (typeof shape === 'string' ? [] : shape.parts));
  const directory = new Directory(tree, prefix);
  for (const node of functionsFor(tree, parts, isMarked))
    if (!job.isFinal || !directory.add(node)) addProbe(tree, additions, prefix, node);
  directory.writeInto(additions);
  for (const loop of loops) guards.add(...loop);
  const homeOf = (node: AnyNode): AnyNode | undefined => tree.ancestorsOf(node).find(isFunction);
  const homes = new Set(guards.parts.filter((part) => isLoop(tree.parentOf(part))).map(homeOf));
  for (const node of tree.nodes)
    if (node.type === 'CallExpression' && homes.has(homeOf(node)) && isMarked(node))
      addBindNote(tree, additions, `${prefix}f`, node);
  if (additions.isEmpty) return undefined;

  const text = additions.madeTo(code);
  if (guards.descriptions.length > 0 || !directory.isEmpty) {
    const [header, directives] = [headerOf(tree, guards, job), directivesOf(tree.program)];
    if (!header) return undefined;
    if (directives.length > 0) text.prependLeft((directives.at(-1) as AnyNode).end, `; ${header}`);
    else text.prependLeft(tree.program.body[0].start, header);
  }
  let map: SourceMap | undefined;
  return {
    code: text.toString(),
    get map() {
      map ??= { ...text.generateMap({ source: job.filename, hires: 'boundary', includeContent: true }), version: 3 };
      return map;
    },
  };
}
