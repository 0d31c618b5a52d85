import { readOptions } from '../checks/options';
import {
  ROUNDINGS,
  readHolder,
  readStoreOptions,
  readStoring,
  readType,
  readValues,
  requireValues,
} from '../checks/stored';
import { allocate } from '../elements/allocate';
import { elementsPerValue, type Stored } from '../elements/stored';
import { wrongKind } from '../errors';
import type { Compiled } from '../formula/compile';
import { type Formula, IDENTITY, type Term } from '../formula/formula';
import { Programs } from '../launch/programs';
import type { Variants } from '../launch/variants';
import { evaluate } from '../run';
import type { ArraysByType, Holder, OutOptions, StoreOptions, TypedArray, TypeName } from '../types';

/** The options of {@link convert}. */
export interface ConvertOptions<O> extends StoreOptions, OutOptions<O> {
  /** The type of `x`, where its class does not say: `'float16'` or `'bfloat16'`, or for bytes any type, little-endian. */
  readonly from?: TypeName | undefined;
  /** Multiplies each value. */
  readonly scale?: number | undefined;
  /** Is added to each value, after `scale`. */
  readonly offset?: number | undefined;
}

const OPTIONS = ['from', 'scale', 'offset', 'rounding', 'saturate', 'out'];

/** `Number(x) * scale + offset`, with only the steps that `operators` lists. */
function formulaOf(operators: readonly string[]): Formula {
  const terms = [...IDENTITY.terms];
  const apply = (operator: string, ...args: Term[]): void => {
    terms.push(...args.slice(1), { kind: 'operation', operator, args, at: { start: 0, end: 0 } });
  };
  if (operators.length > 0) apply('Number', terms[0]);
  for (const [i, operator] of operators.entries())
    apply(operator, terms.at(-1) as Term, { kind: 'input', source: i + 1, component: 0 });
  const scalars = operators.map((name, i) => ({ name, parameter: i + 1, keys: [] }));
  const sources = [...IDENTITY.sources, ...scalars];
  return { ...IDENTITY, parameters: sources.length, sources, terms, results: terms.slice(-1) };
}

/** The operators for neither of scale and offset, the first, the second, and both. */
const STEPS = [[], ['*'], ['+'], ['*', '+']];
/** By the steps, and by how values are rounded and saturated. */
const sources: Programs[] = [];

function programsFor(from: Stored, steps: number, type: Stored, storeOptions: StoreOptions): Variants<Compiled> {
  const how = 2 * (1 + ROUNDINGS.indexOf(storeOptions.rounding as never)) + Number(storeOptions.saturate);
  const key = steps + STEPS.length * how;
  sources[key] ??= new Programs({
    formula: formulaOf(STEPS[steps]),
    precision: 'float64',
    storeOptions,
    isPlanar: false,
  });
  let programs = sources[key].after(from);
  for (let i = 0; i < STEPS[steps].length; i++) programs = programs.after('number');
  return programs.storing('convert', type);
}

function isGiven(name: string, value: unknown): boolean {
  if (value !== undefined && typeof value !== 'number') throw wrongKind('convert', name, 'a number', value);
  return value !== undefined;
}

function readSteps(scale: unknown, offset: unknown): number {
  return Number(isGiven('scale', scale)) + 2 * Number(isGiven('offset', offset));
}

/** The formula of a conversion, and the scalars that it takes after `x`. */
export function conversionBy(scale: unknown, offset: unknown): { steps: number; formula: Formula; scalars: unknown[] } {
  const steps = readSteps(scale, offset);
  return { steps, formula: formulaOf(STEPS[steps]), scalars: [scale, offset].filter((step) => step !== undefined) };
}

/**
 * Stores each `x[i] * scale + offset`, computed in float64, in `type`, as assigning to a typed array would.
 *
 * A step that is not asked for is not done. So -0 survives, and a 64-bit integer is rounded once at most.
 *
 * @example
 * convert(pcm, 'float32', { scale: 1 / 32768 });
 * convert(samples, 'int16', { scale: 32768, rounding: 'nearest', saturate: true });
 */
export function convert<Name extends TypeName, O extends Holder<Name> | undefined = undefined>(
  x: TypedArray,
  type: Name,
  options?: ConvertOptions<O>,
): O extends object ? O : ArraysByType[Name] {
  const fn = 'convert';
  const { from, scale, offset, rounding, saturate, out } = readOptions(fn, options, OPTIONS);
  const stored = readType(fn, 'type', type);
  const storeOptions = readStoreOptions(fn, rounding, saturate);
  const storing = readStoring(fn, stored, storeOptions);
  const steps = readSteps(scale, offset);

  const named = from === undefined ? undefined : readType(fn, 'from', from);
  const { type: source, length: items } = readValues(fn, 'x', x, named);
  if (out !== undefined) requireValues(fn, readHolder(fn, 'out', out, storing.type), storing.type, items);

  const program = programsFor(source, steps, stored, storeOptions).programFor([scale, offset]);
  const result = out ?? allocate(storing.type.className, items * elementsPerValue(storing.type));
  evaluate(fn, program, items, 1, 1, [result, storing.type.width, x, source.width]);
  return result as never;
}
