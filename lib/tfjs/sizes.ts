// From how many elements on our kernel is faster than its host's. npm run bench:crossovers measures it.

export interface Job {
  readonly kernelName: string;
  readonly isOfFloats: boolean;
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
const VECTORIZED = new Set(
  'Add Sub Multiply RealDiv SquaredDifference Neg Abs Round Square Relu Relu6 Step Elu Prelu ClipByValue Softmax'.split(
    ' ',
  ),
);

const ON_WASM = tableOf(
  [256, 'Tile Reverse GatherV2'],
  [16384, 'Sign Erf Cast Select IsNan IsInf IsFinite LogicalNot LeakyRelu Selu Transpose'],
  [65536, 'Floor Ceil Sqrt Rsqrt Reciprocal Sigmoid Any All Sum Mean Min Max ArgMin ArgMax'],
);

/** These are about four times the benchmark's sizes, since between two convolutions our code has left the cache. */
export function leastItemsOnWasm({ kernelName, isOfFloats, rowLength = Infinity }: Job): number {
  if (REDUCTIONS.has(kernelName) && rowLength < 512) return Infinity;
  if (VECTORIZED.has(kernelName)) return isOfFloats && rowLength > 8 ? Infinity : 16384;
  return ON_WASM.get(kernelName) ?? 4096;
}
