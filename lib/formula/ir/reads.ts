// Chooses how a table is read, from how the index differs among the lanes of a lap.

import { ElementType, MAX_STRIDE } from '../../host/enums';
import type { Node } from '../graph';
import { sizeOf } from '../optimize/facts';
import type { Builder, Value } from './builder';
import type { Context } from './context';
import { TYPES } from './loops';

const MAX_CHAIN = 16;
const MAX_REACHED = 64;

/** An index as `start + stride * offset`, where `start` is shared. */
interface Line {
  readonly start: Value | undefined;
  readonly stride: number;
  readonly offset: Value;
}

function lineOf(b: Builder, index: Value, depth = 0): Line {
  const { name, operands } = index;
  const at = operands.findIndex(({ isShared }) => !isShared);
  const [varying, other] = [operands[at], operands[1 - at]];
  const whole = { start: undefined, stride: 1, offset: index };
  if (operands.length !== 2 || !other?.isShared || depth > MAX_CHAIN) return whole;
  const line = lineOf(b, varying, depth + 1);
  if (name === 'add') return { ...line, start: line.start ? b.op('add', 'i32', line.start, other) : other };
  if (name === 'subtract' && at === 0) return { ...line, start: b.op('subtract', 'i32', line.start ?? 0, other) };
  const constant = other.name === 'constant' ? other.numbers[0] : NaN;
  const factor = name === 'multiply' ? constant : name === 'shiftLeft' && at === 0 ? 2 ** constant : NaN;
  if (!(factor >= 1 && line.stride * factor <= MAX_STRIDE)) return whole;
  return {
    start: line.start && b.op('multiply', 'i32', line.start, factor),
    stride: line.stride * factor,
    offset: line.offset,
  };
}

/** Whether the items' indices lie far apart, since a whole number multiplies them, as in `x * height`. */
function isSteep({ expanded, factsOf }: Context, index: Node): boolean {
  const isShared = (node: Node): boolean => node.isUniform || expanded(node).isShared;
  const isShort = (factor: Node): boolean => isShared(factor) && sizeOf(factsOf(factor)) <= MAX_STRIDE;
  const isWhole = (factor: Node): boolean => factsOf(factor).grain >= 1;
  const reached = new Set([index]);
  for (const node of reached) {
    if (reached.size > MAX_REACHED) return true;
    if (isShared(node)) continue;
    if (node.op === 'multiply' && node.args.every(isWhole) && !node.args.some(isShort)) return true;
    for (const arg of node.args) reached.add(arg);
  }
  return false;
}

/** `table` counts the program's own tables too. */
export function readOf(context: Context, { op, lane, args, element, flag }: Node, table: number, index: Value): Value {
  const { b } = context;
  const [type, owner, numbers] = [
    TYPES[lane],
    b.op('table', 'i32', table),
    [ElementType[element as 'int8'], Number(flag)],
  ];
  if (op === 'readFar') return b.op(op, type, owner, index, ...numbers);
  const read = (isNear: boolean): Value => b.op('read', type, owner, index, ...numbers, Number(isNear));
  if (index.isShared || index.isOfData) return read(false);
  const { start, stride, offset } = lineOf(b, index);
  // A position is consecutive, and so mostly is one that is clamped, wrapped or mirrored at a border.
  const descends = offset.name === 'subtract' && offset.operands[0].isShared;
  const isScattered = descends || args[0].op === 'toIndex' || /multiply|shift/.test(offset.name);
  return isScattered
    ? read(!isSteep(context, args[0]))
    : b.op('readRun', type, owner, start ?? 0, offset, ...numbers, stride);
}
