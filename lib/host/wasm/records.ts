// Writes one window of a call into WebAssembly's memory: a record for each argument, and the arrays' bytes.

import type { Bits } from '../../../binding';
import { type Call, type CallArray, spanOf } from './arguments';
import type { Instance } from './module';

/** The sizes of `Argument`, kSplatBytes and kCacheLineBytes in native/contract/table.h. */
export const [RECORD_BYTES, SPLAT_BYTES, LINE_BYTES] = [32, 256, 64];
/** Where the fields of a record are, in words. */
const [NUMBER, DATA, BYTE_LENGTH, ITEM_BYTES, PLANES, FLAGS] = [0, 2, 3, 4, 5, 6];
const [IS_BITS, IS_SCALAR] = [1, 0x100];

/** Some consecutive items, and those of a packed array that go with them. */
export interface Window {
  first: number;
  count: number;
  packedFirst: number;
  packedCount: number;
}

export const staysWhole = ({ parameter }: CallArray): boolean =>
  parameter.kind === 'whole' && parameter.placement === 'plain';

export function partOf(
  operand: CallArray,
  { items, grain }: Call,
  { first, count, packedFirst, packedCount }: Window,
): Uint8Array {
  const { bytes, parameter } = operand;
  if (staysWhole(operand)) return bytes;
  const { placement } = parameter;
  const [start, end] =
    placement === 'packed'
      ? spanOf(operand, packedFirst, packedCount)
      : placement === 'perGrain'
        ? spanOf(operand, first / grain, Math.ceil(count / grain))
        : spanOf(operand, placement === 'mirrored' ? items - first - count : first, count);
  return start === 0 && end >= bytes.length ? bytes : bytes.subarray(start, end);
}

function writeScalar({ words }: Instance, record: number, splat: number, bits: Bits): void {
  const [low, high] =
    typeof bits === 'number' ? [bits, bits] : [Number(bits & 0xffffffffn), Number((bits >> 32n) & 0xffffffffn)];
  for (let word = splat / 4; word < (splat + SPLAT_BYTES) / 4; word += 2) {
    words[word] = low;
    words[word + 1] = high;
  }
  words[record + DATA] = splat;
  words[record + FLAGS] = IS_SCALAR;
}

export function writeNumbers(
  instance: Instance,
  { kernel: { parameters }, numbers }: Call,
  records: number,
  splats: number,
): void {
  const { words } = instance;
  let plane = parameters.length;
  for (let i = 0; i < parameters.length; i++) {
    const [record, number] = [(records + i * RECORD_BYTES) / 4, numbers[i]];
    if (number === undefined) continue;
    if (parameters[i].isList) {
      words[record + PLANES] = records + plane * RECORD_BYTES;
      plane += number as number;
    } else if (parameters[i].kind === 'number') {
      words[record + NUMBER] = number as number;
      words[record + NUMBER + 1] = (number as number) / 2 ** 32;
    } else {
      writeScalar(instance, record, splats + i * SPLAT_BYTES, number);
    }
  }
}

/** Returns the caller's own bytes. Of an output, only those are copied that the kernel may leave as they are. */
export function copyIn(
  { bytes, words }: Instance,
  records: number,
  operand: CallArray,
  address: number,
  call: Call,
  window: Window,
): Uint8Array {
  const { parameter, firstBit } = operand;
  const part = partOf(operand, call, window);
  if (staysWhole(operand) ? window.first === 0 && operand.partBytes === 0 : !parameter.isOutput) {
    bytes.set(part, address);
    for (let row = 1; row < operand.rows; row++) {
      const next = operand.bytes.subarray(...spanOf(operand, row * call.items + window.first, window.count));
      bytes.set(next, address + row * part.length);
    }
  } else if (firstBit >= 0) {
    bytes[address] = part[0];
    bytes[address + part.length - 1] = part[part.length - 1];
  }
  const record = (records + operand.record * RECORD_BYTES) / 4;
  words[record + NUMBER] = firstBit < 0 ? 0 : (firstBit + window.first) % 8;
  words[record + NUMBER + 1] = 0;
  words[record + DATA] = address;
  words[record + BYTE_LENGTH] = part.length;
  words[record + ITEM_BYTES] = operand.itemBytes;
  words[record + FLAGS] = firstBit < 0 ? 0 : IS_BITS;
  return part;
}

/** A program is its kernel's first argument. */
export function writePlan({ words }: Instance, records: number, plan: number): void {
  words[records / 4 + DATA] = plan;
}
