// A graph's nodes as operations of a program. Those that no CPU has are spelled out here, once for all engines.

import { ElementType } from '../../host/enums';
import type { Facts, Node } from '../graph';
import { isPowerOfTwo, sizeOf } from '../optimize/facts';
import { type Builder, isAll, type Value } from './builder';
import type { Context } from './context';
import { isMaskType, type Name, type Type, typeFor } from './form';
import { TYPES } from './loops';
import { readOf } from './reads';

const isMask = ({ result }: Value): boolean => isMaskType(result);
const isTruth = (value: Value): boolean =>
  isMask(value) || (value.result[0] === 'i' && (isAll(value, 0) || isAll(value, -1)));
const constantIn = ({ op, value }: Node): number | undefined => (op === 'constant' ? Number(value) : undefined);

/** `Math.min` and `Math.max`. `lesser` and `greater` differ from those only for NaNs and zeros. */
function extreme(
  b: Builder,
  name: 'lesser' | 'greater',
  type: Type,
  { args }: Node,
  operands: readonly Value[],
): Value {
  if (type === 'i32') return b.op(name, type, ...operands);
  const at = operands[0].isUniform ? 0 : 1;
  const [bound, x, known] = [operands[at], operands[1 - at], constantIn(args[at])];
  const one = b.op(name, type, bound, x);
  if (!bound.isUniform) {
    const other = b.op(name, type, x, bound);
    const either = b.op('or', type, one, other);
    // For the two zeros, this is -0 less -0.
    return name === 'lesser' ? either : b.op('subtract', type, either, b.op('xor', type, one, other));
  }
  // `one` is right unless the bound is NaN or the zero that must win. Then combining the two mends it.
  const [winner, mend, neutral] = name === 'lesser' ? ([-0, 'or', 0] as const) : ([0, 'add', -0] as const);
  // Beside 0 it is enough to clear the sign, which more of a CPU's units can do than add.
  if (name === 'greater' && Object.is(known, 0)) return b.op('andNot', type, -0, one);
  if (known !== undefined) return Number.isNaN(known) || Object.is(known, winner) ? b.op(mend, type, one, bound) : one;
  const isWinner = b.op('equal', typeFor('I', type), bound, b.constant(type, winner));
  const needsMending = b.or(isWinner, b.not(b.op('equal', type, bound, bound)));
  return b.op(mend, type, one, b.select(type, needsMending, bound, b.constant(type, neutral)));
}

/** Whether `a / by` is of whole numbers that are small enough for `wholeQuotient`. */
function dividesWholes({ factsOf }: Context, { lane, args: [a, by] }: Node): boolean {
  return lane === 'float64' && [a, by].map(factsOf).every((facts) => facts.grain >= 1 && sizeOf(facts) < 2 ** 50);
}

/**
 * `Math.floor(x / divisor)` for a positive divisor, but for the sign of zero. A multiplication is far cheaper than a
 * division, and with a half added to `x`, the product is too far from any whole number for its error to matter.
 */
function wholeQuotient(b: Builder, x: Value, divisor: Value): Value {
  if (!divisor.isUniform) return b.op('floor', 'f64', b.op('divide', 'f64', x, divisor));
  return b.op('floor', 'f64', b.op('multiply', 'f64', b.op('add', 'f64', x, 0.5), b.op('divide', 'f64', 1, divisor)));
}

/** Whether a division keeps the promises of `divideByWhole`. */
function isByWhole({ factsOf }: Context, { lane, args: [x, by] }: Node): boolean {
  const divisor = constantIn(by) ?? 0;
  const isShort = Number.isInteger(divisor) && divisor > 2 && divisor < 2 ** 20 && (divisor & (divisor - 1)) !== 0;
  return isShort && factsOf(x).grain >= (lane === 'float64' ? 2 ** -900 : 2 ** -60);
}

const magnitudeOf = (b: Builder, x: Value): Value => b.op('andNot', 'f64', -0, x);
const withSignOf = (b: Builder, model: Value, x: Value): Value => b.op('or', 'f64', x, b.op('and', 'f64', model, -0));

