// Runs a call a window at a time: its inputs are copied into WebAssembly's memory, and its outputs back.

import type { Bits } from '../../../binding';
import { noMemory } from '../../errors';
import { type Call, type Operand, readCall, spanOf } from './arguments';
import { Fetcher, markFarInputs } from './far';
import { compile, Instance, type Kernel } from './module';
import { copyOverlappedInputs, refuseOverlappingPlanes } from './overlap';

/** For all of a call's arrays together. It stays in the L2 cache. */
export const WINDOW_BYTES = 2 ** 18;
/** A call that needs more gets an instance of its own, which the collector frees. */
const RESIDENT_BYTES = 2 ** 24;
/** Kernels take differences of addresses, which must fit 31 bits. */
const MAX_BYTES = 2 ** 31;
/** With many planes, a copy of less costs more than its bytes. */
const LEAST_BYTES_PER_ARRAY = 1024;
/** The longest stride of the formula machine. */
const ROUND_ITEMS = 256;

/** The sizes of `Argument`, kSplatBytes and kCacheLineBytes in native/contract/table.h. */
const [RECORD_BYTES, SPLAT_BYTES, LINE_BYTES] = [32, 256, 64];
/** Where the fields of a record are, in words. */
const [NUMBER, DATA, BYTE_LENGTH, ITEM_BYTES, PLANES, FLAGS] = [0, 2, 3, 4, 5, 6];
const [IS_BITS, IS_SCALAR] = [1, 0x100];

/** Some consecutive items, and those of a packed array that go with them. */
interface Window {
  first: number;
  count: number;
  packedFirst: number;
  packedCount: number;
}

const inLines = (bytes: number): number => LINE_BYTES * Math.ceil(bytes / LINE_BYTES);
const staysWhole = ({ parameter }: Operand): boolean => parameter.kind === 'whole' && parameter.placement === 'plain';

