// Joins pairs of operations that the machine has one step for. Each still rounds by itself, so no bit changes.

import { type Ending, Graph, type Lane, type Node, nodesBehind, type Op } from './graph';

interface Pair {
  readonly outer: Op;
  readonly inner: Op;
  /** The arguments of `outer` that `inner` may be. */
  readonly at: readonly number[];
  readonly lanes: readonly Lane[];
}

const FLOATS: Lane[] = ['float32', 'float64'];

const PAIRS = Object.entries({
  multiplyAdd: { outer: 'add', inner: 'multiply', at: [1, 0], lanes: FLOATS },
  multiplySubtract: { outer: 'subtract', inner: 'multiply', at: [0], lanes: FLOATS },
  subtractProduct: { outer: 'subtract', inner: 'multiply', at: [1], lanes: FLOATS },
  addMultiply: { outer: 'multiply', inner: 'add', at: [1, 0], lanes: FLOATS },
  lessAnd: { outer: 'and', inner: 'less', at: [1, 0], lanes: [...FLOATS, 'int32'] },
  lessOrEqualAnd: { outer: 'and', inner: 'lessOrEqual', at: [1, 0], lanes: [...FLOATS, 'int32'] },
  shiftRightAnd: { outer: 'and', inner: 'shiftRight', at: [0], lanes: ['int32'] },
  shiftBothWays: { outer: 'shiftRightSigned', inner: 'shiftLeft', at: [0], lanes: ['int32'] },
} satisfies Partial<Record<Op, Pair>>) as [Op, Pair][];

export function fuse(endings: readonly Ending[]): Ending[] {
  const nodes = nodesBehind(endings);
  const uses: number[] = [];
  for (const { id } of [...nodes.flatMap(({ args }) => args), ...endings.flatMap(({ values }) => values)])
    uses[id] = (uses[id] ?? 0) + 1;

  const g = new Graph();
  const copies: Node[] = [];
  const copyOf = ({ id }: Node): Node => copies[id];
  const fused = (node: Node): Node | undefined => {
    for (const [op, { outer, inner, at, lanes }] of PAIRS) {
      for (const position of node.op === outer ? at : []) {
        const arg = copyOf(node.args[position]);
        if (
          arg.op === inner &&
          uses[node.args[position].id] === 1 &&
          !arg.isUniform &&
          lanes.includes(arg.args[0].lane)
        )
          return g.copy({ ...node, op }, [...arg.args, copyOf(node.args[1 - position])]);
      }
    }
    const [test, ...arms] = node.args.map(copyOf);
    const isZeroTest =
      node.op === 'select' && test.op === 'equal' && test.args[1].op === 'constant' && test.args[1].value === 0;
    return isZeroTest && !test.isUniform ? g.copy({ ...node, op: 'selectIfZero' }, [test.args[0], ...arms]) : undefined;
  };
  for (const node of nodes) copies[node.id] = fused(node) ?? g.copy(node, node.args.map(copyOf));
  return endings.map((ending) => ({ ...ending, values: ending.values.map(copyOf) }));
}
