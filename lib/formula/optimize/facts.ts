// The facts of a node, from those of its arguments.

import type { Facts, Node } from '../graph';

export const ANY: Facts = { min: -Infinity, max: Infinity, mayBeNaN: true, grain: 0 };
const integers = (min: number, max: number): Facts => ({ min, max, mayBeNaN: false, grain: 1 });
const INT32 = integers(-(2 ** 31), 2 ** 31 - 1);
const LOADED = {
  int8: integers(-128, 127),
  uint8: integers(0, 255),
  int16: integers(-32768, 32767),
  uint16: integers(0, 65535),
  int24: integers(0, 2 ** 24 - 1),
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
  const values = [a.min, a.max].flatMap((x) => [operate(x, b.min), operate(x, b.max)]);
  return { min: Math.min(...values), max: Math.max(...values), mayBeNaN: a.mayBeNaN || b.mayBeNaN, grain };
}

export function either(a: Facts, b: Facts, min = Math.min(a.min, b.min), max = Math.max(a.max, b.max)): Facts {
  return { min, max, mayBeNaN: a.mayBeNaN || b.mayBeNaN, grain: Math.min(a.grain, b.grain) };
}

function ofInt32({ op, element }: Node, [a, b, c]: readonly Facts[]): Facts {
  const count = b?.min === b?.max ? b?.min : undefined;
  switch (op) {
    case 'load':
    case 'loadAccess':
    case 'read':
    case 'readFar':
      return LOADED[element as 'int8'] ?? INT32;
    case 'and':
      return a.min >= 0 || b.min >= 0
        ? integers(0, Math.min(...[a, b].map(({ min, max }) => (min >= 0 ? max : Infinity))))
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

function ofFloat({ op, args, element }: Node, [a, b, c]: readonly Facts[]): Facts {
  switch (op) {
    case 'read':
    case 'readFar':
      return { ...(LOADED[element as 'int8'] ?? ANY), mayBeNaN: true };
    case 'toFloat64':
      // No float32 has a finer grain.
      return { ...a, grain: Math.max(a.grain, 2 ** -149) };
    case 'unsignedToFloat64':
      return args[0].lane === 'int64' ? integers(0, 2 ** 64) : a.min >= 0 ? a : integers(0, 2 ** 32 - 1);
    case 'toFloat32':
      return a;
    case 'add':
      return corners(a, b, (x, y) => x + y, Math.min(a.grain, b.grain));
    case 'subtract':
      return corners(a, b, (x, y) => x - y, Math.min(a.grain, b.grain));
    case 'multiply':
      return corners(a, b, (x, y) => x * y, a.grain * b.grain);
    case 'divide':
      return mayBeZero(b) ? ANY : corners(a, b, (x, y) => x / y, 0);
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

/** From those of its arguments. */
export function factsOf(node: Node, args: readonly Facts[]): Facts {
  if (node.facts) return node.facts;
  if (node.op === 'exit') return args.at(-1) as Facts;
  if (node.op === 'constant') return ofConstant(Number(node.value));
  if (node.lane === 'int64') return node.op === 'toInt64' ? args[0] : integers(-(2 ** 63), 2 ** 63);
  if (node.lane === 'int32') return ofInt32(node, args);
  const facts = ofFloat(node, args);
  return node.lane === 'float32' ? { ...facts, min: Math.fround(facts.min), max: Math.fround(facts.max) } : facts;
}
