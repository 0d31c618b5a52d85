import { bitsOf, bitWidth, bytesOf, FLOAT_TYPES, fromBigBits, toBitmask } from './arrays.mjs';

const edgeBits = new Map();

/** The values that kernels get wrong: zeros, extremes, infinities, and quiet and signalling NaNs. */
function edgesOf(Type) {
  if (!edgeBits.has(Type)) {
    const top = 1n << BigInt(bitWidth(Type) - 1);
    const edges = [0n, 1n, 2n, top, top + 1n, top - 1n, -1n, -2n];
    if (FLOAT_TYPES.includes(Type)) {
      const [infinity, one] = [...bitsOf(Type.of(Infinity, 1))].map(BigInt);
      edges.push(infinity, infinity + 1n, infinity - 1n, top | infinity, one, top | one);
    }
    edgeBits.set(Type, bitsOf(fromBigBits(Type, edges.length, (i) => edges[i])));
  }
  return edgeBits.get(Type);
}

/** A seeded source of test inputs. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = seed | 0;
  }

  /** 32 bits: a counter, put through an integer hash. */
  word() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x7feb352d);
    const remixed = Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b);
    return remixed ^ (remixed >>> 16);
  }

  below(limit) {
    return (this.word() >>> 2) % limit;
  }

  between(min, max) {
    return min + this.below(max - min + 1);
  }

  oneIn(odds) {
    return this.below(odds) === 0;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  list(length, make) {
    const list = [];
    for (let i = 0; i < length; i++) list.push(make(i));
    return list;
  }

  /** Any bits, with an edge value in about one element of four. */
  array(Type, length) {
    const words = new Int32Array(Math.ceil((length * Type.BYTES_PER_ELEMENT) / 4));
    for (let i = 0; i < words.length; i++) words[i] = this.word();
    const array = new Type(words.buffer, 0, length);
    const [bits, edges] = [bitsOf(array), edgesOf(Type)];
    for (let i = this.below(4); i < length; i += 1 + this.below(7)) bits[i] = this.pick(edges);
    return array;
  }

  /** Never NaN, whose bits JavaScript does not define. */
  scalar(Type) {
    const [value] = this.array(Type, 1);
    return Number.isNaN(value) ? 1.5 : value;
  }

  /** Two operands, of which at most one is a scalar. */
  pair(Type, length) {
    const scalarAt = this.below(4);
    return [0, 1].map((i) => (i === scalarAt ? this.scalar(Type) : this.array(Type, length)));
  }

  /** Mostly small, but also wide enough for every size of block copy. */
  components(length) {
    if (this.oneIn(2)) return 1;
    return length > 300 ? this.between(2, 5) : this.pick([2, 2, 3, 3, 4, 5, 7, 8, 13, 16, 33]);
  }

  /** Zeros and ones: empty, sparse, even, dense, full or in long runs. */
  truth(length) {
    const percent = this.pick([0, 2, 50, 50, 50, 98, 100, 'runs']);
    const truth = new Uint8Array(length);
    for (let i = 0, run = this.below(2); i < length; i++) {
      if (percent !== 'runs') truth[i] = this.below(100) < percent;
      else truth[i] = run ^= this.oneIn(90);
    }
    return truth;
  }

  /** `truth` in any form that a mask can take, with noise wherever the form allows it. */
  mask(truth) {
    const form = this.below(8);
    if (form < 4) {
      const offset = this.oneIn(3) ? 0 : this.below(80);
      return toBitmask(truth, offset, this.array(Uint8Array, Math.ceil((offset + truth.length) / 8)));
    }
    if (form === 4) return Array.from(truth, (isTrue, i) => (i % 2 ? isTrue * 256 : Boolean(isTrue)));
    const mask = this.array([Uint8Array, Int8Array, Uint8ClampedArray][form - 5], truth.length);
    const bytes = bytesOf(mask);
    for (let i = 0; i < truth.length; i++) bytes[i] = truth[i] && (bytes[i] || 1);
    return mask;
  }
}