/** `x % by` without a call, where the quotient's whole part can be had exactly. */
function remainder(context: Context, node: Node, [x, by]: readonly Value[]): Value {
  const { b } = context;
  const known = Math.abs(constantIn(node.args[1]) ?? 0);
  // A smaller power could make the quotient overflow.
  const scales = known >= 1 && isPowerOfTwo(known);
  if (!scales && !dividesWholes(context, node)) return b.op('remainder', 'f64', x, by);
  const [size, divisor] = [magnitudeOf(b, x), magnitudeOf(b, by)];
  const quotient = scales
    ? b.op('floor', 'f64', b.op('multiply', 'f64', size, 1 / known))
    : wholeQuotient(b, size, divisor);
  return withSignOf(b, x, b.op('subtract', 'f64', size, b.op('multiply', 'f64', quotient, divisor)));
}

/** `node` without a division, if it rounds a quotient of whole numbers down or towards zero. */
function roundedQuotient(context: Context, { op, args: [quotient] }: Node): Value | undefined {
  const { b, expanded, factsOf } = context;
  if (quotient.op !== 'divide' || !dividesWholes(context, quotient) || !(factsOf(quotient.args[1]).min > 0))
    return undefined;
  const [x, divisor] = quotient.args.map(expanded);
  if (!divisor.isUniform) return undefined;
  const isDown = op === 'floor' || factsOf(quotient.args[0]).min >= 0;
  const whole = wholeQuotient(b, isDown ? x : magnitudeOf(b, x), divisor);
  // An integer has no -0.
  const signed = isDown && (op === 'truncToInt32' || x.type === 'i32') ? whole : withSignOf(b, x, whole);
  return op === 'truncToInt32' ? b.op(op, 'f64', signed) : signed;
}

/** `x | 0`. Beside 1.5 × 2⁵², a whole number that is not too large lies in the low bits of the sum. */
function wrapped(b: Builder, x: Value, facts: Facts): Value {
  if (facts.mayBeNaN || !(sizeOf(facts) < 2 ** 50)) return b.op('toInt32', 'f64', x);
  return b.op('toInt32', 'i64', b.op('add', 'f64', facts.grain >= 1 ? x : b.op('trunc', 'f64', x), 1.5 * 2 ** 52));
}

/** A float's exponent is the place of its first one. No rounding carries into that once the next bit is clear. */
function leadingZeros(b: Builder, x: Value): Value {
  const firstAlone = b.op('andNot', 'i32', b.op('shiftRight', 'i32', x, 1), x);
  const exponent = b.op('shiftRightSigned', 'i32', b.op('toFloat32', 'i32', firstAlone), 23);
  const count = b.op('lesser', 'i32', b.op('subtract', 'i32', 127 + 31, exponent), 32);
  return b.op('andNot', 'i32', b.op('shiftRightSigned', 'i32', x, 31), count);
}

function logic(b: Builder, name: 'and' | 'or' | 'xor', type: Type, [x, y]: readonly Value[]): Value {
  if (isTruth(x) && isTruth(y)) {
    const [p, q] = [x, y].map((each) => b.as(typeFor('M', type), each));
    return name !== 'xor' ? b[name](p, q) : isAll(q, -1) ? b.not(p) : b.op(name, p.result, p, q);
  }
  if (name !== 'and' || !(isMask(x) || isMask(y))) return b.op(name, type, x, y);
  return b.select(type, ...((isMask(x) ? [x, y] : [y, x]) as [Value, Value]), b.constant(type, 0));
}

/** For integers, which the CPU compares only by `<` and `==`. */
function atMost(b: Builder, type: Type, { args }: Node, [x, y]: readonly Value[]): Value {
  const [low, high] = args.map((arg) => (type === 'i32' ? constantIn(arg) : undefined));
  if (high !== undefined && high < 2 ** 31 - 1) return b.op('less', type, x, high + 1);
  return low !== undefined && low > -(2 ** 31) ? b.op('less', type, low - 1, y) : b.not(b.op('less', type, y, x));
}

/**
 * A clamped integer, right in all but its top byte. A NaN may stay one, since it becomes 0 or the least int32.
 * Both bounds of an integer stay, needed or not, as x86 has one instruction for those and the narrowing.
 */
