// Compiled, never run.

import {
  argmax,
  argsort,
  type Bitmask,
  bincount,
  convert,
  cumsum,
  factorize,
  helper,
  indexed,
  isIn,
  max,
  quantile,
  sort,
  sum,
  type Table,
  topK,
  vectorize,
} from 'lanewise';
import { expectTypeOf } from 'vitest';

declare const u16: Uint16Array;
declare const i64: BigInt64Array;
declare const shared: Float32Array<SharedArrayBuffer>;
declare const mask: Bitmask;

const ndvi = vectorize((nir, red) => (nir - red) / (nir + red), { type: 'float32' });
const revenue = vectorize(({ price }: { price: number }, least: number) => (price >= least ? price : 0));

expectTypeOf(ndvi(u16, u16)).toEqualTypeOf<Float32Array<ArrayBuffer>>();
expectTypeOf(ndvi(u16, 1, { out: shared })).toEqualTypeOf<Float32Array<SharedArrayBuffer>>();
expectTypeOf(vectorize((a, b) => a + b)(u16, mask)).toEqualTypeOf<Float64Array<ArrayBuffer>>();
expectTypeOf(vectorize((a) => a > 0)(u16)).toEqualTypeOf<Bitmask>();
expectTypeOf(vectorize(([r, g]) => [g, r], { components: 2, type: 'int24' })(u16)).toEqualTypeOf<
  Uint8Array<ArrayBuffer>
>();
expectTypeOf(vectorize('(x) => x', { type: 'int8' })(u16)).toEqualTypeOf<Int8Array<ArrayBuffer>>();
expectTypeOf(vectorize((id: bigint) => id).max(i64)).toEqualTypeOf<bigint | undefined>();
expectTypeOf(revenue.sum({ price: u16 }, 5, { mask })).toEqualTypeOf<number>();
expectTypeOf(convert(u16, 'bfloat16')).toEqualTypeOf<Uint16Array<ArrayBuffer>>();
expectTypeOf(convert(u16, 'float32', { out: shared })).toEqualTypeOf<Float32Array<SharedArrayBuffer>>();
expectTypeOf(sum(i64)).toEqualTypeOf<bigint>();
expectTypeOf(sum(i64, { components: 2 })).toEqualTypeOf<Float64Array<ArrayBuffer>>();
expectTypeOf(max(u16, { skipNaN: true })).toEqualTypeOf<number | undefined>();
expectTypeOf(max(u16, { components: 2, axis: 1 })).toEqualTypeOf<Uint16Array<ArrayBuffer>>();
expectTypeOf(argmax(u16, { components: 2 })).toEqualTypeOf<Uint32Array<ArrayBuffer>>();
expectTypeOf(isIn(u16, [1, 2n])).toEqualTypeOf<Bitmask>();
expectTypeOf(topK(u16, 3).values).toEqualTypeOf<Uint16Array<ArrayBuffer>>();

const slope = indexed(([y, x]: number[], z: Table, width: number) => z[y * width + x], { type: 'int16' });
const square = helper((v: number) => v * v);

expectTypeOf(slope([2, 3], u16, 3)).toEqualTypeOf<Int16Array<ArrayBuffer>>();
expectTypeOf(indexed((i, x) => x[i] > 0)(5, [1, 2])).toEqualTypeOf<Bitmask>();
expectTypeOf(indexed((i: number, ids: Table<bigint>) => ids[i] ?? 0n).max(5, i64)).toEqualTypeOf<bigint | undefined>();
expectTypeOf(slope([2, 3], slope([2, 3], u16, 3), 3)).toEqualTypeOf<Int16Array<ArrayBuffer>>();
expectTypeOf(square).toEqualTypeOf<(v: number) => number>();
expectTypeOf(vectorize((v) => square(v), { uses: () => [square] }).sum(u16)).toEqualTypeOf<number>();

const moments = vectorize((v) => [v, v * v]);

expectTypeOf(moments.sum(u16)).toEqualTypeOf<Float64Array<ArrayBuffer>>();
expectTypeOf(moments.argmax(u16, { by: u16, groups: 4 })).toEqualTypeOf<Float64Array<ArrayBuffer>>();
expectTypeOf(moments.bincount(u16, { groups: 4 })).toEqualTypeOf<Uint32Array<ArrayBuffer>>();
expectTypeOf(ndvi.argmax(u16, u16, { components: 4, axis: 1 })).toEqualTypeOf<Uint32Array<ArrayBuffer>>();
expectTypeOf(max(u16, { by: u16, groups: 4 })).toEqualTypeOf<Float64Array<ArrayBuffer>>();
expectTypeOf(max(i64, { by: u16, groups: 4 })).toEqualTypeOf<BigInt64Array<ArrayBuffer>>();
expectTypeOf(sum(u16, { by: u16, groups: 4, out: shared })).toEqualTypeOf<Float32Array<SharedArrayBuffer>>();
expectTypeOf(bincount(mask, { groups: 2 })).toEqualTypeOf<Uint32Array<ArrayBuffer>>();
expectTypeOf(factorize(i64).values).toEqualTypeOf<BigInt64Array<ArrayBuffer>>();
expectTypeOf(sort(shared)).toEqualTypeOf<Float32Array<ArrayBuffer>>();
expectTypeOf(argsort(i64, { descending: true })).toEqualTypeOf<Uint32Array<ArrayBuffer>>();
expectTypeOf(quantile(u16, 0.5)).toEqualTypeOf<number>();
expectTypeOf(quantile(u16, [0.5])).toEqualTypeOf<Float64Array<ArrayBuffer>>();
expectTypeOf(cumsum(u16)).toEqualTypeOf<Float64Array<ArrayBuffer>>();
expectTypeOf(cumsum(i64)).toEqualTypeOf<BigInt64Array<ArrayBuffer>>();
expectTypeOf(cumsum(u16, { type: 'int16' })).toEqualTypeOf<Int16Array<ArrayBuffer>>();

// @ts-expect-error: by needs groups
sum(u16, { by: u16 });
// @ts-expect-error: out is of another type
sort(u16, { out: shared });
// @ts-expect-error: a pattern needs a shape
slope(6, u16, 3);
// @ts-expect-error: a table of numbers is wanted
slope([2, 3], i64, 3);
// @ts-expect-error: it would round indices
indexed((i) => i, { precision: 'float32' });
// @ts-expect-error: uses is a function
vectorize((v) => v, { uses: { square } });
// @ts-expect-error: too few arguments
ndvi(u16);
// @ts-expect-error: too many arguments
ndvi(u16, u16, u16);
// @ts-expect-error: too few arguments
ndvi.sum(u16);
// @ts-expect-error: a key is missing
revenue({ cost: u16 }, 5);
// @ts-expect-error: a formula gives numbers
vectorize((a) => `${a}`);
// @ts-expect-error: no such type
convert(u16, 'float');
// @ts-expect-error: out cannot hold the type
convert(u16, 'int8', { out: shared });
