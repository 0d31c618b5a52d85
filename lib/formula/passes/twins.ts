// Moves work from 64-bit lanes to 32-bit ones, which are twice as fast, wherever the bits are provably the same. Each wide
// node gets every narrow twin that its arguments' twins allow. The unused are dropped.

import { RUN_ITEMS } from '../formula';
import { type Facts, fitsFloat32, fitsInt32, isPowerOfTwo, isWhole, mayBeZero, sizeOf } from '../graph/facts';
import { Graph } from '../graph/graph';
import { ByNode, type Effect, isStore, type Node } from '../graph/node';
import { isWide, type Op } from '../graph/operations';
import { tableOf } from '../graph/patterns';
import { SIMPLIFICATIONS } from './rules';

interface Twins {
  /** An int32 with the very value, which so is never -0. Of a mask, the narrow one. */
  readonly int?: Node;
  /** A float32 with the very value. */
  readonly single?: Node;
  /** What `Math.fround` makes of it. */
  readonly rounded?: Node;
  /** What `| 0` makes of it. */
  readonly wrapped?: Node;
  /** The value rounded to a whole number, as a float32. It is exact up to 2²², and only good for clamping beyond. It may lose the sign of zero. */
  readonly whole?: Node;
  /** An int32 with what `Math.floor` makes of it. */
  readonly floored?: Node;
}

/** Most integers are never wanted as floats, so those twins are made when they are asked for. */
class TwinsOfInt implements Twins {
  readonly wrapped: Node;

  constructor(
    readonly g: Graph,
    readonly int: Node,
    readonly fitsFloat32: boolean,
  ) {
    this.wrapped = int;
  }

  get rounded(): Node {
    return this.g.op('toFloat32', this.int);
  }

  get single(): Node | undefined {
    return this.fitsFloat32 ? this.rounded : undefined;
  }
}

const MAX_WHOLE = 2 ** 22;
const NO_TWINS: Twins = {};
const RULES = tableOf(SIMPLIFICATIONS);

export type Twin = keyof Twins;

/** What a carried value is taken to be. Each twin of it is carried for itself. */
export interface Guess {
  readonly facts: Facts;
  readonly twins: readonly Twin[];
}

/** The carried nodes of one value, which wait for their next ones. */
export type Carried = Map<Twin | 'node', Node>;

const constantIn = (node: Node): number => (node.op === 'constant' ? Number(node.value) : NaN);

export class Narrowing {
  readonly g = new Graph(RULES);
  /** By node: the cheapest node with its bits, and the twins of both. */
  readonly #best = new ByNode<Node>();
  readonly #twins = new ByNode<Twins>();
  /** By float32: the double that it came from, if no digit was lost. */
  readonly #origins = new Map<Node, Node>();
  /** Whether the node that is being visited leads to an index. An int32 is then worth a conversion. */
  #isSubscript = false;

  twinsOf(node: Node): Twins {
    return this.#twins.get(node) ?? this.#twins.get(this.#bestFor(node)) ?? NO_TWINS;
  }

  /** `old`, which is of the plain graph, with these arguments. */
  visit(old: Node, args: readonly Node[], isSubscript: boolean): Node {
    const { op } = old;
    this.#isSubscript = isSubscript;
    if (op === 'loop' || op === 'again')
      return this.g.copy(
        old,
        args.map((arg) => this.twinsOf(arg).int ?? arg),
      );
    const plain = this.g.copy(old, args);
    return this.#bestFor(old.stated ? plain.refine(old.stated) : plain);
  }

