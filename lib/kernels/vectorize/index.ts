import { readChoice, readFlag, readKnownOptions } from '../../checks/options';
import { readStoreOptions, readStoring, readType } from '../../checks/stored';
import type { Stored } from '../../elements/stored';
import { typeError, wrongKind } from '../../errors';
import type { Compiled } from '../../formula/compile';
import type { Bitmask, OutOptions, TypedArray, TypeName } from '../../types';
import { compiler, evaluate, parser, setScalars } from '../internal/machine';
import { Cache, inputsOf, readArguments, readParameters, unwrap } from './arguments';
import { placeResults, readOutArrays, typeOfOut, unwrapOut } from './destination';
import type { ArgumentsFor, FormulaFunction, Kernel, KernelResult, TextKernel, VectorizeOptions } from './types';

const OPTIONS = ['type', 'precision', 'components', 'planar', 'rounding', 'saturate'];
const CALL_OPTIONS = ['out'];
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
): Kernel<ArgumentsFor<Parameters<F>>, KernelResult<ReturnType<F>, Name>>;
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
  const programs = new Cache<Compiled>();

  return function kernel(...args: unknown[]): unknown {
    const fn = 'vectorize';
    const count = formula.parameters;
    const last = args[count];
    if (
      args.length < count ||
      args.length > count + 1 ||
      (last !== undefined && (typeof last !== 'object' || ArrayBuffer.isView(last)))
    )
      throw typeError(
        fn,
        `the kernel takes ${count} ${count === 1 ? 'argument' : 'arguments'} and then { out }, but it is given ${args.length}`,
      );
    const out = unwrapOut(fn, readKnownOptions(fn, last as OutOptions<unknown>, CALL_OPTIONS).out, shape);
    const { items, kinds, columns, scalars } = readArguments(fn, parameters, unwrap(fn, parameters, args));
    const arrays = readOutArrays(fn, out);
    const wanted = out.mask ? 'bits' : arrays.length > 0 ? typeOfOut(arrays[0], named) : named;

    const variants = programs.branchFor(kinds);
    let program = variants.get(wanted);
    if (!program) {
      const storingFor = (stored: Stored) => readStoring(fn, stored, storeOptions);
      const job = { formula, inputs: inputsOf(parameters, kinds), precision };
      program = compiler().compile(job, { fn, type: wanted, isPlanar: shape.isPlanar, storingFor });
      variants.set(wanted, program);
    }
    const [result, outputs] = placeResults(fn, out, arrays, program.type, items, shape);
    setScalars(program, scalars);
    evaluate(program, items, outputs, columns);
    return result;
  };
}
