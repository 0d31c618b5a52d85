import { readChoice, readFlag, readKnownOptions } from '../../checks/options';
import { readStoreOptions, readStoring, readType } from '../../checks/stored';
import { wrongKind } from '../../errors';
import type { Bitmask, TypedArray, TypeName } from '../../types';
import { parser } from '../internal/compiler';
import { kernelOf } from './kernel';
import { readParameters } from './parameters';
import type {
  ArgumentsFor,
  FormulaFunction,
  Kernel,
  KernelResult,
  KernelValue,
  TextKernel,
  VectorizeOptions,
} from './types';

const OPTIONS = ['type', 'precision', 'components', 'planar', 'rounding', 'saturate'];
const PRECISIONS = ['float64', 'float32'] as const;

/**
 * Compiles a function of numbers into a kernel over arrays, which gives the bits that a loop over that function would.
 *
 * The function is parsed and never run, so it may use only its parameters, operators, `Math`, variables and `if`.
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
  formula: string,
  options?: VectorizeOptions<Name>,
): TextKernel<Name extends TypeName ? KernelResult<number, Name> : TypedArray | Bitmask>;
export function vectorize(source: FormulaFunction | string, options?: VectorizeOptions): unknown {
  const given = readKnownOptions('vectorize', options, OPTIONS);
  const { type, precision: precisionName = 'float64' } = given;
  const named = type === undefined ? undefined : readType('vectorize', 'type', type);
  const precision = PRECISIONS[readChoice('vectorize', 'precision', precisionName, PRECISIONS)];
  const storeOptions = readStoreOptions('vectorize', given.rounding, given.saturate);
  if (named) readStoring('vectorize', named, storeOptions);
  if (typeof source !== 'function' && typeof source !== 'string')
    throw wrongKind('vectorize', 'formula', 'a function or its source text', source);
  const formula = parser().parseFormula(typeof source === 'string' ? source : Function.prototype.toString.call(source));
  const parameters = readParameters(formula, given.components);
  const shape = { components: formula.results.length, isPlanar: readFlag('vectorize', 'planar', given.planar) };
  return kernelOf({ formula, parameters, precision, named, storeOptions, shape });
}