  carry([loop, first]: readonly Node[], { facts, twins }: Guess): [Node, Carried] {
    const carried: Carried = new Map();
    const carry = (twin: Twin | 'node'): Node => {
      const node = this.g.fresh('carry', [loop, twin === 'node' ? first : (this.twinsOf(first)[twin] as Node)]);
      const holds = first.type === 'f64' && (twin !== 'wrapped' || (isWhole(facts) && fitsInt32(facts)));
      return carried.set(twin, holds ? node.refine(facts) : node).get(twin) as Node;
    };
    const own: Twins = Object.fromEntries(
      (twins.includes('int') ? (['int'] as const) : twins).map((twin) => [twin, carry(twin)]),
    );
    const exact = own.int ?? own.single;
    return [this.#complete(exact ? this.#widened(first, exact) : carry('node'), own), carried];
  }

  finish(effect: Effect): Effect {
    if (isStore(effect) || effect.op === 'keep' || effect.keepsLanes) return effect;
    const [{ g }, [value, mask]] = [this, effect.values];
    const [{ int, single }, narrowMask] = [this.twinsOf(value), this.#narrowMask(mask)];
    // A sum of small integers is exact in any lanes, and one of floats only in its own.
    const narrow =
      effect.op !== 'sum'
        ? (int ?? single)
        : fitsInt32({ ...value.facts, min: 0, max: sizeOf(value.facts) * RUN_ITEMS }) && int;
    if (narrow) return { ...effect, values: [narrow, narrowMask] };
    if (effect.op !== 'sum' || !single) return effect;
    // Zeros change no sum.
    return { ...effect, op: 'wideSum', values: [g.op('select', narrowMask, single, 0), g.constant('m32', -1)] };
  }

  #bestFor(plain: Node): Node {
    const { op, type, args } = plain;
    const known = this.#best.get(plain);
    if (known || op === 'loop' || op === 'again') return known ?? plain;
    let best = op === 'toFloat64' ? this.#origins.get(args[0]) : undefined;
    if (isWide(type))
      best ??= this.#complete(plain, type === 'f64' ? this.#twinsOfDouble(plain) : this.#twinsOfBits(plain));
    best ??= this.#narrowed(plain)?.refine(plain.facts) ?? plain;
    if (op === 'toFloat32' && this.twinsOf(args[0]).single) this.#origins.set(best, args[0]);
    this.#best.set(plain, best);
    return best;
  }

  #widened({ type }: Node, narrow: Node): Node {
    return type === 'm64' ? this.g.as(type, narrow) : this.g.op(type === 'i64' ? 'toInt64' : 'toFloat64', narrow);
  }

