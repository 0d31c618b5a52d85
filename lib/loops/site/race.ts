// Finds out whether lanes or JavaScript run a loop faster, for entries of about one shape. The faster way runs, and now
// and then the other has a trial, since the data may have changed, or V8 may have compiled the loop better.

/** A time is taken over at least so many milliseconds, as a page's clock is coarse. */
const WINDOW_MS = 0.4;
/** The engine's own code is slow until V8 has compiled it, so the first entries on lanes count only in their favour. */
const WARMING_MS = 3;
/** The faster way runs for so many times as long as the last trial has lost, or a quarter of that trial. */
const PATIENCE = 48;
/** A trial starts with cold caches. Unless its first window takes so many times as long as the leader, and so much more, a second follows. */
const [HOPELESS, COLD_MS] = [2.5, 0.6];
/** Then it goes on for as long as each window takes under this share of the one before. */
const WARMER = 0.8;
/** Lanes must save so much, since the look at each entry is not in their time. */
const MARGIN = 1.05;

class Way {
  /** The milliseconds of a turn in the last window, and in the one before. */
  #last = Infinity;
  #before = Infinity;

  /** One slow window may be the collector's doing. */
  get turnMs(): number {
    return this.#last < this.#before ? this.#last : this.#before;
  }

  note(turnMs: number, isLastStale: boolean): void {
    this.#before = isLastStale ? Infinity : this.#last;
    this.#last = turnMs;
  }
}

export class Race {
  readonly plain = new Way();
  readonly lanes = new Way();
  wantsLanes = false;
  #isTrial = false;
  /** What the earlier windows of a trial have lost, while it goes on. */
  #lostMs: number | undefined;
  #untilTrialMs = 8 * WINDOW_MS;
  #warmingMs = WARMING_MS;
  /** Until the first window on lanes has ended. V8 is busy then, and its threads may hold up an entry for milliseconds. */
  #warmingTurns = 0;
  #ms = 0;
  #turns = 0;

  get isLedByLanes(): boolean {
    return this.wantsLanes !== this.#isTrial;
  }

  /** For an entry that has run the way that was wanted. It stands for so many like it. */
  note(ms: number, turns: number, entries = 1): void {
    if (this.wantsLanes && this.#warmingMs > 0) {
      this.#warmingMs -= ms;
      this.#warmingTurns += turns;
      if (this.#warmingMs > 0) {
        this.lanes.note((WARMING_MS - this.#warmingMs) / this.#warmingTurns, true);
        return;
      }
    }
    this.#ms += ms * entries;
    this.#turns += turns * entries;
    if (this.#ms >= WINDOW_MS) this.#endWindow();
  }

  /** For an entry that lanes have not taken, though they were wanted. */
  decline(): void {
    this.#ms = WINDOW_MS;
    this.#turns = this.#warmingTurns = 0;
    this.#endWindow();
  }

  /** Lanes get a trial now. */
  hurry(): void {
    if (this.wantsLanes) return;
    this.wantsLanes = true;
    this.#isTrial = !this.#isTrial;
    this.#lostMs = undefined;
    this.#ms = this.#turns = 0;
  }

  #endWindow(): void {
    const { plain, lanes } = this;
    const ms = this.#ms;
    const turns = this.#turns;
    const isFirstOfTrial = this.#isTrial && this.#lostMs === undefined;
    const way = this.wantsLanes ? lanes : plain;
    const isWarming = ms < WARMER * turns * way.turnMs;
    way.note(ms / turns, isFirstOfTrial && this.#warmingTurns === 0);
    this.#warmingTurns = 0;
    const leads = lanes.turnMs * MARGIN < plain.turnMs;
    const leaderMs = turns * (leads ? lanes : plain).turnMs;
    const lostMs = (this.#lostMs ?? 0) + (turns > 0 ? ms - leaderMs : 0);
    this.#ms = this.#turns = 0;
    const hasHope = isFirstOfTrial ? turns > 0 && ms < HOPELESS * leaderMs + COLD_MS : this.#isTrial && isWarming;
    this.#lostMs = hasHope && leads !== this.wantsLanes ? lostMs : undefined;
    if (this.#lostMs !== undefined) return;
    // A new leader may owe that to chance, so the other way soon runs again.
    if (leads !== this.isLedByLanes) this.#untilTrialMs = 4 * ms;
    else if (this.#isTrial) this.#untilTrialMs = PATIENCE * (lostMs > ms / 4 ? lostMs : ms / 4);
    else this.#untilTrialMs -= ms;
    this.#isTrial = this.#untilTrialMs <= 0;
    this.wantsLanes = leads !== this.#isTrial;
  }
}
