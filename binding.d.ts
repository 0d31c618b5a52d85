// The raw addon. It is memory-safe whatever it is given, but it knows nothing of element types, and its
// messages are terse: lib/ supplies both. Every kernel takes its item count first.

type View = ArrayBufferView;
/** A scalar's bytes, repeated: a number holds 32 bits of them, a bigint 64. */
export type Bits = number | bigint;
/** Bytes per element. */
export type Width = 1 | 2 | 4 | 8;
export type Flag = 0 | 1;
/** Follows a mask's view: the position of its first bit, or -1 for a byte per item. */
type Offset = number;

export interface Addon {
  /** The tiers that this machine can run, lowest first. */
  readonly tiers: readonly string[];
  configure(tierIndex: number): void;
  /** Overrides the bytes of traffic from which a call streams its stores. No arguments restore it. */
  setThresholds(streaming?: number): void;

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
}
