// Runs a program whose loop may leave most lanes idle. Now and then it samples the turns of a call's items, and strategy.ts
// chooses by those. Every strategy gives the same bits.

import type { Columns } from '../../binding';
import { BYTE_MASK } from '../checks/masks';
import { allocate } from '../elements/allocate';
import { mayShareMemory } from '../elements/types';
import type { Nested } from '../formula/compile';
import type { Work } from '../formula/work';
import { addon } from '../host/addon';
import { settings } from '../host/settings';
import { evaluate } from '../run';
import type { TypedArray } from '../types';
import { indicesOf } from './edges';
import { columnsFrom, columnsLike, scatter } from './scatter';
import { LAP, type Strategy, strategyFor } from './strategy';
import type { Variants } from './variants';

export const LEAST_UNEVEN_ITEMS = 1000;
/** A sample needs a second program. So it waits until the calls have taken about as long as compiling that, or for one so large. */
const [FIRST_SAMPLE_MS, LARGE_CALL] = [5, 2 ** 17];
/** On less for each item, no other strategy earns its own cost. */
const LEAST_ITEM_MS = 1.5e-5;
const SAMPLED_LAPS = 32;
const ITEMS_BETWEEN_SAMPLES = 2 ** 18;
const CAPS = Array.from({ length: 15 }, (_, i) => 4 << i);
/** The passes take so many items at a time, which bounds their memory. */
const CHUNK = 2 ** 17;

/** The parts of a call's columns. */
export interface Call {
  readonly fn: string;
  readonly items: number;
  readonly outputs: Columns;
  readonly inputs: Columns;
  readonly tables: Columns;
}

const counting = (first: number, length: number): Uint32Array => {
  const numbers = allocate<Uint32Array>('Uint32Array', length);
  for (let i = 0; i < length; i++) numbers[i] = first + i;
  return numbers;
};

/** Of each column, the `count` items that a mask of bytes selects. */
function filtered(columns: Columns, items: number, mask: Uint8Array, count: number): Columns {
  const kept = columnsLike(columns, count);
  for (let i = 0; i < columns.length; i += 2)
    addon.filter(items, columns[i + 1] as number, kept[i] as Uint8Array, columns[i] as TypedArray, mask, BYTE_MASK);
  return kept;
}

/** A later pass reads its inputs again, and the addon packs no bits. */
function allowsPasses({ outputs, inputs, tables }: Call): boolean {
  const arraysOf = (columns: Columns): TypedArray[] => columns.filter((_, i) => i % 2 === 0) as TypedArray[];
  const isApart = arraysOf(outputs).every(
    (out) => !arraysOf([...inputs, ...tables]).some((each) => mayShareMemory(out, each)),
  );
  return isApart && inputs.every((entry, i) => i % 2 === 0 || (entry as number) > 0);
}

export class Uneven {
  #strategy: Strategy = 'plain';
  #capped: Nested | undefined;
  #single: Nested | undefined;
  #spentMs = 0;
  #itemsToSample = 0;

  constructor(
    readonly variants: Variants<Nested>,
    readonly work: Work,
  ) {}

  /** `runPlainly` runs the whole call with the program that `variants` has chosen. */
  run(call: Call, runPlainly: () => void): void {
    const isDue =
      this.#itemsToSample <= 0 && (this.#spentMs >= FIRST_SAMPLE_MS || (!this.#capped && call.items >= LARGE_CALL));
    const mayChoose = (isDue || this.#strategy !== 'plain') && allowsPasses(call);
    if (isDue && mayChoose) this.#choose(call);
    this.#itemsToSample -= call.items;
    const strategy = mayChoose ? this.#strategy : 'plain';
    if (strategy === 'single' && this.#mayRunSingly && this.#runSingly(call)) return;
    if (typeof strategy === 'object')
      for (let first = 0; first < call.items; first += CHUNK) this.#runPasses(call, first, strategy);
    else this.#runTimed(call.items, runPlainly);
  }

  #runTimed(items: number, run: () => void): void {
    const start = this.variants.now();
    run();
    const ms = this.variants.now() - start;
    if (ms >= items * LEAST_ITEM_MS) this.#spentMs += ms;
  }

  get #mayRunSingly(): boolean {
    return (
      this.work.mayRunSingly && this.variants.sizes !== undefined && settings.tier !== 'wasm' && addon.generates() === 1
    );
  }

