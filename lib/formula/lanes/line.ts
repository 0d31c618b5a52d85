// A line through all 256 values of a table, which is far cheaper than looking them up.

const { fround } = Math;

/**
 * Terms for which `(x * t0 + t1) + (x * t2 + t3)` in float32 is the rounded value of every byte, if these are found.
 * The first two are so coarse that their part is exact. The others hold what they lack.
 */
export function lineThrough(values: Float64Array, isSigned: boolean): Float32Array | undefined {
  const slope = (values[127] - values[0]) / 127;
  const reach = 256 * Math.abs(slope) + Math.abs(values[0]);
  // Each grain errs in its own way, so where one misses a value another may not.
  for (const digits of [23, 22, 21, 20]) {
    const grain = 2 ** (Math.ceil(Math.log2(reach)) - digits);
    const coarse = [slope, values[0]].map((term) => Math.round(term / grain) * grain);
    const t = Float32Array.of(...coarse, slope - coarse[0], values[0] - coarse[1]);
    const at = (x: number): number => fround(fround(fround(x * t[0]) + t[1]) + fround(fround(x * t[2]) + t[3]));
    const fits = (value: number, byte: number): boolean =>
      Object.is(at(isSigned ? (byte << 24) >> 24 : byte), fround(value));
    if (t.every(Number.isFinite) && values.every(fits)) return t;
  }
  return undefined;
}
