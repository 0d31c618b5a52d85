// The kinds of programs: those that store a formula's results, reduce them, and group them. Kernels load this on first use.

import { STORED, type Storing } from '../elements/stored';
import { typeError } from '../errors';
import { LONG_ROW } from './box';
import { build, type Nested, type Variant } from './build';
import { isWhole, sizeOf } from './graph/facts';
import { isFloat } from './graph/operations';
import { fits, type Wide } from './lower/bigints';
import { count, type Grouped, group } from './lower/groups';
import { lower, type TypedFormula } from './lower/index';
import { findsPositions, isWideContent, type Reduced, type Reducing, reduce } from './lower/reductions';
import { store, storeBits } from './lower/stores';
import { type Value, wideTypesOf } from './lower/values';
import { type Write, write } from './lower/writes';
import { SHORT_ROW } from './nest';

export { rowSumsOf } from './row-sums';
export type { Nested, Variant, Write };

/** Where results go. Without a type, that follows from what they are. */
export interface Destination {
  readonly fn: string;
  readonly type: Storing['type'] | 'bits' | undefined;
  readonly isPlanar: boolean;
  storingFor(type: Storing['type']): Storing;
}

export interface Compiled extends Nested {
  readonly type: Storing['type'] | 'bits';
}

function naturalType(fn: string, results: readonly Value[]): Compiled['type'] {
  if (results.length === 1 && results[0].kind === 'boolean') return 'bits';
  if (!results.some(({ kind }) => kind === 'bigint')) return STORED.float64;
  const isUnsigned = results.some(
    (result) => result.kind === 'bigint' && result.big.min >= 0n && !fits(result.big, 'int64'),
  );
  const [type = isUnsigned ? 'uint64' : 'int64', other] = new Set(results.flatMap(wideTypesOf));
  if (other || results.some((result) => result.kind === 'number' && !result.big))
    throw typeError(
      fn,
      'the results are of several kinds, which no one array holds exactly; choose one with the option type',
    );
  return STORED[type];
}

export function compile(
  typed: TypedFormula,
  variant: Variant,
  { fn, type: wanted, isPlanar, storingFor }: Destination,
): Compiled {
  const [{ type }, program] = build(typed, variant, (loads) => {
    const wraps = !wanted || wanted === 'bits' || (wanted.kind !== 'float' && !storingFor(wanted).saturates);
    const { results, sideEffects } = lower(loads, typed, wraps ? 'lowBits' : 'value');
    const type = wanted ?? naturalType(fn, results);
    if (type !== 'bits')
      return {
        effects: [...store(loads.g, results, storingFor(type), isPlanar), ...sideEffects],
        leastRow: SHORT_ROW,
        type,
      };
    const [result] = results;
    if (results.length > 1 || result.kind !== 'boolean')
      throw typeError(
        fn,
        'out must be a typed array, since the formula does not give one boolean, but it is a Bitmask',
      );
    return { effects: [...storeBits(result.truth), ...sideEffects], leastRow: LONG_ROW, type };
  });
  return { ...program, type };
}

/** For a marked loop, whose results go to several arrays. */
export function compileWrites(typed: TypedFormula, variant: Variant, writes: readonly Write[]): Nested {
  return build(typed, variant, (loads) => {
    const { results, sideEffects } = lower(loads, typed, 'lowBits');
    const targets = new Set(writes.flatMap(({ table }) => table ?? [])).size;
    return { effects: [...write(loads.g, results, writes), ...sideEffects], leastRow: SHORT_ROW, targets };
  })[1];
}

export interface CompiledReduction extends Nested, Omit<Reduced, 'effects'> {
  /** The type of the 64-bit integers among the results, if there are any. */
  readonly wide: Wide | undefined;
  /** Whether the effects work on floats. */
  readonly isOfFloats: boolean;
  /** Whether they take whole numbers of at most 32 bits, in any lanes. */
  readonly isOfInt32s: boolean;
  /** Whether partial results are 64-bit integers, and not doubles. */
  readonly hasIntegerPartials: boolean;
}

export function compileReduction(typed: TypedFormula, variant: Variant, reducing: Reducing): CompiledReduction {
  const [{ absorbs, ...reduced }, program, values] = build(typed, variant, (loads) => {
    const { results, mask, sideEffects } = lower(loads, typed, reducing.ending === 'sum' ? 'value' : 'order');
    const { effects, ...rest } = reduce(loads.g, results, mask, reducing);
    return {
      ...rest,
      effects: [...effects, ...sideEffects],
      absorbs: effects.length,
      leastRow: LONG_ROW,
      hasFields: true,
    };
  });
  return {
    ...program,
    ...reduced,
    wide: reduced.contents.find(isWideContent),
    isOfFloats: values.slice(0, absorbs).every(({ type }) => isFloat(type)),
    isOfInt32s: values.slice(0, absorbs).every(({ facts }) => isWhole(facts) && sizeOf(facts) <= 2 ** 32),
    hasIntegerPartials: findsPositions(reducing.ending) || values[0].type === 'i64',
  };
}

export interface CompiledGrouping
  extends Nested,
    Omit<Grouped, 'effects'>,
    Pick<CompiledReduction, 'contents' | 'wide'> {}

/** Without `reducing`, the formula's results are the keys, and are counted. */
export function compileGrouping(
  typed: TypedFormula,
  variant: Variant,
  reducing: Reducing | undefined,
): CompiledGrouping {
  const [grouped, program] = build(typed, variant, (loads) => ({
    ...(reducing ? group(loads, typed, reducing) : count(loads, typed)),
    leastRow: LONG_ROW,
    hasFields: true,
  }));
  const contents = grouped.results.map(({ content }) => content);
  return { ...program, ...grouped, contents, wide: contents.find(isWideContent) };
}