function partOf(
  operand: Operand,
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

function roomFor(operand: Operand, { grain }: Call, count: number): number {
  const { bytes, itemBytes, firstBit, parameter } = operand;
  if (staysWhole(operand)) return operand.partBytes || bytes.length;
  const items = parameter.placement === 'perGrain' ? Math.ceil(count / grain) : count;
  return Math.min(bytes.length, firstBit < 0 ? items * itemBytes : count / 8 + 2);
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

export class Windows {
  readonly #resident = new Instance(compile(), RESIDENT_BYTES);
  readonly #base = inLines(this.#resident.exports.__heap_base.value);
  readonly #widths = Array.from({ length: 16 }, (_, type) => this.#resident.exports.widthOf(type));
  readonly kernels = this.#resident.kernels;
  /** Tests lower it, to cut short arrays too. */
  windowBytes = WINDOW_BYTES;

  constructor(readonly countTrue: (items: number, mask: Uint8Array, offset: number) => number) {
    this.#resident.exports.describe();
  }

  /** Gives the sum of the windows' results. */
  run(kernel: Kernel, values: readonly unknown[]): number {
    const call = readCall(kernel, values, this.#widths);
    if (call.items === 0) return 0;
    refuseOverlappingPlanes(call);
    const step = this.#itemsPerWindow(call);
    if (step < call.items) copyOverlappedInputs(call);
    markFarInputs(call, 0);
    return this.#runIn(call, step, 0);
  }

  #itemsPerWindow({ kernel, items, operands, grain }: Call): number {
    if (!kernel.splits) return items;
    let itemBytes = 0;
    for (const operand of operands)
      if (!staysWhole(operand) && operand.parameter.placement !== 'perGrain')
        itemBytes += operand.firstBit < 0 ? operand.itemBytes : 1 / 8;
    const fitting = (this.windowBytes * (1 + (operands.length * LEAST_BYTES_PER_ARRAY) / WINDOW_BYTES)) / itemBytes;
    if (!(fitting < items)) return items;
    const round = grain === 1 && fitting >= ROUND_ITEMS ? ROUND_ITEMS : grain;
    return Math.min(items, round * Math.max(1, Math.floor(fitting / round)));
  }

  #instanceFor({ kernel }: Call, bytes: number): Instance {
    if (bytes <= RESIDENT_BYTES) return this.#resident;
    const need = `${kernel.name} needs ${Math.ceil(bytes / 2 ** 20)} MiB of WebAssembly's memory at once`;
    if (bytes > MAX_BYTES) throw noMemory(`${need}, but the limit is ${MAX_BYTES / 2 ** 20}; split its arrays`);
    try {
      return new Instance(this.#resident.module, bytes);
    } catch (cause) {
      throw Object.assign(noMemory(`${need}, which the system refuses`), { cause });
    }
  }

  #runIn(call: Call, step: number, scratchBytes: number): number {
    const { kernel, items, operands } = call;
    const splats = this.#base + inLines(call.records * RECORD_BYTES);
    let end = splats + kernel.parameters.length * SPLAT_BYTES;
    const addresses = operands.map((operand) => {
      const address = end;
      end += inLines(roomFor(operand, call, step));
      return address;
    });
    const instance = this.#instanceFor(call, end + scratchBytes + LINE_BYTES);
    const packedBy = operands.some(({ parameter }) => parameter.placement === 'packed')
      ? operands.find(({ parameter }) => parameter.kind === 'mask')
      : undefined;

    const fetchers: Fetcher[] = [];
    for (let i = 0; i < operands.length; i++)
      if (operands[i].partBytes > 0) fetchers[i] = new Fetcher(operands[i], instance.bytes, addresses[i]);

    let sum = 0;
    const window: Window = { first: 0, count: 0, packedFirst: 0, packedCount: 0 };
    for (; window.first < items; window.first += step, window.packedFirst += window.packedCount) {
      const { first } = window;
      window.count = Math.min(step, items - first);
      // Counting is a call of its own, so it comes before this one's records are written.
      if (packedBy) window.packedCount = step === items ? items : this.#countIn(packedBy, call, window);
      if (first === 0 || packedBy) this.#writeNumbers(instance, call, splats);
      const parts = operands.map((operand, i) =>
        this.#copyIn(instance, operand, operand.partBytes > 0 ? ~i : addresses[i], call, window),
      );
      [instance.lacking, instance.fetchers] = [0, fetchers];
      sum += instance.exports.run(kernel.address, this.#base, window.count, first, end, instance.bytes.length - end);
      instance.fetchers = [];
      const longest = fetchers.reduce((most, { lacking }) => Math.max(most, lacking), 0);
      if (longest > 0) markFarInputs(call, longest);
      if (longest > 0 || instance.lacking > 0) return this.#runIn(call, step, instance.lacking);
      for (let i = 0; i < operands.length; i++)
        if (operands[i].parameter.isOutput)
          parts[i].set(instance.bytes.subarray(addresses[i], addresses[i] + parts[i].length));
    }
    return sum;
  }

  #countIn(mask: Operand, call: Call, window: Window): number {
    return this.countTrue(
      window.count,
      partOf(mask, call, window),
      mask.firstBit < 0 ? -1 : (mask.firstBit + window.first) % 8,
    );
  }

  #writeNumbers(instance: Instance, { kernel: { parameters }, numbers }: Call, splats: number): void {
    const { words } = instance;
    let plane = parameters.length;
    for (let i = 0; i < parameters.length; i++) {
      const [record, number] = [(this.#base + i * RECORD_BYTES) / 4, numbers[i]];
      if (number === undefined) continue;
      if (parameters[i].isList) {
        words[record + PLANES] = this.#base + plane * RECORD_BYTES;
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
  #copyIn({ bytes, words }: Instance, operand: Operand, address: number, call: Call, window: Window): Uint8Array {
    const { parameter, firstBit } = operand;
    const part = partOf(operand, call, window);
    if (staysWhole(operand) ? window.first === 0 && operand.partBytes === 0 : !parameter.isOutput) {
      bytes.set(part, address);
    } else if (firstBit >= 0) {
      bytes[address] = part[0];
      bytes[address + part.length - 1] = part[part.length - 1];
    }
    const record = (this.#base + operand.record * RECORD_BYTES) / 4;
    words[record + NUMBER] = firstBit < 0 ? 0 : (firstBit + window.first) % 8;
    words[record + NUMBER + 1] = 0;
    words[record + DATA] = address;
    words[record + BYTE_LENGTH] = part.length;
    words[record + ITEM_BYTES] = operand.itemBytes;
    words[record + FLAGS] = firstBit < 0 ? 0 : IS_BITS;
    return part;
  }
}
