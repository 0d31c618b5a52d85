// The function that a user gets for a formula. The formula is read for the functions, shapes and absent values that it meets,
// so where those can change, each call first finds the reading that fits them.

import type { Formula } from '../../formula/formula';
import { Given } from '../../formula/given';
import { asKernel } from '../../formula/helpers';
import { REDUCTIONS, type ReductionName } from '../../reduce/kinds';
import { type Definition, type Flavor, readDefinition } from './definition';
import type { VectorizeOptions } from './types';

type Method = (...args: unknown[]) => unknown;
type Kernel = Method & Record<string, Method>;

interface Reading {
  readonly formula: Formula;
  readonly kernel: Kernel;
}

/** Past so many, the reading that has gone unused for longest is dropped. */
const MAX_READINGS = 8;

/** `make` gives the kernel of one reading. With outside values, the first is made at the first call. */
export function kernelFor(
  source: unknown,
  options: VectorizeOptions | undefined,
  flavor: Flavor,
  make: (definition: Definition) => unknown,
): unknown {
  const [define, hasUses] = readDefinition(source, options, flavor);
  const read = (args?: readonly unknown[]): Reading => {
    const definition = define(args);
    return { formula: definition.formula, kernel: make(definition) as Kernel };
  };
  /** The last to be used comes first. */
  const readings = hasUses ? [] : [read()];
  if (readings[0]?.formula.assumptions?.length === 0) return asKernel(readings[0].kernel);

  function kernelOf(args: readonly unknown[]): Kernel {
    const at = readings.findIndex(({ formula: { fn, lists = [], assumptions = [] } }) => {
      const given = new Given(fn, lists, args, flavor.hasColumns);
      return assumptions.every((assumption) => given.holds(assumption));
    });
    if (at !== 0) readings.unshift(at < 0 ? read(args) : readings.splice(at, 1)[0]);
    readings.length = Math.min(readings.length, MAX_READINGS);
    return readings[0].kernel;
  }
  const methods = ['explain', ...(flavor.isOfBackend ? [] : ['bincount']), ...REDUCTIONS].map(
    (name): [string, Method] => [name, (...args) => kernelOf(args)[name](...args)],
  );
  return asKernel(Object.assign((...args: unknown[]) => kernelOf(args)(...args), Object.fromEntries(methods)));
}

/** Gives `kernel` a method for each reduction. */
export function withReductions(kernel: object, methodFor: (name: ReductionName) => Method): unknown {
  return Object.assign(kernel, Object.fromEntries(REDUCTIONS.map((name) => [name, methodFor(name)])));
}
