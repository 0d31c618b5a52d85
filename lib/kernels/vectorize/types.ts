// What TypeScript infers about a kernel from its formula and its options.

import type {
  ArraysByType,
  Bitmask,
  OutOptions,
  ReduceOptions,
  Scalar,
  StoreOptions,
  TypedArray,
  TypeName,
} from '../../types';

/** A function of numbers. A parameter without a type can be a number, an array pattern or an object pattern. */
// biome-ignore lint/suspicious/noExplicitAny: no other type lets all three go without an annotation.
export type FormulaFunction = (...values: any[]) => Scalar | boolean | readonly (Scalar | boolean)[];

/** The options of {@link vectorize}. */
export interface VectorizeOptions<Name extends TypeName | undefined = TypeName | undefined> extends StoreOptions {
  /** What results are stored in, unless a call has `out`. The default is `'float64'`. */
  readonly type?: Name;
  /** Under `'float32'`, every argument, literal and result of an operation is rounded as by `Math.fround`. */
  readonly precision?: 'float32' | 'float64' | undefined;
  /** How many components an item has: one number for every array pattern, or one for each parameter. */
  readonly components?: number | readonly number[] | undefined;
  /** Stores the components of a result as planes back to back, instead of interleaved. */
  readonly planar?: boolean | undefined;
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
        ? TypedArray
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
export type KernelValue<R> = IsAny<R> extends true ? number : [Extract<R, bigint>] extends [never] ? number : bigint;

/** Each reduces the values of a formula with one result as the function of that name does, and stores none. True is 1. */
export interface Reductions<Args extends readonly unknown[], Value> {
  sum(...args: [...Args, options?: ReduceOptions]): Value;
  mean(...args: [...Args, options?: ReduceOptions]): number;
  min(...args: [...Args, options?: ReduceOptions]): Value | undefined;
  max(...args: [...Args, options?: ReduceOptions]): Value | undefined;
  argmin(...args: [...Args, options?: ReduceOptions]): number;
  argmax(...args: [...Args, options?: ReduceOptions]): number;
}

/** A formula, compiled. It takes an argument for each of the formula's parameters, and makes one pass over them. */
export interface Kernel<Args extends readonly unknown[], Result, Value = number> extends Reductions<Args, Value> {
  <O extends KernelOut = undefined>(...args: [...Args, options?: OutOptions<O>]): O extends object ? O : Result;
}

/** The same for a formula that is given as text, of which TypeScript knows nothing. */
export interface TextKernel<Result, Value = Scalar> extends Reductions<(Operand | object)[], Value> {
  <O extends Exclude<KernelOut, undefined>>(...args: [...(Operand | object)[], options: { readonly out: O }]): O;
  (...args: (Operand | object)[]): Result;
}
