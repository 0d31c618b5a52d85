// The options that say which values go into which result.

import { readChoice, readInteger } from '../../checks/options';
import { typeError } from '../../errors';
import type { OutOptions, ReduceOptions, TypedArray } from '../../types';

export const MAX_COMPONENTS = 2 ** 24;

/** The options of a reduction of all items. */
export interface FlatOptions extends ReduceOptions {
  readonly components?: undefined;
  readonly by?: undefined;
}

/** The options of a reduction along an axis. */
export interface AxisOptions<O> extends ReduceOptions, OutOptions<O> {
  /** Adjacent elements that make one item. For a kernel, the formula's evaluations in a row. */
  readonly components: number;
  /** 0, the default, gives a result for each component. 1 gives one for each item, and takes no mask. */
  readonly axis?: 0 | 1 | undefined;
  readonly by?: undefined;
}

const MODES = ['raise', 'skip'] as const;

interface KeyOptions {
  /** For a key that is not one of `0 … groups - 1`: `'raise'` an error (the default), or `'skip'` its item. */
  readonly mode?: (typeof MODES)[number] | undefined;
}

/** The options of a reduction by groups. */
export interface GroupOptions<O> extends ReduceOptions, KeyOptions, OutOptions<O> {
  /** A key for each item, which is one of `0 … groups - 1`. */
  readonly by: TypedArray;
  readonly groups: number;
  /** With it, `by` and `mask` have an entry for each row, and each group a result for each component. */
  readonly components?: number | undefined;
}

/**
 * The options of any reduction, whose `out` is `Along` along an axis and `Grouped` by groups. TypeScript reports what the last
 * of a function's signatures finds wrong, so that one takes these, and points at the option that is at fault.
 */
export type EitherOptions<Along, Grouped = Along, Flat = undefined> =
  | (FlatOptions & Partial<Record<'axis' | 'groups' | 'mode', undefined>> & OutOptions<Flat>)
  | (AxisOptions<Along> & Partial<Record<'groups' | 'mode', undefined>>)
  | (GroupOptions<Grouped> & { readonly axis?: undefined });

/** The options of `bincount`. */
export interface BincountOptions<O> extends ReduceOptions, KeyOptions, OutOptions<O> {
  /** The values `0 … groups - 1` are counted. */
  readonly groups: number;
}

export type AnyOptions = ReduceOptions &
  Partial<Record<'components' | 'axis' | 'by' | 'groups' | 'mode' | 'out', unknown>>;

export const OPTIONS = ['mask', 'skipNaN', 'components', 'axis', 'by', 'groups', 'mode', 'out'];
export const BINCOUNT_OPTIONS = ['groups', 'mask', 'skipNaN', 'mode', 'out'];

export interface Arrangement {
  /** Undefined for no rows. */
  readonly components: number | undefined;
  readonly axis: number;
  /** Undefined for no groups. */
  readonly groups: number | undefined;
  readonly skipsStrays: boolean;
}

const FLAT: Arrangement = { components: undefined, axis: 0, groups: undefined, skipsStrays: false };

/** Whether a key that no group has is skipped. */
export const readMode = (fn: string, mode: unknown = 'raise'): boolean =>
  MODES[readChoice(fn, 'mode', mode, MODES)] === 'skip';

export function readGroups(fn: string, groups: unknown): number {
  if (groups === undefined) throw typeError(fn, 'the option groups must say how many keys there are');
  return readInteger(fn, 'groups', groups, 0);
}

/** `results` is how many the formula has. */
export function readArrangement(
  fn: string,
  { components, axis, by, groups, mode, out }: AnyOptions,
  results: number,
): Arrangement {
  if (by === undefined && (groups !== undefined || mode !== undefined))
    throw typeError(
      fn,
      `${groups === undefined ? 'mode' : 'groups'} needs the option by, which has a key for each item`,
    );
  if (components === undefined && (axis !== undefined || (out !== undefined && by === undefined && results === 1)))
    throw typeError(
      fn,
      `${axis === undefined ? 'out' : 'axis'} needs the option components, which says how long an item is`,
    );
  if (components === undefined && by === undefined) return FLAT;
  if (by !== undefined && axis === 1) throw typeError(fn, 'by has a key for each row, so it goes with axis 0 only');
  return {
    components: components === undefined ? undefined : readInteger(fn, 'components', components, 1, MAX_COMPONENTS),
    axis: readInteger(fn, 'axis', axis ?? 0, 0, 1),
    groups: by === undefined ? undefined : readGroups(fn, groups),
    skipsStrays: readMode(fn, mode),
  };
}
