// The raw addon. It is memory-safe whatever it is given, but it knows nothing of element types, and its
// messages are terse: lib/ supplies both. Every kernel takes its item count first.

type Bytes = ArrayBufferView;
type BytesList = readonly Bytes[];
/** A scalar's bytes, repeated: a number holds 32 bits of them, a bigint 64. */
export type Bits = number | bigint;
/** Bytes per element. */
export type Width = 1 | 2 | 4 | 8;
export type Flag = 0 | 1;
/** Follows a mask's bytes: the position of its first bit, or -1 for a byte per item. */
type Offset = number;

/** Arrays, each followed by its bytes per item, or for a mask of bits by its offset negated. */
export type Columns = (Bytes | number)[];

/** A prepared program: the addon's number for it, or an object of WebAssembly's binding. */
export type Handle = number | object;

/** Runs a program. `columns` are its outputs, inputs and tables. native/enums.h lists the refusals. */
type Evaluate = (
  items: number,
  program: Handle,
  outputs: number,
  inputs: number,
  tables: number,
  weight: number,
  scalars: Bytes | 0,
  ...columns: Columns
) => number;

/** The same for a program that reduces. Its scalars end with the fields that native/kernels/reduce.h explains. */
type Reduce = (
  items: number,
  program: Handle,
  inputs: number,
  tables: number,
  grain: number,
  grainBytes: number,
  rows: number,
  weight: number,
  scalars: Bytes,
  rowMask: Bytes | 0,
  out: Bytes,
  ...columns: Columns
) => number;

export interface Addon {
  /** The tiers that this machine can run, lowest first. */
  readonly tiers: readonly string[];
  configure(tier: string, threads: number, generates: Flag): void;
  /** Overrides the bytes of traffic from which a call streams its stores, and uses threads. No arguments restore them. */
  setThresholds(streaming?: number, parallel?: number, budget?: number): void;
  /** An empty function, which a long call calls now and then. That lets the engine end it. */
  setPoll(poll: () => void): void;
  adviseHugePages(bytes: Bytes): void;
  /** The bytes from the start of one array to that of another. WebAssembly takes all shared buffers for one memory. */
  distance(from: Bytes, to: Bytes): number;

  where(
    items: number,
    itemBytes: number,
    out: Bytes,
    mask: Bytes,
    offset: Offset,
    x: Bytes | Bits,
    y: Bytes | Bits,
  ): void;
  blend(
    items: number,
    itemBytes: number,
    lanes: number,
    out: Bytes,
    a: Bytes | Bits,
    b: Bytes | Bits,
    pattern: Bits,
  ): void;
  select(items: number, width: Width, byTopBit: Flag, out: Bytes, a: Bytes | Bits, b: Bytes | Bits, c: Bytes): void;
  bitselect(items: number, width: Width, out: Bytes, a: Bytes | Bits, b: Bytes | Bits, c: Bytes | Bits): void;
  rotate(items: number, width: Width, leftwards: Flag, out: Bytes, x: Bytes, counts: Bytes | Bits): void;
  swizzle(
    groups: number,
    width: Width,
    lanes: number,
    outLanes: number,
    out: Bytes,
    x: Bytes,
    y: Bytes | Bits,
    pattern: Uint8Array,
  ): void;
  shuffle(
    groups: number,
    width: Width,
    lanes: number,
    outLanes: number,
    indexWidth: Width,
    out: Bytes,
    x: Bytes,
    y: Bytes | Bits,
    indices: Bytes,
  ): void;
  interleave(frames: number, width: Width, channels: number, out: Bytes, planes: BytesList): void;
  deinterleave(frames: number, width: Width, channels: number, planes: BytesList, x: Bytes): void;
  reverse(items: number, itemBytes: number, out: Bytes, x: Bytes): void;

  bitwise(items: number, width: Width, operation: Bitwise, out: Bytes, a: Bytes, b: Bytes | Bits): void;
  shift(items: number, width: Width, direction: Shift, out: Bytes, x: Bytes, counts: Bytes | Bits): void;
  popcount(items: number, width: Width, out: Bytes, x: Bytes): void;

  compare(
    items: number,
    type: ElementType,
    relation: Relation,
    inverted: Flag,
    out: Bytes,
    outOffset: Offset,
    a: Bytes,
    b: Bytes,
  ): void;
  between(
    items: number,
    width: Width,
    measure: Measure,
    inverted: Flag,
    out: Bytes,
    outOffset: Offset,
    x: Bytes,
    low: Bits,
    high: Bits,
  ): void;
  /** Bit `a + 2 * b` of `table` is the answer. */
  logic(
    items: number,
    table: number,
    out: Bytes,
    outOffset: Offset,
    a: Bytes,
    aOffset: Offset,
    b: Bytes,
    bOffset: Offset,
  ): void;
  countTrue(items: number, mask: Bytes, offset: Offset): number;
  /** The position of the first entry that is `wanted`, or else `items`. */
  find(items: number, wanted: Flag, mask: Bytes, offset: Offset): number;

