// Division of whole numbers in integer lanes: a rounded fraction becomes a quotient, and a quotient a multiplication.

import { fitsInt32, integers, isExact, isPowerOfTwo, sizeOf } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { type Match, PATTERNS, WILDCARDS } from '../graph/patterns';
import { BITS, Form, fits, LANE_BYTES } from './forms';
import { type Recipe, recipe, type Way, wayBy, wayThrough } from './recipes';

const { x, y, c } = WILDCARDS;
const { bits16, bits32 } = Form;

/**
 * A double that is `above / below`, both whole, and the second uniform and positive. Unless that is a power of two, the double
 * may be rounded. It is then still too far from any whole or half number for that to matter.
 */
interface Fraction {
  readonly above: Node;
  readonly below: Node | number;
}

const MAX_DEPTH = 8;
const FINEST_GRAIN = 2 ** -16;
const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
const isBinary = ({ below }: Fraction): boolean => typeof below === 'number' && isPowerOfTwo(below);
const isDivisor = ({ isUniform, facts }: Node): boolean =>
  isUniform && isExact(facts) && facts.min >= 1 && facts.max < 2 ** 32;
const asBelow = (divisor: Node): Node | number => (divisor.op === 'constant' ? Number(divisor.value) : divisor);

class Fractions {
  constructor(readonly g: Graph) {}

