// The function that a user gets for a formula. The formula is read for the functions, shapes and absent values that it meets,
// so where those can change, each call first finds the reading that fits them.

import type { Formula } from '../../formula/formula';
import { Given } from '../../formula/given';
import { asKernel } from '../../formula/helpers';
import { REDUCTIONS, type ReductionName } from '../../reduce/kinds';
import { type Definition, type Flavor, readDefinition } from './definition';
import type { VectorizeOptions } from './types';

/** What each of the formula's lists has given for this call. */
export type Outside = readonly (readonly unknown[])[];

/** What the kernels of one entry do, for one reading of their formula. */
export interface Methods {
  store(args: readonly unknown[], outside?: Outside): unknown;
  explain(args: readonly unknown[], outside?: Outside): string;
  reduce(name: ReductionName, args: readonly unknown[], outside?: Outside): unknown;
  /** Backends have none. */
  bincount?(args: readonly unknown[], outside?: Outside): unknown;
}

interface Reading {
  readonly formula: Formula;
  readonly methods: Methods;
}

type Act = (methods: Methods, args: readonly unknown[], outside?: Outside) => unknown;

/** Past so many, the reading that has gone unused for longest is dropped. */
const MAX_READINGS = 8;

/** With outside values, the first reading is made at the first call. */
export function kernelFor(
  source: unknown,
  options: VectorizeOptions | undefined,
  flavor: Flavor,
  methodsFor: (definition: Definition) => Methods,
): unknown {
  const [define, hasUses] = readDefinition(source, options, flavor);
  const read = (args?: readonly unknown[]): Reading => {
    const definition = define(args);
    return { formula: definition.formula, methods: methodsFor(definition) };
  };
  /** The last to be used comes first. */
  const readings = hasUses ? [] : [read()];
  const only = readings[0]?.formula.assumptions?.length === 0 ? readings[0].methods : undefined;

  function withReading(act: Act, args: readonly unknown[]): unknown {
    for (let at = 0; ; at++) {
      const isNew = at === readings.length;
      const reading = isNew ? read(args) : readings[at];
      const { fn, lists = [], assumptions = [] } = reading.formula;
      const given = new Given(fn, lists, args, flavor.hasColumns);
      if (!isNew && !given.holdAll(assumptions)) continue;
      if (at > 0 || isNew) readings.splice(0, at + 1, reading, ...readings.slice(0, Math.min(at, MAX_READINGS - 1)));
      return act(reading.methods, args, given.outside);
    }
  }
  const methodFor =
    (act: Act) =>
    (...args: unknown[]) =>
      only ? act(only, args) : withReading(act, args);
  const store: Act = (methods, args, outside) => methods.store(args, outside);
  const kernel = (...args: unknown[]): unknown => (only ? only.store(args) : withReading(store, args));
  const acts: [string, Act][] = [
    ['explain', (methods, args, outside) => methods.explain(args, outside)],
    ...REDUCTIONS.map((name): [string, Act] => [name, (methods, args, outside) => methods.reduce(name, args, outside)]),
  ];
  if (!flavor.isOfBackend) acts.push(['bincount', (methods, args, outside) => methods.bincount?.(args, outside)]);
  return asKernel(Object.assign(kernel, Object.fromEntries(acts.map(([name, act]) => [name, methodFor(act)]))));
}
