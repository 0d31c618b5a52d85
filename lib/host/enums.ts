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
  loadBits: 4,
  store: 5,
  storeField: 6,
  storeInterleaved: 7,
  storeBits: 8,
  sum: 9,
  least: 10,
  greatest: 11,
  firstLeast: 12,
  firstGreatest: 13,
  add: 14,
  subtract: 15,
  multiply: 16,
  divide: 17,
  remainder: 18,
  minimum: 19,
  maximum: 20,
  clamp: 21,
  bound: 22,
  squareRoot: 23,
  floor: 24,
  ceil: 25,
  trunc: 26,
  nearest: 27,
  less: 28,
  lessOrEqual: 29,
  equal: 30,
  and: 31,
  or: 32,
  xor: 33,
  select: 34,
  shiftLeft: 35,
  shiftRight: 36,
  shiftRightSigned: 37,
  leadingZeros: 38,
  lookUp: 39,
  multiplyAdd: 40,
  multiplySubtract: 41,
  subtractProduct: 42,
  addMultiply: 43,
  lessAnd: 44,
  lessOrEqualAnd: 45,
  shiftRightAnd: 46,
  shiftBothWays: 47,
  selectIfZero: 48,
  toFloat64: 49,
  toFloat32: 50,
  toOddFloat32: 51,
  toFloat16: 52,
  toInt64: 53,
  toInt32: 54,
  truncToInt32: 55,
  nearestToInt32: 56,
  exp: 57,
  expm1: 58,
  log: 59,
  log1p: 60,
  log2: 61,
  log10: 62,
  pow: 63,
  sin: 64,
  cos: 65,
  tan: 66,
  tanh: 67,
  asin: 68,
  acos: 69,
  atan2: 70,
  hypot: 71,
} as const;
export type Operation = (typeof Operation)[keyof typeof Operation];
