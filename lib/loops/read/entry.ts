// What is done at each entry of a loop, before any turn: fetching what no turn changes, computing with that, and checking
// that all is as it was when the loop was read. Each step gives one value, from those of earlier steps.

type Compute = (values: readonly unknown[]) => unknown;
type Check = (value: unknown, values: readonly unknown[]) => boolean;

export class Entry {
  /** By step. They are held only during an entry, so that no array outlives its last use. */
  values: unknown[] = [];
  #given: readonly unknown[];
  readonly #steps: { readonly compute: Compute; readonly checks: Check[] }[] = [];
  readonly #byKey = new Map<string, number>();

  constructor(given: readonly unknown[]) {
    this.#given = given;
  }

  /** Gives the step's number. It is carried out at once for the entry at hand. */
  add(key: string, compute: Compute): number {
    if (!this.#byKey.has(key)) {
      this.values.push(compute(this.values));
      this.#byKey.set(key, this.#steps.push({ compute, checks: [] }) - 1);
    }
    return this.#byKey.get(key) as number;
  }

  /** The step of one of the guard's values. */
  ofGiven(position: number): number {
    return this.add(`given ${position}`, () => this.#given[position]);
  }

  /** Gives what `sortOf` makes of the step's value. The reading serves only entries for which that is the same. */
  sortAt<Sort>(step: number, sortOf: (value: unknown, values: readonly unknown[]) => Sort): Sort {
    const sort = sortOf(this.values[step], this.values);
    this.#steps[step].checks.push((value, values) => Object.is(sortOf(value, values), sort));
    return sort;
  }

  /** For a fact about earlier steps. */
  assume<Sort>(key: string, compute: (values: readonly unknown[]) => Sort): Sort {
    const isNew = !this.#byKey.has(key);
    const step = this.add(key, compute);
    return (isNew ? this.sortAt(step, itself) : this.values[step]) as Sort;
  }

  /** False if the loop must be read again for these values. */
  enter(given: readonly unknown[]): boolean {
    const steps = this.#steps;
    const values: unknown[] = [];
    this.#given = given;
    try {
      for (let i = 0; i < steps.length; i++) {
        const { compute, checks } = steps[i];
        values.push(compute(values));
        for (let k = 0; k < checks.length; k++) if (!checks[k](values[i], values)) return false;
      }
      this.values = values;
      return true;
    } finally {
      if (this.values !== values) this.leave();
    }
  }

  leave(): void {
    this.#given = this.values = [];
  }
}

export const itself = (value: unknown): unknown => value;
