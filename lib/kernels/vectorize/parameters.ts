// What a kernel takes, once the options `components` and `from` have had their say.

import { readInteger } from '../../checks/options';
import { readType } from '../../checks/stored';
import type { Stored } from '../../elements/stored';
import { rangeError, typeError, wrongLength, wrongValue } from '../../errors';
import { type Formula, rewrite, type Source } from '../../formula/formula';
import { MAX_COMPONENTS } from '../reduce/options';

/** A source, with the number of components that the option gives it. */
export interface Parameter extends Source {
  readonly size: number;
  /** The type of its array, if the option `from` names that. */
  readonly from?: Stored | undefined;
}

/** Ends the message about an argument that lacks `key`, which may have been meant as a component. */
export const hintFor = (key: string): string =>
  /^\d+$/.test(key) ? ` (to read a component, the option components must be above ${key})` : '';

/** The option, as a size for each of the formula's parameters. */
function readSizes({ fn, parameters }: Formula, components: unknown): (number | undefined)[] {
  const readSize = (name: string, size: unknown): number | undefined =>
    size === undefined ? size : readInteger(fn, name, size, 1, MAX_COMPONENTS);
  if (!Array.isArray(components)) return Array(parameters).fill(readSize('components', components));
  if (components.length !== parameters)
    throw wrongLength(fn, 'components', components.length, `the formula takes ${parameters}`);
  return Array.from(components, (size, i) => readSize(`components[${i}]`, size));
}

/**
 * A minifier turns `row['2024']` into `row[2024]`. So the subscripts of an argument are keys if `components` has no
 * room for them, unless no other argument has a use for that option.
 */
export function withNumericKeys(formula: Formula, components: unknown): Formula {
  const sizes = readSizes(formula, components);
  const fits = ({ parameter, components: needed = Infinity }: Source): boolean => needed <= (sizes[parameter] ?? 0);
  const isOptionUsed = components === undefined || formula.sources.some(fits);
  const hasKeys = (source: Source): boolean =>
    isOptionUsed && Boolean(source.components) && !source.hasArrayPattern && !fits(source);
  if (!formula.sources.some(hasKeys)) return formula;

  const sources = formula.sources.filter((source) => !hasKeys(source));
  const keyed = rewrite(formula, (term) => {
    if (term.kind !== 'input') return undefined;
    const source = formula.sources[term.source];
    if (!hasKeys(source)) return { ...term, source: sources.indexOf(source) };
    const name = `${term.component}`;
    sources.push({ name, parameter: source.parameter, keys: [...source.keys, name] });
    return { kind: 'input', source: sources.length - 1, component: 0 };
  });
  return { ...keyed, sources };
}

/** The option, as a type or a list of them. */
export function readFrom(fn: string, from: unknown): Stored | (Stored | undefined)[] | undefined {
  const read = (name: string, type: unknown): Stored | undefined =>
    type === undefined ? type : readType(fn, name, type);
  return Array.isArray(from) ? Array.from(from, (type, i) => read(`from[${i}]`, type)) : read('from', from);
}

/** Outside values are no parameters, and so keep the types of their classes. */
export function withTypes(
  { fn, parameters: count }: Formula,
  parameters: Parameter[],
  from: ReturnType<typeof readFrom>,
): Parameter[] {
  if (!from) return parameters;
  if (Array.isArray(from) && from.length !== count)
    throw wrongLength(fn, 'from', from.length, `the formula takes ${count}`);
  return parameters.map((each) =>
    each.parameter < 0 ? each : { ...each, from: Array.isArray(from) ? from[each.parameter] : from },
  );
}

export function readParameters(formula: Formula, components: unknown): Parameter[] {
  const { fn, hasComponents, assumptions = [] } = formula;
  const [sizes, isList] = [readSizes(formula, components), Array.isArray(components)];
  // A test of what this call gives may have skipped the formula's only pattern.
  const isWhole = assumptions.every((each) => !('sort' in each) || !['undefined', 'null'].includes(each.sort));
  if (!hasComponents && isWhole && !isList && (sizes[0] ?? 1) !== 1)
    throw typeError(
      fn,
      'the option components says what an array pattern reads, but the formula has none; ' +
        'write one, as in ([r, g, b]) => …, or give that option to a reduction, as in kernel.mean(x, { components })',
    );
  return formula.sources.map((source) => {
    const { name, parameter, keys, components: needed } = source;
    const size = sizes[parameter];
    if (source.role) return { ...source, size: 1 };
    if (needed === undefined) {
      if (isList && keys.length === 0 && (size ?? 1) !== 1)
        throw wrongValue(fn, `components[${parameter}]`, `1, since ${name} is no array pattern`, size);
      return { ...source, size: 1 };
    }
    if (size === undefined)
      throw typeError(fn, `${name} is an array pattern, so the option components must say how many an item has`);
    if (size < needed)
      throw rangeError(fn, `the formula reads ${needed} components of ${name}, but components is ${size}`);
    return { ...source, size };
  });
}
