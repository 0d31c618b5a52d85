// The facts of a node, from those of its arguments.

import { ElementType } from '../../host/enums';
import type { Node } from './node';
import { isMask } from './operations';

/** What is sure about a node's values, whatever the arguments hold. */
export interface Facts {
  /** Both hold for every value but NaN. */
  readonly min: number;
  readonly max: number;
  readonly mayBeNaN: boolean;
  /** A power of two of which every finite value is a multiple, or 0. */
  readonly grain: number;
}

export const ANY: Facts = { min: -Infinity, max: Infinity, mayBeNaN: true, grain: 0 };
export const integers = (min: number, max: number): Facts => ({ min, max, mayBeNaN: false, grain: 1 });
const INT32 = integers(-(2 ** 31), 2 ** 31 - 1);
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

export const sizeOf = ({ min, max }: Facts): number => Math.max(-min, max);
export const mayBeZero = ({ min, max }: Facts): boolean => min <= 0 && max >= 0;
export const fitsInt32 = ({ min, max, mayBeNaN }: Facts): boolean => !mayBeNaN && min >= INT32.min && max <= INT32.max;

export const isWhole = ({ grain, mayBeNaN }: Facts): boolean => grain >= 1 && !mayBeNaN;

/** Whether float32 has the digits and the range for every value. */
export function fitsFloat32(facts: Facts): boolean {
  return facts.grain >= 2 ** -126 && sizeOf(facts) <= Math.min(2 ** 24 * facts.grain, 2 ** 127);
}

function ofConstant(value: number): Facts {
  if (Number.isNaN(value)) return ANY;
  let grain = 1;
  // If another addon has set flush-to-zero, the grain drops to 0 before it gets fine enough.
  while (Number.isFinite(value) && grain > 0 && value % grain !== 0) grain /= 2;
  return { min: value, max: value, mayBeNaN: false, grain };
}

/** For an operation whose extremes are at the corners. Rounding keeps them there. */
function corners(a: Facts, b: Facts, operate: (a: number, b: number) => number, grain: number): Facts {
  if (sizeOf(a) === Infinity || sizeOf(b) === Infinity) return { ...ANY, grain };
  const p = operate(a.min, b.min);
  const q = operate(a.min, b.max);
  const r = operate(a.max, b.min);
  const s = operate(a.max, b.max);
  return { min: Math.min(p, q, r, s), max: Math.max(p, q, r, s), mayBeNaN: a.mayBeNaN || b.mayBeNaN, grain };
}

const squareOf = ({ mayBeNaN, grain, ...range }: Facts): Facts => ({
  min: 0,
  max: Math.max(range.min * range.min, range.max * range.max),
  mayBeNaN,
  grain: grain * grain,
});

export function either(a: Facts, b: Facts, min = Math.min(a.min, b.min), max = Math.max(a.max, b.max)): Facts {
  return { min, max, mayBeNaN: a.mayBeNaN || b.mayBeNaN, grain: Math.min(a.grain, b.grain) };
}

export const both = (a: Facts, b: Facts): Facts =>
  a === b
    ? a
    : {
        min: Math.max(a.min, b.min),
        max: Math.min(a.max, b.max),
        mayBeNaN: a.mayBeNaN && b.mayBeNaN,
        grain: Math.max(a.grain, b.grain),
      };

function ofInt32(node: Node, a: Facts, b: Facts, c: Facts): Facts {
  const count = b?.min === b?.max && b?.min >= 0 && b.min < 32 ? b.min : undefined;
  switch (node.op) {
    case 'load':
    case 'loadAccess':
    case 'read':
    case 'readFar':
      return LOADED[node.element] ?? INT32;
    case 'and':
      return a.min >= 0 || b.min >= 0
        ? integers(0, Math.min(a.min >= 0 ? a.max : Infinity, b.min >= 0 ? b.max : Infinity))
        : INT32;
    case 'or':
    case 'xor':
      return a.min >= 0 && b.min >= 0 ? integers(0, 2 ** (32 - Math.clz32(a.max | b.max)) - 1) : INT32;
    case 'shiftLeft':
      return count !== undefined && sizeOf(a) * 2 ** count < 2 ** 31 ? integers(a.min << count, a.max << count) : INT32;
    case 'shiftRight':
      return a.min >= 0 ? integers(0, a.max >> (count ?? 0)) : count ? integers(0, -1 >>> count) : INT32;
    case 'shiftRightSigned':
      return count === undefined
        ? integers(Math.min(a.min, 0), Math.max(a.max, 0))
        : integers(a.min >> count, a.max >> count);
    case 'leadingZeros':
      return integers(0, 32);
    case 'toInt32':
      return fitsInt32(a) ? integers(Math.trunc(a.min), Math.trunc(a.max)) : INT32;
    case 'select':
      return either(b, c);
    default:
      return INT32;
  }
}

function ofFloat(node: Node, a: Facts, b: Facts, c: Facts): Facts {
  const { op, args } = node;
  switch (op) {
    case 'read':
    case 'readFar':
      return { ...(LOADED[node.element] ?? ANY), mayBeNaN: true };
    case 'toFloat64':
      // No float32 has a finer grain.
      return a.grain >= 2 ** -149 ? a : { ...a, grain: 2 ** -149 };
    case 'unsignedToFloat64':
      return args[0].type === 'i64' ? integers(0, 2 ** 64) : a.min >= 0 ? a : integers(0, 2 ** 32 - 1);
    case 'toFloat32':
      return a;
    case 'add':
      return corners(a, b, (x, y) => x + y, Math.min(a.grain, b.grain));
    case 'subtract':
      return corners(a, b, (x, y) => x - y, Math.min(a.grain, b.grain));
    case 'multiply':
      return args[0] === args[1] ? squareOf(a) : corners(a, b, (x, y) => x * y, a.grain * b.grain);
    case 'divide':
    case 'divideByWhole':
      return mayBeZero(b) ? ANY : corners(a, b, (x, y) => x / y, 0);
    case 'squareRoot':
      return { min: 0, max: Math.sqrt(Math.max(0, a.max)), mayBeNaN: a.mayBeNaN || a.min < 0, grain: 0 };
    case 'remainder': {
      const [limit, mayBeNaN] = [sizeOf(b), a.mayBeNaN || b.mayBeNaN || mayBeZero(b) || sizeOf(a) === Infinity];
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
    case 'nearest':
      return { ...a, min: Math.floor(a.min), max: Math.ceil(a.max), grain: 1 };
    case 'select':
      // As for a read of wide integers, which is NaN outside its table.
      return args[1].op === 'constant' && Number.isNaN(args[1].value) ? { ...c, mayBeNaN: true } : either(b, c);
    default:
      return ANY;
  }
}

/** Those of its arguments must be known. A carried value has none of its own, since it depends on later nodes. */
export function factsOf(node: Node): Facts {
  const { op, type, args } = node;
  const a = args[0]?.facts;
  const b = args[1]?.facts;
  if (op === 'exit') return b;
  if (op === 'constant') return ofConstant(Number(node.value));
  if (isMask(type)) return MASK;
  if (type === 'i64') return op === 'toInt64' ? a : integers(-(2 ** 63), 2 ** 63);
  if (type === 'i32') return ofInt32(node, a, b, args[2]?.facts);
  const facts = ofFloat(node, a, b, args[2]?.facts);
  return type === 'f32' ? { ...facts, min: Math.fround(facts.min), max: Math.fround(facts.max) } : facts;
}
