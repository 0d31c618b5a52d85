// The facts of a node, from those of its arguments.

import { ElementType } from '../../host/enums';
import type { Node } from './node';
import { isMask, isShort } from './operations';

/** What is sure about a node's values, whatever the arguments hold. */
export interface Facts {
  /** Both hold for every value but NaN. */
  readonly min: number;
  readonly max: number;
  readonly mayBeNaN: boolean;
  /** A power of two of which every finite value is a multiple, or 0. */
  readonly grain: number;
  readonly mayBeMinusZero: boolean;
  /** Whether a float32 holds every value. */
  readonly isFloat32: boolean;
}

/** The part of the facts that ranges alone decide. */
type Range = Omit<Facts, 'mayBeMinusZero' | 'isFloat32'>;

export const ANY: Facts = {
  min: -Infinity,
  max: Infinity,
  mayBeNaN: true,
  grain: 0,
  mayBeMinusZero: true,
  isFloat32: false,
};

export const integers = (min: number, max: number): Facts => ({
  min,
  max,
  mayBeNaN: false,
  grain: 1,
  mayBeMinusZero: false,
  isFloat32: min >= -(2 ** 24) && max <= 2 ** 24,
});

const INT32 = integers(-(2 ** 31), 2 ** 31 - 1);
const OF_SHORTS = { i8: integers(-128, 127), i16: integers(-32768, 32767) };
const MASK = integers(-1, 0);
const LOADED: Partial<Record<ElementType, Facts>> = {
  [ElementType.int8]: integers(-128, 127),
  [ElementType.uint8]: integers(0, 255),
  [ElementType.int16]: integers(-32768, 32767),
  [ElementType.uint16]: integers(0, 65535),
  [ElementType.int24]: integers(0, 2 ** 24 - 1),
};

export const isPowerOfTwo = (value = NaN): boolean =>
  value > 0 && value < Infinity && 2 ** Math.round(Math.log2(value)) === value;

export const sizeOf = ({ min, max }: Range): number => Math.max(-min, max);
export const mayBeZero = ({ min, max }: Range): boolean => min <= 0 && max >= 0;
export const fitsInt32 = ({ min, max, mayBeNaN }: Facts): boolean => !mayBeNaN && min >= INT32.min && max <= INT32.max;

export const isWhole = ({ grain, mayBeNaN }: Facts): boolean => grain >= 1 && !mayBeNaN;
/** Whether they are whole, and so small that a double holds their neighbours too. */
export const isExact = (facts: Facts): boolean => isWhole(facts) && sizeOf(facts) < 2 ** 53;
/** Whether an integer type with that range has the very values. */
export const hasIntegers = (facts: Facts): boolean => isExact(facts) && !facts.mayBeMinusZero;

/** Whether float32 has the digits and the range for every value. */
function fitsFloat32(facts: Range): boolean {
  return facts.grain >= 2 ** -126 && sizeOf(facts) <= Math.min(2 ** 24 * facts.grain, 2 ** 127);
}

function ofConstant(value: number): Facts {
  if (Number.isNaN(value)) return { ...ANY, mayBeMinusZero: false, isFloat32: true };
  let grain = 1;
  // If another addon has set flush-to-zero, the grain drops to 0 before it gets fine enough.
  while (Number.isFinite(value) && grain > 0 && value % grain !== 0) grain /= 2;
  return {
    min: value,
    max: value,
    mayBeNaN: false,
    grain,
    mayBeMinusZero: Object.is(value, -0),
    isFloat32: Math.fround(value) === value,
  };
}

/** For an operation whose extremes are at the corners. Rounding keeps them there. */
function corners(a: Facts, b: Facts, operate: (a: number, b: number) => number, grain: number): Range {
  if (sizeOf(a) === Infinity || sizeOf(b) === Infinity) return { ...ANY, grain };
  const p = operate(a.min, b.min);
  const q = operate(a.min, b.max);
  const r = operate(a.max, b.min);
  const s = operate(a.max, b.max);
  return { min: Math.min(p, q, r, s), max: Math.max(p, q, r, s), mayBeNaN: a.mayBeNaN || b.mayBeNaN, grain };
}

