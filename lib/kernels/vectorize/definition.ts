// A formula with its options read, from which the flat kernel and those of the backends compile their programs.

import { readChoice, readFlag, readOptions } from '../../checks/options';
import { readStoreOptions, readStoring, readType } from '../../checks/stored';
import type { Stored } from '../../elements/stored';
import { typeError, wrongKind } from '../../errors';
import type { Dialect, Formula } from '../../formula/formula';
import { helperIn, isKernel, type List } from '../../formula/helpers';
import { parser } from '../../launch/compiler';
import type { Source } from '../../launch/programs';
import { type Parameter, readFrom, readParameters, withNumericKeys, withTypes } from './parameters';
import type { VectorizeOptions } from './types';

export interface Definition extends Source {
  readonly fn: string;
  readonly parameters: readonly Parameter[];
  readonly named: Stored | undefined;
}

const OPTIONS = ['type', 'precision', 'components', 'from', 'planar', 'rounding', 'saturate', 'uses'];
const PRECISIONS = ['float64', 'float32'] as const;

export interface Flavor extends Omit<Dialect, 'precision'> {
  /** Of a backend, whose kernels have no planes and no `bincount`. */
  readonly isOfBackend?: boolean;
}

export function readUses(fn: string, uses: unknown): List[] {
  if (uses === undefined || typeof uses === 'function') return uses ? [uses as List] : [];
  throw wrongKind(fn, 'uses', 'a function that returns an array literal, as in () => [gain, table]', uses);
}

function readOptionsOf(
  fn: string,
  options: VectorizeOptions | undefined,
  { isOfBackend, isIndexed }: Flavor,
): Partial<VectorizeOptions> {
  if (isIndexed && options?.precision !== undefined)
    throw typeError(
      fn,
      'there is no option precision, since it would round indices; call Math.fround, which gets the narrow lanes too',
    );
  const absent = isIndexed ? ['precision', 'components'] : isOfBackend ? ['planar'] : [];
  return readOptions(
    fn,
    options,
    OPTIONS.filter((option) => !absent.includes(option)),
  );
}

/**
 * Checks the options now. The function that it gives reads the formula for one call's arguments, and needs the outside
 * values to exist.
 */
export function readDefinition(
  given: unknown,
  options: VectorizeOptions | undefined,
  flavor: Flavor,
): [define: (args?: readonly unknown[]) => Definition, hasUses: boolean] {
  const fn = flavor.isIndexed ? 'indexed' : 'vectorize';
  const {
    type,
    precision: precisionName = 'float64',
    components,
    from,
    planar,
    rounding,
    saturate,
    uses,
  } = readOptionsOf(fn, options, flavor);
  const named = type === undefined ? undefined : readType(fn, 'type', type);
  const precision = PRECISIONS[readChoice(fn, 'precision', precisionName, PRECISIONS)];
  const [storeOptions, isPlanar] = [readStoreOptions(fn, rounding, saturate), readFlag(fn, 'planar', planar)];
  const types = readFrom(fn, from);
  if (named) readStoring(fn, named, storeOptions);
  if ((typeof given !== 'function' && typeof given !== 'string') || isKernel(Object(given)))
    throw typeof given === 'function'
      ? typeError(fn, 'formula must be a function of numbers, but it is a kernel')
      : wrongKind(fn, 'formula', 'a function or its source text', given);
  const own = typeof given === 'string' ? undefined : helperIn(given);
  const [text, lists] = [own ? own.source : (given as string), [...(own?.lists ?? []), ...readUses(fn, uses)]];
  if (lists.length > 0) parser().checkSyntax(fn, text);
  const define = (args?: readonly unknown[]): Definition => {
    const parsed = parser().parseFormula(fn, text, { ...flavor, precision }, lists, args);
    const formula = flavor.isIndexed ? parsed : withNumericKeys(parsed, components);
    const parameters = withTypes(formula, readParameters(formula, components), types);
    return { fn, formula, parameters, precision, named, storeOptions, isPlanar };
  };
  return [define, lists.length > 0];
}

export const define = (source: unknown, options: VectorizeOptions): Definition =>
  readDefinition(source, options, {})[0]();

/** The definition of a formula of the library's own, with no options but the `components` of its arrays. */
export function definitionOf(formula: Formula, components = 1): Definition {
  const parameters = formula.sources.map((source) => ({ ...source, size: components }));
  return {
    fn: 'vectorize',
    formula,
    parameters,
    precision: 'float64',
    named: undefined,
    storeOptions: {},
    isPlanar: false,
  };
}