  /** Adds the twins that follow from these, and gives the cheapest form of `plain`. */
  #complete(plain: Node, twins: Twins): Node {
    const { facts, type } = plain;
    const { int, single, rounded } = twins;
    // Sums of a table's narrow entries may be NaN, and so have only this twin.
    const exact = int ?? single ?? (facts.mayBeNaN && fitsFloat32(facts) ? rounded : undefined);
    const best = exact && plain.op !== 'constant' ? this.#widened(plain, exact.inherit(plain)).inherit(plain) : plain;
    if (this.#twins.get(best)) return best;
    this.#best.set(best, best);
    const isOfInt = int && type === 'f64' && plain.op !== 'constant';
    const mayBeSingle = type === 'f64' && fitsFloat32(facts);
    this.#twins.set(
      best,
      isOfInt
        ? new TwinsOfInt(this.g, int, mayBeSingle)
        : {
            int,
            single: single ?? (mayBeSingle ? rounded : undefined),
            rounded: single ?? rounded,
            wrapped: int ?? twins.wrapped,
            whole: twins.whole,
            floored: twins.floored,
          },
    );
    return best;
  }

  #narrowMask(mask: Node): Node {
    return this.twinsOf(mask).int ?? this.g.as('m32', mask);
  }

  /** An int32 with the very value, but for the sign of 0. */
  #integerIn(node: Node): Node | undefined {
    const { int, wrapped } = this.twinsOf(node);
    return int ?? (isWhole(node.facts) && fitsInt32(node.facts) ? wrapped : undefined);
  }

  /** A conversion to 32 bits, from a twin or by a cheaper instruction. */
  #narrowed({ op, args }: Node): Node | undefined {
    const x = args[0];
    if (!x || !isWide(x.type)) return undefined;
    const twins = this.twinsOf(x);
    const { facts } = x;
    const { wrapped } = twins;
    // One that wraps from under 2³² is negative, and so outside the table too.
    const isIndex = isWhole(facts) && facts.min >= -(2 ** 31) && facts.max < 2 ** 32 && (wrapped || fitsInt32(facts));
    if (op === 'toIndex' && !isIndex) return this.g.op(op, twins.single ?? x);
    if (op === 'toFloat32') return twins.rounded;
    if (op === 'toOddFloat32') return twins.single;
    if (op === 'narrowMask') return twins.int;
    if (op !== 'toInt32' && op !== 'toIndex') return undefined;
    if (wrapped || x.type === 'i64') return wrapped;
    const float = twins.single ?? x;
    const unrounded = float.op === 'trunc' ? float.args[0] : float;
    if (!fitsInt32(facts)) return this.g.op('toInt32', unrounded);
    return float.op === 'nearest' ? this.g.op('nearestToInt32', float.args[0]) : this.g.op('truncToInt32', unrounded);
  }

  /** `op` on what `twinOf` gives for each argument, if all have it. */
  #onAll(op: Op, args: readonly Node[], twinOf: (arg: Node) => Node | undefined): Node | undefined {
    const twins = args.map(twinOf) as Node[];
    return twins.includes(undefined as never) ? undefined : this.g.typed(op, twins[0].type, twins);
  }

  #on(twin: Twin, op: Op, args: readonly Node[]): Node | undefined {
    return this.#onAll(op, args, (arg) => this.twinsOf(arg)[twin]);
  }

  #onIntegers(op: Op, args: readonly Node[]): Node | undefined {
    return this.#onAll(op, args, (arg) => this.#integerIn(arg));
  }

  /** The double as an int32, where that is likely to be needed. */
  #asSubscript(node: Node): Node | undefined {
    return this.#isSubscript && isWhole(node.facts) && fitsInt32(node.facts)
      ? this.g.op('truncToInt32', node)
      : undefined;
  }

  /** The twins of an operation that only hands its operands on. */
  #twinsOfChoice({ op, args: [first, ...ways] }: Node): Twins {
    const of = (twin: Twin): Node | undefined => {
      const twins = ways.map((way) => this.twinsOf(way)[twin]) as Node[];
      if (!twins.every(Boolean)) return undefined;
      return this.g.make(op, twins[0].type, [op === 'exit' ? first : this.#narrowMask(first), ...twins]);
    };
    const int = of('int');
    return int
      ? { int }
      : { single: of('single'), rounded: op === 'exit' ? undefined : of('rounded'), wrapped: of('wrapped') };
  }

  /** The nearest float32 at or above a uniform double, or at or below it. No other float32 lies between the two. */
  #float32Beside(bound: Node, isAbove: boolean): Node | undefined {
    const [{ g }, { single }] = [this, this.twinsOf(bound)];
    if (single || !bound.isUniform) return single;
    const nearest = g.op('toFloat32', bound);
    const back = g.op('toFloat64', nearest);
    const isOnWrongSide = isAbove ? g.op('less', back, bound) : g.op('less', bound, back);
    const bits = g.as('i32', nearest);
    const upwards = g.op('or', g.op('shiftRightSigned', bits, 31), 1);
    return g.as('f32', g.op(isAbove ? 'add' : 'subtract', bits, g.op('select', isOnWrongSide, upwards, 0)));
  }

  #narrowComparison(op: Op, args: readonly Node[]): Node | undefined {
    const direct = this.#onIntegers(op, args) ?? this.#on('single', op, args);
    if (direct || op === 'equal' || !args.some((arg) => this.twinsOf(arg).single)) return direct;
    const [left, right] = [this.#float32Beside(args[0], op !== 'less'), this.#float32Beside(args[1], op === 'less')];
    return left && right && this.g.op(op, left, right);
  }

  /** Of a 64-bit integer or mask. */
  #twinsOfBits(node: Node): Twins {
    const { op, type, args, value } = node;
    switch (op) {
      case 'constant':
        return {
          int:
            type === 'm64'
              ? this.g.as('m32', node)
              : BigInt.asIntN(32, BigInt(value)) === value
                ? this.g.constant('i32', value)
                : undefined,
        };
      case 'toInt64':
      case 'widenMask':
        return { int: args[0] };
      case 'exit':
      case 'select':
        return this.#twinsOfChoice(node);
      case 'less':
      case 'lessOrEqual':
      case 'equal':
        return { int: this.#narrowComparison(op, args) };
      case 'and':
      case 'or':
      case 'xor':
        return { int: this.#on('int', op, args) };
      default:
        return NO_TWINS;
    }
  }

  #twinsOfArithmetic({ op, args, facts }: Node): Twins {
    const a = args[0].facts;
    const b = args[1].facts;
    const { int } = this.twinsOf(args[0]);
    const isProduct = op === 'multiply';
    const mayBeMinusZero =
      isProduct && args[0] !== args[1] && ((mayBeZero(a) && b.min < 0) || (mayBeZero(b) && a.min < 0));
    const isExact = !facts.mayBeNaN && a.grain >= 1 && b.grain >= 1 && sizeOf(facts) < 2 ** 53;
    const exact = fitsInt32(facts) && !mayBeMinusZero ? this.#on('int', op, args) : undefined;
    if (exact) return { int: exact };
    const factor = constantIn(args[1]);
    const isHalving = isProduct && isPowerOfTwo(factor) && factor < 1 && factor >= 2 ** -31;
    // A sum is -0 only if its first operand is, or for an addition also the second.
    const isNeverMinusZero = !isProduct && (int || (op === 'add' && this.twinsOf(args[1]).int));
    return {
      int: isNeverMinusZero && isExact && fitsInt32(facts) ? this.#on('wrapped', op, args) : undefined,
      wrapped: isExact ? this.#on('wrapped', op, args) : undefined,
      floored: isHalving && int ? this.g.op('shiftRightSigned', int, -Math.log2(factor)) : undefined,
      // A double has more than twice a float's digits, so rounding to it first changes nothing.
      rounded: this.#on('single', op, args),
      whole: isProduct ? this.#on('single', 'nearestProduct', args) : undefined,
    };
  }

  #twinsOfDouble(node: Node): Twins {
    const { g } = this;
    const { op, args, facts, value } = node;
    const x = args[0];
    const a = x ? this.twinsOf(x) : NO_TWINS;
    const on = (twin: Twin): Node | undefined => this.#on(twin, op, args);
    switch (op) {
      case 'constant': {
        const [wrapped, rounded] = [g.constant('i32', value), g.constant('f32', value)];
        const ifExact = (twin: Node): Node | undefined => (Object.is(twin.value, value) ? twin : undefined);
        return { wrapped, rounded, int: ifExact(wrapped), single: ifExact(rounded) };
      }
      case 'exit':
      case 'select':
        return this.#twinsOfChoice(node);
      case 'toFloat64': {
        if (x.type !== 'f32') return { int: x.type === 'i32' ? x : a.int };
        const readsIntegers = x.args[0]?.type === 'table' && x.facts.grain >= 1;
        return { single: x, wrapped: readsIntegers ? g.make(x.op, 'i32', x.args, [x.element, 0]) : undefined };
      }
      case 'unsignedToFloat64':
        return x.type === 'i64' ? NO_TWINS : x.facts.min >= 0 ? { int: x } : { wrapped: x };
      case 'add':
      case 'subtract':
      case 'multiply':
        return this.#twinsOfArithmetic(node);
      case 'divide':
      case 'squareRoot':
        return { rounded: on('single') };
      case 'remainder': {
        const [divisor, natural] = [constantIn(args[1]), x.facts.min >= 0 && a.int];
        if (natural && this.twinsOf(args[1]).int && isPowerOfTwo(divisor))
          return { int: g.op('and', natural, divisor - 1) };
        return { [natural ? 'int' : 'wrapped']: this.#asSubscript(node) };
      }
      case 'negate':
      case 'abs': {
        const negated = a.wrapped && g.op('subtract', 0, a.wrapped);
        const fits = a.int && negated && fitsInt32(facts);
        const int =
          op === 'abs' ? fits && g.op('maximum', a.int as Node, negated) : fits && !mayBeZero(facts) && negated;
        return {
          int: int || undefined,
          single: on('single'),
          rounded: on('rounded'),
          wrapped: op === 'negate' ? negated : undefined,
        };
      }
      case 'minimum':
      case 'maximum':
        return { int: on('int'), single: on('single'), rounded: on('rounded'), wrapped: this.#onIntegers(op, args) };
      case 'clamp':
      case 'bound': {
        const [, low, high] = args.map((arg) => this.twinsOf(arg).single);
        return {
          int: this.#on('int', 'bound', args),
          single: on('single'),
          whole: a.whole && low && high && g.op(op, a.whole, low, high),
        };
      }
      case 'nearest': {
        const whole = !a.single && !x.facts.mayBeNaN && sizeOf(x.facts) <= MAX_WHOLE ? a.whole : undefined;
        return { single: on('single'), wrapped: whole && g.op('truncToInt32', whole) };
      }
      case 'floor':
      case 'ceil':
      case 'trunc':
        if (a.floored && (op === 'floor' || (op === 'trunc' && x.facts.min >= 0))) return { int: a.floored };
        return { single: on('single'), wrapped: this.#asSubscript(node) };
      default:
        return NO_TWINS;
    }
  }
}
