// What a site loads once its loop is hot. A loop is read for the kinds of values that an entry has, and the reading serves all entries like it.

import type { Candidate } from './description';
import { type Allowance, Declined, NOT_HOT, type Runner, type Services, SLOWER } from './outcome';
import { planFor } from './plan/index';
import { Entry } from './read/entry';
import { Guesses } from './read/guesses';
import { readTurn } from './read/turn';
import { decline } from './read/world';
import { Launcher } from './run/index';

/** Past so many, the reading that has gone unused for longest is dropped. */
const MAX_READINGS = 8;

interface Reading {
  readonly entry: Entry;
  readonly outcome: Launcher | Declined;
}

class LoopRunner implements Runner {
  /** The last to be used comes first. */
  readonly #readings: Reading[] = [];
  readonly #guesses = new Guesses();
  #allowance: Allowance | undefined;

  constructor(
    readonly loop: Candidate,
    readonly services: Services,
  ) {}

  readonly #beforeCompiling = (): void => {
    const allowance = this.#allowance as Allowance;
    if (!allowance.mayCompile && !allowance.isApproximate) decline(NOT_HOT);
    this.services.requireStack();
    allowance.hasCompiled = true;
  };

  #read(values: readonly unknown[]): Reading {
    const { loop, services } = this;
    const { isApproximate = false } = loop;
    // Only a reading shows whether a loop needs approximate functions.
    if (isApproximate) (this.#allowance as Allowance).mayCompile = true;
    this.#beforeCompiling();
    const entry = new Entry(values);
    try {
      // Approximate bits must not depend on the entries that came before.
      const turn = readTurn(entry, { services, loop, guesses: isApproximate ? undefined : this.#guesses });
      const workshop = { now: services.now, beforeCompiling: this.#beforeCompiling };
      return { entry, outcome: new Launcher(planFor(turn, isApproximate), services, workshop) };
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      return { entry, outcome: error };
    }
  }

  #readingFor(values: readonly unknown[]): Reading {
    const readings = this.#readings;
    for (let at = 0; at < readings.length; at++) {
      if (readings[at].entry.enter(values)) {
        if (at > 0) readings.unshift(...readings.splice(at, 1));
        return readings[0];
      }
    }
    readings.length = Math.min(readings.unshift(this.#read(values)), MAX_READINGS);
    return readings[0];
  }

  run(values: readonly unknown[], allowance: Allowance): unknown[] {
    this.#allowance = allowance;
    const { entry, outcome } = this.#readingFor(values);
    const { names, written, iteration } = this.loop;
    try {
      if (outcome instanceof Declined) throw outcome;
      allowance.isApproximate = outcome.plan.isApproximate;
      if (!allowance.isApproximate && !allowance.wantsLanes) decline(SLOWER);
      // V8 then takes it for a list of any values, in which small integers stay as they are.
      const results = values.slice(0, 0);
      for (let i = 0; i < written.length; i++) results.push(values[names.indexOf(written[i])]);
      outcome.run(results, iteration !== undefined, allowance.isApproximate ? allowance.leastApproximateTurns : 0);
      return results;
    } finally {
      entry.leave();
    }
  }
}

export const runnerFor = (loop: Candidate, services: Services): Runner => new LoopRunner(loop, services);
