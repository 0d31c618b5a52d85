// What lanewise asks of the system that it runs on.

import type { Addon } from '../../binding';

export interface System {
  /** The environment's variables. */
  readonly variables: Readonly<Record<string, string | undefined>>;
  /** Whether the program was started with a ban on generated code. */
  readonly isJitless: boolean;
  /** The native addon, or else what `fallback` gives. */
  load(fallback: () => Addon): Addon;
  /** Calls `load`, with which `requester` requires a module long after it was loaded itself. */
  loadLate<Exports>(requester: NodeJS.Module, load: () => Exports): Exports;
  /** Whether WebAssembly should run even where the addon loads. */
  prefersWasm(): boolean;
  /** How many CPUs the program may keep busy. */
  cpus(): number;
  /** Memory that need not be zero. */
  uninitialized(bytes: number): ArrayBufferLike;
  /** Gives some of `bytes` as a string with a character for each. */
  textReader(bytes: ArrayBufferView): (start: number, end: number) => string;
  /** Throws if the library of a backend is too old. */
  requirePeer(entry: string, name: string, oldestMajor: number): void;
  /** What `import` would give for a package, where CommonJS can have that. `file` lies beside the package's entry. */
  moduleOf(name: string, file: string): unknown;
}
