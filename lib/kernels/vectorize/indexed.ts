import { loopsAmong } from '../../formula/formula';
import type { Bitmask, Scalar, TypedArray, TypeName } from '../../types';
import { FlatKernel } from './kernel';
import { kernelFor } from './readings';
import { SummingKernel } from './summing';
import type { FormulaFunction, Kernel, KernelResult, KernelValue, TextKernel, VectorizeOptions } from './types';

/** Annotates a table of any class in a formula. `Table<bigint>` is one of 64-bit integers. */
export type Table<Entry extends Scalar = number> = ArrayLike<Entry> & Iterable<Entry>;

/** The options of {@link indexed}. */
export type IndexedOptions<Name extends TypeName | undefined> = Omit<
  VectorizeOptions<Name>,
  'components' | 'precision'
>;

type Shape = readonly number[];
type ShapeFor<Index> = 0 extends 1 & Index ? number | Shape : Index extends Shape ? Shape : number;

/** What a kernel takes for a formula with the parameters `P`: a count or a shape, and then what the formula does. */
export type IndexedArguments<P extends readonly unknown[]> = {
  [Position in keyof P]: Position extends '0' ? ShapeFor<P[Position]> : P[Position];
};

/**
 * Compiles the body of a loop that needs its index. The kernel takes a count, or a shape of up to four counts, and
 * the formula gets the index, or a pattern of indices in row-major order. Every other array is a table.
 *
 * @example
 * const smooth = indexed((i, x) => ((x[i - 1] ?? 0) + x[i] + (x[i + 1] ?? 0)) / 3, { type: 'float32' });
 * smooth(signal.length, signal);
 */
export function indexed<F extends FormulaFunction, Name extends TypeName | undefined = undefined>(
  formula: F,
  options?: IndexedOptions<Name>,
): Kernel<IndexedArguments<Parameters<F>>, KernelResult<ReturnType<F>, Name>, KernelValue<ReturnType<F>>>;
/** The same, from the function's source text. */
export function indexed<Name extends TypeName | undefined = undefined>(
  formula: string | FormulaFunction,
  options?: IndexedOptions<Name>,
): TextKernel<Name extends TypeName ? KernelResult<number, Name> : TypedArray | Bitmask>;
export function indexed(source: FormulaFunction | string, options?: VectorizeOptions): unknown {
  return kernelFor(source, options, { isIndexed: true }, (definition) =>
    loopsAmong(definition.formula.terms).length > 0 ? new SummingKernel(definition) : new FlatKernel(definition),
  );
}
