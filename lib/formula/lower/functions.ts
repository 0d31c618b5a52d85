// The functions that are within 4 ULP. Unlike the exact operations, they have other bits in float32.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { Op } from '../graph/operations';

export type Precision = 'float32' | 'float64';

/** A few products are faster than `pow`, and within the same bound. */
function power(g: Graph, base: Node, exponent: Node, constant: number | bigint | undefined): Node {
  const square = g.op('multiply', base, base);
  const products: Record<string, Node | undefined> = {
    '-1': g.op('divide', 1, base),
    1: base,
    2: square,
    3: g.op('multiply', square, base),
  };
  return products[`${constant}`] ?? g.op('pow', base, exponent);
}

/** As a balanced tree, through which errors grow least. */
function hypotenuse(g: Graph, sides: readonly Node[]): Node {
  if (sides.length === 1) return sides[0];
  return g.op('hypot', hypotenuse(g, sides.slice(0, sides.length >> 1)), hypotenuse(g, sides.slice(sides.length >> 1)));
}

function apply(g: Graph, name: string, args: readonly Node[], exponent: number | bigint | undefined): Node {
  if (name === '**' || name === 'pow') return power(g, args[0], args[1], exponent);
  if (name === 'atan') return g.op('atan2', args[0], 1);
  if (name === 'hypot') return args.length === 1 ? g.op('abs', args[0]) : hypotenuse(g, args);
  return g.op(name as Op, ...args);
}

export function approximate(g: Graph, operator: string, args: readonly Node[], precision: Precision): Node {
  const [name, exponent] = [operator.replace('Math.', ''), args[1]?.op === 'constant' ? args[1].value : undefined];
  if (precision === 'float64') return apply(g, name, args, exponent);
  return g.op(
    'toFloat64',
    apply(
      g,
      name,
      args.map((arg) => g.op('toFloat32', arg)),
      exponent,
    ),
  );
}
