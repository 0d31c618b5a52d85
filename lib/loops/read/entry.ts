// What is done at each entry of a loop, before any turn: fetching what no turn changes, computing with that, and checking
// that all is as it was when the loop was read. Each step gives one value, from those of earlier steps.
//
// An entry often repeats the one before with other arrays, as for the next frame of a video. Other work has emptied the caches
// by then, so all code that runs costs a miss for each of its lines. Such an entry only fetches, and checks its objects.

type Compute = (values: readonly unknown[]) => unknown;
type SortOf<Sort> = (value: unknown, values: readonly unknown[]) => Sort;

interface Step {
  /** A number is a position among the guard's values. */
  readonly source: Compute | number;
  /** Whether it looks at no object, and gives none. */
  readonly isDerived: boolean;
  readonly checks: { readonly sortOf: SortOf<unknown>; readonly sort: unknown }[];
}

const OBJECT = Symbol('object');
const itself = (value: unknown): unknown => value;

export class Entry {
  /** By step. They are held only during an entry, so that no array outlives its last use. */
  values: unknown[] = [];
  /** It stays the same for as long as entries differ in nothing but their objects. */
  version = 0;
  #given: readonly unknown[];
  readonly #steps: Step[] = [];
  readonly #byKey = new Map<string, number>();
  /** The last entry's values, with OBJECT for each object, and whether all of those have passed their checks. */
  readonly #last: unknown[] = [];
  #hasFitted = false;

  constructor(given: readonly unknown[]) {
    this.#given = given;
  }

  #addStep(key: string, source: Step['source'], isDerived: boolean): number {
    if (!this.#byKey.has(key)) {
      this.values.push(typeof source === 'number' ? this.#given[source] : source(this.values));
      this.#byKey.set(key, this.#steps.push({ source, isDerived, checks: [] }) - 1);
      this.#hasFitted = false;
    }
    return this.#byKey.get(key) as number;
  }

  /** Gives the step's number. It is carried out at once for the entry at hand. */
  add(key: string, compute: Compute): number {
    return this.#addStep(key, compute, false);
  }

  /** The same for a step that looks at no object, and gives none. */
  derive(key: string, compute: Compute): number {
    return this.#addStep(key, compute, true);
  }

  /** A step whose value is set later in each entry. */
  reserve(key: string): number {
    return this.derive(key, () => undefined);
  }

  /** The step of one of the guard's values. */
  ofGiven(position: number): number {
    return this.#addStep(`given ${position}`, position, false);
  }

  /**
   * Gives what `sortOf` makes of the step's value. The reading serves only entries for which that is the same.
   * Only for an object may it depend on other values.
   */
  sortAt<Sort>(step: number, sortOf: SortOf<Sort>): Sort {
    const sort = sortOf(this.values[step], this.values);
    this.#steps[step].checks.push({ sortOf, sort });
    return sort;
  }

  /** Gives the step's value. The reading serves only entries for which that is the same. */
  pin<Value>(step: number): Value {
    const isPinned = this.#steps[step].checks.some(({ sortOf }) => sortOf === itself);
    return (isPinned ? this.values[step] : this.sortAt(step, itself)) as Value;
  }

  /** For a fact about the objects of earlier steps. */
  assume<Value>(key: string, compute: (values: readonly unknown[]) => Value): Value {
    return this.pin(this.add(key, compute));
  }

  /** False if the loop must be read again for these values. */
  enter(given: readonly unknown[]): boolean {
    const steps = this.#steps;
    const last = this.#last;
    const values = last.slice();
    for (let i = 0; i < steps.length; i++) {
      const { source, isDerived, checks } = steps[i];
      if (isDerived && this.#hasFitted) continue;
      const value = typeof source === 'number' ? given[source] : source(values);
      const kept = (typeof value === 'object' && value !== null) || typeof value === 'function' ? OBJECT : value;
      values[i] = value;
      this.#hasFitted &&= Object.is(kept, last[i]);
      if (!this.#hasFitted) last[i] = kept;
      else if (kept !== OBJECT) continue;
      for (let k = 0; k < checks.length; k++)
        if (!Object.is(checks[k].sortOf(value, values), checks[k].sort)) return false;
    }
    if (!this.#hasFitted) this.version++;
    this.#hasFitted = true;
    this.#given = given;
    this.values = values;
    return true;
  }

  leave(): void {
    this.#given = this.values = [];
  }
}