export function lowBytesOf({ b, expanded }: Context, node: Node): Value | undefined {
  const converts = node.op === 'truncToInt32' || node.op === 'nearestToInt32';
  const clamped = converts ? node.args[0] : node;
  if (clamped.op !== (converts ? 'clamp' : 'bound')) return undefined;
  const [type, [x, low, high]] = [TYPES[clamped.lane], clamped.args.map(expanded)];
  const bounded = b.op('lesser', type, high, b.op('greater', type, low, x));
  return converts ? b.op(node.op as Name, type, bounded) : bounded;
}

export function expand(context: Context, node: Node): Value {
  const { b, tables, loops } = context;
  const operands = node.args.map(context.expanded);
  const { op, lane, args, value, element, offset } = node;
  const [type, from] = [TYPES[lane], TYPES[args[0]?.lane]];
  const [x, y, z] = operands;
  switch (op) {
    case 'constant':
      return b.constant(type, value);
    case 'scalar':
    case 'loadBits':
      return b.op(op, op === 'scalar' ? type : 'm32', Number(value));
    case 'load':
    case 'loadAccess':
    case 'coordinate': {
      const { isShared = false, isIndex } = node;
      const numbers =
        op === 'coordinate' ? [Number(value)] : [Number(value), offset ?? 0, ElementType[element as 'int8']];
      const isOfData = !isShared && !isIndex && op !== 'coordinate';
      return b.input(op, type, numbers, { isShared, isOfData, loop: loops.innermostOf(args) });
    }
    case 'assume':
      return x;
    case 'loop':
      return loops.begin(node);
    case 'again':
      return loops.end(node);
    case 'carry':
    case 'exit':
      return loops[op](node);
    case 'read':
    case 'readFar':
      return readOf(context, node, tables.length + Number(value), b.as(from, x));
    case 'toIndex': {
      if (context.factsOf(args[0]).grain >= 1 && from === 'f64')
        return b.op('truncToInt32', from, b.op('lesser', from, b.op('greater', from, x, -1), 2 ** 31 - 1));
      const whole = b.op('truncToInt32', from, x);
      const back = b.op(from === 'f64' ? 'toFloat64' : 'toFloat32', 'i32', whole);
      return b.select('i32', b.op('equal', from, back, x), whole, b.constant('i32', -1));
    }
    case 'cast':
      return b.as(type, x);
    case 'abs':
      return b.op('andNot', type, -0, x);
    case 'negate':
      return b.op('xor', type, x, -0);
    case 'minimum':
    case 'maximum':
      return extreme(b, op === 'minimum' ? 'lesser' : 'greater', type, node, operands);
    case 'clamp':
    case 'bound': {
      const number = op === 'bound' ? x : b.select(type, b.op('equal', type, x, x), x, b.constant(type, 0));
      const [{ min, max, mayBeNaN }, low, high] = args.map(context.factsOf);
      const raised = min >= low.max && !mayBeNaN ? number : b.op('greater', type, number, y);
      return max <= high.min ? raised : b.op('lesser', type, raised, z);
    }
    case 'divide':
      return b.op(isByWhole(context, node) ? 'divideByWhole' : op, type, x, y);
    case 'remainder':
      return remainder(context, node, operands);
    case 'floor':
    case 'trunc':
    case 'truncToInt32':
      return roundedQuotient(context, node) ?? b.op(op, from, x);
    case 'leadingZeros':
      return leadingZeros(b, x);
    case 'and':
    case 'or':
    case 'xor':
      return logic(b, op, type, operands);
    case 'lessOrEqual':
      return from[0] === 'i' ? atMost(b, from, node, operands) : b.op(op, from, x, y);
    case 'select':
      return b.select(isTruth(y) && isTruth(z) ? typeFor('M', type) : type, x, y, z);
    case 'toInt32':
      if (from === 'f64') return wrapped(b, x, context.factsOf(args[0]));
      return isMask(x) ? b.as('m32', x) : b.op(op, from, x);
    case 'toInt64':
      return isMask(x) ? b.as('m64', x) : b.op(op, from, x);
    case 'lookUp':
      return b.op(op, 'i32', b.op('table', 'i32', Number(value)), x);
    case 'line': {
      const t = new Float32Array(tables[Number(value)].buffer);
      const part = (i: number): Value =>
        b.op('add', 'f32', b.op('multiply', 'f32', b.op('toFloat32', 'i32', x), t[i]), t[i + 1]);
      return b.op('add', 'f32', part(0), part(2));
    }
    default:
      return b.op(op as Name, from, ...operands);
  }
}
