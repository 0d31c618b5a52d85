// Which of the program's numbers a reading takes for constants. Each holds until an entry has another value.

/** Such a number is likely to be a stride, a count of channels or a mode. Knowing it unrolls loops, and settles branches. */
const MAX_SMALL = 16;

export class Guesses {
  /** By name, the only value that it has had, or else NaN. */
  readonly #seen = new Map<string, number>();
  /** With constant factors, costly work on a byte becomes a table. They tend to change together, so one change ends that for all. */
  #takesFractions = true;

  takes(name: string, value: number): boolean {
    const before = this.#seen.get(name) ?? value;
    const isSame = Object.is(before, value) && !Number.isNaN(value);
    this.#seen.set(name, isSame ? value : NaN);
    if (!isSame && Number.isFinite(before) && !Number.isInteger(before)) this.#takesFractions = false;
    return isSame && (Number.isInteger(value) ? Math.abs(value) <= MAX_SMALL : this.#takesFractions);
  }
}
