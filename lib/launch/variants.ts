// The programs for one mix of types. Subscripts and counters are far faster in 32-bit lanes, which needs bounds on the
// scalars that steer them, and an interior rests on what its call was like. So a call that suits no program gets its own.

import type { Box } from '../formula/box';
import type { Nested, Variant } from '../formula/compile';
import { boundOf, firstWordOf, isShape, isTable, LANE_BOUNDS, type Ranges, wordsIn } from '../formula/inputs';
import type { TypedFormula } from '../formula/lower/index';
import { type Axes, axesOf, interiorOf, MAX_NEST_WORDS, type Nest, writeNest } from '../formula/nest';
import { FIELDS } from '../host/enums';
import { settings } from '../host/settings';
import { BoundArgument } from './bound';
import { type Footprint, footprintsOf } from './footprints';
import { integerWords, steeringWords } from './steering';

const MAX_PROGRAMS = 8;
/** A compilation takes about as long as so many items do, and so does a call by itself as the next. */
const [COMPILATION_ITEMS, CALL_ITEMS] = [2 ** 24, 2 ** 10];
/** So many are free. Then calls that suit no program run a general one, until that has cost as much as another. */
const FREE_COMPILATIONS = 12;

type Manner = Pick<Variant, 'indices' | 'isCapped'>;
type Range = Ranges[number];

const holds = (range: Range, value: number): boolean =>
  range !== undefined && boundOf(value) !== undefined && value >= range[0] && value <= range[1];

/** A much wider range than a value needs may have cost the program its narrow lanes. */
const isLoose = ([, max]: NonNullable<Range>, value: number): boolean =>
  max > Math.max(2 ** 14, 2 ** 12 * Math.abs(value));

const suits = (range: Range, value: number): boolean =>
  range ? holds(range, value) && !isLoose(range, value) : boundOf(value) === undefined;

const suitsLanes = (range: Range, value: number): boolean =>
  range ? suits(range, value) : boundOf(value, LANE_BOUNDS) === undefined;

/** The least range that holds both, or none if the value is not whole. */
function widened([min, max]: NonNullable<Range>, value: number, bounds?: number[]): Range {
  const own = boundOf(value, bounds);
  const bound = Math.max(max, own ?? 0);
  return own === undefined ? undefined : [min < 0 || value < 0 ? -bound : Math.min(min, value), bound];
}

const NO_FOOTPRINTS: readonly never[] = [];
const EMPTY: NonNullable<Range> = [1, 0];

interface Entry<P> {
  readonly ranges: Ranges;
  readonly program: P;
  /** The program for its edges. */
  checked?: P;
}

/** All that a call's scalars have decided. */
export interface Snapshot<P> {
  readonly entry: Entry<P>;
  readonly tier: string;
  readonly numbers: Float64Array;
}

export class Variants<P extends Nested> {
  /** Two views of the words of a call's scalars, which all programs share. */
  readonly numbers: Float64Array;
  readonly #bigints: BigInt64Array;
  readonly #scalars: number;
  /** The first word of the shape's sizes, and the one after their last. */
  readonly #shape: [number, number] | undefined;
  readonly #steering: readonly number[];
  /** The other words that may have ranges. A program serves all their values within those. */
  readonly #integers: readonly number[];
  /** The words whose very values the choice depends on, and what they were when it was made. */
  readonly #watched: readonly number[];
  readonly #seen: Float64Array;
  /** The last to be used comes first. */
  readonly #entries: Entry<P>[] = [];
  #general: Entry<P> | undefined;
  #chosen: Entry<P> | undefined;
  /** Whether `numbers` has the nest of the chosen program for the words that were seen. */
  #isPlaced = false;
  /** Whether no scalar has changed since then. */
  #isSettled = false;
  #tier = settings.tier;
  #credit = FREE_COMPILATIONS * COMPILATION_ITEMS;

  /** The interior of the last call, if it has edges. */
  box: Box | undefined = undefined;
  /** By table, the only part of it that the last call's program needs, where that is worth knowing. */
  footprints: readonly (Footprint | undefined)[] = NO_FOOTPRINTS;

