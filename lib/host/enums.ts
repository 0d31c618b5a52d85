// Generated from native/enums.h by `npm run generate`, where their meanings are.

export const ElementType = {
  int8: 0,
  uint8: 1,
  int16: 2,
  uint16: 3,
  int32: 4,
  uint32: 5,
  int64: 6,
  uint64: 7,
  float16: 8,
  float32: 9,
  float64: 10,
  bfloat16: 11,
  int24: 12,
  uint8clamped: 13,
} as const;
export type ElementType = (typeof ElementType)[keyof typeof ElementType];

export const Bitwise = {
  and: 0,
  or: 1,
  xor: 2,
} as const;
export type Bitwise = (typeof Bitwise)[keyof typeof Bitwise];

export const Shift = {
  left: 0,
  right: 1,
  rightSigned: 2,
} as const;
export type Shift = (typeof Shift)[keyof typeof Shift];

export const Relation = {
  less: 0,
  lessOrEqual: 1,
  equal: 2,
} as const;
export type Relation = (typeof Relation)[keyof typeof Relation];

export const Measure = {
  integer: 0,
  magnitude: 1,
  float: 2,
} as const;
export type Measure = (typeof Measure)[keyof typeof Measure];

export const Stray = {
  raise: 0,
  wrap: 1,
  clip: 2,
} as const;
export type Stray = (typeof Stray)[keyof typeof Stray];

export const SetForm = {
  few: 0,
  bitmap: 1,
  sorted: 2,
} as const;
export type SetForm = (typeof SetForm)[keyof typeof SetForm];

export const Operation = {
  fetch: 0,
  spread: 1,
  load: 2,
  loadField: 3,
  loadPair: 4,
  loadBits: 5,
  store: 6,
  storeField: 7,
  storeInterleaved: 8,
  storeBits: 9,
  sum: 10,
  wideSum: 11,
  least: 12,
  greatest: 13,
  firstLeast: 14,
  firstGreatest: 15,
  add: 16,
  subtract: 17,
  multiply: 18,
  divide: 19,
  remainder: 20,
  minimum: 21,
  maximum: 22,
  clamp: 23,
  bound: 24,
  squareRoot: 25,
  floor: 26,
  ceil: 27,
  trunc: 28,
  nearest: 29,
  nearestProduct: 30,
  less: 31,
  lessOrEqual: 32,
  equal: 33,
  and: 34,
  or: 35,
  xor: 36,
  select: 37,
  shiftLeft: 38,
  shiftRight: 39,
  shiftRightSigned: 40,
  leadingZeros: 41,
  lookUp: 42,
  line: 43,
  multiplyAdd: 44,
  multiplySubtract: 45,
  subtractProduct: 46,
  addMultiply: 47,
  multiplyAnd: 48,
  widenMultiply: 49,
  clampToInt32: 50,
  boundToInt32: 51,
  lessAnd: 52,
  lessOrEqualAnd: 53,
  shiftRightAnd: 54,
  shiftBothWays: 55,
  shiftAdd: 56,
  divideAsFloats: 57,
  selectIfZero: 58,
  toFloat64: 59,
  toFloat32: 60,
  toOddFloat32: 61,
  toFloat16: 62,
  toInt64: 63,
  toInt32: 64,
  truncToInt32: 65,
  nearestToInt32: 66,
  exp: 67,
  expm1: 68,
  log: 69,
  log1p: 70,
  log2: 71,
  log10: 72,
  pow: 73,
  sin: 74,
  cos: 75,
  tan: 76,
  tanh: 77,
  asin: 78,
  acos: 79,
  atan2: 80,
  hypot: 81,
} as const;
export type Operation = (typeof Operation)[keyof typeof Operation];
