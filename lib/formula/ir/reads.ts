// Chooses how a table is read, from how the index differs among the lanes of a lap.

import { ElementType } from '../../host/enums';
import type { Node } from '../graph';
import type { Builder, Value } from './builder';
import { TYPES } from './loops';

/** As kMaxStride in native/contract/plan.h. */
const MAX_STRIDE = 8;
const MAX_CHAIN = 16;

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

/** `table` counts the program's own tables too. */
export function readOf(b: Builder, { op, lane, args, element, flag }: Node, table: number, index: Value): Value {
  const [type, owner, numbers] = [
    TYPES[lane],
    b.op('table', 'i32', table),
    [ElementType[element as 'int8'], Number(flag)],
  ];
  if (op === 'readFar' || index.isShared) return b.op(op as 'read', type, owner, index, ...numbers);
  const { start, stride, offset } = lineOf(b, index);
  // A position is consecutive, and so mostly is one that is clamped, wrapped or mirrored.
  const isScattered = offset.isOfData || args[0].op === 'toIndex' || /multiply|shift/.test(offset.name);
  return isScattered
    ? b.op('read', type, owner, index, ...numbers)
    : b.op('readRun', type, owner, start ?? 0, offset, ...numbers, stride);
}