const squareOf = ({ mayBeNaN, grain, ...range }: Facts): Range => ({
  min: 0,
  max: Math.max(range.min * range.min, range.max * range.max),
  mayBeNaN,
  grain: grain * grain,
});

export function either(a: Facts, b: Facts, min = Math.min(a.min, b.min), max = Math.max(a.max, b.max)): Facts {
  return {
    min,
    max,
    mayBeNaN: a.mayBeNaN || b.mayBeNaN,
    grain: Math.min(a.grain, b.grain),
    mayBeMinusZero: a.mayBeMinusZero || b.mayBeMinusZero,
    isFloat32: a.isFloat32 && b.isFloat32,
  };
}

export const both = (a: Facts, b: Facts): Facts =>
  a === b
    ? a
    : {
        min: Math.max(a.min, b.min),
        max: Math.min(a.max, b.max),
        mayBeNaN: a.mayBeNaN && b.mayBeNaN,
        grain: Math.max(a.grain, b.grain),
        mayBeMinusZero: a.mayBeMinusZero && b.mayBeMinusZero,
        isFloat32: a.isFloat32 || b.isFloat32,
      };

/** A result that leaves the range of int32 wraps around, and may then be any. */
const wrapping = ({ min, max }: Range): Facts => (min >= INT32.min && max <= INT32.max ? integers(min, max) : INT32);

/** `x * t + y * (c - t)` lies between `x * c` and `y * c`, which the ranges of its two terms do not show. */
function ofBlend(first: Node, second: Node): Range | undefined {
  if (first.op !== 'multiply' || second.op !== 'multiply') return undefined;
  for (let i = 0; i < 8; i++) {
    const own = i & 4 ? second : first;
    const other = i & 4 ? first : second;
    const share = own.args[i & 1];
    const rest = other.args[(i >> 1) & 1];
    if (rest.op !== 'subtract' || rest.args[1] !== share || share.facts.min < 0 || rest.facts.min < 0) continue;
    const ends = either(own.args[1 - (i & 1)].facts, other.args[1 - ((i >> 1) & 1)].facts);
    if ([ends, share.facts, rest.facts].every((facts) => isWhole(facts) && sizeOf(facts) < 2 ** 25))
      return corners(ends, rest.args[0].facts, (x, y) => x * y, 1);
  }
  return undefined;
}

function ofInt32(node: Node, a: Facts, b: Facts, c: Facts): Facts {
  const count = b?.min === b?.max && b?.min >= 0 && b.min < 32 ? b.min : undefined;
  switch (node.op) {
    case 'load':
    case 'loadAccess':
    case 'read':
    case 'readFar':
    case 'entry':
      return LOADED[node.element] ?? INT32;
    case 'add':
      return wrapping(corners(a, b, (x, y) => x + y, 1));
    case 'subtract':
      return wrapping(corners(a, b, (x, y) => x - y, 1));
    case 'multiply':
      return wrapping(corners(a, b, (x, y) => x * y, 1));
    case 'lesserUnsigned':
      return b.min >= 0 ? integers(0, b.max) : INT32;
    case 'and':
      return a.min >= 0 || b.min >= 0
        ? integers(0, Math.min(a.min >= 0 ? a.max : Infinity, b.min >= 0 ? b.max : Infinity))
        : INT32;
    case 'or':
    case 'xor': {
      const end = 2 ** (32 - Math.clz32(Math.max(a.max, b.max, ~a.min, ~b.min)));
      return integers(a.min >= 0 && b.min >= 0 ? 0 : -end, end - 1);
    }
    case 'shiftLeft':
      return count !== undefined && sizeOf(a) * 2 ** count < 2 ** 31 ? integers(a.min << count, a.max << count) : INT32;
    case 'shiftRight':
      return a.min >= 0 ? integers(0, a.max >> (count ?? 0)) : count ? integers(0, -1 >>> count) : INT32;
    case 'shiftRightSigned':
      return count === undefined
        ? integers(Math.min(a.min, 0), Math.max(a.max, 0))
        : integers(a.min >> count, a.max >> count);
    case 'leadingZeros':
    case 'countOnes':
      return integers(0, 32);
    case 'toInt32':
      return wrappedFacts(a);
    case 'toIndex':
      return isWhole(a) && fitsInt32(a) ? wrappedFacts(a) : INT32;
    case 'select':
      return either(b, c);
    default:
      return INT32;
  }
}

