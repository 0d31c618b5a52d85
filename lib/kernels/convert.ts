import { readArray } from '../checks/arrays';
import { readOptions } from '../checks/options';
import { ROUNDINGS, readHolder, readStoreOptions, readStoring, readType, requireValues } from '../checks/stored';
import { allocate } from '../elements/allocate';
import { elementsPerValue, type Stored, type Storing, storedIn } from '../elements/stored';
import { wrongKind, wrongLength } from '../errors';
import type { Compiled } from '../formula/compile';
import { type Formula, IDENTITY, type Term } from '../formula/formula';
import { Variants } from '../launch/variants';
import { evaluate } from '../programs';
import type { ArraysByType, Holder, OutOptions, StoreOptions, TypedArray, TypeName } from '../types';
import { compiler } from './internal/compiler';

/** The options of {@link convert}. */
export interface ConvertOptions<O> extends StoreOptions, OutOptions<O> {
  /** The stored form of `x`, where its class does not say: `'float16'`, `'bfloat16'` or `'int24'`. */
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
const programs = new Map<number, Variants<Compiled>>();

function programsFor(from: Stored, steps: number, storing: Storing): Variants<Compiled> {
  const how = 2 * ROUNDINGS.indexOf(storing.rounding) + Number(storing.saturates);
  const key = from.id | (storing.type.id << 4) | (steps << 8) | (how << 10);
  let variants = programs.get(key);
  if (!variants) {
    const inputs = [{ type: from, components: 1 }, ...STEPS[steps].map(() => 'number' as const)];
    const job = { formula: formulaOf(STEPS[steps]), inputs, precision: 'float64' } as const;
    const destination = { fn: 'convert', type: storing.type, isPlanar: false, storingFor: () => storing };
    variants = new Variants(job.formula, inputs, (variant) => compiler().compile(job, variant, destination));
    programs.set(key, variants);
  }
  return variants;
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
  const storing = readStoring(fn, readType(fn, 'type', type), readStoreOptions(fn, rounding, saturate));
  const steps = readSteps(scale, offset);

  const named = from === undefined ? undefined : readType(fn, 'from', from);
  const data = named ? readHolder(fn, 'x', x, named) : readArray(fn, 'x', x);
  const source = named ?? storedIn(data.className, data.type);
  const items = data.length / elementsPerValue(source);
  if (!Number.isInteger(items)) throw wrongLength(fn, 'x', data.length, 'int24 needs a multiple of 3');
  if (out !== undefined) requireValues(fn, readHolder(fn, 'out', out, storing.type), storing.type, items);

  const program = programsFor(source, steps, storing).programFor([scale, offset]);
  const result = out ?? allocate(storing.type.className, items * elementsPerValue(storing.type));
  evaluate(fn, program, items, [result, storing.type.width], [x, source.width]);
  return result as never;
}
