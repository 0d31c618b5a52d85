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
