// Every operator and function that a formula may use, as JavaScript computes it. These fold constants.

import type { Constant } from './formula';

/** Typed for numbers, though booleans and bigints pass through too. */
type Fold = (...args: number[]) => Constant;

/** Those within 4 ULP, and how many arguments each takes. */
const APPROXIMATE = {
  exp: 1,
  expm1: 1,
  log: 1,
  log1p: 1,
  log2: 1,
  log10: 1,
  sin: 1,
  cos: 1,
  tan: 1,
  tanh: 1,
  sinh: 1,
  cosh: 1,
  asinh: 1,
  acosh: 1,
  atanh: 1,
  cbrt: 1,
  asin: 1,
  acos: 1,
  atan: 1,
  atan2: 2,
  hypot: Infinity,
};

const EXACT = {
  abs: 1,
  floor: 1,
  ceil: 1,
  round: 1,
  trunc: 1,
  sign: 1,
  sqrt: 1,
  fround: 1,
  clz32: 1,
  imul: 2,
  min: Infinity,
  max: Infinity,
};

const OTHERS = {
  Number,
  BigInt,
  isNaN,
  isFinite,
  'Number.isNaN': Number.isNaN,
  'Number.isFinite': Number.isFinite,
  'Number.isInteger': Number.isInteger,
};

/** By name. An arity of Infinity takes any number of arguments. */
export const FUNCTIONS = new Map<string, { arity: number; fold: Fold }>([
  ...Object.entries({ ...EXACT, ...APPROXIMATE }).map(
    ([name, arity]) => [`Math.${name}`, { arity, fold: Math[name as 'max'] }] as const,
  ),
  ['Math.pow', { arity: 2, fold: power }],
  ...(['asIntN', 'asUintN'] as const).map(
    (name) => [`BigInt.${name}`, { arity: 2, fold: BigInt[name] as never }] as const,
  ),
  ...Object.entries(OTHERS).map(([name, fold]) => [name, { arity: 1, fold }] as const),
]);

/** A build for ES2015 turns `**` into `Math.pow`, which takes no bigints. So both multiply those out. */
function power(base: number, exponent: number): Constant {
  if (typeof base !== 'bigint' || typeof exponent !== 'bigint') return base ** exponent;
  return Array<bigint>(Number(exponent))
    .fill(base)
    .reduce((product, factor) => product * factor, 1n);
}

export const OPERATORS = new Map<string, Fold>(
  Object.entries({
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '%': (a, b) => a % b,
    '**': power,
    '&': (a, b) => a & b,
    '|': (a, b) => a | b,
    '^': (a, b) => a ^ b,
    '<<': (a, b) => a << b,
    '>>': (a, b) => a >> b,
    '>>>': (a, b) => a >>> b,
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
    '==': (a, b) => a <= b && a >= b,
    '!=': (a, b) => !(a <= b && a >= b),
    '===': (a, b) => a === b,
    '!==': (a, b) => a !== b,
    '&&': (a, b) => a && b,
    '||': (a, b) => a || b,
    '?:': (a, b, c) => (a ? b : c),
    'unary -': (a) => -a,
    'unary +': (a) => +a,
    'unary ~': (a) => ~a,
    'unary !': (a) => !a,
  } satisfies Record<string, Fold>),
);

const [WORDS, FLOATS32, FLOATS64] = ((buffer) => [
  new Int32Array(buffer),
  new Float32Array(buffer),
  new Float64Array(buffer),
])(new ArrayBuffer(8));

type Numbers = Int32Array | Float32Array | Float64Array;

function reinterpreted(from: Numbers, numbers: number[], to: Numbers, index = 0): number {
  from.set(numbers);
  return to[index];
}

/** No text has these. They serve local arrays, and in a marked loop the floats of a `DataView`. */
const UNWRITTEN = new Map<string, Fold>(
  Object.entries({
    asSubscript: (a) => (typeof a === 'boolean' ? NaN : Number(a)),
    asClamped: (a) => Uint8ClampedArray.of(a)[0],
    bitsOfFloat32: (a) => reinterpreted(FLOATS32, [a], WORDS),
    float32OfBits: (a) => reinterpreted(WORDS, [a], FLOATS32),
    lowBitsOf: (a) => reinterpreted(FLOATS64, [a], WORDS),
    highBitsOf: (a) => reinterpreted(FLOATS64, [a], WORDS, 1),
    float64OfBits: (low, high) => reinterpreted(WORDS, [low, high], FLOATS64),
  } satisfies Record<string, Fold>),
);

export const foldOf = (operator: string): Fold | undefined =>
  OPERATORS.get(operator) ?? FUNCTIONS.get(operator)?.fold ?? UNWRITTEN.get(operator);

/** Before an operator, it asks for whole ticks of 64 bits. lower/big-operators.ts has those. */
export const EXACTLY = 'exactly ';

/** These may throw as they fold, and give what no number holds. */
export const makesBigint = (operator: string): boolean => operator.startsWith('BigInt');

/** Whether lanes give the very bits that `foldOf` does. Powers and the functions within 4 ULP may differ. */
export const isExact = (operator: string): boolean => !INEXACT.has(operator);

const INEXACT = new Set(['**', ...['pow', ...Object.keys(APPROXIMATE)].map((name) => `Math.${name}`)]);

export type Relation = 'less' | 'lessOrEqual' | 'equal';

export interface Comparison {
  readonly relation: Relation;
  readonly isSwapped?: boolean;
  readonly isNegated?: boolean;
  /** Values of two kinds are never equal. */
  readonly isStrict?: boolean;
}

export const COMPARISONS: Record<string, Comparison | undefined> = {
  '<': { relation: 'less' },
  '<=': { relation: 'lessOrEqual' },
  '>': { relation: 'less', isSwapped: true },
  '>=': { relation: 'lessOrEqual', isSwapped: true },
  '==': { relation: 'equal' },
  '===': { relation: 'equal', isStrict: true },
  '!=': { relation: 'equal', isNegated: true },
  '!==': { relation: 'equal', isNegated: true, isStrict: true },
};

/** The operators that give a boolean, whatever they are given. */
export const PREDICATES = new Set([
  ...Object.keys(COMPARISONS),
  'unary !',
  ...['isNaN', 'isFinite', 'Number.isNaN', 'Number.isFinite', 'Number.isInteger'],
  ...['isUndefined', 'isNull', 'isNothing'],
]);

export const ARRAY_CLASSES = [
  '',
  'Int8',
  'Uint8',
  'Uint8Clamped',
  'Int16',
  'Uint16',
  'Int32',
  'Uint32',
  'BigInt64',
  'BigUint64',
  'Float16',
  'Float32',
  'Float64',
].map((type) => `${type}Array`);

export const GLOBALS = [
  'Math',
  'Number',
  'NaN',
  'Infinity',
  'isNaN',
  'isFinite',
  'BigInt',
  'globalThis',
  ...ARRAY_CLASSES,
];

/** `NaN`, `Math.PI`, `Number.EPSILON` and their kin. */
export const CONSTANTS = new Map<string, number>([
  ['NaN', NaN],
  ['Infinity', Infinity],
  ...Object.entries({ Math, Number }).flatMap(([owner, object]) =>
    Object.entries(Object.getOwnPropertyDescriptors(object))
      .filter(([key, { value }]) => typeof value === 'number' && key !== 'length')
      .map(([key, { value }]) => [`${owner}.${key}`, value] as [string, number]),
  ),
]);
