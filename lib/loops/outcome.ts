// The interfaces between a loop's site, the system, and the engine, which a site loads only once it is worth that.

import type { Candidate } from './description';

/** Why an entry of a loop runs as written. */
export class Declined {
  constructor(readonly reason: string) {}
}

/** What a site allows for one entry, and what the engine has done with that. */
export interface Allowance {
  mayCompile: boolean;
  /** Without this, only a loop that needs approximate functions or sums is taken. */
  wantsLanes: boolean;
  leastApproximateTurns: number;
  hasCompiled: boolean;
  isApproximate: boolean;
}

export interface Runner {
  /**
   * Runs some first turns of the loop, or all. Gives the values that the written names then have, and for `map` or
   * `reduce` its result. JavaScript goes on from there. If it throws, nothing has changed.
   */
  run(values: readonly unknown[], allowance: Allowance): unknown[];
}

/** The engine is bundled by itself, so it gets the parts that have a state. */
export interface Services {
  now(): number;
  requireStack(): void;
  propertyOf(owner: object, key: PropertyKey): unknown;
  isProxy(value: unknown): boolean;
  arePlainGlobals(names: readonly string[]): boolean;
  /** For a function in the directory, the function that gives its outside values. */
  listOf(fn: object): object | undefined;
  targetOf(bound: object): readonly [target: unknown, self: unknown, ...args: unknown[]] | undefined;
}

export interface Engine {
  runnerFor(loop: Candidate, services: Services): Runner;
}

export interface Host {
  readonly variables: Readonly<Record<string, string | undefined>>;
  isProxy(value: unknown): boolean;
  load(onLoad: (engine: Engine) => void, onFailure: (error: unknown) => void): void;
  atExit(act: () => void): void;
}

/** Stands for a property that cannot be read without running some of the program's code. */
export const UNREADABLE = Symbol.for('lanewise.unreadable');

export const NOT_HOT = 'it has not yet taken as long as compiling it would';
export const TOO_SHORT = 'it is too short to gain';
export const SLOWER = 'it runs faster as written';
