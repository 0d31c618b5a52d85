import type { Bool, DataType, FixedSizeList, Float64, Int64, Uint64, Vector } from 'apache-arrow';
import { LITERAL } from '../formula/formula';
import { REDUCE_OPTIONS } from '../kernels/internal/reduction';
import { optionsAmong } from '../kernels/vectorize/arguments';
import { define, withReductions } from '../kernels/vectorize/definition';
import type { FormulaFunction, KernelValue, VectorizeOptions } from '../kernels/vectorize/types';
import type { Scalar } from '../types';
import { type Operand, readOperand } from './formula/operands';
import { requireOnlyCompared } from './formula/plan';
import { type ArrowTypeName, type ArrowTypeOf, arrowTypeOf } from './formula/results';
import { Runner } from './formula/runner';
import { arrow } from './layout/library';
import type { ArrowReduceOptions } from './reduce';
import type { ArrowScalar } from './scalars';

/** The options of {@link vectorize}. */
export type ArrowVectorizeOptions<Name extends ArrowTypeName | undefined> = Omit<VectorizeOptions<Name>, 'planar'>;

/** A formula, compiled. Its reductions skip the rows that would be null, and give null if none is left. */
export interface ArrowKernel<Args extends readonly unknown[], T extends DataType, Value = number> {
  (...args: Args): Vector<T>;
  sum(...args: [...Args, options?: ArrowReduceOptions]): Value | null;
  mean(...args: [...Args, options?: ArrowReduceOptions]): number | null;
  min(...args: [...Args, options?: ArrowReduceOptions]): Value | null;
  max(...args: [...Args, options?: ArrowReduceOptions]): Value | null;
  argmin(...args: [...Args, options?: ArrowReduceOptions]): number | null;
  argmax(...args: [...Args, options?: ArrowReduceOptions]): number | null;
}

/** A vector or a scalar for each parameter, and a table for an object pattern. */
type ArgumentsFor<P extends readonly unknown[]> = { [Index in keyof P]: ArrowScalar };

type ItemType<R, Name> = Name extends ArrowTypeName
  ? ArrowTypeOf<Name>
  : KernelValue<R> extends bigint
    ? Int64 | Uint64
    : Float64;

type ResultType<R, Name> = 0 extends 1 & R
  ? ItemType<R, Name>
  : [R] extends [readonly (infer Item)[]]
    ? FixedSizeList<ItemType<Item, Name>>
    : [R, Name] extends [boolean, undefined]
      ? Bool
      : ItemType<R, Name>;

/**
 * Compiles a function of numbers into a kernel over vectors and scalars. An object pattern takes a table or a batch.
 *
 * A result is null wherever a column that the formula reads is null. Strings can be compared, and nothing else.
 *
 * @example
 * const lateMiles = vectorize(({ origin, delay, distance }) => (origin === 'SFO' && delay > 60 ? distance : 0));
 * lateMiles.sum(flights);
 */
export function vectorize<F extends FormulaFunction, Name extends ArrowTypeName | undefined = undefined>(
  formula: F,
  options?: ArrowVectorizeOptions<Name>,
): ArrowKernel<ArgumentsFor<Parameters<F>>, ResultType<ReturnType<F>, Name>, KernelValue<ReturnType<F>>>;
/** The same, from the function's source text. */
export function vectorize(
  formula: string,
  options?: ArrowVectorizeOptions<ArrowTypeName | undefined>,
): ArrowKernel<ArrowScalar[], DataType, Scalar>;
export function vectorize(source: FormulaFunction | string, options?: VectorizeOptions): unknown {
  const definition = define(source, options, { hasPlanes: false, allowsStrings: true });
  const { formula, named } = definition;
  if (named) arrowTypeOf('vectorize', arrow, named);
  requireOnlyCompared(formula, (source) => formula.sources[source].parameter === LITERAL);
  const runner = new Runner(definition);
  const operandsIn = (fn: string, args: unknown[]): Operand[] =>
    formula.sources.map((each) => readOperand(fn, each, args));

  function kernel(...args: unknown[]): Vector {
    optionsAmong('vectorize', args, formula.parameters, []);
    return runner.store('vectorize', operandsIn('vectorize', args));
  }
  return withReductions(definition, kernel, (name) => (...args) => {
    const given = optionsAmong<ArrowReduceOptions>(name, args, formula.parameters, REDUCE_OPTIONS);
    return runner.reduce(name, operandsIn(name, args), given);
  });
}
