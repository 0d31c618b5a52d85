/** `Float16Array`, if the program's `lib` has it. */
type HalfArray = typeof globalThis extends { Float16Array: { prototype: infer Instance } } ? Instance : never;

/** The classes that count as one element type. A `Buffer` is a `Uint8Array`. */
export type ByteArray = Uint8Array | Uint8ClampedArray;

/** A typed array of integers, of any width and sign. */
export type IntegerArray =
  ByteArray | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | BigUint64Array | BigInt64Array;

/** A typed array of 64-bit integers. */
export type WideArray = BigInt64Array | BigUint64Array;

/** A typed array of floats. */
export type FloatArray = HalfArray | Float32Array | Float64Array;

/** A typed array of any class. */
export type TypedArray = IntegerArray | FloatArray;

/** Stands in for an array. It must fit an integer type exactly, and is rounded to a float type. */
export type Scalar = number | bigint;

/** Integers, in a typed or a plain array. */
export type Indices = IntegerArray | readonly Scalar[];

/** Packed bits, least significant first, as in Arrow: item `i` is bit `offset + i`. */
export interface Bitmask {
  readonly bits: Uint8Array;
  readonly offset: number;
  readonly length: number;
}

/** One truth value per item. In an array, anything but zero is true. */
export type Mask = Bitmask | Uint8Array | Int8Array | Uint8ClampedArray | readonly (boolean | number)[];

/** An array with the element type of `T`. */
export type Like<T extends TypedArray> = NoInfer<
  T | (T extends ByteArray ? ByteArray : Extract<TypedArray, Pick<T, typeof Symbol.toStringTag>>)
>;

/** The first of `X` and `Y` that is an array, which decides the type of a result. */
export type Leading<X, Y, Otherwise = never> = X extends TypedArray ? X : Y extends TypedArray ? Y : Otherwise;

/** What may stand beside `X`: an array like it or a scalar, or if it is a scalar itself, `T`. */
export type Beside<X, T> = X extends TypedArray ? Like<X> | Scalar : T;

/** What `out` may be, for a result like `T`. */
export type Out<T extends TypedArray> = Like<T> | undefined;

/** The type of `out` if there is one, else a new array of the class of `T`. */
export type Result<T extends TypedArray, O = undefined> = O extends object ? O : ReturnType<T['slice']>;

/** The option that every function with a result takes. */
export interface OutOptions<O> {
  /** Receives the result, and is returned. It may overlap any input. */
  readonly out?: O;
}

/** The options of a function that moves whole items. */
export interface ItemOptions<O> extends OutOptions<O> {
  /** Adjacent elements that make one item: 2 for complex numbers, 3 for RGB. The default is 1. */
  readonly components?: number | undefined;
}

/** What `out` may be, for a result that is a mask: a byte per item, or bits at any offset. */
export type MaskOut = Bitmask | Uint8Array | Int8Array | Uint8ClampedArray | undefined;

/** The type of `out` if there is one, else `Default`. */
export type MaskResult<O, Default = Bitmask> = O extends object ? O : Default;

/** A comparison, as JavaScript writes it. */
export type Operator = '<' | '<=' | '>' | '>=' | '==' | '!=';

/** The class that holds each type. Half floats are stored as their bits, and `int24` as three little-endian bytes each. */
export interface ArraysByType {
  int8: Int8Array<ArrayBuffer>;
  uint8: Uint8Array<ArrayBuffer>;
  uint8clamped: Uint8ClampedArray<ArrayBuffer>;
  int16: Int16Array<ArrayBuffer>;
  uint16: Uint16Array<ArrayBuffer>;
  int24: Uint8Array<ArrayBuffer>;
  int32: Int32Array<ArrayBuffer>;
  uint32: Uint32Array<ArrayBuffer>;
  int64: BigInt64Array<ArrayBuffer>;
  uint64: BigUint64Array<ArrayBuffer>;
  float16: Uint16Array<ArrayBuffer>;
  bfloat16: Uint16Array<ArrayBuffer>;
  float32: Float32Array<ArrayBuffer>;
  float64: Float64Array<ArrayBuffer>;
}

/** The name of a type that values can be stored in. */
export type TypeName = keyof ArraysByType;

/** An array that can hold values of the type `Name`. */
export type Holder<Name extends TypeName> =
  Like<ArraysByType[Name]> | (Name extends 'float16' ? HalfArray : Name extends 'uint8clamped' ? Int8Array : never);

/** How a fraction is dropped. `'nearest'` takes a tie to the even neighbour. */
export type Rounding = 'trunc' | 'nearest' | 'floor' | 'ceil';

/** What changes how a number is stored in an integer type. Either is an error for a float type. */
export interface StoreOptions {
  /** The default is `'trunc'`, or for `'uint8clamped'`, `'nearest'`. */
  readonly rounding?: Rounding | undefined;
  /** Clamps to the type's range instead of wrapping around. NaN is 0 either way. */
  readonly saturate?: boolean | undefined;
}

/** The options of every reduction. */
export interface ReduceOptions {
  /** Only the items of its true entries count. */
  readonly mask?: Mask | undefined;
  /** Leaves NaNs out. Otherwise one makes a value NaN, and a position its own. */
  readonly skipNaN?: boolean | undefined;
}

/** The value of an element of `T`. */
export type ValueOf<T extends TypedArray> = T extends BigInt64Array | BigUint64Array ? bigint : number;
