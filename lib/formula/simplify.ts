// The third stage: moves work from 64-bit lanes to 32-bit ones, which are twice as fast, wherever the bits are
// provably the same. Each node gets every narrow twin that its arguments' twins allow. `emit` drops the unused.

import { type Facts, factsOf, fitsFloat32, fitsInt32, mayBeZero, sizeOf } from './facts';
import { RUN_ITEMS } from './formula';
import { type Ending, Graph, isComparison, isWide, type Node, nodesBehind, type Op } from './graph';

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
}

const MAX_NEAR = 2 ** 22;

interface Known extends Twins {
  /** In the lanes that it had. */
  readonly node: Node;
  readonly facts: Facts;
  /** For a float32: the double that it came from, if no digit was lost. */
  readonly origin?: Known;
}

type Twin = keyof Twins;

const constantIn = (known: Known | undefined): number | undefined =>
  known?.node.op === 'constant' ? Number(known.node.value) : undefined;
const isPowerOfTwo = (value = NaN): boolean =>
  value > 0 && value < Infinity && 2 ** Math.round(Math.log2(value)) === value;

class Simplifier {
  readonly g = new Graph();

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
    if (!isWide(old.lane)) {
      const [a] = args;
      return {
        node: (a && this.#narrowed(old.op, a)) ?? plain(),
        facts,
        origin: old.op === 'toFloat32' && a.single ? a : undefined,
      };
    }

    const twins = old.lane === 'int64' ? this.#twinsOfInt64(old, args) : this.#twinsOfDouble(old, args, facts);
    const { int, single } = twins;
    const narrow = old.op === 'constant' ? undefined : (int ?? single);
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
    };
  }

  finish(ending: Ending, values: readonly Known[]): Ending {
    const { g } = this;
    const [value, mask] = values;
    const whole = { ...ending, values: values.map(({ node }) => node) };
    if (ending.op.startsWith('store')) return whole;
    const narrowMask = mask.int ?? g.op('toInt32', mask.node);
    // A sum of small integers is exact in any lanes, and one of floats only in its own.
    const narrow =
      ending.op !== 'sum'
        ? (value.int ?? value.single)
        : fitsInt32({ ...value.facts, min: 0, max: sizeOf(value.facts) * RUN_ITEMS }) && value.int;
    if (narrow) return { ...ending, type: narrow.lane, values: [narrow, narrowMask] };
    if (ending.op !== 'sum' || !value.single) return whole;
    // Zeros change no sum.
    const counted = constantIn(mask) === -1 ? value.single : g.op('and', narrowMask, value.single);
    return { ...ending, op: 'wideSum', values: [counted, g.constant('int32', -1)] };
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
      case 'select':
        return x === undefined ? undefined : x ? b : c;
      case 'and':
        if (old.lane === 'int32' && y !== undefined && x !== undefined) return this.#constant('int32', x & y);
        if (old.lane === 'int32' && isPowerOfTwo((y ?? NaN) + 1) && a.facts.min >= 0 && a.facts.max <= (y as number))
          return a;
        return x === 0 || y === -1 ? a : y === 0 || x === -1 ? b : undefined;
      case 'or':
      case 'xor':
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
  #narrowed(op: Op, { node, facts, single, rounded, wrapped }: Known): Node | undefined {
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
    const direct = this.#on('int', op, a, b) ?? this.#on('single', op, a, b);
    if (direct || op === 'equal' || !(a.single || b.single)) return direct;
    const [left, right] = [this.#float32Beside(a, op !== 'less'), this.#float32Beside(b, op === 'less')];
    return left && right && this.g.op(op, left, right);
  }

  #twinsOfInt64({ op, value }: Node, args: readonly Known[]): Twins {
    const [a, b] = args;
    if (op === 'constant')
      return { int: BigInt.asIntN(32, BigInt(value)) === value ? this.g.constant('int32', value) : undefined };
    if (op === 'toInt64') return { int: a.node };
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
      case 'toFloat64':
        return a.node.lane === 'float32' ? { single: a.node } : { int: a.node.lane === 'int32' ? a.node : a.int };
      case 'unsignedToFloat64':
        return a.node.lane === 'int64' ? {} : a.facts.min >= 0 ? { int: a.node } : { wrapped: a.node };
      case 'add':
      case 'subtract':
      case 'multiply': {
        const mayBeMinusZero =
          op === 'multiply' && ((mayBeZero(a.facts) && b.facts.min < 0) || (mayBeZero(b.facts) && a.facts.min < 0));
        const isExact = !facts.mayBeNaN && a.facts.grain >= 1 && b.facts.grain >= 1 && sizeOf(facts) < 2 ** 53;
        return {
          int: fitsInt32(facts) && !mayBeMinusZero ? on('int') : undefined,
          wrapped: isExact ? on('wrapped') : undefined,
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
        return {
          int:
            a.int && a.facts.min >= 0 && b.int && isPowerOfTwo(divisor) ? g.op('and', a.int, divisor - 1) : undefined,
        };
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
        return { int: on('int'), single: on('single'), rounded: on('rounded') };
      case 'clamp':
      case 'bound':
        return {
          int: a.int && b.int && c.int && g.op('minimum', g.op('maximum', a.int, b.int), c.int),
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
        return { single: on('single') };
      case 'select':
        return this.#twinsOfSelect(args);
      default:
        return {};
    }
  }
}

export function simplify(endings: readonly Ending[]): Ending[] {
  const simplifier = new Simplifier();
  const known: Known[] = [];
  for (const node of nodesBehind(endings))
    known[node.id] = simplifier.visit(
      node,
      node.args.map(({ id }) => known[id]),
    );
  return endings.map((ending) =>
    simplifier.finish(
      ending,
      ending.values.map(({ id }) => known[id]),
    ),
  );
}
