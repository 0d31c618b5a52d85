// What the benchmark needs to know of a call of a published package.

/** `call` gives what is compared. `reset` puts back what a call changes, and is not timed. */
export interface Work {
  call(): unknown;
  reset?(): void;
}

// biome-ignore lint/suspicious/noExplicitAny: several of the packages have no types.
export type Package = any;

export interface Call {
  readonly name: string;
  /** To import, if that is not the call's key. */
  readonly entry?: string;
  /** For LANEWISE_INCLUDE. */
  readonly include: string;
  /** `side` is that of a square image, or gives about as many items. */
  workOf(loaded: Package, side: number): Work;
}
