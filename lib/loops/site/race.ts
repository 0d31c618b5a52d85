// Finds out whether lanes or JavaScript run a loop faster, for entries of about one size. The faster way runs, and now
// and then the other has a trial, since the data may have changed, or V8 may have compiled the loop better.

/** A time is taken over at least so many milliseconds, as a page's clock is coarse. */
const WINDOW_MS = 0.4;
/** The faster way runs for so many times as long as a trial of the other. A first trial has cold code, so the next comes soon. */
const [LEAST_PATIENCE, MOST_PATIENCE] = [1, 48];
/** Lanes must save so much, since the look at each entry is not in their time. */
const MARGIN = 1.03;

class Way {
  /** The milliseconds of a turn in the last window, and in the one before. */
  #last = Infinity;
  #before = Infinity;
  /** How long the last window took. */
  windowMs = 0;

  /** One slow window may be the collector's doing. */
  get turnMs(): number {
    return this.#last < this.#before ? this.#last : this.#before;
  }

  note(ms: number, turns: number, isTrial: boolean): void {
    this.#before = isTrial ? Infinity : this.#last;
    this.#last = ms / turns;
    this.windowMs = ms;
  }
}

export class Race {
  readonly plain = new Way();
  readonly lanes = new Way();
  wantsLanes = false;
  #isTrial = false;
  #patience = LEAST_PATIENCE;
  #sinceTrialMs = 0;
  #ms = 0;
  #turns = 0;

  get isLedByLanes(): boolean {
    return this.wantsLanes !== this.#isTrial;
  }

  /** Whether a trial has lost by more than cold code would explain. */
  get #isClear(): boolean {
    return this.plain.turnMs > 2 * this.lanes.turnMs || this.lanes.turnMs > 4 * this.plain.turnMs;
  }

  /** For an entry that has run the way that was wanted. It stands for so many like it. */
  note(ms: number, turns: number, entries = 1): void {
    this.#ms += ms * entries;
    this.#turns += turns * entries;
    if (this.#ms >= WINDOW_MS) this.#endWindow();
  }

  /** For an entry that lanes have not taken, though they were wanted. */
  decline(): void {
    this.#ms = WINDOW_MS;
    this.#turns = 0;
    this.#endWindow();
  }

  /** Lanes get a trial now. */
  hurry(): void {
    if (this.wantsLanes) return;
    this.wantsLanes = true;
    this.#isTrial = !this.#isTrial;
    this.#patience = LEAST_PATIENCE;
    this.#ms = this.#turns = this.#sinceTrialMs = 0;
  }

  #endWindow(): void {
    const { plain, lanes } = this;
    (this.wantsLanes ? lanes : plain).note(this.#ms, this.#turns, this.#isTrial);
    // Until JavaScript has been timed, lanes lead only on trust.
    const leads = lanes.turnMs * MARGIN < plain.turnMs;
    if (leads !== this.isLedByLanes) this.#patience = LEAST_PATIENCE;
    else if (this.#isTrial) this.#patience *= this.#ms > 4 * WINDOW_MS || this.#isClear ? 4 : 1.5;
    if (this.#patience > MOST_PATIENCE) this.#patience = MOST_PATIENCE;
    this.#sinceTrialMs = this.#isTrial ? 0 : this.#sinceTrialMs + this.#ms;
    const trialMs = (leads ? plain : lanes).windowMs || 8 * this.#ms;
    this.#isTrial = this.#sinceTrialMs >= this.#patience * trialMs;
    this.wantsLanes = leads !== this.#isTrial;
    this.#ms = this.#turns = 0;
  }
}
