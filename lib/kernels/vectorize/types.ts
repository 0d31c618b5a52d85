// What TypeScript infers about a kernel from its formula and its options.

import type { ArraysByType, Bitmask, OutOptions, Scalar, StoreOptions, TypedArray, TypeName } from '../../types';
import type { AxisOptions, BincountOptions, EitherOptions, FlatOptions, GroupOptions } from '../reduce/options';

/** A function of numbers. A parameter without a type can be a number, an array pattern or an object pattern. */
// biome-ignore lint/suspicious/noExplicitAny: no other type lets all three go without an annotation.
export type FormulaFunction<Other = never> = (...values: any[]) => Outcome | Other | readonly (Outcome | Other)[];

/** Undefined is stored and reduced as NaN. */
type Outcome = Scalar | boolean | undefined;

/** The options of {@link vectorize}. */
export interface VectorizeOptions<Name extends TypeName | undefined = TypeName | undefined> extends StoreOptions {
  /** What results are stored in, which an `out` must then hold. The default is the type of `out`, or else `'float64'`. */
  readonly type?: Name;
  /** Under `'float32'`, every argument, literal and result of an operation is rounded as by `Math.fround`. */
  readonly precision?: 'float32' | 'float64' | undefined;
  /** How many components an item has: one number for every array pattern, or one for each parameter. */
  readonly components?: number | readonly number[] | undefined;
  /**
   * The type of an array whose class does not say it: `'float16'` or `'bfloat16'`, or for bytes any type, little-endian. It is one name
   * for all arrays, or a list with an entry for each parameter.
   */
  readonly from?: TypeName | readonly (TypeName | undefined)[] | undefined;
  /** Stores the components of a result as planes back to back, instead of interleaved. */
  readonly planar?: boolean | undefined;
  /** The scalars, tables, objects and functions that come from outside, as in `() => [gain, table]`. */
  readonly uses?: (() => readonly unknown[]) | undefined;
}

/** What stands for a plain parameter: an array, a mask of booleans, or one value for every item. */
export type Operand = TypedArray | Bitmask | Scalar | boolean;

type IsAny<T> = 0 extends 1 & T ? true : false;

/** What a kernel takes for a parameter of type `P`. */
export type ArgumentFor<P> =
  IsAny<P> extends true
    ? Operand | object
    : P extends Scalar | boolean
      ? Operand
      : P extends readonly unknown[]
        ? TypedArray | readonly number[]
        : { readonly [Key in keyof P]: ArgumentFor<P[Key]> };

/** What a kernel takes for a formula with the parameters `P`. */
export type ArgumentsFor<P extends readonly unknown[]> = { [Index in keyof P]: ArgumentFor<P[Index]> };

/** What a kernel's `out` may be. A list is of planes. */
export type KernelOut = TypedArray | Bitmask | readonly TypedArray[] | undefined;

/** What a kernel gives without `out`, if its formula returns `R`. */
export type KernelResult<R, Name> = Name extends TypeName
  ? ArraysByType[Name]
  : IsAny<R> extends true
    ? ArraysByType['float64']
    : [R] extends [boolean]
      ? Bitmask
      : [Extract<R, bigint>] extends [never]
        ? ArraysByType['float64']
        : ArraysByType['int64' | 'uint64'];

/** What the reductions of a formula that returns `R` give. */
export type KernelValue<R> =
  IsAny<R> extends true
    ? number
    : [R] extends [readonly (infer Item)[]]
      ? KernelValue<Item>[]
      : [Extract<R, bigint>] extends [never]
        ? number
        : bigint;

type Doubles = ArraysByType['float64'];

/** The array that holds extremes of `Value`. */
export type Extremes<Value> = [Value] extends [number | number[]]
  ? Doubles
  : ArraysByType['int64' | 'uint64'] | ([Value] extends [bigint] ? never : Doubles);

/** `One`, or `Several` if the formula has several results. */
export type ByResults<Value, One, Several> = [Value] extends [readonly unknown[]] ? Several : One;

/** One of a kernel's reductions, which gives `Flat` for all items, `Along` along an axis and `Grouped` by groups. */
export interface Reduction<Args extends readonly unknown[], Flat, Along, Grouped = Along> {
  (...args: [...Args, options?: FlatOptions & { readonly out?: undefined }]): Flat;
  <O extends TypedArray | undefined = undefined>(
    ...args: [...Args, options: AxisOptions<O>]
  ): O extends object ? O : Along;
  <O extends TypedArray | undefined = undefined>(
    ...args: [...Args, options: GroupOptions<O>]
  ): O extends object ? O : Grouped;
  <O extends TypedArray>(...args: [...Args, options: FlatOptions & { readonly out: O }]): O;
  (...args: [...Args, options: EitherOptions<TypedArray, TypedArray, TypedArray>]): Flat | TypedArray;
}

type Positions<Args extends readonly unknown[], Value> = Reduction<
  Args,
  ByResults<Value, number, Doubles>,
  ByResults<Value, ArraysByType['uint32'], Doubles>,
  Doubles
>;

/** Each reduces the formula's values as the function of that name does, and stores none. True is 1. */
export interface Reductions<Args extends readonly unknown[], Value> {
  sum: Reduction<Args, ByResults<Value, Value, Doubles>, Doubles>;
  mean: Reduction<Args, ByResults<Value, number, Doubles>, Doubles>;
  min: Reduction<Args, ByResults<Value, Value | undefined, Extremes<Value>>, Extremes<Value>>;
  max: Reduction<Args, ByResults<Value, Value | undefined, Extremes<Value>>, Extremes<Value>>;
  argmin: Positions<Args, Value>;
  argmax: Positions<Args, Value>;
  /** Each of several results is counted. */
  bincount<O extends Uint32Array | undefined = undefined>(
    ...args: [...Args, options: BincountOptions<O>]
  ): O extends object ? O : ArraysByType['uint32'];
}

/** A formula, compiled. It takes an argument for each of the formula's parameters, and makes one pass over them. */
export interface Kernel<Args extends readonly unknown[], Result, Value = number> extends Reductions<Args, Value> {
  // Without this one, a call that is another's argument would infer `out` from that parameter.
  (...args: Args): Result;
  <O extends KernelOut = undefined>(...args: [...Args, options?: OutOptions<O>]): O extends object ? O : Result;
  /** The program that these arguments would run, and how it would run. The text may change in any release. */
  explain(...args: [...Args, options?: OutOptions<KernelOut>]): string;
}

/** The same for a formula that is given as text, of which TypeScript knows nothing. */
export interface TextKernel<Result, Value = Scalar> extends Reductions<(Operand | object)[], Value> {
  <O extends Exclude<KernelOut, undefined>>(...args: [...(Operand | object)[], options: { readonly out: O }]): O;
  (...args: (Operand | object)[]): Result;
  explain(...args: (Operand | object)[]): string;
}
