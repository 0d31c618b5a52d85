import type { Bitmask, TypedArray, TypeName } from '../../types';
import { FlatKernel } from './kernel';
import { kernelFor } from './readings';
import type {
  ArgumentsFor,
  FormulaFunction,
  Kernel,
  KernelResult,
  KernelValue,
  TextKernel,
  VectorizeOptions,
} from './types';

/**
 * Compiles a function of numbers into a kernel over arrays. The kernel gives the bits that a loop over the function
 * would, but for a NaN's payload, the last bits of `Math.exp` and its kin, and the order of a sum.
 *
 * The function is parsed and never run, so it may use operators, `Math`, variables, functions, branches and loops,
 * and from outside only what the option `uses` lists.
 *
 * @throws TypeError for anything else, showing the spot.
 * @example
 * const ndvi = vectorize((nir, red) => (nir + red === 0 ? -1 : (nir - red) / (nir + red)), { type: 'float32' });
 * ndvi(nirBand, redBand);
 */
export function vectorize<F extends FormulaFunction, Name extends TypeName | undefined = undefined>(
  formula: F,
  options?: VectorizeOptions<Name>,
): Kernel<ArgumentsFor<Parameters<F>>, KernelResult<ReturnType<F>, Name>, KernelValue<ReturnType<F>>>;
/** The same, from the function's source text. */
export function vectorize<Name extends TypeName | undefined = undefined>(
  formula: string | FormulaFunction,
  options?: VectorizeOptions<Name>,
): TextKernel<Name extends TypeName ? KernelResult<number, Name> : TypedArray | Bitmask>;
export function vectorize(source: FormulaFunction | string, options?: VectorizeOptions): unknown {
  return kernelFor(source, options, {}, (definition) => new FlatKernel(definition));
}
