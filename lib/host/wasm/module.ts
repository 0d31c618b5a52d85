// The WebAssembly module, its instances, and what it says of its kernels. native/contract/table.h explains that.

import { toByteArray } from 'base64-js';
import { gunzipSync } from 'fflate';

/** As far as it is used here, since Node's types leave it to those of the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number; maximum: number }) => { readonly buffer: ArrayBuffer };
  Instance: new (module: object, imports: object) => { readonly exports: object };
};

/** The function of a generated module. */
export type Entry = object;

interface Exports {
  readonly __heap_base: { readonly value: number };
  readonly __stack_pointer: { value: number };
  readonly __indirect_function_table: { get(slot: number): object; set(slot: number, entry: Entry): void };
  describe(): void;
  prepare(words: number, count: number, wantsCode: boolean, free: number, freeBytes: number): void;
  widthOf(type: number): number;
  run(
    kernel: number,
    records: number,
    count: number,
    origin: number,
    total: number,
    scratch: number,
    scratchBytes: number,
  ): number;
}

const KINDS = ['number', 'scalar', 'items', 'mask', 'whole'] as const;
const PLACEMENTS = ['plain', 'mirrored', 'packed', 'perGrain'] as const;

export interface Parameter {
  readonly kind: (typeof KINDS)[number];
  readonly placement: (typeof PLACEMENTS)[number];
  readonly isOutput: boolean;
  readonly isList: boolean;
  readonly hasColumns: boolean;
  readonly isGrain: boolean;
  readonly isType: boolean;
  readonly isPickedFrom: boolean;
  readonly isRowCount: boolean;
  readonly isProgram: boolean;
  readonly unit: number;
  /** The positions of the parameters that multiply `unit`. */
  readonly factors: readonly number[];
  readonly planeCount: number;
}

export interface Kernel {
  readonly address: number;
  readonly name: string;
  readonly splits: boolean;
  readonly parameters: Parameter[];
}

/** What the module says of a program that it has prepared. */
export interface Prepared {
  readonly plan: number;
  readonly imageEnd: number;
  readonly moduleStart: number;
  readonly moduleBytes: number;
  readonly lapItems: number;
  /** Where the table of functions takes the generated one. */
  readonly entrySlot: number;
}

/** What `prepare` throws if its memory is too small. */
export const NO_ROOM = Symbol('no room');

const PAGE_BYTES = 2 ** 16;

/** Its memory never grows, since V8 slows down every typed array in a program once a buffer has been detached. */
export class Instance {
  readonly exports: Exports;
  readonly bytes: Uint8Array;
  readonly words: Uint32Array;
  readonly kernels: Kernel[] = [];
  /** The scratch that the last run wanted, if it found too little. */
  lacking = 0;
  /** By operand, for the far inputs of the call that is running. */
  fetchers: { fetch(start: number, length: number): number }[] = [];
  /** The last program. */
  prepared: Prepared | undefined = undefined;
  readonly #env: object;
  readonly #stackStart: number;
  #isRunning = false;
  #entry: Entry | undefined;

  constructor(
    readonly module: object,
    byteLength: number,
  ) {
    const pages = Math.ceil(byteLength / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    [this.bytes, this.words] = [new Uint8Array(memory.buffer), new Uint32Array(memory.buffer)];
    const lanewise = {
      addKernel: (address: number, name: number, splits: number): void => {
        this.kernels.push({ address, name: this.#textAt(name), splits: !!splits, parameters: [] });
      },
      addParameter: (...fields: number[]): void => {
        const [kind, placement, unit, factorBits, planeCount] = fields;
        const [isOutput, isList, hasColumns, isGrain, isType, isPickedFrom, isRowCount, isProgram] = fields
          .slice(5)
          .map(Boolean);
        const factors = [...Array(16).keys()].filter((position) => (factorBits >> position) & 1);
        this.kernels.at(-1)?.parameters.push({
          kind: KINDS[kind],
          placement: PLACEMENTS[placement],
          unit,
          factors,
          planeCount,
          isOutput,
          isList,
          hasColumns,
          isGrain,
          isType,
          isPickedFrom,
          isRowCount,
          isProgram,
        });
      },
      addProgram: (...[plan, imageEnd, moduleStart, moduleBytes, lapItems, entrySlot]: number[]): void => {
        this.prepared = { plan, imageEnd, moduleStart, moduleBytes, lapItems, entrySlot };
      },
      refuseProgram: (instruction: number, rule: number): never => {
        throw new TypeError(`prepare: at instruction ${instruction}, ${this.#textAt(rule)}`);
      },
      lackRoom: (): never => {
        throw NO_ROOM;
      },
      fetch: (operand: number, start: number, length: number): number => this.fetchers[operand].fetch(start, length),
      lackScratch: (bytes: number): void => {
        this.lacking = bytes >>> 0;
      },
    };
    this.#env = { memory };
    this.exports = new WebAssembly.Instance(module, { env: this.#env, lanewise }).exports as Exports;
    this.#stackStart = this.exports.__stack_pointer.value;
  }

  /** An exception or a timeout leaves the module with its frames still on its stack, so the next call drops those. */
  enter<Result>(call: (exports: Exports) => Result): Result {
    if (this.#isRunning) this.exports.__stack_pointer.value = this.#stackStart;
    this.#isRunning = true;
    const result = call(this.exports);
    this.#isRunning = false;
    return result;
  }

  #textAt(start: number): string {
    return String.fromCharCode(...this.bytes.subarray(start, this.bytes.indexOf(0, start)));
  }

  /** A generated module imports functions and not their table, which would keep it from being collected. */
  entryOf(generated: object): Entry {
    const meanings = new Proxy({}, { get: (_, slot) => this.exports.__indirect_function_table.get(Number(slot)) });
    return (new WebAssembly.Instance(generated, { env: this.#env, meanings }).exports as { entry: Entry }).entry;
  }

  setEntry(slot: number, entry: Entry): void {
    if (entry !== this.#entry) this.exports.__indirect_function_table.set(slot, entry);
    this.#entry = entry;
  }
}

export const compile = (bytes: Uint8Array): object => new WebAssembly.Module(bytes);

/** An AudioWorklet has no `atob`, and a browser inflates only asynchronously. */
export const compileMain = (): object => compile(gunzipSync(toByteArray(require('../../../prebuilds/wasm.js'))));
