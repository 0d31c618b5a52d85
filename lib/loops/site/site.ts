// One marked loop of a running program. At an entry that is due, its guard calls `look`, then perhaps `run`, and after the
// loop `lanewiseStop`. None of them throws. Nothing in this folder calls a function of `Math`, which the program may have replaced.

import type { Candidate, Description } from '../description';
import { type Allowance, Declined, NOT_HOT, type Runner, SLOWER, TOO_SHORT } from '../outcome';
import { arePlainGlobals, replacedBuiltin } from './builtins';
import { guessedTurnMs, innerTurnsOf, magnitudeOf, ownTurnsOf } from './estimate';
import { host } from './host';
import { isLoaded, loadEngine, now, services } from './loader';
import { Race } from './race';

const MODE = host.variables.LANEWISE_LOOPS;

/** About what loading the engine and a first compilation take, and what a later one does. */
const [FIRST_COMPILATION_MS, COMPILATION_MS] = [80, 20];
/** A call of the engine takes about this long before its first turn. */
const LEAST_ENTRY_MS = 0.007;
const LEAST_TIMED_TURNS = 24;
/** A turn without calls seldom takes more than so many times the guess. */
const SLOW_TURN = 8;
/** For a loop whose count only running it would show. Timing then finds what an entry costs. */
const UNKNOWN_TURNS = 32;
const LONG_INNER_TURNS = 1024;
const LEAST_APPROXIMATE_TURNS = 64;
/** So many entries may show that a loop needs approximate functions. Once one has, all are looked at. */
const CHANCES = 256;
/** An entry is looked at once in so long a time of the loop, so that looking costs about a hundredth. */
const BETWEEN_LOOKS_MS = 0.012;
/** The same for entries that are long enough for lanes. Other work has often emptied the caches by the next, and a look then takes 30 µs. */
const BETWEEN_LONG_LOOKS_MS = 2;
/** If the entries become long, up to so many pass before that is noticed. With the next they make a prime, so no rhythm hides them. */
const USUAL_SKIPPED = 156;
/** For entries of a few nanoseconds, that many looks would cost a tenth. So one more passes for each so many that have run as written. */
const [ENTRIES_PER_SKIPPED, MOST_SKIPPED] = [2 ** 15, 4098];
const FOR_GOOD = 2 ** 30 - 1;
/** After compiling in vain, a loop runs as written for a multiple of that time before it may again. That doubles up to this. */
const MOST_PATIENCE = 48;

const NO_VALUE = 'it names a variable that has no value yet';
const ON_TRIAL = 'this entry was timed as written, to compare';

const lesser = (a: number, b: number): number => (a < b ? a : b);

/** The engine's own dependencies may be marked too. */
let isBusy = false;
let isReleasing = false;

/** A timeout may have ended the engine's work. None of that goes on once the stack is empty. */
async function releaseLater(): Promise<void> {
  isReleasing = true;
  await undefined;
  isBusy = isReleasing = false;
}

/** For all loops. What an inner one spends on that is no time of the outer one. */
let compilingMs = 0;

/** By name, a function that reads a global as the file sees it. */
export type Globals = Readonly<Record<string, () => unknown>>;

export class Site {
  /** So many entries pass before the next look. The name tells a guard from other code, also after a minifier. */
  lanewise = 0;
  /** Until the loop is first entered. */
  lanewiseIsNew = true;
  /** A guard may pass over an entry with fewer turns, as transform/trips.ts explains. */
  readonly leastTrip: number;
  /** Whether a turn takes long enough for the loops within it to be worth a look. */
  wakesInner = true;
  readonly inner: Site[] = [];
  taken = 0;
  reason: string | undefined;
  /** Estimated from the entries that were timed. */
  spentMs = 0;
  savedMs = 0;

  readonly #loop: Candidate;
  /** The site whose guard notes this one's entries. Within a loop that is never taken, another such has none. */
  #speaker: Site = this;
  #runner: Runner | undefined;
  /** What the loop has taken as written, less its waits after compiling in vain. Nested loops take the same time, so each pays for compiling all of them. */
  #plainMs = 0;
  #nest = { compilingMs: 0 };
  #patience = 0;
  #chances: number;
  /** By the magnitudes of an entry's turns, and of those within one turn. */
  readonly #races: Record<number, Race> = {};
  /** The entries that the next look stands for, and those since the last that ran on lanes. */
  #entries = 1;
  #sinceLanes = 0;
  /** Why lanes lost or declined when they last had their chance. */
  #lastReason = NOT_HOT;

