// Moves work from 64-bit lanes to 32-bit ones, which are twice as fast, wherever the bits are
// provably the same. Each node gets every narrow twin that its arguments' twins allow. The unused are dropped.

import { RUN_ITEMS } from '../formula';
import { type Effect, type Facts, Graph, isComparison, isWide, type Node, type Op } from '../graph';
import { factsOf, fitsFloat32, fitsInt32, isPowerOfTwo, isWhole, mayBeZero, sizeOf } from './facts';

interface Twins {
  /** An int32 with the very value, which so is never -0. */
  int?: Node;
  /** A float32 with the very value. */
  single?: Node;
  /** What `Math.fround` makes of it. */
  rounded?: Node;
  /** What `| 0` makes of it. */
  wrapped?: Node;
  /** A float32 with the nearest whole number, up to `MAX_NEAR` and but for the sign of 0. Past that, it is as far out. */
  near?: Node;
  /** An int32 with what `Math.floor` makes of it. */
  floored?: Node;
}

const MAX_NEAR = 2 ** 22;

export interface Known extends Twins {
  /** In the lanes that it had. */
  readonly node: Node;
  readonly facts: Facts;
  /** For a float32: the double that it came from, if no digit was lost. */
  readonly origin?: Known;
}

export type Twin = keyof Twins;

const constantIn = (known: Known | undefined): number | undefined =>
  known?.node.op === 'constant' ? Number(known.node.value) : undefined;

/** An int32 with the very value, but for the sign of 0. */
const integerIn = ({ int, wrapped, facts }: Known): Node | undefined =>
  int ?? (isWhole(facts) && fitsInt32(facts) ? wrapped : undefined);

/** The comparison's answer, if the ranges settle it. */
function orderOf(op: 'less' | 'lessOrEqual', a: Facts, b: Facts): boolean | undefined {
  const holds = (x: number, y: number): boolean => (op === 'less' ? x < y : x <= y);
  if (!holds(a.min, b.max)) return false;
  return holds(a.max, b.min) && !a.mayBeNaN && !b.mayBeNaN ? true : undefined;
}

/** What a carried value is taken to be. Each twin of it is carried for itself. */
export interface Guess {
  readonly facts: Facts;
  readonly twins: readonly Twin[];
}

export class Simplifier {
  readonly g = new Graph();

  /** Among subscripts, an int32 is worth a conversion. */
  constructor(readonly hasReads: boolean) {}

