// An entry that is missing makes a sum or a product NaN, which only floats hold. With a mask for that, the rest of a sum of
// integers can stay in integer lanes, as in `(total + weights[k] * pixels[at]) | 0`.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';

/** A number is NaN where `missing` is set, and else `number`. */
interface Split {
  readonly missing: Node;
  readonly number: Node;
}

/** By the number of a checked read of integers. */
export const SPLIT_READS = new WeakMap<Node, Split>();

const MAX_DEPTH = 6;
const isArithmetic = ({ op, type }: Node): boolean =>
  type === 'f64' && (op === 'add' || op === 'subtract' || op === 'multiply');
const isFraction = ({ op, value, args }: Node): boolean =>
  op === 'constant' ? !Number.isInteger(value) : op === 'divide' || (op === 'toFloat64' && args[0].type === 'f32');

/** Undefined if no entry is among its terms, or if some term is likely to be no integer anyway. */
export function splitOfSum(g: Graph, sum: Node): Split | undefined {
  const masks: Node[] = [];
  const without = (node: Node, depth: number): Node | undefined => {
    const split = SPLIT_READS.get(node);
    if (split) masks.push(split.missing);
    if (split || !isArithmetic(node) || depth === MAX_DEPTH)
      return split?.number ?? (isFraction(node) ? undefined : node);
    const a = without(node.args[0], depth + 1);
    const b = without(node.args[1], depth + 1);
    return a && b && (a === node.args[0] && b === node.args[1] ? node : g.op(node.op, a, b));
  };
  const number = isArithmetic(sum) ? without(sum, 0) : undefined;
  return number && masks.length > 0
    ? { number, missing: masks.reduce((any, next) => g.op('or', any, next)) }
    : undefined;
}
