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
  add: 10,
  subtract: 11,
  multiply: 12,
  divide: 13,
  remainder: 14,
  minimum: 15,
  maximum: 16,
  clamp: 17,
  squareRoot: 18,
  floor: 19,
  ceil: 20,
  trunc: 21,
  nearest: 22,
  less: 23,
  lessOrEqual: 24,
  equal: 25,
  and: 26,
  or: 27,
  xor: 28,
  select: 29,
  shiftLeft: 30,
  shiftRight: 31,
  shiftRightSigned: 32,
  leadingZeros: 33,
  toFloat64: 34,
  toFloat32: 35,
  toOddFloat32: 36,
  toFloat16: 37,
  toInt64: 38,
  toInt32: 39,
  truncToInt32: 40,
  nearestToInt32: 41,
} as const;
export type Operation = (typeof Operation)[keyof typeof Operation];