  /** Also gives the nodes that wait for their next values. */
  carry(old: Node, [loop, first]: readonly Known[], { facts, twins }: Guess): [Known, Map<Twin | 'node', Node>] {
    const carried = new Map<Twin | 'node', Node>();
    const carry = (twin: Twin | 'node'): Node => {
      const holds = old.lane === 'float64' && (twin !== 'wrapped' || (isWhole(facts) && fitsInt32(facts)));
      carried.set(
        twin,
        this.g.fresh('carry', [loop.node, first[twin] as Node], { flag: old.flag, facts: holds ? facts : undefined }),
      );
      return carried.get(twin) as Node;
    };
    const own = Object.fromEntries(
      (twins.includes('int') ? (['int'] as const) : twins).map((twin) => [twin, carry(twin)]),
    );
    return [this.#complete(old, facts, own, () => carry('node')), carried];
  }

  visit(old: Node, args: readonly Known[]): Known {
    const { g } = this;
    const same = this.#sameAs(old, args);
    if (same) return same;
    const facts = factsOf(
      old,
      args.map((arg) => arg.facts),
    );
    const plain = (): Node =>
      old.op === 'select'
        ? this.#select(args[0].node, args[1].node, args[2].node)
        : g.copy(
            old,
            args.map((arg) => arg.node),
          );
    if (old.op === 'loop' || old.op === 'again')
      return {
        node: g.copy(
          old,
          args.map(({ int, node }) => int ?? node),
        ),
        facts,
      };
    if (!isWide(old.lane)) {
      const [a] = args;
      return {
        node: (a && this.#narrowed(old.op, a)) ?? plain(),
        facts,
        origin: old.op === 'toFloat32' && a.single ? a : undefined,
      };
    }

    const twins = old.lane === 'int64' ? this.#twinsOfInt64(old, args) : this.#twinsOfDouble(old, args, facts);
    return this.#complete(old, facts, twins, plain);
  }

  #complete(old: Node, facts: Facts, twins: Twins, plain: () => Node): Known {
    const { g } = this;
    const { int, single } = twins;
    // Sums of a table's narrow entries may be NaN, and so have only this twin.
    const exact = single ?? (facts.mayBeNaN && fitsFloat32(facts) ? twins.rounded : undefined);
    const narrow = old.op === 'constant' ? undefined : (int ?? exact);
    const node = narrow ? g.op(old.lane === 'int64' ? 'toInt64' : 'toFloat64', narrow) : plain();
    if (old.lane === 'int64') return { node, facts, int, wrapped: int };
    const rounded = single ?? (int ? g.op('toFloat32', int) : twins.rounded);
    return {
      node,
      facts,
      int,
      rounded,
      single: single ?? (fitsFloat32(facts) ? rounded : undefined),
      wrapped: int ?? twins.wrapped,
      near: twins.near,
      floored: twins.floored,
    };
  }

  finish(effect: Effect, values: readonly Known[]): Effect {
    const { g } = this;
    const [value, mask] = values;
    const whole = { ...effect, values: values.map(({ node }) => node) };
    if (effect.op.startsWith('store') || effect.op === 'keep' || effect.keepsLanes) return whole;
    const narrowMask = mask.int ?? g.op('toInt32', mask.node);
    // A sum of small integers is exact in any lanes, and one of floats only in its own.
    const narrow =
      effect.op !== 'sum'
        ? (value.int ?? value.single)
        : fitsInt32({ ...value.facts, min: 0, max: sizeOf(value.facts) * RUN_ITEMS }) && value.int;
    if (narrow) return { ...effect, type: narrow.lane, values: [narrow, narrowMask] };
    if (effect.op !== 'sum' || !value.single) return whole;
    // Zeros change no sum.
    const counted = constantIn(mask) === -1 ? value.single : g.op('and', narrowMask, value.single);
    return { ...effect, op: 'wideSum', values: [counted, g.constant('int32', -1)] };
  }

  #constant(lane: Node['lane'], value: number | bigint): Known {
    return this.visit(this.g.constant(lane, value), []);
  }

  /** A known value that the operation equals. */
  #sameAs(old: Node, [a, b, c]: readonly Known[]): Known | undefined {
    const [x, y] = [constantIn(a), constantIn(b)];
    switch (old.op) {
      case 'toFloat64':
        return a.origin;
      case 'floor':
      case 'ceil':
      case 'trunc':
      case 'nearest':
        return a.facts.grain >= 1 ? a : undefined;
      case 'clamp':
        return a.facts.mayBeNaN && y !== 0 ? undefined : this.visit({ ...old, op: 'bound' }, [a, b, c]);
      case 'abs':
        return a.int && a.facts.min >= 0 ? a : undefined;
      case 'divide':
        return isPowerOfTwo(y) && isPowerOfTwo(1 / (y as number))
          ? this.visit({ ...old, op: 'multiply' }, [a, this.#constant(old.lane, 1 / (y as number))])
          : undefined;
      case 'equal':
        return a.node === b.node && !a.facts.mayBeNaN ? this.#constant(old.lane, -1) : undefined;
      case 'less':
      case 'lessOrEqual': {
        const truth = a.node.lane === 'float64' ? orderOf(old.op, a.facts, b.facts) : undefined;
        return truth === undefined ? undefined : this.#constant(old.lane, -truth);
      }
      case 'add':
        return y === 0 && a.int ? a : undefined;
      case 'exit':
        return b.node.isUniform ? b : undefined;
      case 'select':
        return x === undefined ? undefined : x ? b : c;
      case 'and':
        if (old.lane === 'int32' && y !== undefined && x !== undefined) return this.#constant('int32', x & y);
        if (old.lane === 'int32' && isPowerOfTwo((y ?? NaN) + 1) && a.facts.min >= 0 && a.facts.max <= (y as number))
          return a;
        return x === 0 || y === -1 ? a : y === 0 || x === -1 ? b : undefined;
      case 'or':
      case 'xor':
        if (old.op === 'xor' && y === -1 && (x === 0 || x === -1)) return this.#constant(old.lane, ~x);
        return y === 0 ? a : x === 0 ? b : undefined;
      case 'shiftLeft':
      case 'shiftRight':
      case 'shiftRightSigned':
        return y === 0 ? a : undefined;
      default:
        return undefined;
    }
  }

  /** A conversion to 32 bits, from a twin or by a cheaper instruction. */
  #narrowed(op: Op, known: Known): Node | undefined {
    const { node, facts, single, rounded, wrapped } = known;
    // One that wraps from under 2³² is negative, and so outside the table too.
    const isIndex = isWhole(facts) && facts.min >= -(2 ** 31) && facts.max < 2 ** 32 && (wrapped || fitsInt32(facts));
    if (op === 'toIndex') return isIndex ? this.#narrowed('toInt32', known) : this.g.op(op, single ?? node);
    if (op === 'toFloat32') return rounded;
    if (op === 'toOddFloat32') return single;
    if (op !== 'toInt32') return undefined;
    if (wrapped || node.lane === 'int64') return wrapped;
    const float = single ?? node;
    const unrounded = float.op === 'trunc' ? float.args[0] : float;
    if (!fitsInt32(facts)) return this.g.op('toInt32', unrounded);
    return float.op === 'nearest' ? this.g.op('nearestToInt32', float.args[0]) : this.g.op('truncToInt32', unrounded);
  }

