// Compiled, never run.

import {
  type Bitmask,
  blend,
  compare,
  deinterleave,
  filter,
  nonzero,
  popcount,
  rotateLeft,
  select,
  shuffle2,
  type TypedArray,
  unpackMask,
  where,
} from 'lanewise';
import { expectTypeOf } from 'vitest';

declare const mask: Uint8Array;
declare const f16: Float16Array;
declare const f32: Float32Array;
declare const i32: Int32Array;
declare const shared: Float32Array<SharedArrayBuffer>;
declare const buffer: Buffer;
declare const clamped: Uint8ClampedArray;

expectTypeOf(where(mask, f32, 0)).toEqualTypeOf<Float32Array<ArrayBuffer>>();
expectTypeOf(where(mask, 0, f16)).toEqualTypeOf<Float16Array<ArrayBuffer>>();
expectTypeOf(where(mask, shared, f32)).toEqualTypeOf<Float32Array<ArrayBuffer>>();
expectTypeOf(where(mask, f32, 0, { out: shared })).toEqualTypeOf<Float32Array<SharedArrayBuffer>>();
expectTypeOf(where(mask, buffer, clamped)).toEqualTypeOf<Buffer<ArrayBuffer>>();
expectTypeOf(where(mask, 1, 0)).toEqualTypeOf<Float64Array<ArrayBuffer>>();
expectTypeOf(where(mask, 1n, 0n)).toEqualTypeOf<BigInt64Array<ArrayBuffer>>();
expectTypeOf(where(mask, 1, 0, { out: i32 })).toEqualTypeOf<Int32Array>();
expectTypeOf(blend(0, i32, 1, { lanes: 2 })).toEqualTypeOf<Int32Array<ArrayBuffer>>();
expectTypeOf(compare(f32, '<', 1n)).toEqualTypeOf<Bitmask>();
expectTypeOf(compare(f32, '<', shared, { out: mask })).toEqualTypeOf<Uint8Array>();
expectTypeOf(unpackMask(mask)).toEqualTypeOf<Uint8Array<ArrayBuffer>>();
expectTypeOf(filter(buffer, mask)).toEqualTypeOf<Buffer<ArrayBuffer>>();
expectTypeOf(nonzero(mask)).toEqualTypeOf<Uint32Array<ArrayBuffer>>();
expectTypeOf(deinterleave(f32, 2)).toEqualTypeOf<Float32Array<ArrayBuffer>[]>();

export const generic = <T extends TypedArray>(x: T, y: T, out: T) => where(mask, x, y, { out });

// @ts-expect-error: two element types
where(mask, f32, i32);
// @ts-expect-error: out has another type
where(mask, f32, 0, { out: i32 });
// @ts-expect-error: out in the options' place
where(mask, f32, 0, f32);
// @ts-expect-error: a plain array as data
where(mask, [1], 0);
// @ts-expect-error: two element types
shuffle2(i32, f32, [0]);
// @ts-expect-error: no such rule
select(i32, i32, i32, { rule: 'sign' });
// @ts-expect-error: floats do not rotate
rotateLeft(f32, 1);
// @ts-expect-error: floats have no bit functions
popcount(f32);
// @ts-expect-error: no such operator
compare(f32, '===', 1);