  /** Writes all of `out`, and drops what does not fit. */
  filter(items: number, itemBytes: number, out: Bytes, x: Bytes, mask: Bytes, offset: Offset): void;
  /** Gives the count of true entries, and writes so many items if they fit. */
  countAndFilter(items: number, itemBytes: number, out: Bytes, x: Bytes, mask: Bytes, offset: Offset): number;
  nonzero(items: number, out: Bytes, mask: Bytes, offset: Offset): void;
  expand(items: number, itemBytes: number, out: Bytes, x: Bytes, mask: Bytes, offset: Offset, fill: Bits): void;
  /** Not zero if an index lies outside `0 .. itemCount - 1`. */
  anyOutside(items: number, type: ElementType, itemCount: number, indices: Bytes): number;
  take(
    items: number,
    itemBytes: number,
    indexType: ElementType,
    stray: Stray,
    out: Bytes,
    x: Bytes,
    indices: Bytes,
  ): void;

  /** Verifies a program. native/program/program.h has the format. */
  prepare(words: Uint32Array): Handle;
  /** Whether programs become code. */
  generates(): Flag;
  /**
   * Empty if there is no code. Else a line with the items of a lap and the bytes of the code. For machine code, lines
   * follow with those bytes in hex, and with each instruction and note. The last two ask for another tier's code.
   */
  inspect(handle: Handle, vectorBytes?: 32 | 64, hasByteExtensions?: boolean): string;
  readonly evaluate: Evaluate;
  /**
   * As `evaluate` for one output, or as `reduce` for one total, which replaces the last scalar. It takes no layouts, and
   * costs less. For a call that is too long or too unusual for it, it does nothing and gives NOT_SHORT.
   */
  runShort(items: number, program: Handle, weight: number, scalars: Bytes | 0, ...arrays: Columns): number;
  /** As `evaluate`, for a program that stores to targets. `columns` are its inputs, its other tables, and those. */
  modify(
    items: number,
    program: Handle,
    inputs: number,
    tables: number,
    targets: number,
    weight: number,
    scalars: Bytes | 0,
    ...columns: Columns
  ): number;
  /**
   * As `evaluate`, without inputs, for the items from `first` on, where the outputs start. No array is copied or refused
   * for an overlap. With `isInPlace` an item may read what it overwrites, but never what another does.
   */
  update(
    items: number,
    program: Handle,
    outputs: number,
    tables: number,
    weight: number,
    first: number,
    isInPlace: Flag,
    scalars: Bytes | 0,
    ...columns: Columns
  ): number;
  /** Adds one double after another to `total[0]`. With `isFloat32`, each partial sum is rounded to that. */
  addInOrder(items: number, isFloat32: Flag, total: Float64Array, addends: Bytes): void;
  readonly reduce: Reduce;
  /** Puts the sum or an extreme of at most one run's floats into `result[0]`. */
  reduceFloats(items: number, width: Width, ending: number, result: Float64Array, x: Bytes): void;
  /** native/kernels/group.h explains it. */
  group(
    items: number,
    program: Handle,
    inputs: number,
    tables: number,
    scalars: Bytes,
    cells: Bytes,
    totals: Bytes,
    room: Bytes,
    ...columns: Columns
  ): number;
  joinPartials(
    items: number,
    runs: number,
    planes: number,
    components: number,
    type: ElementType,
    ending: Ending,
    isOfIntegers: Flag,
    finish: Finish,
    entries: number,
    out: Bytes,
    partials: Bytes,
  ): number;
  isIn(
    items: number,
    width: Width,
    form: SetForm,
    out: Bytes,
    outOffset: Offset,
    x: Bytes,
    set: Bytes,
    least: Bits,
  ): void;

  /** These give how many rows they have numbered. native/kernels/factorize.h explains the table. */
  factorize(
    items: number,
    type: ElementType,
    firstRow: number,
    out: Bytes,
    entries: Bytes,
    firsts: Bytes,
    count: Bytes,
    x: Bytes,
    seed: number,
  ): number;
  factorizeStrings(
    items: number,
    bufferCount: number,
    skipped: number,
    firstRow: number,
    slotBytes: number,
    out: Bytes,
    entries: Bytes,
    firsts: Bytes,
    count: Bytes,
    ends: Bytes,
    texts: Bytes,
    buffers: readonly Bytes[],
    slots: Bytes,
    seed: number,
  ): number;
  rehash(oldEntries: number, entries: Bytes, old: Bytes, seed: number): void;

