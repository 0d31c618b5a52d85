// The notation of ways. A way says how a form of one kind of node follows from forms of the nodes behind it.

import type { Graph, Operand } from '../graph/graph';
import type { Node } from '../graph/node';
import { isMask, OPS, type Op } from '../graph/operations';
import { build, finderOf, type Lens, type Match, type Pattern, type Tree } from '../graph/patterns';
import { Form, formOf, LANE_BYTES, ownerOf, valueIn } from './forms';

export type Need = readonly [Node, Form];

export interface Recipe {
  /** For one item, without that of its needs. */
  readonly cost: number;
  readonly needs: readonly Need[];
  /** `args` has the lanes of each need. */
  build(g: Graph, args: readonly Node[], form: Form): Node;
}

/** One way to a form of some node. */
export type Offer = readonly [Form, Recipe];

export interface Way {
  readonly op: Op;
  readonly forms: readonly Form[];
  find(node: Node): Match | undefined;
  /** Undefined where the way does not keep the bits. It may add nodes to `plain`, the graph of the match. */
  recipeFor(match: Match, form: Form, plain: Graph): Recipe | undefined;
}

type Name = Exclude<keyof Match, 'node'>;
type Condition = (match: Match, form: Form) => boolean;

export const weightOf = (op: Op): number => OPS[op].weight || 1;

/** Another node has the same lanes. */
export const sameAs = (node: Node, form: Form): Recipe => ({
  cost: 0,
  needs: [[node, form]],
  build: (_, [lanes]) => lanes,
});

/** The node's own operation, on its operands' own forms. */
export function asItIs(node: Node): Recipe {
  const { op, args, type } = node;
  const bytes = LANE_BYTES[Math.max(formOf(type), args[0] && args[0].type !== 'table' ? formOf(args[0].type) : 0)];
  return {
    cost: weightOf(op) * bytes,
    needs: args.map((arg) => [arg, formOf(arg.type)]),
    build: (g, lanes) => g.copy(node, lanes),
  };
}

/** For a way that needs code of its own. The pattern sees through conversions that keep a value, unless it has another lens. */
export function wayBy(
  pattern: Tree,
  forms: readonly Form[],
  recipeFor: Way['recipeFor'],
  through: Lens = valueIn,
): Way {
  return { op: pattern.op, forms, find: finderOf(pattern, through), recipeFor };
}

/** Where `holds`, the node that `equal` makes has the same bits in these forms. */
export function wayThrough(
  pattern: Tree,
  forms: readonly Form[],
  equal: (plain: Graph, match: Match, form: Form) => Node | undefined,
): Way {
  return wayBy(
    pattern,
    forms,
    (match, form, plain) => {
      const node = equal(plain, match, form);
      return node && node !== match.node ? sameAs(node, form) : undefined;
    },
    (node) => node,
  );
}

function partsOf(pattern: Pattern, names: Set<Name>, trees: Set<Tree>): void {
  if (typeof pattern === 'number' || 'word' in pattern) return;
  if ('name' in pattern) return void names.add(pattern.name);
  trees.add(pattern);
  for (const arg of pattern.args) partsOf(arg, names, trees);
}

/** Where `holds`, `replacement` gives each of these forms, from that same form of its wildcards. A float's masks have 32 bits. */
export function way(pattern: Tree, replacement: Pattern, forms: readonly Form[], holds?: Condition): Way {
  const [names, trees] = [new Set<Name>(), new Set<Tree>()];
  partsOf(replacement, names, trees);
  const [needed, weight] = [[...names], [...trees].reduce((sum, { op }) => sum + weightOf(op), 0)];
  const buildIn: Recipe['build'] = (g, args) => {
    const lanes = {} as Match;
    for (let i = 0; i < needed.length; i++) lanes[needed[i]] = args[i];
    return build(g, replacement, lanes) as Node;
  };
  const recipeFor: Way['recipeFor'] = (match, form) => {
    if (holds && !holds(match, form)) return undefined;
    const needs: Need[] = [];
    for (let i = 0; i < needed.length; i++) {
      const node = match[needed[i]];
      needs.push([node, form === Form.single && isMask(node.type) ? Form.bits32 : form]);
    }
    return { cost: weight * LANE_BYTES[form], needs, build: buildIn };
  };
  // The sign of 0 matters to a float.
  return wayBy(pattern, forms, recipeFor, forms.includes(Form.single) ? ownerOf : valueIn);
}

/** `steps` counts its instructions on lanes of `form`. */
export function recipe(
  steps: number,
  form: Form,
  needs: readonly Need[],
  make: (g: Graph, ...args: Node[]) => Operand,
): Recipe {
  return { cost: steps * LANE_BYTES[form], needs, build: (g, args) => make(g, ...args) as Node };
}
