// One marked loop of a running program. Its guard calls `run` at an entry that is due a look, and `stop` after one that is timed.
// Nothing in this folder calls a function of `Math`, since the program may have replaced it.

import type { Candidate, Description } from '../description';
import { areGlobalsPlain, replacedBuiltin } from './builtins';
import { turnsOf } from './estimate';
import { host } from './host';
import { isLoaded, loadEngine, now, services } from './loader';
import { type Allowance, Declined, NOT_HOT, type Runner, SLOWER } from './outcome';
import { Race } from './race';

const MODE = host.variables.LANEWISE_LOOPS;

/** About what loading the engine and a first compilation take, and what a later one does. */
const [FIRST_COMPILATION_MS, COMPILATION_MS] = [100, 25];
/** A call of the engine takes about this long before its first turn. */
const LEAST_ENTRY_MS = 0.002;
const LEAST_TIMED_TURNS = 24;
const LEAST_APPROXIMATE_TURNS = 64;
/** An entry is looked at once in so long a time of the loop, so that looking costs a fiftieth at most. */
const BETWEEN_LOOKS_MS = 0.02;
const CHANCES = 256;
const MOST_SKIPPED = 508;
const FOR_GOOD = 2 ** 30 - 1;

const TOO_SHORT = 'it is too short to gain';
const ON_TRIAL = 'this entry was timed as written, to compare';

/** The engine's own dependencies may be marked too. */
let isBusy = false;

export class Site {
  /** So many entries pass before the next look. The name tells a guard from other code, also after a minifier. */
  lanewise = 0;
  isTimed = false;
  isEntered = false;
  taken = 0;
  reason: string | undefined = undefined;
  /** Estimated from the entries that were timed. */
  spentMs = 0;
  savedMs = 0;

  /** What the loop has taken as written, less what has been spent on compiling it. */
  #creditMs = 0;
  #runner: Runner | undefined;
  /** By the logarithm of an entry's turns, to base 4. */
  readonly #races: Race[] = [];
  /** The entries that this look stands for, and those since the last that ran on lanes. */
  #entries = 1;
  #sinceLanes = 0;
  #timed: Race | undefined;
  #turns = 0;
  #start = 0;
  #timedEntries = 1;
  /** Why lanes lost or declined when they last had their chance. */
  #lastReason: string | undefined;
  #allowance: Allowance | undefined;
  /** So many more entries may show that the loop needs approximate functions. Once one has, all are looked at. */
  #chances: number;

  constructor(
    readonly file: string,
    readonly loop: Description,
  ) {
    this.#chances = (loop as Candidate).isApproximate ? CHANCES : 0;
  }

  /** For a loop that can never be taken. */
  enter(): void {
    this.isEntered = true;
    this.lanewise = FOR_GOOD;
    this.reason = 'reason' in this.loop ? this.loop.reason : 'LANEWISE_LOOPS is never';
  }

