// Compiled, never run.

import { argmax, type Bitmask, convert, isIn, max, sum, topK, vectorize } from 'lanewise';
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
