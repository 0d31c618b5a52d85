// A formula with its options read, from which the flat kernel and those of the backends compile their programs.

import { readChoice, readFlag, readKnownOptions } from '../../checks/options';
import { readStoreOptions, readStoring, readType } from '../../checks/stored';
import type { Stored } from '../../elements/stored';
import { typeError, wrongKind } from '../../errors';
import type { Compiled, CompiledReduction } from '../../formula/compile';
import type { Formula } from '../../formula/formula';
import type { Precision } from '../../formula/lower/functions';
import type { Input } from '../../formula/lower/loads';
import type { ReductionName } from '../../formula/lower/reductions';
import type { StoreOptions } from '../../types';
import { compiler, parser } from '../internal/compiler';
import { REDUCTIONS, type Request } from '../internal/reduction';
import type { Shape } from './destination';
import { type Parameter, readParameters } from './parameters';
import type { VectorizeOptions } from './types';

export interface Definition {
  readonly formula: Formula;
  readonly parameters: readonly Parameter[];
  readonly precision: Precision;
  readonly named: Stored | undefined;
  readonly storeOptions: StoreOptions;
  readonly shape: Shape;
}

const OPTIONS = ['type', 'precision', 'components', 'planar', 'rounding', 'saturate'];
const PRECISIONS = ['float64', 'float32'] as const;

export function define(
  source: unknown,
  options: VectorizeOptions | undefined,
  { hasPlanes = true, allowsStrings = false } = {},
): Definition {
  const known = OPTIONS.filter((option) => hasPlanes || option !== 'planar');
  const given = readKnownOptions('vectorize', options, known);
  const { type, precision: precisionName = 'float64' } = given;
  const named = type === undefined ? undefined : readType('vectorize', 'type', type);
  const precision = PRECISIONS[readChoice('vectorize', 'precision', precisionName, PRECISIONS)];
  const storeOptions = readStoreOptions('vectorize', given.rounding, given.saturate);
  if (named) readStoring('vectorize', named, storeOptions);
  if (typeof source !== 'function' && typeof source !== 'string')
    throw wrongKind('vectorize', 'formula', 'a function or its source text', source);
  const text = typeof source === 'string' ? source : Function.prototype.toString.call(source);
  const formula = parser().parseFormula(text, allowsStrings);
  const parameters = readParameters(formula, given.components);
  const shape = { components: formula.results.length, isPlanar: readFlag('vectorize', 'planar', given.planar) };
  return { formula, parameters, precision, named, storeOptions, shape };
}

/** That of a formula of the library's own, with one result and no options. */
export function definitionOf(formula: Formula): Definition {
  const [parameters, shape] = [readParameters(formula, undefined), { components: 1, isPlanar: false }];
  return { formula, parameters, precision: 'float64', named: undefined, storeOptions: {}, shape };
}

export function compileStorer(
  fn: string,
  { formula, precision, storeOptions, shape }: Definition,
  inputs: readonly Input[],
  type: Stored | 'bits' | undefined,
): Compiled {
  return compiler().compile(
    { formula, inputs, precision },
    { fn, type, isPlanar: shape.isPlanar, storingFor: (stored) => readStoring(fn, stored, storeOptions) },
  );
}

export function compileReducer(
  { formula, precision }: Pick<Definition, 'formula' | 'precision'>,
  inputs: readonly Input[],
  request: Request,
): CompiledReduction {
  return compiler().compileReduction({ formula, inputs: [...inputs, ...request.inputs], precision }, request);
}

/** Gives `kernel` the six methods. */
export function withReductions(
  { shape }: Definition,
  kernel: object,
  methodFor: (name: ReductionName) => (...args: unknown[]) => unknown,
): unknown {
  const refusalFor = (name: ReductionName) => (): never => {
    throw typeError(name, `the formula must have one result, but it has ${shape.components}`);
  };
  const methods = REDUCTIONS.map((name) => [name, (shape.components > 1 ? refusalFor : methodFor)(name)]);
  return Object.assign(kernel, Object.fromEntries(methods));
}
