// From how many elements on our kernel is faster than its host's. npm run bench:crossovers measures it.

import type { DataType } from '@tensorflow/tfjs-core';

export interface Job {
  readonly kernelName: string;
  /** That of the data, or for a cast that of the result. */
  readonly dtype: DataType;
  /** For a reduction along the last axis, or a broadcast: the elements that one inner loop gets. */
  readonly rowLength: number | undefined;
}

/** Takes each size with the names of its kernels. */
function tableOf(...rows: [number, string][]): Map<string, number> {
  return new Map(rows.flatMap(([size, names]) => names.split(' ').map((name) => [name, size] as const)));
}

const REDUCTIONS = new Set(['Sum', 'Mean', 'Min', 'Max', 'ArgMin', 'ArgMax']);

const ON_CPU = tableOf(
  [16, 'Reverse'],
  [128, 'Pow Softmax GatherV2'],
  [2048, 'Abs Sign Square LeakyRelu Prelu Cast Select Any All'],
);

export function leastItemsOnCpu({ kernelName, rowLength }: Job): number {
  if (rowLength === undefined || !REDUCTIONS.has(kernelName) || kernelName === 'Mean')
    return ON_CPU.get(kernelName) ?? 512;
  // Each such row costs us about a hundred nanoseconds. Shorter ones are reduced side by side.
  return rowLength > 24 && rowLength < 128 ? Infinity : 16384;
}

/** For floats the host has SIMD code of its own, which moves the same memory as fast as we do. */
const VECTORIZED = new Set(['Add', 'Sub', 'Multiply', 'RealDiv']);

const MOVES = 'Tile GatherV2';
const TESTS = 'Less LessEqual Greater GreaterEqual Equal NotEqual';

/**
 * The WebAssembly backend has its own roundings, zeros and NaNs, so only a kernel that gives our very bits may change
 * hands with size. These are listed by dtype, and so are those that the host keeps throughout. All others are ours
 * throughout. The sizes are about four times the benchmark's, since between two convolutions our code leaves the cache.
 */
const ON_WASM: Partial<Record<DataType, Map<string, number>>> = {
  float32: tableOf(
    [256, `${MOVES} Reverse`],
    [4096, TESTS],
    [16384, 'Add Sub Multiply RealDiv Cast Select IsNan IsInf IsFinite Transpose'],
    [65536, 'Floor Ceil Sqrt Reciprocal Min Max ArgMin ArgMax'],
    [Infinity, 'FloorDiv SquaredDifference Neg Abs Round Square Relu Relu6 Step Elu Prelu ClipByValue Softmax'],
  ),
  int32: tableOf(
    [256, `${MOVES} Reverse`],
    [4096, `${TESTS} Maximum Minimum BitwiseAnd`],
    [16384, 'Add Sub Cast Select Transpose'],
    [65536, 'Min Max ArgMin ArgMax'],
  ),
  bool: tableOf(
    [256, MOVES],
    [4096, `${TESTS} LogicalAnd LogicalOr`],
    [16384, 'LogicalNot Transpose'],
    [65536, 'Any All'],
  ),
};

export function leastItemsOnWasm({ kernelName, dtype, rowLength = Infinity }: Job): number {
  const least = ON_WASM[dtype]?.get(kernelName);
  if (least === undefined) return 0;
  if (REDUCTIONS.has(kernelName) && rowLength < 512) return Infinity;
  return VECTORIZED.has(kernelName) && dtype === 'float32' && rowLength > 8 ? Infinity : least;
}