  /** `op` on the same twin of each argument, if all have it. */
  #on(twin: Twin, op: Op, ...args: Known[]): Node | undefined {
    return args.every((arg) => arg[twin]) ? this.g.op(op, ...args.map((arg) => arg[twin] as Node)) : undefined;
  }

  #onIntegers(op: Op, ...args: Known[]): Node | undefined {
    const integers = args.map(integerIn);
    return integers.every(Boolean) ? this.g.op(op, ...(integers as Node[])) : undefined;
  }

  #exitOf(twin: Twin, [again, value]: readonly Known[]): Node | undefined {
    return value[twin] && this.g.op('exit', again.node, value[twin]);
  }

  /** `op` in doubles, as an int32. */
  #asSubscript(op: Op, args: readonly Known[], facts: Facts): Node | undefined {
    const fits = this.hasReads && isWhole(facts) && fitsInt32(facts);
    return fits ? this.g.op('truncToInt32', this.g.op(op, ...args.map(({ node }) => node))) : undefined;
  }

  #select(mask: Node, a: Node, b: Node): Node {
    const isNegated = mask.op === 'xor' && mask.args[1].op === 'constant' && Number(mask.args[1].value) === -1;
    return isNegated ? this.g.op('select', mask.args[0], b, a) : this.g.op('select', mask, a, b);
  }

  #twinsOfSelect([mask, a, b]: readonly Known[]): Twins {
    const narrowMask = mask.int ?? this.g.op('toInt32', mask.node);
    const of = (twin: Twin): Node | undefined => a[twin] && b[twin] && this.#select(narrowMask, a[twin], b[twin]);
    return { int: of('int'), single: of('single'), rounded: of('rounded'), wrapped: of('wrapped') };
  }

  /** The nearest float32 at or above a uniform double, or at or below it. No other float32 lies between the two. */
  #float32Beside(bound: Known, isAbove: boolean): Node | undefined {
    const { g } = this;
    if (bound.single || !bound.node.isUniform) return bound.single;
    const nearest = g.op('toFloat32', bound.node);
    const back = g.op('toFloat64', nearest);
    const isOnWrongSide = g.op('toInt32', isAbove ? g.op('less', back, bound.node) : g.op('less', bound.node, back));
    const bits = g.cast('int32', nearest);
    const upwards = g.op('or', g.op('shiftRightSigned', bits, 31), 1);
    return g.cast('float32', g.op(isAbove ? 'add' : 'subtract', bits, g.op('and', isOnWrongSide, upwards)));
  }

  #narrowComparison(op: Op, a: Known, b: Known): Node | undefined {
    const direct = this.#onIntegers(op, a, b) ?? this.#on('single', op, a, b);
    if (direct || op === 'equal' || !(a.single || b.single)) return direct;
    const [left, right] = [this.#float32Beside(a, op !== 'less'), this.#float32Beside(b, op === 'less')];
    return left && right && this.g.op(op, left, right);
  }

  #twinsOfInt64({ op, value }: Node, args: readonly Known[]): Twins {
    const [a, b] = args;
    if (op === 'constant')
      return { int: BigInt.asIntN(32, BigInt(value)) === value ? this.g.constant('int32', value) : undefined };
    if (op === 'toInt64') return { int: a.node };
    if (op === 'exit') return { int: this.#exitOf('int', args) };
    if (op === 'select') return this.#twinsOfSelect(args);
    if (isComparison(op)) return { int: this.#narrowComparison(op, a, b) };
    return { int: op === 'and' || op === 'or' || op === 'xor' ? this.#on('int', op, a, b) : undefined };
  }

  #twinsOfDouble({ op, value }: Node, args: readonly Known[], facts: Facts): Twins {
    const { g } = this;
    const [a, b, c] = args;
    const on = (twin: Twin): Node | undefined => this.#on(twin, op, ...args);
    switch (op) {
      case 'constant': {
        const number = Number(value);
        const [wrapped, rounded] = [g.constant('int32', number), g.constant('float32', Math.fround(number))];
        const ifExact = (twin: Node): Node | undefined => (Object.is(twin.value, number) ? twin : undefined);
        return { wrapped, rounded, int: ifExact(wrapped), single: ifExact(rounded) };
      }
      case 'assume':
        return {
          int: fitsInt32(facts) ? g.within(a.int ?? g.op('truncToInt32', a.node), facts.min, facts.max) : undefined,
        };
      case 'exit': {
        const [int, single, wrapped] = (['int', 'single', 'wrapped'] as const).map((twin) => this.#exitOf(twin, args));
        return { int, single, wrapped };
      }
      case 'toFloat64': {
        if (a.node.lane !== 'float32') return { int: a.node.lane === 'int32' ? a.node : a.int };
        const readsIntegers = a.node.op.startsWith('read') && a.facts.grain >= 1;
        return {
          single: a.node,
          wrapped: readsIntegers ? g.copy({ ...a.node, lane: 'int32', flag: false }, a.node.args) : undefined,
        };
      }
      case 'unsignedToFloat64':
        return a.node.lane === 'int64' ? {} : a.facts.min >= 0 ? { int: a.node } : { wrapped: a.node };
      case 'add':
      case 'subtract':
      case 'multiply': {
        const mayBeMinusZero =
          op === 'multiply' && ((mayBeZero(a.facts) && b.facts.min < 0) || (mayBeZero(b.facts) && a.facts.min < 0));
        const factor = constantIn(b) as number;
        const isExact = !facts.mayBeNaN && a.facts.grain >= 1 && b.facts.grain >= 1 && sizeOf(facts) < 2 ** 53;
        return {
          int: fitsInt32(facts) && !mayBeMinusZero ? on('int') : undefined,
          wrapped: isExact ? on('wrapped') : undefined,
          floored:
            op === 'multiply' && a.int && isPowerOfTwo(factor) && factor < 1 && factor >= 2 ** -31
              ? g.op('shiftRightSigned', a.int, -Math.log2(factor))
              : undefined,
          // A double has more than twice a float's digits, so rounding to it first changes nothing.
          rounded: on('single'),
          near: op === 'multiply' ? this.#on('single', 'nearestProduct', a, b) : undefined,
        };
      }
      case 'divide':
      case 'squareRoot':
        return { rounded: on('single') };
      case 'remainder': {
        const divisor = constantIn(b) as number;
        const isNatural = a.int && a.facts.min >= 0;
        if (isNatural && b.int && isPowerOfTwo(divisor)) return { int: g.op('and', a.int as Node, divisor - 1) };
        return { [isNatural ? 'int' : 'wrapped']: this.#asSubscript(op, args, facts) };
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
        return { int: on('int'), single: on('single'), rounded: on('rounded'), wrapped: this.#onIntegers(op, a, b) };
      case 'clamp':
      case 'bound':
        return {
          int: a.int && b.int && c.int && g.op('bound', g.within(a.int, a.facts.min, a.facts.max), b.int, c.int),
          single: on('single'),
          near: a.near && b.single && c.single && g.op(op, a.near, b.single, c.single),
        };
      case 'nearest': {
        const near = !a.single && !a.facts.mayBeNaN && sizeOf(a.facts) <= MAX_NEAR ? a.near : undefined;
        return { single: on('single'), wrapped: near && g.op('truncToInt32', near) };
      }
      case 'floor':
      case 'ceil':
      case 'trunc':
        if (a.floored && (op === 'floor' || (op === 'trunc' && a.facts.min >= 0))) return { int: a.floored };
        return { single: on('single'), wrapped: this.#asSubscript(op, args, facts) };
      case 'select':
        return this.#twinsOfSelect(args);
      default:
        return {};
    }
  }
}
