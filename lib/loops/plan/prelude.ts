// What an outer turn of a nest does beside its innermost loop:
//
//   for (let y = 0; y < rows; y++) {
//     let top = 0;
//     for (let x = 0; x < w; x++) top = Math.max(top, a[y * w + x]);
//     scales[y] = top;
//     for (let x = 0; x < w; x++) a[y * w + x] /= top;
//   }
//
// The items of a row would each compute `top` again, and from elements that others overwrite. So a program with an item for
// each outer turn runs first. It gives those turns' own stores, and a table of the values that their items share.

import { COMPARISONS, makesBigint } from '../../formula/operators';
import {
  type Carry,
  type Expression,
  type Expressions,
  givesNumber,
  isNumber,
  type Loop,
  reachOf,
} from '../read/expressions';

export interface Prelude {
  /** So many first axes of the nest are its own. */
  readonly depth: number;
  readonly values: readonly Expression[];
}

const isOfBigints = (expressions: Expressions, each: Expression): boolean =>
  makesBigint(each.operator) ||
  typeof (each.operator === 'given' ? expressions.valueOf(each) : (each.table?.type.max ?? each.value)) === 'bigint';

/** The operands for which a boolean or `undefined` is not as good as its number. */
function operandsWithKinds(each: Expression): readonly Expression[] {
  const { operator, args } = each;
  if (givesNumber(each) || (COMPARISONS[operator] && COMPARISONS[operator].relation !== 'equal')) return [];
  return operator === 'carry'
    ? [(each as Carry).first, (each as Carry).next]
    : operator === '?:'
      ? args.slice(1)
      : args;
}

/**
 * `roots` are what the items compute, and each is taken as a number or for its truth. `storeDepth` is that of the outer
 * turns' stores, if they have any. `mayBeOverwritten` tells the reads that must come before the items' stores.
 */
export function preludeOf(
  expressions: Expressions,
  axes: readonly Loop[],
  roots: readonly Expression[],
  storeDepth: number | undefined,
  mayBeOverwritten: (read: Expression) => boolean,
): Prelude | undefined {
  const isAxis = (loop: Loop): boolean => axes.includes(loop);
  const isOuter = ({ loop }: Expression, depth: number): boolean =>
    loop !== undefined && isAxis(loop) && loop.depth <= depth;
  const isWanted = (each: Expression): boolean => each.left !== undefined || mayBeOverwritten(each);
  const reached = axes.length > 1 ? [...reachOf(roots, isAxis)] : [];
  const wanted = reached.filter((each) => isOuter(each, axes.length - 1) && isWanted(each));
  const depth = storeDepth ?? Math.max(0, ...wanted.map(({ loop }) => (loop as Loop).depth));
  if (depth === 0) return undefined;
  // The table holds doubles.
  if (reached.some((each) => isOfBigints(expressions, each))) return storeDepth ? { depth, values: [] } : undefined;

  const holdsWanted = new Set(wanted);
  for (const each of reached.toSorted((a, b) => a.id - b.id))
    if (each.args.some((arg) => holdsWanted.has(arg))) holdsWanted.add(each);
  const withKinds = new Set(reached.flatMap(operandsWithKinds));
  const isShared = (each: Expression): boolean =>
    holdsWanted.has(each) && isOuter(each, depth) && (!withKinds.has(each) || isNumber(each));
  const values = [...reachOf(roots, isAxis, isShared)].filter(isShared);
  return storeDepth || values.length > 0 ? { depth, values } : undefined;
}