const INT64 = integers(-(2 ** 63), 2 ** 63);

/** Facts are doubles, so they follow only what is small. lower/bigints.ts has the exact bounds. */
function ofInt64({ op }: Node, a: Facts, b: Facts, c: Facts): Facts {
  if (op === 'toInt64') return a;
  if (op === 'select') return either(b, c);
  const mask = op === 'and' && [b, a].find((each) => each.min >= 0 && isExact(each));
  return mask ? integers(0, mask.max) : INT64;
}

/** Of what `| 0` makes of a number. */
export function wrappedFacts({ min, max, mayBeNaN }: Facts): Facts {
  if (min < INT32.min || max > INT32.max) return INT32;
  return integers(Math.trunc(mayBeNaN ? Math.min(min, 0) : min), Math.trunc(mayBeNaN ? Math.max(max, 0) : max));
}

function ofFloat(node: Node, a: Facts, b: Facts, c: Facts): Range {
  const { op, args } = node;
  switch (op) {
    case 'read':
    case 'readFar':
    case 'entry':
      return { ...(LOADED[node.element] ?? ANY), mayBeNaN: true };
    case 'toFloat64':
      // No float32 has a finer grain.
      return a.grain >= 2 ** -149 ? a : { ...a, grain: 2 ** -149 };
    case 'unsignedToFloat64':
      return args[0].type === 'i64' ? integers(0, 2 ** 64) : a.min >= 0 ? a : integers(0, 2 ** 32 - 1);
    case 'toFloat32':
      return a;
    case 'add':
      return ofBlend(args[0], args[1]) ?? corners(a, b, (x, y) => x + y, Math.min(a.grain, b.grain));
    case 'subtract':
      return corners(a, b, (x, y) => x - y, Math.min(a.grain, b.grain));
    case 'multiply':
      return args[0] === args[1] ? squareOf(a) : corners(a, b, (x, y) => x * y, a.grain * b.grain);
    case 'divide':
    case 'divideByWhole':
      return mayBeZero(b) ? ANY : corners(a, b, (x, y) => x / y, 0);
    case 'quotient':
      return integers(Math.floor(a.min / b.max), Math.floor(a.max / b.min));
    case 'addend':
      return a;
    case 'squareRoot':
      return { min: 0, max: Math.sqrt(Math.max(0, a.max)), mayBeNaN: a.mayBeNaN || a.min < 0, grain: 0 };
    case 'remainder': {
      const limit = sizeOf(b) - (a.grain >= 1 && b.grain >= 1 && sizeOf(b) >= 1 ? 1 : 0);
      const mayBeNaN = a.mayBeNaN || b.mayBeNaN || mayBeZero(b) || sizeOf(a) === Infinity;
      return { ...either(a, b, Math.max(Math.min(a.min, 0), -limit), Math.min(Math.max(a.max, 0), limit)), mayBeNaN };
    }
    case 'negate':
      return { ...a, min: -a.max, max: -a.min };
    case 'abs':
      return { ...a, min: Math.max(0, a.min, -a.max), max: sizeOf(a) };
    case 'minimum':
      return either(a, b, undefined, Math.min(a.max, b.max));
    case 'maximum':
      return either(a, b, Math.max(a.min, b.min));
    case 'clamp':
    case 'bound': {
      const within = (bound: number): number => Math.min(Math.max(bound, b.min), c.max);
      const reach = a.mayBeNaN ? either(a, integers(0, 0)) : a;
      return { min: within(reach.min), max: within(reach.max), mayBeNaN: false, grain: Math.min(a.grain, 1) };
    }
    case 'floor':
    case 'ceil':
    case 'trunc':
    case 'round':
      return { ...a, min: Math[op](a.min), max: Math[op](a.max), grain: 1 };
    case 'nearest':
      return { ...a, min: -Math.round(-a.min), max: Math.round(a.max), grain: 1 };
    case 'select':
      // As for a read of wide integers, which is NaN outside its table.
      return args[1].op === 'constant' && Number.isNaN(args[1].value) ? { ...c, mayBeNaN: true } : either(b, c);
    default:
      return ANY;
  }
}

