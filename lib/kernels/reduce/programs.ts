// Compiles a reduction for one mix of types.

import type { CheckedArray } from '../../checks/arrays';
import { storedIn } from '../../elements/stored';
import type { CompiledGrouping, CompiledReduction } from '../../formula/compile';
import { identityOf } from '../../formula/formula';
import type { Input } from '../../formula/inputs';
import type { Job } from '../../formula/lower/index';
import type { Reducing } from '../../formula/lower/reductions';
import { Variants } from '../../launch/variants';
import { needsCount } from '../../reduce/kinds';
import type { Request } from '../../reduce/request';
import { compiler } from '../internal/compiler';

type Source = Pick<Job, 'formula' | 'precision'>;

export function compileReducer(
  { formula, precision }: Source,
  inputs: readonly Input[],
  { kind, mask, skipsNaN, inputs: maskInputs }: Request,
  isRow = false,
): Variants<CompiledReduction> {
  const job = { formula, inputs: [...inputs, ...maskInputs], precision, isMasked: mask !== undefined };
  // Among several, an extreme of no entries is the infinity that its ring starts with.
  const counts = isRow || formula.results.length === 1 ? needsCount(kind) : kind.divides;
  const reducing = { ending: kind.ending, skipsNaN, counts, isRow };
  return new Variants(formula, inputs, (variant) => compiler().compileReduction(job, variant, reducing));
}

/** formula/lower/groups.ts lists the inputs. Without `reducing`, the formula's results are counted. */
export function compileGrouper(
  { formula, precision }: Source,
  inputs: readonly Input[],
  isMasked: boolean,
  reducing?: Reducing,
): Variants<CompiledGrouping> {
  return new Variants(formula, inputs, (variant) =>
    compiler().compileGrouping({ formula, inputs, precision, isMasked }, variant, reducing),
  );
}

const programs = new Map<number, CompiledReduction>();

/** For an array as it is. An item's `components`, of which there are under 128, are one row or several results. */
export function programFor(
  request: Request,
  { className, type }: CheckedArray,
  components = 1,
  isRow = false,
): CompiledReduction {
  const key = type.id | (components << 4) | (Number(isRow) << 11) | (request.key << 12);
  let program = programs.get(key);
  if (!program) {
    const inputs = [{ type: storedIn(className, type), components }];
    program = compileReducer(
      { formula: identityOf(components), precision: 'float64' },
      inputs,
      request,
      isRow,
    ).programFor([]);
    programs.set(key, program);
  }
  return program;
}
