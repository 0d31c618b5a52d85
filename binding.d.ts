// The raw addon. It is memory-safe whatever it is given, but it knows nothing of element types, and its
// messages are terse: lib/ supplies both. Every kernel takes its item count first.

type View = ArrayBufferView;
type Views = readonly View[];
/** A scalar's bytes, repeated: a number holds 32 bits of them, a bigint 64. */
export type Bits = number | bigint;
/** Bytes per element. */
export type Width = 1 | 2 | 4 | 8;
export type Flag = 0 | 1;
/** A position in the list that the kernel's comment gives. */
export type Choice = 0 | 1 | 2;
/** Follows a mask's view: the position of its first bit, or -1 for a byte per item. */
type Offset = number;

export interface Addon {
  /** The tiers that this machine can run, lowest first. */
  readonly tiers: readonly string[];
  configure(tierIndex: number, threads: number): void;
  /** Overrides the bytes of traffic from which a call streams its stores, and uses threads. No arguments restore them. */
  setThresholds(streaming?: number, parallel?: number): void;
  adviseHugePages(view: View): void;

  where(items: number, itemBytes: number, out: View, mask: View, offset: Offset, x: View | Bits, y: View | Bits): void;
  blend(
    items: number,
    itemBytes: number,
    lanes: number,
    out: View,
    a: View | Bits,
    b: View | Bits,
    pattern: Bits,
  ): void;
  select(items: number, width: Width, byTopBit: Flag, out: View, a: View | Bits, b: View | Bits, c: View): void;
  bitselect(items: number, width: Width, out: View, a: View | Bits, b: View | Bits, c: View | Bits): void;
  rotate(items: number, width: Width, leftwards: Flag, out: View, x: View, counts: View | Bits): void;
  swizzle(
    groups: number,
    width: Width,
    lanes: number,
    outLanes: number,
    out: View,
    x: View,
    y: View | Bits,
    pattern: Uint8Array,
  ): void;
  shuffle(
    groups: number,
    width: Width,
    lanes: number,
    outLanes: number,
    indexWidth: Width,
    out: View,
    x: View,
    y: View | Bits,
    indices: View,
  ): void;
  interleave(frames: number, width: Width, channels: number, out: View, planes: Views): void;
  deinterleave(frames: number, width: Width, channels: number, planes: Views, x: View): void;
  reverse(items: number, itemBytes: number, out: View, x: View): void;

  /** `operation`: and, or, xor. */
  bitwise(items: number, width: Width, operation: Choice, out: View, a: View, b: View | Bits): void;
  /** `direction`: left, right, right keeping the sign. */
  shift(items: number, width: Width, direction: Choice, out: View, x: View, counts: View | Bits): void;
  popcount(items: number, width: Width, out: View, x: View): void;

  /** `element`: unsigned, signed, float. `relation`: less, less or equal, equal. */
  compare(
    items: number,
    width: Width,
    element: Choice,
    relation: Choice,
    inverted: Flag,
    out: View,
    outOffset: Offset,
    a: View,
    b: View,
  ): void;
  /** `measure`: integer, magnitude, float. */
  between(
    items: number,
    width: Width,
    measure: Choice,
    inverted: Flag,
    out: View,
    outOffset: Offset,
    x: View,
    low: Bits,
    high: Bits,
  ): void;
  /** Bit `a + 2 * b` of `table` is the answer. */
  logic(
    items: number,
    table: number,
    out: View,
    outOffset: Offset,
    a: View,
    aOffset: Offset,
    b: View,
    bOffset: Offset,
  ): void;
  countTrue(items: number, mask: View, offset: Offset): number;
  /** The position of the first entry that is `wanted`, or else `items`. */
  find(items: number, wanted: Flag, mask: View, offset: Offset): number;

  /** Writes all of `out`, and drops what does not fit. */
  filter(items: number, itemBytes: number, out: View, x: View, mask: View, offset: Offset): void;
  nonzero(items: number, out: View, mask: View, offset: Offset): void;
  expand(items: number, itemBytes: number, out: View, x: View, mask: View, offset: Offset, fill: Bits): void;
  /** Not zero if an index lies outside `0 .. itemCount - 1`. */
  anyOutside(items: number, width: Width, isSigned: Flag, itemCount: number, indices: View): number;
  /** `stray`: none occurs, wrap, clip. */
  take(
    items: number,
    itemBytes: number,
    indexWidth: Width,
    isSigned: Flag,
    stray: Choice,
    out: View,
    x: View,
    indices: View,
  ): void;

  /** A byte per row: whether any of its bytes is true, or with `wanted` 0, whether all are. */
  reduceRows(rows: number, rowBytes: number, wanted: Flag, out: View, x: View): void;
  /**
   * `axes` has a size, a stride in `out` and a stride in `x` for each of at least two axes, all but the sizes in
   * bytes. `items` is the first size. Not zero, with nothing written, if the axes leave an array.
   */
  copyStrided(
    items: number,
    itemBytes: number,
    rank: number,
    out: View,
    outStart: number,
    x: View,
    start: number,
    axes: Float64Array,
  ): number;
  /** Splits each index into a chunk, by the first row of each, and a row of it. */
  locate(items: number, chunkCount: number, chunks: View, rows: View, starts: View, indices: View): void;
  takeItems(
    items: number,
    itemBytes: number,
    chunkCount: number,
    out: View,
    values: Views,
    chunks: View | Bits,
    rows: View,
  ): void;
  /** A first bit of 0xffffffff stands for a bitmap that is true throughout. */
  takeBits(
    items: number,
    chunkCount: number,
    out: View,
    outOffset: Offset,
    bitmaps: Views,
    firstBits: View,
    chunks: View | Bits,
    rows: View,
  ): void;
  /** Writes where each span starts in its chunk, and ends once they lie side by side. Returns their total length. */
  measureSpans(
    items: number,
    width: Width,
    chunkCount: number,
    starts: View,
    ends: View,
    offsets: Views,
    chunks: View | Bits,
    rows: View,
  ): number;
  takeSpans(
    items: number,
    width: Width,
    valueBytes: number,
    chunkCount: number,
    out: View,
    values: Views,
    chunks: View | Bits,
    starts: View,
    ends: View,
  ): void;
  /**
   * `answers` has a bit each for less, equal and greater. A side's slots are offsets of 4 or 8 bytes into one buffer,
   * or views of 16 bytes into several. Those of `a` start at the first buffer.
   */
  compareStrings(
    items: number,
    answers: number,
    out: View,
    outOffset: Offset,
    bufferCount: number,
    buffers: Views,
    aSlotBytes: number,
    aSlots: View,
    bSlotBytes: number,
    bSlots: View,
    bFirstBuffer: number,
    bIsScalar: Flag,
  ): void;
}
