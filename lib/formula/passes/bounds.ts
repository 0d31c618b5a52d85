// The facts of a carried value. They start as those of its first turn, and widen until every turn keeps them.

import { MAX_TURNS } from '../../host/enums';
import { ANY, both, either, type Facts, integers, isWhole, sizeOf } from '../graph/facts';
import type { Node } from '../graph/node';

/** A chain that is longer says nothing about a value's steps. */
const MAX_CHAIN = 64;
/** How far from 0 a bound goes that neither a test nor the turns limit. */
const [UPWARDS, DOWNWARDS] = [
  [2 ** 31 - 1, 2 ** 32 - 1, Infinity],
  [2 ** 31, 2 ** 32 - 1, Infinity],
];
const NO_STEP = integers(0, 0);

const sumOf = (a: Facts, b: Facts): Facts => ({ ...either(a, b), min: a.min + b.min, max: a.max + b.max });
const covers = (a: Facts, b: Facts): boolean =>
  a.min <= b.min &&
  a.max >= b.max &&
  a.grain <= Math.min(b.grain, 1) &&
  (a.mayBeNaN || !b.mayBeNaN) &&
  (a.mayBeMinusZero || !b.mayBeMinusZero) &&
  (!a.isFloat32 || b.isFloat32);

/** What stays of some facts once the values may be any fraction. */
export const withoutRange = ({ isFloat32 }: Facts): Facts => ({ ...ANY, isFloat32 });

export class Bounds {
  readonly #turns = new Map<Node, number>();

  constructor(
    readonly factsOf: (node: Node) => Facts,
    /** By loop. */
    readonly agains: ReadonlyMap<Node, Node>,
    readonly carried: readonly Node[],
  ) {}

  /** What the truth of `test` says of `subject`. */
  #given(test: Node, subject: Node): Facts {
    let facts = ANY;
    const conjuncts = new Set([test]);
    for (const { op, args } of conjuncts) {
      if (op === 'and') for (const arg of args) conjuncts.add(arg);
      if ((op !== 'less' && op !== 'lessOrEqual') || !args.includes(subject)) continue;
      const [low, high] = args.map(this.factsOf);
      const gap = op === 'less' && low.grain >= 1 && high.grain >= 1 ? 1 : 0;
      const bound = args[0] === subject ? { max: high.max - gap } : { min: low.min + gap };
      facts = both(facts, { ...ANY, ...bound, mayBeNaN: false });
    }
    return facts;
  }

  #testOf({ args: [loop] }: Node): Node {
    return (this.agains.get(loop) as Node).args[2];
  }

  /** What `value` adds to `start`, if that is all it does. */
  #stepFrom(start: Node, value: Node, known = new Map<Node, Facts | undefined>(), depth = 0): Facts | undefined {
    if (value === start) return NO_STEP;
    if (known.has(value) || value.id < start.id || depth > MAX_CHAIN) return known.get(value);
    const from = (node: Node): Facts | undefined => this.#stepFrom(start, node, known, depth + 1);
    const plus = (step: Facts | undefined, more: Facts | undefined): Facts | undefined =>
      step && more && sumOf(step, more);
    const [a, b, c] = value.args;
    const ways: Partial<Record<Node['op'], () => Facts | undefined>> = {
      add: () => plus(from(a), this.factsOf(b)) ?? plus(from(b), this.factsOf(a)),
      subtract: () => plus(from(a), { ...this.factsOf(b), min: -this.factsOf(b).max, max: -this.factsOf(b).min }),
      select: () => from(b) && from(c) && either(from(b) as Facts, from(c) as Facts),
      exit: () => from(b),
      carry: () => plus(from(b), this.#travelOf(value)),
    };
    known.set(value, ways[value.op]?.());
    return known.get(value);
  }

  #stepOf(carried: Node): Facts | undefined {
    const step = this.#stepFrom(carried, carried.next as Node);
    return step && step.grain >= 1 ? step : undefined;
  }

  /** The limit on turns, or more for an item that it spares. A count that surely holds may say less. */
  #limitOf(loop: Node): number {
    const counts = (this.agains.get(loop) as Node).args.slice(3).map(this.factsOf);
    let [most, sure] = [MAX_TURNS, Infinity];
    for (let i = 0; i < counts.length; i += 2) {
      // Fractions may round their way to a few more turns than the quotient says.
      const turns = Math.min(2 * Math.ceil(Math.max(0, counts[i + 1].max)) + 4, 2 ** 53);
      if (counts[i].min !== 0 || counts[i].max !== 0) most = Math.max(most, turns);
      if (counts[i].max === -1) sure = Math.min(sure, turns);
    }
    return Math.min(most, sure);
  }

  /** The most turns of a loop: its limit, or what a counter leaves. */
  #turnsOf(loop: Node): number {
    if (this.#turns.has(loop)) return this.#turns.get(loop) as number;
    this.#turns.set(loop, this.#limitOf(loop));
    for (const counter of this.carried.filter(({ args }) => args[0] === loop)) {
      const [step, first] = [this.#stepOf(counter), this.factsOf(counter.args[1])];
      if (!step || !isWhole(first) || sizeOf(first) > 2 ** 40) continue;
      const { min, max } = this.#given(this.#testOf(counter), counter.next as Node);
      const turns =
        step.min > 0 ? (max - first.min) / step.min : step.max < 0 ? (min - first.max) / step.max : Infinity;
      this.#turns.set(loop, Math.min(this.#turns.get(loop) as number, Math.max(0, Math.floor(turns)) + 1));
    }
    return this.#turns.get(loop) as number;
  }

  /** How far it can be from its first value. */
  #travelOf(carried: Node): Facts | undefined {
    const step = this.#stepOf(carried);
    if (!step || sizeOf(step) > 2 ** 52) return undefined;
    const steps = this.#turnsOf(carried.args[0]) - 1;
    return { ...step, min: Math.min(0, steps * step.min), max: Math.max(0, steps * step.max) };
  }

  /** Undefined if `guess` holds. Else wider facts. After a few `misses`, they widen in leaps. */
  widen(carried: Node, guess: Facts, misses: number): Facts | undefined {
    const [loop, first] = carried.args;
    const [entry, test] = [this.#given(loop.args[0], first), this.#given(this.#testOf(carried), carried.next as Node)];
    const [start, travel] = [both(this.factsOf(first), entry), this.#travelOf(carried)];
    const reach = travel && start.grain >= 1 && sumOf(start, travel);
    const limits = both(
      either(start, test),
      reach && sizeOf(reach) < 2 ** 53 ? { ...ANY, min: reach.min, max: reach.max } : ANY,
    );
    const needed = both(either(start, both(this.factsOf(carried.next as Node), test)), limits);
    if (covers(guess, needed)) return undefined;

    const widened = (old: number, bound: number, limit: number, leaps: number[]): number => {
      if (bound <= old || Number.isFinite(limit)) return bound <= old ? old : limit;
      return misses < 2 ? bound : (leaps.find((each) => each >= bound) as number);
    };
    const wider = either(guess, needed);
    if (wider.grain < 1) return withoutRange(wider);
    return {
      ...wider,
      min: -widened(-guess.min, -needed.min, -limits.min, DOWNWARDS),
      max: widened(guess.max, needed.max, limits.max, UPWARDS),
      grain: 1,
    };
  }
}
