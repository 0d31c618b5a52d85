// The WebAssembly module, its instances, and what it says of its kernels. native/contract/table.h explains that.

/** As far as it is used here, since Node's types leave it to those of the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number; maximum: number }) => { readonly buffer: ArrayBuffer };
  Instance: new (module: object, imports: object) => { readonly exports: Exports };
};

interface Exports {
  readonly __heap_base: { readonly value: number };
  describe(): void;
  widthOf(type: number): number;
  run(kernel: number, records: number, count: number, origin: number, scratch: number, scratchBytes: number): number;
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

  constructor(
    readonly module: object,
    byteLength: number,
  ) {
    const pages = Math.ceil(byteLength / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    [this.bytes, this.words] = [new Uint8Array(memory.buffer), new Uint32Array(memory.buffer)];
    const lanewise = {
      addKernel: (address: number, name: number, splits: number): void => {
        const letters = this.bytes.subarray(name, this.bytes.indexOf(0, name));
        this.kernels.push({ address, name: String.fromCharCode(...letters), splits: !!splits, parameters: [] });
      },
      addParameter: (...fields: number[]): void => {
        const [kind, placement, unit, factorBits, planeCount] = fields;
        const [isOutput, isList, hasColumns, isGrain, isType, isPickedFrom] = fields.slice(5).map(Boolean);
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
        });
      },
      fetch: (operand: number, start: number, length: number): number => this.fetchers[operand].fetch(start, length),
      lackScratch: (bytes: number): void => {
        this.lacking = bytes >>> 0;
      },
    };
    this.exports = new WebAssembly.Instance(module, { env: { memory }, lanewise }).exports;
  }
}

export function compile(): object {
  const text = atob(require('../../../prebuilds/wasm.js'));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return new WebAssembly.Module(bytes);
}
