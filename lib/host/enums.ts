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
  keep: 1,
  spread: 2,
  load: 3,
  loadField: 4,
  loadBits: 5,
  store: 6,
  storeField: 7,
  storeInterleaved: 8,
  storeBits: 9,
  sum: 10,
  least: 11,
  greatest: 12,
  firstLeast: 13,
  firstGreatest: 14,
  add: 15,
  subtract: 16,
  multiply: 17,
  divide: 18,
  remainder: 19,
  minimum: 20,
  maximum: 21,
  clamp: 22,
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
  toFloat64: 39,
  toFloat32: 40,
  toOddFloat32: 41,
  toFloat16: 42,
  toInt64: 43,
  toInt32: 44,
  truncToInt32: 45,
  nearestToInt32: 46,
  exp: 47,
  expm1: 48,
  log: 49,
  log1p: 50,
  log2: 51,
  log10: 52,
  pow: 53,
  sin: 54,
  cos: 55,
  tan: 56,
  tanh: 57,
  asin: 58,
  acos: 59,
  atan2: 60,
  hypot: 61,
} as const;
export type Operation = (typeof Operation)[keyof typeof Operation];