/** For a float whose range has 0. */
function mayBeMinusZero(node: Node, a: Facts, b: Facts, c: Facts): boolean {
  const { op, args } = node;
  switch (op) {
    case 'read':
    case 'readFar':
    case 'entry':
      return !LOADED[node.element];
    case 'abs':
    case 'unsignedToFloat64':
    case 'quotient':
      return false;
    case 'toFloat64':
    case 'subtract':
    case 'squareRoot':
    case 'floor':
    case 'addend':
      return a.mayBeMinusZero;
    case 'add':
      return a.mayBeMinusZero && b.mayBeMinusZero;
    case 'multiply':
    case 'divide':
      if (op === 'multiply' && args[0] === args[1]) return false;
      if (a.mayBeMinusZero || b.mayBeMinusZero) return true;
      // A product of whole numbers cannot underflow.
      if (op === 'divide' || a.grain < 1 || b.grain < 1) return a.min < 0 || b.min < 0;
      return (mayBeZero(a) && b.min < 0) || (mayBeZero(b) && a.min < 0);
    case 'remainder':
      return a.mayBeMinusZero || a.min < 0;
    case 'toFloat32':
    case 'ceil':
    case 'trunc':
    case 'round':
    case 'nearest':
      return a.mayBeMinusZero || (a.min < 0 && a.grain < 1);
    case 'maximum':
      if ([a, b].some((each) => each.min >= 0 && !each.mayBeMinusZero)) return false;
      return a.mayBeMinusZero || b.mayBeMinusZero;
    case 'minimum':
      return a.mayBeMinusZero || b.mayBeMinusZero;
    case 'select':
    case 'clamp':
    case 'bound':
      return a.mayBeMinusZero || b.mayBeMinusZero || c.mayBeMinusZero;
    default:
      return true;
  }
}

/** These give a float32 if their operands are such. */
const KEEP_FLOAT32 = new Set([
  'toFloat64',
  'addend',
  'negate',
  'abs',
  'minimum',
  'maximum',
  'clamp',
  'bound',
  'select',
  'floor',
  'ceil',
  'trunc',
  'round',
  'nearest',
]);

/** A rounded quotient of whole numbers is no larger than its dividend, or else no number. */
function keepsFloat32({ op, args }: Node, { grain }: Range): boolean {
  if (!KEEP_FLOAT32.has(op)) return false;
  if (args.every(({ facts }) => facts.isFloat32)) return true;
  const [dividend, divisor] = args[0].op === 'divide' && args.length === 1 && grain >= 1 ? args[0].args : [];
  return dividend !== undefined && sizeOf(dividend.facts) <= 2 ** 24 && divisor.facts.grain >= 1;
}

/** Those of its arguments must be known. A carried value has none of its own, since it depends on later nodes. */
export function factsOf(node: Node): Facts {
  const { op, type, args } = node;
  const a = args[0]?.facts;
  const b = args[1]?.facts;
  const c = args[2]?.facts;
  if (op === 'exit') return b;
  if (op === 'constant') return ofConstant(Number(node.value));
  if (isMask(type)) return MASK;
  if (isShort(type)) return OF_SHORTS[type as 'i8'];
  if (type === 'i64') return ofInt64(node, a, b, c);
  if (type === 'i32') return ofInt32(node, a, b, c);
  const range = ofFloat(node, a, b, c);
  const isSingle = type === 'f32';
  const facts = {
    min: isSingle ? Math.fround(range.min) : range.min,
    max: isSingle ? Math.fround(range.max) : range.max,
    mayBeNaN: range.mayBeNaN,
    grain: range.grain,
    mayBeMinusZero: false,
    isFloat32: isSingle || fitsFloat32(range) || keepsFloat32(node, range),
  };
  facts.mayBeMinusZero = mayBeZero(facts) && mayBeMinusZero(node, a, b, c);
  return facts;
}