  /** Gives a mask of the items that are not done after `cap` turns. It is of bytes, since threads would share a byte of bits. */
  #pass({ fn, items, outputs, inputs, tables }: Call, cap: number): Uint8Array {
    const [program, unfinished] = [this.#capped as Nested, allocate<Uint8Array>('Uint8Array', items)];
    this.variants.lendScalars(program, cap);
    const columns = [...outputs, unfinished, 1, ...inputs, ...tables];
    evaluate(fn, program, items, outputs.length / 2 + 1, inputs.length / 2, columns);
    return unfinished;
  }

  /** Some laps, from all over the call. */
  #sampleOf(call: Call): Call {
    const [items, { sizes }] = [SAMPLED_LAPS * LAP, this.variants];
    const starts = Array.from({ length: SAMPLED_LAPS }, (_, lap) =>
      Math.floor(((lap + 0.5) / SAMPLED_LAPS) * (call.items - LAP)),
    );
    const positions = counting(0, items).map((i) => starts[Math.floor(i / LAP)] + (i % LAP));
    const inputs = sizes ? indicesOf(positions, sizes) : columnsLike(call.inputs, items);
    for (let i = 0; i < call.inputs.length; i += 2) {
      const [{ buffer, byteOffset }, bytes] = [call.inputs[i] as TypedArray, call.inputs[i + 1] as number];
      for (const [lap, start] of starts.entries())
        (inputs[i] as Uint8Array).set(
          new Uint8Array(buffer, byteOffset + start * bytes, LAP * bytes),
          lap * LAP * bytes,
        );
    }
    return { ...call, items, inputs, outputs: columnsLike(call.outputs, items) };
  }

  #choose(call: Call): void {
    this.#capped ??= this.variants.compileLike({ indices: this.variants.sizes ? 'listed' : 'rows', isCapped: true });
    const capped = this.#capped.work;
    this.#itemsToSample = capped ? ITEMS_BETWEEN_SAMPLES : Infinity;
    if (!capped) return;
    const sample = this.#sampleOf(call);
    const [turns, caps] = [Array<number>(sample.items).fill(CAPS[0] / 2), [] as number[]];
    for (const cap of CAPS) {
      const unfinished = this.#pass(sample, cap);
      if (addon.countTrue(sample.items, unfinished, BYTE_MASK) === 0) break;
      caps.push(cap);
      for (let i = 0; i < sample.items; i++) if (unfinished[i] !== 0) turns[i] = 1.5 * cap;
    }
    const ways = { plain: this.work, capped, mayRunSingly: this.#mayRunSingly, threads: settings.threads };
    this.#strategy = strategyFor(turns, caps, ways);
    // Only a plain call is timed, and so has to earn its next sample.
    this.#spentMs = this.#strategy === 'plain' ? 0 : FIRST_SAMPLE_MS;
  }

  /** On the chunk from the item `first` on. */
  #runPasses(call: Call, first: number, caps: readonly number[]): void {
    const [{ sizes }, outputs] = [this.variants, columnsFrom(call.outputs, first)];
    let items = Math.min(CHUNK, call.items - first);
    let inputs = sizes ? indicesOf(counting(first, items), sizes) : columnsFrom(call.inputs, first);
    let positions: Uint32Array | undefined;
    for (const cap of caps) {
      const results = positions ? columnsLike(outputs, items) : outputs;
      const unfinished = this.#pass({ ...call, items, inputs, outputs: results }, cap);
      if (positions) scatter(outputs, results, { runs: [], positions });
      const count = cap < Infinity ? addon.countTrue(items, unfinished, BYTE_MASK) : 0;
      if (count === 0) return;
      const left = allocate<Uint32Array>('Uint32Array', count);
      if (positions) addon.filter(items, 4, left, positions, unfinished, BYTE_MASK);
      else addon.nonzero(items, left, unfinished, BYTE_MASK);
      [inputs, positions, items] = [filtered(inputs, items, unfinished, count), left, count];
    }
  }

  /** The program has a row for each item. False if it has assumed what this call lacks. */
  #runSingly({ fn, items, outputs, tables }: Call): boolean {
    this.#single ??= this.variants.compileLike({ indices: 'single' });
    if (!this.variants.lendScalars(this.#single)) return false;
    evaluate(fn, this.#single, items, outputs.length / 2, 0, [...outputs, ...tables]);
    return true;
  }
}
