// Joins pairs of operations that the machine has one step for. Each still rounds by itself, so no bit changes.

import { type Ending, Graph, type Lane, type Node, nodesBehind, type Op } from './graph';

interface Pair {
  readonly outer: Op;
  readonly inner: Op;
  /** The arguments of `outer` that `inner` may be. Of two, the shallower is taken, so that the other can be held. */
  readonly at: readonly number[];
  readonly lanes: readonly Lane[];
}

const FLOATS: Lane[] = ['float32', 'float64'];

const PAIRS = Object.entries({
  multiplyAdd: { outer: 'add', inner: 'multiply', at: [1, 0], lanes: FLOATS },
  multiplySubtract: { outer: 'subtract', inner: 'multiply', at: [0], lanes: FLOATS },
  subtractProduct: { outer: 'subtract', inner: 'multiply', at: [1], lanes: FLOATS },
  addMultiply: { outer: 'multiply', inner: 'add', at: [1, 0], lanes: FLOATS },
  multiplyAnd: { outer: 'and', inner: 'multiply', at: [0, 1], lanes: FLOATS },
  clampToInt32: { outer: 'truncToInt32', inner: 'clamp', at: [0], lanes: FLOATS },
  boundToInt32: { outer: 'truncToInt32', inner: 'bound', at: [0], lanes: FLOATS },
  lessAnd: { outer: 'and', inner: 'less', at: [1, 0], lanes: [...FLOATS, 'int32'] },
  lessOrEqualAnd: { outer: 'and', inner: 'lessOrEqual', at: [1, 0], lanes: [...FLOATS, 'int32'] },
  shiftRightAnd: { outer: 'and', inner: 'shiftRight', at: [0], lanes: ['int32'] },
  shiftBothWays: { outer: 'shiftRightSigned', inner: 'shiftLeft', at: [0], lanes: ['int32'] },
  shiftAdd: { outer: 'add', inner: 'shiftRightSigned', at: [0, 1], lanes: ['int32'] },
} satisfies Partial<Record<Op, Pair>>) as [Op, Pair][];

const isZero = ({ op, value }: Node): boolean => op === 'constant' && (Object.is(value, 0) || value === 0n);

/** Each of these gives `node` as one step with some of the operations behind it, if those are `isSpare`. */
type Rule = (node: Node, isSpare: (arg: Node) => boolean) => Pick<Node, 'op' | 'args'> | undefined;

const asPair: Rule = ({ op: outer, args }, isSpare) => {
  for (const [op, { inner, at, lanes }] of PAIRS.filter(([, pair]) => pair.outer === outer)) {
    const [position] = at
      .filter((i) => args[i].op === inner && isSpare(args[i]) && lanes.includes(args[i].args[0].lane))
      .sort((i, j) => args[i].depth - args[j].depth);
    if (position !== undefined) return { op, args: [...args[position].args, ...args.toSpliced(position, 1)] };
  }
  return undefined;
};

const asChoice: Rule = ({ op, args: [test, ...arms] }, isSpare) => {
  if (op !== 'select' || test.isUniform) return undefined;
  if (test.op === 'equal' && test.args[1].op === 'constant' && test.args[1].value === 0)
    return { op: 'selectIfZero', args: [test.args[0], ...arms] };
  return isZero(arms[1]) ? asPair({ ...test, op: 'and', args: [arms[0], test] }, isSpare) : undefined;
};

const asConversion: Rule = ({ op, args }, isSpare) => {
  const isFrom = (arg: Node, conversion: Op, lanes: Lane[]): boolean =>
    arg.op === conversion && isSpare(arg) && lanes.includes(arg.args[0].lane);
  if (op === 'divide' && args.every((arg) => isFrom(arg, 'toFloat32', ['int32'])))
    return { op: 'divideAsFloats', args: args.map((arg) => arg.args[0]) };
  if (op !== 'multiply') return undefined;
  const [x, factor] = args[0].isUniform ? args.toReversed() : args;
  return factor.isUniform && isFrom(x, 'toFloat64', ['int32', 'float32'])
    ? { op: 'widenMultiply', args: [x.args[0], factor] }
    : undefined;
};

export function fuse(endings: readonly Ending[]): Ending[] {
  const nodes = nodesBehind(endings);
  const uses: number[] = [];
  for (const { id } of [...nodes.flatMap(({ args }) => args), ...endings.flatMap(({ values }) => values)])
    uses[id] = (uses[id] ?? 0) + 1;

  const g = new Graph();
  const copies: Node[] = [];
  const copyOf = ({ id }: Node): Node => copies[id];
  const spare = new Set<Node>();
  const isSpare = (arg: Node): boolean => spare.has(arg);
  for (const old of nodes) {
    const plain = { ...old, args: old.args.map(copyOf) };
    const node = { ...plain, ...(asPair(plain, isSpare) ?? asChoice(plain, isSpare) ?? asConversion(plain, isSpare)) };
    copies[old.id] = g.copy(node, node.args);
    if (uses[old.id] === 1 && !old.isUniform) spare.add(copyOf(old));
  }
  return endings.map((ending) => ({ ...ending, values: ending.values.map(copyOf) }));
}
