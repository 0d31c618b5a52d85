// Runs a call a window at a time: its inputs are copied into WebAssembly's memory, and its outputs back.

import { noMemory } from '../../errors';
import { type Call, type CallArray, readCall } from './arguments';
import { Fetcher, markFarInputs } from './far';
import { compileMain, Instance, type Kernel } from './module';
import { copyOverlappedInputs, refuseOverlappingPlanes } from './overlap';
import { Programs } from './programs';
import {
  copyIn,
  LINE_BYTES,
  partOf,
  RECORD_BYTES,
  SPLAT_BYTES,
  staysWhole,
  type Window,
  writeNumbers,
  writePlan,
} from './records';

/** For all of a call's arrays together. It stays in the L2 cache. */
export const WINDOW_BYTES = 2 ** 18;
/** A call that needs more gets a larger instance, which later calls reuse until the collector frees it. */
const RESIDENT_BYTES = 2 ** 24;
/** Kernels take differences of addresses, which must fit 31 bits. */
const MAX_BYTES = 2 ** 31;
/** With many planes, a copy of less costs more than its bytes. */
const LEAST_BYTES_PER_ARRAY = 1024;
/** For a call with few bytes, such as a sum over indices. Optimised code replaces a module's first only between calls. */
const MAX_WINDOW_ITEMS = 2 ** 21;
/** A multiple of every lap, so that only the last window has odd items. */
const LAP_ITEMS = 256;

const inLines = (bytes: number): number => LINE_BYTES * Math.ceil(bytes / LINE_BYTES);

function roomFor(operand: CallArray, { grain }: Call, count: number): number {
  const { bytes, itemBytes, firstBit, parameter } = operand;
  if (staysWhole(operand)) return operand.partBytes || bytes.length;
  const items = parameter.placement === 'perGrain' ? Math.ceil(count / grain) : count;
  return Math.min(bytes.length, firstBit < 0 ? items * itemBytes * operand.rows : count / 8 + 2);
}

export class Windows {
  readonly #resident = new Instance(compileMain(), RESIDENT_BYTES);
  readonly #base = inLines(this.#resident.exports.__heap_base.value);
  readonly #widths = Array.from({ length: 16 }, (_, type) => this.#resident.exports.widthOf(type));
  #large: WeakRef<Instance> | undefined;
  readonly kernels = this.#resident.kernels;
  readonly programs = new Programs(this.#base, (bytes) => this.#instanceFor('a formula', bytes));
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
    for (const operand of operands) {
      const share = operand.parameter.placement === 'perGrain' ? 1 / grain : operand.rows;
      if (!staysWhole(operand)) itemBytes += operand.firstBit < 0 ? share * operand.itemBytes : 1 / 8;
    }
    const bytes = this.windowBytes * (1 + (operands.length * LEAST_BYTES_PER_ARRAY) / WINDOW_BYTES);
    const fitting = Math.min(bytes / itemBytes, MAX_WINDOW_ITEMS);
    if (!(fitting < items)) return items;
    const hasRows = operands.some(({ rows }) => rows > 1);
    const round = hasRows || (grain === 1 && fitting >= LAP_ITEMS) ? LAP_ITEMS : grain;
    return Math.min(items, round * Math.max(1, Math.floor(fitting / round)));
  }

  #instanceFor(name: string, bytes: number): Instance {
    if (bytes <= RESIDENT_BYTES) return this.#resident;
    const last = this.#large?.deref();
    if (last && bytes <= last.bytes.length) return last;
    const need = `${name} needs ${Math.ceil(bytes / 2 ** 20)} MiB of WebAssembly's memory at once`;
    if (bytes > MAX_BYTES)
      throw noMemory('lanewise', `${need}, but the limit is ${MAX_BYTES / 2 ** 20}; split its arrays`);
    try {
      // A power of two serves a growing array for a while. Pages that no call touches cost nothing.
      const instance = new Instance(this.#resident.module, 2 ** Math.ceil(Math.log2(bytes)));
      this.#large = new WeakRef(instance);
      return instance;
    } catch (cause) {
      throw Object.assign(noMemory('lanewise', `${need}, which the system refuses`), { cause });
    }
  }

  #runIn(call: Call, step: number, scratchBytes: number): number {
    const { kernel, items, operands } = call;
    const image = call.program && this.programs.imageOf(call.program);
    const records = this.#base + inLines(image?.bytes.length ?? 0);
    const splats = records + inLines(call.records * RECORD_BYTES);
    let end = splats + kernel.parameters.length * SPLAT_BYTES;
    const addresses = operands.map((operand) => {
      const address = end;
      end += inLines(roomFor(operand, call, step));
      return address;
    });
    const instance = this.#instanceFor(kernel.name, end + scratchBytes + LINE_BYTES);
    if (image) {
      image.install(instance, this.#base, instance === this.#resident);
      writePlan(instance, records, image.prepared.plan);
    }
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
      if (first === 0 || packedBy) writeNumbers(instance, call, records, splats);
      const parts = operands.map((operand, i) =>
        copyIn(instance, records, operand, operand.partBytes > 0 ? ~i : addresses[i], call, window),
      );
      [instance.lacking, instance.fetchers] = [0, fetchers];
      sum += instance.enter(({ run }) =>
        run(kernel.address, records, window.count, first, items, end, instance.bytes.length - end),
      );
      instance.fetchers = [];
      const longest = fetchers.reduce((most, { lacking }) => Math.max(most, lacking), 0);
      if (longest > 0) markFarInputs(call, longest);
      if (longest > 0 || instance.lacking > 0) return this.#runIn(call, step, instance.lacking);
      // What a program gives is its refusal.
      if (image && sum !== 0) return sum;
      for (let i = 0; i < operands.length; i++)
        if (operands[i].parameter.isOutput && (!staysWhole(operands[i]) || first + step >= items))
          parts[i].set(instance.bytes.subarray(addresses[i], addresses[i] + parts[i].length));
    }
    return sum;
  }

  #countIn(mask: CallArray, call: Call, window: Window): number {
    return this.countTrue(
      window.count,
      partOf(mask, call, window),
      mask.firstBit < 0 ? -1 : (mask.firstBit + window.first) % 8,
    );
  }
}
