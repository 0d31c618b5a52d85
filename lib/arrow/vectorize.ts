import type { Bool, DataType, FixedSizeList, Float64, Int64, Uint64, Vector } from 'apache-arrow';
import { typeError } from '../errors';
import { LITERAL } from '../formula/formula';
import { optionsAmong } from '../kernels/vectorize/arguments';
import type { Definition } from '../kernels/vectorize/definition';
import { kernelFor, type Methods, type Outside } from '../kernels/vectorize/readings';
import type { ByResults, Extremes, FormulaFunction, KernelValue, VectorizeOptions } from '../kernels/vectorize/types';
import { explain } from '../run';
import type { Scalar } from '../types';
import { type BatchJob, Planner } from './formula/batches';
import { type CheckedArgument, readOperand } from './formula/operands';
import { requireOnlyCompared } from './formula/plan';
import { OPTIONS, reduce } from './formula/reduce';
import { type ArrowTypeName, type ArrowTypeOf, arrowTypeOf } from './formula/results';
import { store, storerFor } from './formula/store';
import type { Grouping } from './group-by';
import { arrow } from './layout/library';
import type { ArrowReduceOptions, OptionsBy, ResultBy } from './reduce';
import type { ArrowScalar } from './scalars';
import { isTemporal } from './time';
import { isTable, isVector } from './vectors';

/** The options of {@link vectorize}. */
export interface ArrowVectorizeOptions<Name extends ArrowTypeName | DataType | undefined>
  extends Omit<VectorizeOptions, 'planar' | 'type'> {
  /** What results are stored in: a name, or Arrow's own type for numbers, dates, timestamps, times or durations. */
  readonly type?: Name;
}

/** The options of a reduction of each row of a `FixedSizeList`. */
export interface ArrowAxisOptions extends ArrowReduceOptions {
  readonly axis: 1;
}

/** Of all rows it gives `One`, or `Several` for several results. By groups or along axis 1 it gives a vector of `Item`, or of lists of those. */
type Reduction<Args extends readonly unknown[], Value, One, Several, Item extends DataType = Float64> = ((
  ...args: [...Args, options: ArrowAxisOptions]
) => Vector<ByResults<Value, Item, FixedSizeList<Item>>>) &
  (<By extends Grouping | undefined = undefined>(
    ...args: [...Args, options?: OptionsBy<By>]
  ) => ResultBy<By, Vector<ByResults<Value, Item, FixedSizeList<Item>>>, ByResults<Value, One, Several>>);

type ExactType<Value> = [Value] extends [number | number[]] ? Float64 : Float64 | Int64 | Uint64;

/** A formula, compiled. Its reductions skip the rows that would be null, and give null if none is left. */
export interface ArrowKernel<Args extends readonly unknown[], T extends DataType, Value = number> {
  (...args: Args): Vector<T>;
  /** The program that these arguments would run, and how it would run. The text may change in any release. */
  explain(...args: Args): string;
  sum: Reduction<Args, Value, Value, Float64Array, ExactType<Value>>;
  mean: Reduction<Args, Value, number, Float64Array>;
  min: Reduction<Args, Value, Value, Extremes<Value>, ExactType<Value>>;
  max: Reduction<Args, Value, Value, Extremes<Value>, ExactType<Value>>;
  argmin: Reduction<Args, Value, number, Float64Array>;
  argmax: Reduction<Args, Value, number, Float64Array>;
}

/** A vector or a scalar for each parameter, and a table for an object pattern. */
type ArgumentsFor<P extends readonly unknown[]> = { [Index in keyof P]: ArrowScalar };

type ItemType<R, Name> = Name extends ArrowTypeName
  ? ArrowTypeOf<Name>
  : Name extends DataType
    ? Name
    : KernelValue<R> extends bigint
      ? Int64 | Uint64
      : Float64;

type ResultType<R, Name> = 0 extends 1 & R
  ? ItemType<R, Name>
  : [R] extends [readonly (infer Item)[]]
    ? FixedSizeList<ItemType<Item, Name>>
    : [R, Name] extends [boolean | null, undefined]
      ? Bool
      : ItemType<R, Name>;

const KERNEL_OPTIONS = [...OPTIONS, 'axis'];

const hasColumns = (value: unknown): boolean => isTable(value) || isVector(value);

/** The options with a name for their `type`, and that type itself if it is a time. */
function readOwnType(
  options: ArrowVectorizeOptions<ArrowTypeName | DataType | undefined> | undefined,
): [VectorizeOptions | undefined, DataType?] {
  const type = options?.type as DataType | undefined;
  if (type?.typeId === undefined) return [options as VectorizeOptions];
  if (!isTemporal(type)) return [{ ...options, type: `${type}`.toLowerCase() as ArrowTypeName }];
  if (options?.rounding !== undefined || options?.saturate)
    throw typeError(
      'vectorize',
      `rounding and saturate are for integer types, but the result is ${type}; round in the formula`,
    );
  return [{ ...options, type: type.ArrayType === Int32Array ? 'int32' : 'int64' }, type];
}

function methodsFor(definition: Definition, time: DataType | undefined): Methods {
  const { formula, parameters, named } = definition;
  if (named) arrowTypeOf('vectorize', arrow, named);
  requireOnlyCompared(formula, (source) => formula.sources[source].parameter === LITERAL);
  const planner = new Planner(definition);
  const operandsIn = (fn: string, args: readonly unknown[], outside?: Outside): CheckedArgument[] =>
    parameters.map((each) => readOperand(fn, each, args, outside));
  const jobFor = (fn: string, args: readonly unknown[], outside?: Outside): BatchJob => {
    optionsAmong(fn, args, formula.parameters, []);
    return planner.jobFor(fn, operandsIn(fn, args, outside), 'value', undefined, time);
  };
  return {
    store: (args, outside) => store(jobFor('vectorize', args, outside)),
    explain: (args, outside) => explain(storerFor(jobFor('explain', args, outside)).program),
    reduce(name, args, outside) {
      const given = optionsAmong(name, args, formula.parameters, KERNEL_OPTIONS);
      return reduce(name, planner, operandsIn(name, args, outside), given);
    },
  };
}

/**
 * Compiles a function of numbers into a kernel over vectors and scalars. An object pattern takes a table or a batch.
 *
 * Nulls flow as in SQL: arithmetic on one is null, `true || null` is true, and `??` replaces one. Strings can be compared, and nothing else.
 *
 * @example
 * const lateMiles = vectorize(({ origin, delay, distance }) => (origin === 'SFO' && delay > 60 ? distance : 0));
 * lateMiles.sum(flights);
 */
export function vectorize<
  F extends FormulaFunction<null>,
  Name extends ArrowTypeName | DataType | undefined = undefined,
>(
  formula: F,
  options?: ArrowVectorizeOptions<Name>,
): ArrowKernel<ArgumentsFor<Parameters<F>>, ResultType<ReturnType<F>, Name>, KernelValue<ReturnType<F>>>;
/** The same, from the function's source text. */
export function vectorize(
  formula: string | FormulaFunction<null>,
  options?: ArrowVectorizeOptions<ArrowTypeName | DataType | undefined>,
): ArrowKernel<ArrowScalar[], DataType, Scalar>;
export function vectorize(
  source: FormulaFunction<null> | string,
  given?: ArrowVectorizeOptions<ArrowTypeName | DataType | undefined>,
): unknown {
  const [options, time] = readOwnType(given);
  return kernelFor(
    source as FormulaFunction | string,
    options,
    { isOfBackend: true, isOfArrow: true, hasColumns },
    (definition) => methodsFor(definition, time),
  );
}