  #times(a: Node | number, b: Node | number): Node | number {
    const factors = [a, b].map((each) => (typeof each === 'number' ? each : asBelow(each)));
    if (factors.every((each) => typeof each === 'number')) return factors[0] * factors[1];
    return factors.includes(1) ? factors[factors[0] === 1 ? 1 : 0] : this.g.op('multiply', a, b);
  }

  #node(number: Node | number): Node {
    return typeof number === 'number' ? this.g.constant('f64', number) : number;
  }

  /** Both over one denominator. */
  #joined(a: Fraction, b: Fraction, join: (a: Node, b: Node) => Node): Fraction {
    const common = typeof a.below === 'number' && typeof b.below === 'number' ? gcd(a.below, b.below) : 1;
    const [first, second] = [b, a].map(({ below }) =>
      a.below === b.below ? 1 : common > 1 ? (below as number) / common : below,
    );
    const above = join(this.#node(this.#times(a.above, first)), this.#node(this.#times(b.above, second)));
    return { above, below: this.#times(a.below, first) };
  }

  #derive({ op, args, value, facts }: Node, depth: number): Fraction | undefined {
    const { g } = this;
    if (op === 'constant')
      return facts.grain >= FINEST_GRAIN
        ? { above: this.#node(Number(value) / facts.grain), below: 1 / facts.grain }
        : undefined;
    if (!['add', 'subtract', 'multiply', 'divide', 'select'].includes(op)) return undefined;
    const a = this.of(args.at(-2) as Node, depth);
    if (op === 'divide')
      return a && isBinary(a) && isDivisor(args[1])
        ? { ...a, below: this.#times(a.below, asBelow(args[1])) }
        : undefined;
    const b = a && this.of(args.at(-1) as Node, depth);
    if (!a || !b) return undefined;
    if (op === 'select') return this.#joined(a, b, (p, q) => g.op(op, args[0], p, q));
    // The errors of two rounded terms could add up to a miss of a whole number.
    if (op !== 'multiply') return isBinary(a) || isBinary(b) ? this.#joined(a, b, (p, q) => g.op(op, p, q)) : undefined;
    if (!isBinary(a) || !isBinary(b)) return undefined;
    return { above: this.#node(this.#times(a.above, b.above)), below: this.#times(a.below, b.below) };
  }

  of(node: Node, depth = 0): Fraction | undefined {
    if (node.type !== 'f64' || node.facts.mayBeNaN || depth > MAX_DEPTH) return undefined;
    const fraction = isExact(node.facts) ? { above: node, below: 1 } : this.#derive(node, depth + 1);
    const isSmall = fraction && sizeOf(fraction.above.facts) < 2 ** 32 && isDivisor(this.#node(fraction.below));
    return isSmall ? fraction : undefined;
  }
}

/** Undefined if 32 bits may not hold `above`. */
function floored(g: Graph, above: Node, below: Node | number): Node | undefined {
  const [{ min, max }, isSigned] = [above.facts, fitsInt32(above.facts)];
  if (!isSigned && !fits(above, bits32, false)) return undefined;
  const bits = g.op('toInt32', above);
  if (typeof below === 'number' && isPowerOfTwo(below))
    return g.op(
      isSigned ? 'toFloat64' : 'unsignedToFloat64',
      g.op(isSigned ? 'shiftRightSigned' : 'shiftRight', bits, Math.log2(below)),
    );
  if (min >= 0) return g.op('quotient', above, below);
  // Flipping all bits of a negative number mirrors it, and its quotient too.
  const sign = g.op('shiftRightSigned', bits, 31);
  const mirrored = g.op('xor', bits, sign).refine(integers(0, Math.max(max, -1 - min)));
  const quotient = g.op('toInt32', g.op('quotient', g.op('toFloat64', mirrored), below));
  return g.op('toFloat64', g.op('xor', quotient, sign)).refine(integers(Math.min(min, 0), Math.max(max, 0)));
}

function truncated(g: Graph, above: Node, below: Node | number): Node | undefined {
  if (above.facts.min >= 0) return floored(g, above, below);
  const size = fitsInt32(above.facts) && floored(g, g.op('abs', above), below);
  return size ? g.op('select', g.op('less', above, 0), g.op('subtract', 0, size), size) : undefined;
}

/** A whole number with the value of `node`, but for the sign of 0. */
function rounded(g: Graph, { x, node: { op } }: Match): Node | undefined {
  const fraction = new Fractions(g).of(x);
  if (!fraction) return undefined;
  const { above, below } = fraction;
  const isKnown = typeof below === 'number';
  const plus = (more: Node | number): Node | undefined => floored(g, g.op('add', above, more), below);
  if (op === 'floor' || op === 'trunc') return (op === 'floor' ? floored : truncated)(g, above, below);
  if (op === 'ceil') return plus(isKnown ? below - 1 : g.op('subtract', below, 1));
  // An odd denominator leaves no ties.
  if (op === 'round' || (isKnown && below % 2 === 1))
    return plus(isKnown ? Math.floor(below / 2) : g.op('floor', g.op('multiply', below, 0.5)));
  const lower = isKnown && floored(g, above, below);
  return lower
    ? plus(g.op('add', g.op('toFloat64', g.op('and', g.op('toInt32', lower), 1)), below / 2 - 1))
    : undefined;
}

function remainderOf(g: Graph, { x, y }: Match): Node | undefined {
  if (!isExact(x.facts) || !isDivisor(y)) return undefined;
  const below = asBelow(y);
  if (x.facts.min >= 0 && isBinary({ above: x, below })) return g.op('and', g.op('toInt32', x), (below as number) - 1);
  const quotient = truncated(g, x, below);
  return quotient && g.op('subtract', x, g.op('multiply', quotient, y));
}

/** The least shift, from `first` on, with a factor under `end` by which every product up to `most` rounds down to its quotient. */
function factorFor(
  divisor: number,
  most: number,
  first: number,
  end: number,
): [factor: number, shift: number] | undefined {
  const by = BigInt(divisor);
  for (let shift = first; ; shift++) {
    const scale = 1n << BigInt(shift);
    const factor = (scale + by - 1n) / by;
    if (factor >= end) return undefined;
    if ((factor * by - scale) * BigInt(most) < scale) return [Number(factor), shift];
  }
}

const stepsOfHighProduct = (form: Form): number => (form === bits32 ? 5 : 1);

function byShortFactor({ x, c }: Match, form: Form, isHigh: boolean): Recipe | undefined {
  const [bits, { max }] = [8 * LANE_BYTES[form], x.facts];
  const found =
    fits(x, form, false) &&
    factorFor(Number(c.value), max, isHigh ? bits : 0, 2 ** bits / (isHigh ? 1 : Math.max(1, max)));
  if (!found) return undefined;
  const [factor, shift] = [found[0], found[1] - (isHigh ? bits : 0)];
  return recipe((isHigh ? stepsOfHighProduct(form) : 1) + Math.sign(shift), form, [[x, form]], (g, x) =>
    g.op('shiftRight', g.op(isHigh ? 'multiplyHighUnsigned' : 'multiply', x, factor), shift),
  );
}

/** The factor less its top bit, and the two shifts, of Granlund and Montgomery's method. */
function partsOfLongFactor(g: Graph, divisor: Node, bits: number): Node[] {
  if (divisor.op === 'constant') {
    const by = BigInt(divisor.value);
    const digits = 32 - Math.clz32(Number(by) - 1);
    const factor = (((1n << BigInt(digits)) - by) << BigInt(bits)) / by + 1n;
    return [factor, Math.min(digits, 1), Math.max(digits - 1, 0)].map((part) => g.constant('f64', part));
  }
  const digits = g.op(
    'subtract',
    32,
    g.op('toFloat64', g.op('leadingZeros', g.op('toInt32', g.op('subtract', divisor, 1)))),
  );
  const power = g.op('unsignedToFloat64', g.op('shiftLeft', 1, g.op('toInt32', digits)));
  const scaled = g.op('multiply', g.op('subtract', power, divisor), 2 ** bits);
  const share = (number: Node): Node => g.op('divide', number, divisor);
  // Past this size, the division might round up to the next whole number.
  const whole =
    divisor.facts.max <= 2 ** 22
      ? g.op('floor', share(scaled))
      : g.op('nearest', g.op('subtract', share(scaled), share(g.op('remainder', scaled, divisor))));
  return [g.op('add', whole, 1), g.op('minimum', digits, 1), g.op('maximum', g.op('subtract', digits, 1), 0)];
}

/** For any divisor, whose exact factor may need one bit more than the lanes have. */
function byLongFactor({ x, y }: Match, form: Form, plain: Graph): Recipe | undefined {
  if (!fits(x, form, false) || !fits(y, form, false) || y.facts.max > 2 ** 31) return undefined;
  const parts = partsOfLongFactor(plain, y.type === 'f64' ? y : plain.op('toFloat64', y), 8 * LANE_BYTES[form]);
  return recipe(
    stepsOfHighProduct(form) + 4,
    form,
    [x, ...parts].map((node) => [node, form]),
    (g, x, factor, first, second) => {
      const high = g.op('multiplyHighUnsigned', x, factor);
      return g.op('shiftRight', g.op('add', high, g.op('shiftRight', g.op('subtract', x, high), first)), second);
    },
  );
}

export const QUOTIENTS: readonly Way[] = [
  ...(['floor', 'ceil', 'trunc', 'round', 'nearest'] as const).map((op) => wayThrough(PATTERNS[op](x), BITS, rounded)),
  wayThrough(PATTERNS.remainder(x, y), BITS, remainderOf),
  ...[false, true].map((isHigh) =>
    wayBy(PATTERNS.quotient(x, c), [bits16, bits32], (match, form) => byShortFactor(match, form, isHigh)),
  ),
  wayBy(PATTERNS.quotient(x, y), [bits16, bits32], byLongFactor),
];