  /** Gives what a runner does, or else undefined. It never throws. */
  run(locals: unknown[], others?: () => unknown[]): unknown[] | undefined {
    if (MODE === 'never') return void this.enter();
    this.isEntered = true;
    this.isTimed = false;
    this.lanewise = 0;
    if (isBusy) return undefined;
    let all = others ? undefined : locals;
    const values = (): unknown[] => (all ??= areGlobalsPlain() ? locals.concat(others?.()) : []);
    isBusy = true;
    try {
      if (MODE === 'always') return this.#take(values, true, true, 0);
      const { count } = this.loop as Candidate;
      return this.#look(
        turnsOf(count, (name) => (name < locals.length ? locals : values())[name]),
        values,
      );
    } catch (error) {
      this.reason = reasonFor(error);
      this.#skip(0);
      return undefined;
    } finally {
      isBusy = false;
    }
  }

  stop(): void {
    const [ms, race] = [now() - this.#start, this.#timed as Race];
    this.isTimed = false;
    if (!(ms >= 0)) return;
    this.spentMs += ms * this.#timedEntries;
    if (!this.#isShort(race, this.#turns)) this.#creditMs += ms * this.#timedEntries;
    if (!race.wantsLanes) race.note(ms, this.#turns, this.#timedEntries);
  }

  #isShort({ plain }: Race, turns: number): boolean {
    return turns * plain.turnMs < LEAST_ENTRY_MS;
  }

  /** A loop that has lately run on lanes skips few entries, since the next may be long again. */
  #skip(entryMs: number): void {
    this.#sinceLanes += this.#entries;
    const [wanted, allowed] = [BETWEEN_LOOKS_MS / entryMs, this.#sinceLanes / 16];
    const skipped = wanted < allowed ? wanted : allowed;
    this.lanewise = this.#chances > 0 ? 0 : skipped < MOST_SKIPPED ? skipped | 0 : MOST_SKIPPED;
    this.#entries = this.lanewise + 1;
  }

  #look(turns: number, values: () => unknown[]): unknown[] | undefined {
    const { source } = this.loop as Candidate;
    let [size, race]: [number, Race | undefined] = [0, undefined];
    for (let rest = turns; rest >= 4; rest /= 4) size++;
    if (turns >= LEAST_TIMED_TURNS) race = this.#races[size] ??= new Race();
    // Before it is timed, a turn is taken to cost half a nanosecond, and one more for each 100 characters.
    const guessMs = turns * (0.5 + source.length / 100) * 1e-6;
    const entryMs = race && race.plain.turnMs < Infinity ? turns * race.plain.turnMs : guessMs;
    this.reason = TOO_SHORT;
    if (!race) return void this.#skip(entryMs);

    const isShort = this.#isShort(race, turns);
    const isEarned = this.#creditMs + entryMs >= (isLoaded() ? COMPILATION_MS : FIRST_COMPILATION_MS);
    if (isEarned && !isShort && race.lanes.windowMs === 0) race.hurry();
    const wantsLanes = race.wantsLanes && !isShort && (isEarned || this.#runner !== undefined);
    if (!isShort) this.reason = race.isLedByLanes ? ON_TRIAL : (this.#lastReason ?? NOT_HOT);
    const results = wantsLanes || this.#chances > 0 ? this.#race(race, turns, values, isEarned, wantsLanes) : undefined;
    if (results) return results;
    if (race.wantsLanes) race.decline();
    this.#timed = race;
    this.#turns = turns;
    this.#timedEntries = this.#entries;
    this.#skip(entryMs);
    this.isTimed = true;
    this.#start = now();
    return undefined;
  }

  #race(
    race: Race,
    turns: number,
    values: () => unknown[],
    isEarned: boolean,
    wantsLanes: boolean,
  ): unknown[] | undefined {
    const start = now();
    let results: unknown[] | undefined;
    this.#allowance = undefined;
    try {
      results = this.#take(values, isEarned, wantsLanes, LEAST_APPROXIMATE_TURNS);
      this.#lastReason = SLOWER;
    } catch (error) {
      const reason = reasonFor(error);
      if (wantsLanes || reason !== SLOWER) this.reason = this.#lastReason = reason;
    }
    const [ms, allowance] = [now() - start, this.#allowance as Allowance | undefined];
    if (allowance?.hasCompiled) this.#creditMs -= ms;
    if (this.#chances > 0) this.#chances = allowance?.isApproximate ? Infinity : this.#chances - 1;
    if (!results) return undefined;
    this.spentMs += ms;
    if (!allowance?.hasCompiled && race.plain.turnMs < Infinity) this.savedMs += turns * race.plain.turnMs - ms;
    if (!allowance?.hasCompiled && !allowance?.isApproximate) race.note(ms, turns);
    this.#sinceLanes = race.isLedByLanes ? 0 : this.#sinceLanes + 1;
    this.#entries = 1;
    return results;
  }

  #take(values: () => unknown[], mayCompile: boolean, wantsLanes: boolean, leastApproximateTurns: number): unknown[] {
    const replaced = replacedBuiltin();
    if (replaced) throw new Declined(`\`${replaced}\` has been replaced`);
    const given = values();
    this.#allowance = { mayCompile, wantsLanes, leastApproximateTurns, hasCompiled: !isLoaded(), isApproximate: false };
    const engine = loadEngine();
    if (typeof engine === 'string') throw new Declined(engine);
    this.#runner ??= engine.runnerFor(this.loop as Candidate, services);
    const results = this.#runner.run(given, this.#allowance);
    this.taken++;
    this.reason = undefined;
    return results;
  }
}

function reasonFor(error: unknown): string {
  const { reason, name, message } = error as Error & { reason?: string };
  if (name === 'ReferenceError') return `it names a variable that has no value yet: ${message}`;
  return reason ?? `lanewise has failed: ${message}`;
}