  /** The steps of a sort. native/kernels/order/ explains each. */
  toKeys(items: number, type: ElementType, descends: Flag, out: Bytes, x: Bytes): number;
  fromKeys(items: number, type: ElementType, descends: Flag, out: Bytes, keys: Bytes): void;
  sinkNaNs(items: number, width: Width, keys: Bytes): number;
  splitSpans(count: number, width: Width, grain: 1, weight: number, out: Bytes, keys: Bytes, spans: Bytes): void;
  sortSpans(count: number, width: Width, grain: 1, weight: number, keys: Bytes, ranks: Bytes | 0, spans: Bytes): number;
  sortNarrow(items: number, width: Width, keys: Bytes): number;
  packPositions(
    items: number,
    type: ElementType,
    descends: Flag,
    tiesZeros: Flag,
    bits: number,
    out: Bytes,
    x: Bytes,
  ): void;
  settleTies(
    items: number,
    type: ElementType,
    descends: Flag,
    tiesZeros: Flag,
    bits: number,
    packed: Bytes,
    x: Bytes,
  ): void;
  unpackPositions(items: number, bits: number, out: Bytes, packed: Bytes): void;
  sortTexts(items: number, packed: Bytes, stretches: Bytes, ends: Bytes, texts: Bytes): void;
  cumsum(
    items: number,
    from: ElementType,
    to: ElementType,
    components: number,
    restart: number,
    firstItem: number,
    toOdd: Flag,
    totals: Bytes,
    out: Bytes,
    x: Bytes,
  ): void;

  /** `room` has 16 bytes for each of `positions`. Returns how many it found. */
  topK(
    items: number,
    type: ElementType,
    smallest: Flag,
    isMasked: Flag,
    positions: Bytes,
    room: Bytes,
    x: Bytes,
    mask: Bytes,
    offset: Offset,
  ): number;

  /** A byte per row: whether any of its bytes is true, or with `wanted` 0, whether all are. */
  reduceRows(rows: number, rowBytes: number, wanted: Flag, out: Bytes, x: Bytes): void;
  /**
   * `axes` has a size, a stride in `out` and a stride in `x` for each of at least two axes, all but the sizes in
   * bytes. `items` is the first size. Not zero, with nothing written, if the axes leave an array.
   */
  copyStrided(
    items: number,
    itemBytes: number,
    rank: number,
    out: Bytes,
    outStart: number,
    x: Bytes,
    start: number,
    axes: Float64Array,
  ): number;
  /** Writes all of `out`, and drops what does not fit. */
  filterBits(items: number, out: Bytes, x: Bytes, xOffset: Offset, mask: Bytes, offset: Offset): void;
  /** Splits each index into a chunk, by the first row of each, and a row of it. */
  locate(items: number, chunkCount: number, chunks: Bytes, rows: Bytes, starts: Bytes, indices: Bytes): void;
  takeItems(
    items: number,
    itemBytes: number,
    chunkCount: number,
    out: Bytes,
    values: BytesList,
    chunks: Bytes | Bits,
    rows: Bytes,
  ): void;
  /** A first bit of 0xffffffff stands for a bitmap that is true throughout. */
  takeBits(
    items: number,
    chunkCount: number,
    out: Bytes,
    outOffset: Offset,
    bitmaps: BytesList,
    firstBits: Bytes,
    chunks: Bytes | Bits,
    rows: Bytes,
  ): void;
  /** Writes where each span starts in its chunk, and ends once they lie side by side. Returns their total length. */
  measureSpans(
    items: number,
    width: Width,
    chunkCount: number,
    starts: Bytes,
    ends: Bytes,
    offsets: BytesList,
    chunks: Bytes | Bits,
    rows: Bytes,
  ): number;
  takeSpans(
    items: number,
    width: Width,
    valueBytes: number,
    chunkCount: number,
    out: Bytes,
    values: BytesList,
    chunks: Bytes | Bits,
    starts: Bytes,
    ends: Bytes,
  ): void;
  /**
   * `answers` has a bit each for less, equal and greater. A side's slots are offsets of 4 or 8 bytes into one buffer,
   * or views of 16 bytes into several. Those of `a` start at the first buffer.
   */
  compareStrings(
    items: number,
    answers: number,
    out: Bytes,
    outOffset: Offset,
    bufferCount: number,
    buffers: BytesList,
    aSlotBytes: number,
    aSlots: Bytes,
    bSlotBytes: number,
    bSlots: Bytes,
    bFirstBuffer: number,
    bIsScalar: Flag,
  ): void;
  /** Fills a hash table of 32-bit zeros, a power of two of them, with strings that have 32-bit offsets. */
  indexStrings(
    items: number,
    bufferCount: number,
    entries: Bytes,
    buffers: BytesList,
    offsets: Bytes,
    seed: number,
  ): void;
  /** Whether each string is in that table. The first buffer is that of its members. */
  findStrings(
    items: number,
    bufferCount: number,
    out: Bytes,
    outOffset: Offset,
    entries: Bytes,
    buffers: BytesList,
    offsets: Bytes,
    slotBytes: number,
    slots: Bytes,
    seed: number,
  ): void;
}

// Generated from native/enums.h by `npm run generate`, where their meanings are.
type ElementType = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12 | 13;
type Bitwise = 0 | 1 | 2;
type Shift = 0 | 1 | 2;
type Relation = 0 | 1 | 2;
type Measure = 0 | 1 | 2;
type Stray = 0 | 1 | 2;
type SetForm = 0 | 1 | 2;
type Finish = 0 | 1 | 2 | 3 | 4;
type Ending = 0 | 1 | 2 | 3 | 4 | 5;
