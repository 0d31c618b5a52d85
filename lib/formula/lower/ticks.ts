// Arithmetic on Arrow's times, which is exact in int64 or else a fault. arrow/formula/times.ts asks for it.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { add, divide, multiply, remainder, subtract } from './big-arithmetic';
import {
  type Big,
  BOUNDS,
  bigConstant,
  bigOf,
  bigOfNumber,
  chooseBig,
  fits,
  isBeyond,
  isBigLess,
  signOf,
} from './bigints';

export class Ticks {
  /** The masks of where some step has left int64. */
  readonly overflows: Node[] = [];

  constructor(readonly g: Graph) {}

  within(big: Big, bounds = BOUNDS.int64): Big {
    this.overflows.push(isBeyond(this.g, big, bounds));
    return fits(big, 'int64') ? big : bigOf(big.low, bounds);
  }

  /** `wrapped` has the low bits of a result, which are all of it unless `overflows` is negative. */
  #unlessWrapped(wrapped: Big, overflows: Node): Big {
    if (fits(wrapped, 'int64')) return wrapped;
    this.overflows.push(this.g.op('less', overflows, 0));
    return bigOf(wrapped.low, BOUNDS.int64);
  }

  #add(a: Big, b: Big): Big {
    const [{ g }, sum] = [this, add(this.g, a, b)];
    return this.#unlessWrapped(sum, g.op('and', g.op('xor', sum.low, a.low), g.op('xor', sum.low, b.low)));
  }

  #subtract(a: Big, b: Big): Big {
    const [{ g }, gap] = [this, subtract(this.g, a, b)];
    return this.#unlessWrapped(gap, g.op('and', g.op('xor', a.low, b.low), g.op('xor', gap.low, a.low)));
  }

  /** One of `+ -`, `unary -`, `Math.abs`, `Math.min` and `Math.max`. */
  apply(operator: string, given: readonly Big[]): Big {
    const [{ g }, args] = [this, given.map((arg) => this.within(arg))];
    const [a, b] = args;
    if (operator === '+' || operator === '-') return operator === '+' ? this.#add(a, b) : this.#subtract(a, b);
    if (operator === 'Math.min') return args.reduce((x, y) => chooseBig(g, isBigLess(g, y, x), y, x));
    if (operator === 'Math.max') return args.reduce((x, y) => chooseBig(g, isBigLess(g, x, y), y, x));
    const negation = this.#subtract(bigConstant(g, 0n), a);
    return operator === 'Math.abs' ? chooseBig(g, signOf(g, a), negation, a) : negation;
  }

  /** `ticks × times / by`, of which one is 1. A quotient is truncated unless it `floors`. */
  scaled(ticks: Big, times: bigint, by: bigint, floors: boolean): Big {
    const { g } = this;
    if (by === 1n) {
      const { min, max } = BOUNDS.int64;
      const factor = this.within(ticks, { min: min / times, max: max / times });
      return bigOf(multiply(g, factor, bigConstant(g, times)).low, BOUNDS.int64);
    }
    const [quotient, rest] = [divide, remainder].map((rule) => rule(g, ticks, bigConstant(g, by)) as Big);
    return floors ? chooseBig(g, signOf(g, rest), subtract(g, quotient, bigConstant(g, 1n)), quotient) : quotient;
  }

  /** The same for a double. Finer ticks take its fraction too, to the nearest. */
  scaledNumber(number: Node, times: bigint, by: bigint, floors: boolean): Big {
    const { g } = this;
    const whole = g.op(floors ? 'floor' : 'trunc', number);
    this.overflows.push(g.not(g.op('less', g.op('abs', whole), 2 ** 63)));
    const ticks = this.scaled(bigOfNumber(g, whole, BOUNDS.int64), times, by, floors);
    if (times === 1n) return ticks;
    const rest = g.op('round', g.op('multiply', g.op('subtract', number, whole), Number(times)));
    return this.#add(ticks, bigOfNumber(g, rest, { min: -times, max: times }));
  }
}
