// Generated from native/enums.h by `npm run generate`, where their meanings are.

export const MAX_AXES = 4;
export const MAX_REGIONS = 33;
export const MAX_COUNTERS = 8;
export const MAX_ACCESSES = 64;
export const MAX_SEGMENT = 0x10000;
export const MAX_BLOCK_ROWS = 4;
export const MAX_STRIDE = 8;
export const MAX_SHORT_FIELDS = 4;
export const MAX_REPEAT_SHIFT = 2;
export const LEAST_ENTRIES = 16;
export const MOST_ENTRIES = 512;
export const MAX_ENTRY_LISTS = 256;
export const MAX_PERIOD = 128;
export const MAX_REACH = 0x7fffffff;
export const MAX_TURNS = 0x1000000;
export const MAX_SHORT_ITEMS = 0x8000;
export const FIELDS = 10;
export const GROUP_TILE_BYTES = 0x3000;
export const MALFORMED = 1;
export const NO_MEMORY = 0x400;
export const TOO_MANY_TURNS = 0x100000;
export const FIRST_FAULT = 0x200000;
export const UNKNOWN_PROGRAM = 0x40000000;
export const NOT_SHORT = 0x40000001;

export const Fault = {
  zeroDivisor: 0,
  notWhole: 1,
  undefined: 2,
  outsideArray: 3,
  rounded: 4,
  timeOverflow: 5,
} as const;
export type Fault = (typeof Fault)[keyof typeof Fault];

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

export const LaneType = {
  i8: 0,
  i16: 1,
  i32: 2,
  i64: 3,
  f32: 4,
  f64: 5,
  m8: 6,
  m16: 7,
  m32: 8,
  m64: 9,
  table: 10,
  entries: 11,
} as const;
export type LaneType = (typeof LaneType)[keyof typeof LaneType];

export const Finish = {
  partials: 0,
  total: 1,
  mean: 2,
  halves: 3,
  meanOfHalves: 4,
} as const;
export type Finish = (typeof Finish)[keyof typeof Finish];

export const ReduceField = {
  components: 0,
  period: 1,
  runRows: 2,
  type: 3,
  planes: 4,
  finish: 5,
  entries: 6,
  origin: 7,
  unbeaten: 8,
  firstItem: 9,
} as const;
export type ReduceField = (typeof ReduceField)[keyof typeof ReduceField];

export const GroupField = {
  ending: 0,
  isOfIntegers: 1,
  skipsNaN: 2,
  keys: 3,
  values: 4,
  groups: 5,
  copies: 6,
  period: 7,
  firstItem: 8,
  allItems: 9,
} as const;
export type GroupField = (typeof GroupField)[keyof typeof GroupField];

export const Ending = {
  sum: 0,
  wideSum: 1,
  least: 2,
  greatest: 3,
  firstLeast: 4,
  firstGreatest: 5,
} as const;
export type Ending = (typeof Ending)[keyof typeof Ending];
