// Compiles a definition for one mix of types.

import { readStoring } from '../../checks/stored';
import type { Stored, Storing } from '../../elements/stored';
import type { Compiled, CompiledReduction } from '../../formula/compile';
import type { Input } from '../../formula/inputs';
import { tablesAmong } from '../../launch/bound';
import type { Cache } from '../../launch/cache';
import { Variants } from '../../launch/variants';
import type { Request } from '../../reduce/request';
import { compiler } from '../internal/compiler';
import type { Matrix } from '../reduce/axes';
import { compileReducer } from '../reduce/programs';
import { inputsOf, readArguments } from './arguments';
import type { Definition } from './definition';
import type { Parameter } from './parameters';

export function compileStorer(
  fn: string,
  { formula, precision, storeOptions, shape }: Definition,
  inputs: readonly Input[],
  type: Stored | 'bits' | undefined,
  isMasked = false,
): Variants<Compiled> {
  const storingFor = (stored: Stored): Storing => readStoring(fn, stored, storeOptions);
  return new Variants(
    formula,
    inputs,
    (variant) =>
      compiler().compile({ formula, inputs, precision, isMasked }, variant, {
        fn,
        type,
        isPlanar: shape.isPlanar,
        storingFor,
      }),
    true,
  );
}

/** Compiles it once, and keeps it among `programs`, which are those for the call's kinds of arguments. */
export function reducerFor(
  definition: Definition,
  request: Request,
  parameters: readonly Parameter[],
  programs: Cache<Variants<CompiledReduction>>,
): Variants<CompiledReduction> {
  return (
    programs.get(request.key) ??
    programs.add(request.key, compileReducer(definition, inputsOf(parameters, programs.kinds), request))
  );
}

/** The formula's values for one call. `cache` has its programs. */
export function matrixOfFormula(
  fn: string,
  definition: Definition,
  parameters: readonly Parameter[],
  values: readonly unknown[],
  cache: Cache<Variants<CompiledReduction>>,
): Matrix {
  const { items, columns, programs } = readArguments(fn, parameters, values, cache);
  const programFor = (request: Request): CompiledReduction =>
    reducerFor(definition, request, parameters, programs).programFor(values);
  return { items, columns, tables: tablesAmong(values), programFor };
}