  /** Of the entry at hand. It has a start only while it is timed as written. */
  readonly #entry = { race: undefined as Race | undefined, turns: 0, expectedMs: 0, weight: 1, start: NaN };
  readonly #allowance: Allowance = {
    mayCompile: true,
    wantsLanes: true,
    leastApproximateTurns: 0,
    hasCompiled: false,
    isApproximate: false,
  };

  constructor(
    readonly file: string,
    readonly loop: Description,
    readonly globals: Globals,
  ) {
    this.#loop = loop as Candidate;
    this.#chances = this.#loop.isApproximate ? CHANCES : 0;
    this.reason = 'reason' in loop ? loop.reason : MODE === 'never' ? 'LANEWISE_LOOPS is never' : TOO_SHORT;
    const isGuessed = 'source' in loop && !loop.hasCalls;
    const leastTurns = isGuessed ? LEAST_ENTRY_MS / (SLOW_TURN * guessedTurnMs(loop)) : LEAST_TIMED_TURNS;
    this.leastTrip = MODE ? -FOR_GOOD : leastTurns | 0;
  }

  get isEntered(): boolean {
    return !this.#speaker.lanewiseIsNew;
  }

  addInner(site: Site): void {
    this.inner.push(site);
    site.#nest = this.#nest;
    if ('reason' in this.loop) site.#speaker = this.#speaker;
  }

  /** For a loop that is never to be looked at. Files that an earlier version has transformed call it too. */
  enter(): false {
    this.lanewiseIsNew = this.wakesInner = false;
    this.lanewise = FOR_GOOD;
    this.#noteInner();
    return false;
  }

  /** For a guard that cannot read all its names. */
  refuse(): false {
    this.lanewiseIsNew = false;
    this.wakesInner = true;
    this.reason = NO_VALUE;
    this.#skip(0);
    return false;
  }

  /** `sizes` are the values that the loop's count needs. True if the guard is to call `run`. */
  look(...sizes: unknown[]): boolean {
    if (MODE === 'never') return this.enter();
    const entry = this.#entry;
    this.lanewiseIsNew = false;
    this.lanewise = 0;
    entry.start = NaN;
    entry.race = undefined;
    if (isBusy && !isReleasing) releaseLater();
    if (isBusy || MODE === 'always') return !isBusy;

    const own = ownTurnsOf(this.#loop.count, sizes);
    const inner = innerTurnsOf(this.#loop.count, sizes);
    const turns = (own >= 0 ? own : UNKNOWN_TURNS) * (inner || UNKNOWN_TURNS);
    if (turns >= LEAST_TIMED_TURNS)
      entry.race = this.#races[magnitudeOf(turns) + 32 * magnitudeOf(inner)] ??= new Race();
    const { race } = entry;
    const turnMs = race ? race.plain.turnMs : Infinity;
    entry.expectedMs = turns * (turnMs < Infinity ? turnMs : guessedTurnMs(this.#loop));
    entry.turns = turns;
    const isUntried = !(inner > 0) && turnMs === Infinity;
    this.wakesInner =
      isUntried ||
      this.#chances > 0 ||
      inner >= LONG_INNER_TURNS ||
      entry.expectedMs >= (LEAST_ENTRY_MS / 4) * (own || 1);
    const isShort = !race || turns * turnMs < LEAST_ENTRY_MS;
    const creditMs = this.#plainMs - this.#nest.compilingMs;
    const mayCompile = creditMs + entry.expectedMs >= (isLoaded() ? COMPILATION_MS : FIRST_COMPILATION_MS);
    if (!isShort && mayCompile && this.#lastReason === NOT_HOT) race.hurry();
    const wantsLanes = !isShort && race.wantsLanes && (mayCompile || this.#runner !== undefined);
    this.reason = isShort ? TOO_SHORT : race.isLedByLanes ? ON_TRIAL : this.#lastReason;
    if (!wantsLanes && !(race && this.#chances > 0)) return this.#runAsWritten();
    this.#allowance.mayCompile = mayCompile;
    this.#allowance.wantsLanes = wantsLanes;
    this.#allowance.leastApproximateTurns = LEAST_APPROXIMATE_TURNS;
    return true;
  }

  /** Gives what a runner does, or else false. `others` gives the values that may not exist yet. */
  run(values: unknown[], others?: () => unknown[]): unknown[] | false {
    const allowance = this.#allowance;
    const { race, turns } = this.#entry;
    const start = now();
    let results: unknown[] | undefined;
    allowance.hasCompiled = !isLoaded();
    allowance.isApproximate = false;
    isBusy = true;
    try {
      results = this.#take(others ? values.concat(others()) : values);
      this.taken++;
      this.reason = undefined;
      this.#lastReason = SLOWER;
    } catch (error) {
      const {
        name,
        message,
        reason = name === 'ReferenceError' ? NO_VALUE : `lanewise has failed: ${message}`,
      } = error as Error & Partial<Declined>;
      if (allowance.wantsLanes || reason !== SLOWER) this.reason = this.#lastReason = reason;
    }
    isBusy = false;
    if (!results) this.#noteInner();
    if (!race) return results ?? false;

    const ms = now() - start;
    if (allowance.hasCompiled) {
      this.#nest.compilingMs += ms;
      compilingMs += ms;
      this.#plainMs -= this.#patience * ms;
      if (!results && this.#patience < MOST_PATIENCE) this.#patience = 2 * this.#patience + 1;
    }
    if (this.#chances > 0) this.#chances = allowance.isApproximate ? Infinity : this.#chances - 1;
    if (!results) return this.#runAsWritten();
    this.spentMs += ms;
    if (!allowance.hasCompiled && race.plain.turnMs < Infinity) this.savedMs += turns * race.plain.turnMs - ms;
    if (!allowance.hasCompiled && !allowance.isApproximate) race.note(ms, turns);
    if (race.isLedByLanes) this.#sinceLanes = this.#patience = 0;
    this.#entries = 1;
    return results;
  }

  lanewiseStop(): void {
    const entry = this.#entry;
    const ms = entry.start >= 0 ? now() - compilingMs - entry.start : NaN;
    entry.start = NaN;
    if (!(ms >= 0) || !entry.race) return;
    this.spentMs += ms * entry.weight;
    if (ms >= LEAST_ENTRY_MS) this.#plainMs += ms * entry.weight;
    if (!entry.race.wantsLanes) entry.race.note(ms, entry.turns, entry.weight);
  }

  #take(values: unknown[]): unknown[] {
    const replaced = replacedBuiltin();
    if (replaced) throw new Declined(`\`${replaced}\` has been replaced`);
    const globals = this.#loop.names.slice(values.length);
    if (!arePlainGlobals(globals)) throw new Declined('a global that it reads is a getter');
    for (const name of globals) values.push(this.globals[name]());
    const engine = loadEngine();
    if (typeof engine === 'string') throw new Declined(engine);
    this.#runner ??= engine.runnerFor(this.#loop, services);
    return this.#runner.run(values, this.#allowance);
  }

  #runAsWritten(): false {
    const entry = this.#entry;
    if (entry.race?.wantsLanes) entry.race.decline();
    this.#noteInner();
    entry.weight = this.#entries;
    this.#skip(entry.expectedMs);
    if (entry.race) entry.start = now() - compilingMs;
    return false;
  }

  /** The report lists the inner loops whose guards do not run, too. */
  #noteInner(isAsleep = !this.wakesInner): void {
    for (const site of this.inner) {
      if (site.isEntered || !(isAsleep || 'reason' in site.loop)) continue;
      site.lanewiseIsNew = false;
      site.#noteInner(true);
    }
  }

  /** A loop that has lately run on lanes skips few entries, since the next may be long again. */
  #skip(entryMs: number): void {
    this.#sinceLanes += this.#entries;
    const wanted = (entryMs < LEAST_ENTRY_MS ? BETWEEN_LOOKS_MS : BETWEEN_LONG_LOOKS_MS) / entryMs;
    const allowed = lesser(this.#sinceLanes / 16, USUAL_SKIPPED + this.#sinceLanes / ENTRIES_PER_SKIPPED);
    this.lanewise = this.#chances > 0 ? 0 : lesser(lesser(wanted, allowed), MOST_SKIPPED) | 0;
    this.#entries = this.lanewise + 1;
  }
}

// Inlined into the user's function, these would crowd out its own helpers and registers, and slow its loop by up to a quarter.
// V8 inlines no Proxy.
for (const name of ['look', 'run', 'lanewiseStop'] as const)
  Site.prototype[name] = new Proxy(Site.prototype[name], Object.create(null)) as never;
