// Chooses how a checked read finds its elements, from how the index differs among the lanes of a lap. A wrong choice costs
// only time.

import { MAX_REPEAT_SHIFT, MAX_STRIDE } from '../../host/enums';
import { sizeOf } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { isWide, type Op } from '../graph/operations';

const MAX_CHAIN = 16;
const MAX_REACHED = 64;
/** Neighbouring items are no longer one apart after these. */
const SCALING = new Set<Op>(['multiply', 'shiftLeft', 'shiftRight', 'shiftRightSigned']);

/** An index as `start + stride * offset`, where `start` is shared. */
interface Run {
  readonly start: Node | undefined;
  readonly stride: number;
  readonly offset: Node;
}

function runOf(g: Graph, index: Node, depth = 0): Run {
  const { op, args } = index;
  const at = args.findIndex(({ isShared }) => !isShared);
  const [varying, other] = [args[at], args[1 - at]];
  const whole = { start: undefined, stride: 1, offset: index };
  if (args.length !== 2 || other?.type !== 'i32' || !other.isShared || depth > MAX_CHAIN) return whole;
  const run = runOf(g, varying, depth + 1);
  if (op === 'add') return { ...run, start: g.op('add', run.start ?? 0, other) };
  if (op === 'subtract' && at === 0) return { ...run, start: g.op('subtract', run.start ?? 0, other) };
  const constant = other.op === 'constant' ? Number(other.value) : NaN;
  const factor = op === 'multiply' ? constant : op === 'shiftLeft' && at === 0 ? 2 ** constant : NaN;
  if (!(factor >= 1 && run.stride * factor <= MAX_STRIDE)) return whole;
  return { start: run.start && g.op('multiply', run.start, factor), stride: run.stride * factor, offset: run.offset };
}

/** Whether the items' indices lie far apart, since a whole number multiplies them, as in `x * height`. */
function isSteep(index: Node): boolean {
  const isShort = (factor: Node): boolean => factor.isShared && sizeOf(factor.facts) <= MAX_STRIDE;
  const reached = new Set([index]);
  for (const { op, args, isShared } of reached) {
    if (reached.size > MAX_REACHED) return true;
    if (isShared) continue;
    if (op === 'multiply' && args.every(({ facts }) => facts.grain >= 1) && !args.some(isShort)) return true;
    for (const arg of args) reached.add(arg);
  }
  return false;
}

/** `old` is the read before its operands were expanded. */
export function readOf(g: Graph, old: Node, [table, index]: readonly Node[]): Node {
  const read = (isClose: boolean): Node => g.make('read', old.type, [table, index], [...old.numbers, Number(isClose)]);
  if (index.isShared || index.isOfData) return read(false);
  const { start, stride, offset } = runOf(g, index);
  const shift =
    offset.op.startsWith('shiftRight') && offset.args[0].op === 'coordinate' ? Number(offset.args[1].value) : 0;
  if (stride === 1 && shift >= 1 && shift <= MAX_REPEAT_SHIFT && !isWide(old.type))
    return g.typed('readRepeated', old.type, [table, start ?? 0, offset.args[0]], [...old.numbers, shift]);
  // A coordinate is consecutive, and so mostly is one that is clamped, wrapped or mirrored at a border.
  const descends = offset.op === 'subtract' && offset.args[0].isShared;
  if (descends || old.args[1].op === 'toIndex' || SCALING.has(offset.op)) return read(!isSteep(old.args[1]));
  return g.typed('readRun', old.type, [table, start ?? 0, offset], [...old.numbers, stride]);
}
