// Numbers distinct elements or strings in the order in which they first come, chunk after chunk. The addon stops
// when its table is full, and this grows it. native/kernels/factorize.h explains the arrays.

import { type ClassName, classNameOf, typeOfClass } from '../../elements/types';
import { rangeError } from '../../errors';
import { addon } from '../../host/addon';
import { settings } from '../../host/settings';
import type { TypedArray } from '../../types';
import { newSeed, type Strings } from './columnar';

/** Up to here the table is at most a quarter full, which is twice as fast. Beyond, memory matters more. */
const MAX_SPARSE_KEYS = 2 ** 16;
const MAX_KEYS = 2 ** 30;
const MAX_TEXT_BYTES = 2 ** 32 - 1;
/** A call of the `wasm` tier copies its rows and the table, so it takes about as many rows as that has entries. */
const LEAST_WASM_ROWS = 2 ** 15;

function grown<T extends Uint8Array | Uint32Array>(old: T, larger: T): T {
  larger.set(old);
  return larger;
}

export class Numbering {
  /** For each number, the row that had it first. */
  #firsts = new Uint32Array(16);
  #entries = new Uint32Array(4 * 64);
  readonly #count = new Uint32Array(1);
  #ends = new Uint32Array(17);
  #texts = new Uint8Array(0);
  readonly #seed = newSeed();
  #rows = 0;

  constructor(readonly fn: string) {}

  get count(): number {
    return this.#count[0];
  }

  get firsts(): Uint32Array {
    return this.#firsts.subarray(0, this.count);
  }

  /** `out` gets the number of each element. */
  addElements(x: TypedArray, out: Uint32Array): void {
    const type = typeOfClass(classNameOf(x) as ClassName).id;
    this.#add(out, (done, rows) =>
      addon.factorize(
        rows,
        type,
        this.#rows,
        out.subarray(done),
        this.#entries,
        this.#firsts,
        this.#count,
        x.subarray(done, done + rows),
        this.#seed,
      ),
    );
  }

  addStrings({ slotBytes, slots, buffers }: Strings, out: Uint32Array): void {
    this.#add(out, (done, rows) => {
      if (this.#ends.length <= this.#firsts.length)
        this.#ends = grown(this.#ends, new Uint32Array(this.#firsts.length + 1));
      const numbered = addon.factorizeStrings(
        rows,
        buffers.length,
        done,
        this.#rows,
        slotBytes,
        out.subarray(done),
        this.#entries,
        this.#firsts,
        this.#count,
        this.#ends,
        this.#texts,
        buffers,
        slots,
        this.#seed,
      );
      if (numbered < rows && this.count < this.#firsts.length) this.#growTexts();
      return numbered;
    });
  }

  /** For each string's number, its place among them all in the order of their bytes. */
  ranksOfStrings(): Uint32Array {
    const { count } = this;
    const [packed, ranks] = [new Uint32Array(2 * count), new Uint32Array(count)];
    addon.sortTexts(count, packed, new Uint32Array(2 * count), this.#ends, this.#texts);
    for (let rank = 0; rank < count; rank++) ranks[packed[2 * rank]] = rank;
    return ranks;
  }

  /** `number` takes some rows from `done` on, and says how many it had room for. */
  #add({ length }: Uint32Array, number: (done: number, rows: number) => number): void {
    for (let done = 0; done < length; ) {
      const most = settings.tier === 'wasm' ? Math.max(LEAST_WASM_ROWS, this.#entries.length) : Infinity;
      const rows = Math.min(length - done, most);
      const numbered = number(done, rows);
      done += numbered;
      this.#rows += numbered;
      if (numbered < rows && this.count === this.#firsts.length) this.#grow();
    }
  }

  #grow(): void {
    const keys = this.count * (this.count < MAX_SPARSE_KEYS ? 4 : 2);
    if (keys > MAX_KEYS) throw rangeError(this.fn, 'there are more than 2 ** 30 distinct values');
    const entries = new Uint32Array(4 * keys * (keys <= MAX_SPARSE_KEYS ? 4 : 2));
    addon.adviseHugePages(entries);
    addon.rehash(this.#entries.length / 4, entries, this.#entries, this.#seed);
    this.#entries = entries;
    this.#firsts = grown(this.#firsts, new Uint32Array(keys));
  }

  #growTexts(): void {
    const { length } = this.#texts;
    if (length === MAX_TEXT_BYTES) throw rangeError(this.fn, 'the distinct strings have more than 4 GiB');
    this.#texts = grown(this.#texts, new Uint8Array(Math.min(MAX_TEXT_BYTES, Math.max(256, 4 * length))));
  }
}
