import type { TypedArray } from 'lanewise';

/** One job on given data. `run` and `loop` both write their answer into `outputs`. */
export interface Work {
  readonly inputs: TypedArray[];
  readonly outputs: TypedArray[];
  run(): unknown;
  /** What a user would write without lanewise. */
  loop(): void;
  /** Node's own function for the job, where it has one. */
  builtIn?(): void;
}

export type Rows = Record<string, (items: number) => Work>;