  /** Only a caller that `stores` runs edges, and trims tables to their footprints. */
  constructor(
    { formula, inputs }: TypedFormula,
    readonly compile: (variant: Variant) => P,
    readonly stores = false,
    readonly now = (): number => performance.now(),
  ) {
    const hasShape = inputs.some(isShape);
    const lengths = inputs.flatMap((input, i) => (hasShape && isTable(input) ? firstWordOf(inputs, i) : []));
    this.#scalars = wordsIn(inputs);
    const shape = inputs.findIndex(isShape);
    this.#shape = hasShape ? [firstWordOf(inputs, shape), firstWordOf(inputs, shape + 1) - 1] : undefined;
    this.#steering = steeringWords(formula, inputs);
    this.#integers = integerWords(formula, inputs).filter((word) => !this.#steering.includes(word));
    this.#watched = [...this.#steering, ...lengths];
    this.#seen = new Float64Array(this.#watched.length);
    this.numbers = new Float64Array(new ArrayBuffer(8 * (this.#scalars + (hasShape ? MAX_NEST_WORDS : 0) + FIELDS)));
    this.#bigints = new BigInt64Array(this.numbers.buffer);
  }

  /** The program for these values, with its scalars set. */
  programFor(values: readonly unknown[]): P {
    const { numbers } = this;
    const bigints = this.#bigints;
    this.#isSettled = false;
    for (let i = 0, word = 0; i < values.length; i++) {
      const scalar = values[i];
      if (typeof scalar === 'number') {
        numbers[word++] = scalar;
      } else if (typeof scalar === 'boolean') {
        bigints[word++] = scalar ? -1n : 0n;
      } else if (typeof scalar === 'bigint') {
        bigints[word++] = scalar;
      } else if (scalar instanceof BoundArgument) {
        for (const number of scalar.words) numbers[word++] = number;
      }
    }
    return this.#settle();
  }

  setScalar(word: number, value: number): void {
    if (Object.is(this.numbers[word], value)) return;
    this.numbers[word] = value;
    this.#isSettled = false;
  }

  /** The program for the scalars as they have been set. */
  program(): P {
    return this.#isSettled && this.#tier === settings.tier ? this.chosen : this.#settle();
  }

  #settle(): P {
    const watched = this.#watched;
    const seen = this.#seen;
    let isSame = this.#isPlaced && this.#tier === settings.tier;
    this.#tier = settings.tier;
    for (let i = 0; i < watched.length; i++) {
      const value = this.numbers[watched[i]];
      isSame &&= value === 0 ? Object.is(seen[i], value) : seen[i] === value;
      seen[i] = value;
    }
    if (!isSame || !this.#serves(this.#chosen as Entry<P>)) {
      // The compiler may throw.
      this.#isPlaced = this.#isSettled = false;
      this.#chosen = this.#choose();
      this.#isPlaced = this.#chosen !== this.#general;
    }
    this.#isSettled = this.#isPlaced;
    return this.chosen;
  }

  /** Whether the last call needs nothing but one of the addon. */
  get isOneCall(): boolean {
    return !this.box && this.footprints.length === 0 && !this.chosen.work;
  }

  /** Undefined if the last call needs more than `restore` can bring back. */
  snapshot(): Snapshot<P> | undefined {
    const entry = this.#chosen as Entry<P>;
    const isKept = this.isOneCall && this.#tier !== 'wasm' && entry !== this.#general;
    return isKept ? { entry, tier: this.#tier, numbers: entry.program.numbers.slice() } : undefined;
  }

  /** As `programFor`, for the scalars of an earlier call. False if the tier has changed since. */
  restore({ entry, tier, numbers }: Snapshot<P>): boolean {
    if (tier !== settings.tier) return false;
    // A copy number by number could change the bits of a bigint that look like a NaN.
    this.numbers.set(numbers);
    this.#chosen = entry;
    this.box = undefined;
    this.footprints = NO_FOOTPRINTS;
    this.#isPlaced = this.#isSettled = false;
    return true;
  }

  get chosen(): P {
    return (this.#chosen as Entry<P>).program;
  }

  /** The program for the edges of the last call. It assumes nothing, and takes a column of indices for each axis. */
  checked(): P {
    const chosen = this.#chosen as Entry<P>;
    chosen.checked ??= this.compileLike({ indices: 'listed' });
    return chosen.checked;
  }

  /** Another program for the calls that the chosen one serves. */
  compileLike(manner: Manner): P {
    return this.#compiled((this.#chosen as Entry<P>).ranges, manner).program;
  }

  /** For a program with words of its own. It gets the last call's scalars, and then `more` or its nest. False if that does not suit it. */
  lendScalars({ numbers, nest }: P, ...more: number[]): boolean {
    numbers.set(this.numbers.subarray(0, this.#scalars));
    numbers.set(more, this.#scalars);
    const box = nest && interiorOf(nest, numbers);
    if (box) writeNest(numbers, this.#scalars, nest, box, axesOf(nest, box) as Axes, []);
    return !nest || box !== undefined;
  }

  /**
   * Lets the rows of the last call's outputs lie `pitch` items apart. The gaps become a part of the shape that is outside
   * the box. False for a program that would write them, or that does not run as one call.
   */
  spreadRows(pitch: number): boolean {
    const { nest, work } = this.chosen;
    const [rows, row] = this.sizes as number[];
    if (!nest || nest.isFlat || nest.block?.isTaken || work || this.box || settings.tier === 'wasm') return false;
    this.numbers.set([rows, 0, rows, pitch, 0, row], this.#scalars);
    return true;
  }

  /** The shape of the last call, if it has one. */
  get sizes(): number[] | undefined {
    return this.#shape && Array.from(this.numbers.subarray(...this.#shape));
  }

  /** As far as the integers and the lengths of tables go. */
  #serves({ ranges, program: { lengths } }: Entry<P>): boolean {
    const { numbers } = this;
    const integers = this.#integers;
    for (let i = 0; i < integers.length; i++) if (!suitsLanes(ranges[integers[i]], numbers[integers[i]])) return false;
    for (let i = 0; i < lengths.length; i++) {
      const { word, min, max } = lengths[i];
      if (numbers[word] < min || numbers[word] > max) return false;
    }
    return true;
  }

  #compiled(ranges: Ranges, manner?: Manner): Entry<P> {
    const variant = { numbers: this.numbers, steering: this.#steering, ranges, mayHaveEdges: this.stores, ...manner };
    return { ranges, program: this.compile(variant) };
  }

  /** Writes the words of the call's nest. False if the program was compiled for another kind of call. */
  #place(nest: Nest | undefined): boolean {
    const box = nest && interiorOf(nest, this.numbers);
    const axes = box && axesOf(nest, box);
    if (!axes) return !nest;
    this.box = box.items < box.count ? box : undefined;
    // Only WebAssembly pays for the rest of a table, which it has to copy.
    this.footprints = this.stores && settings.tier === 'wasm' ? footprintsOf(nest, box) : NO_FOOTPRINTS;
    writeNest(this.numbers, this.#scalars, nest, box, axes, this.footprints);
    return true;
  }

  #rangesFrom(words: readonly number[], rangeOf: (word: number, value: number) => Range): Ranges {
    const ranges: Range[] = [];
    for (const word of words) {
      const range = rangeOf(word, this.numbers[word]);
      ranges[word] =
        range && widened(range, this.numbers[word], this.#integers.includes(word) ? LANE_BOUNDS : undefined);
    }
    return ranges;
  }

  #choose(): Entry<P> {
    const [entries, steering, { numbers }] = [this.#entries, this.#steering, this];
    const at = entries.findIndex(
      (entry) =>
        steering.every((word) => suits(entry.ranges[word], numbers[word])) &&
        this.#serves(entry) &&
        this.#place(entry.program.nest),
    );
    if (at > 0) entries.unshift(...entries.splice(at, 1));
    if (at >= 0) return entries[0];
    if (this.#credit < COMPILATION_ITEMS) return this.#chooseGeneral();

    // The last program's ranges are kept where they do no harm, so that calls which take turns soon share one.
    const entry = this.#compiled(
      this.#rangesFrom([...steering, ...this.#integers], (word, value) => {
        const last = entries[0]?.ranges[word];
        return last && !isLoose(last, value) ? last : EMPTY;
      }),
    );
    this.#credit -= COMPILATION_ITEMS;
    entries.length = Math.min(entries.unshift(entry), MAX_PROGRAMS);
    this.#place(entry.program.nest);
    return entry;
  }

  #chooseGeneral(): Entry<P> {
    const old = this.#general;
    const isHeld = this.#steering.every((word) => !old?.ranges[word] || holds(old.ranges[word], this.numbers[word]));
    if (!old || !isHeld || !this.#place(old.program.nest)) {
      const isFlat = old?.program.nest?.isFlat;
      this.#general = this.#compiled(
        this.#rangesFrom(this.#steering, (word) => (old ? old.ranges[word] : EMPTY)),
        { indices: isFlat ? 'flat' : 'rows' },
      );
      this.#place(this.#general.program.nest);
    }
    const { nest } = (this.#general as Entry<P>).program;
    this.#credit += CALL_ITEMS + (nest ? this.numbers[nest.firstWord + nest.axes] : 0);
    return this.#general as Entry<P>;
  }
}
