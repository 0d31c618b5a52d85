// What native/runtime/overlap.cc does, for arrays that pass through windows.

import { rangeError } from '../../errors';
import { isShared } from '../../kinds';
import { type Call, type CallArray, spanOf } from './arguments';

/** Two SharedArrayBuffer objects can be the same memory. */
export const mayShareMemory = (a: ArrayBufferView, b: ArrayBufferView): boolean =>
  a.buffer === b.buffer || (isShared(a.buffer) && isShared(b.buffer));

export function mayOverlap(a: Uint8Array, b: Uint8Array): boolean {
  const isApart = a.byteOffset + a.length <= b.byteOffset || b.byteOffset + b.length <= a.byteOffset;
  return !isApart && mayShareMemory(a, b);
}

const usedOf = (operand: CallArray, items: number): Uint8Array =>
  operand.parameter.kind === 'whole'
    ? operand.bytes
    : operand.bytes.subarray(...spanOf(operand, 0, items * operand.rows));

export function refuseOverlappingPlanes({ kernel, items, operands }: Call): void {
  const planes = operands.filter(({ parameter }) => parameter.isOutput && parameter.isList);
  if (planes.length < 2) return;
  const ends = new Map<ArrayBufferLike, number>();
  for (const { buffer, byteOffset, length } of planes
    .map((plane) => usedOf(plane, items))
    .sort((a, b) => a.byteOffset - b.byteOffset)) {
    if (byteOffset < (ends.get(buffer) ?? 0))
      throw rangeError(kernel.name, 'the planes of out must lie apart, but two of them overlap');
    ends.set(buffer, byteOffset + length);
  }
}

/** Whether a window of the one is that of the other, so that it is read before it is written. */
function coincide(a: CallArray, b: CallArray): boolean {
  const arePlain = a.parameter.placement === 'plain' && b.parameter.placement === 'plain';
  return (
    arePlain && a.bytes.byteOffset === b.bytes.byteOffset && a.itemBytes === b.itemBytes && a.firstBit === b.firstBit
  );
}

/** Copies each input that an early window's output would overwrite. A whole one is read before any. */
export function copyOverlappedInputs({ items, operands }: Call): void {
  const outputs = operands.filter(({ parameter }) => parameter.isOutput);
  for (const input of operands) {
    const { isOutput, kind, placement } = input.parameter;
    if (isOutput || (kind === 'whole' && placement === 'plain')) continue;
    const isOverwrittenBy = (output: CallArray): boolean =>
      mayOverlap(input.bytes, output.bytes) &&
      !coincide(input, output) &&
      mayOverlap(usedOf(input, items), usedOf(output, items));
    if (outputs.some(isOverwrittenBy))
      input.bytes = input.bytes.slice(0, kind === 'whole' ? undefined : spanOf(input, 0, items * input.rows)[1]);
  }
}
