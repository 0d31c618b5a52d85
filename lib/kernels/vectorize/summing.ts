// The kernel of a formula with a loop. A call whose loop sums integers along rows runs as two: formula/row-sums.ts explains them.

import { allocate } from '../../elements/allocate';
import type { CompiledReduction } from '../../formula/compile';
import { isTable } from '../../formula/inputs';
import type { RowSums } from '../../formula/row-sums';
import { BoundArgument } from '../../launch/bound';
import { compiler } from '../../launch/compiler';
import { Programs } from '../../launch/programs';
import type { ReductionName } from '../../reduce/kinds';
import { explain } from '../../run';
import { type Matrix, matrixOfFormula } from '../reduce/axes';
import { addsExactly, isWorthSplitting, readsFloats, SUM, Summer } from '../reduce/row-sums';
import { readOperands, unwrap } from './arguments';
import type { Definition } from './definition';
import { FlatKernel } from './kernel';
import type { Methods, Outside } from './readings';

interface Parts extends RowSums {
  readonly programs: Programs;
  readonly restKernel: FlatKernel;
}

/** A call that runs as two. */
interface Split {
  readonly restKernel: FlatKernel;
  readonly addends: Matrix;
  readonly program: CompiledReduction;
  readonly turns: number;
  /** How many there are, for all items. */
  readonly sums: number;
  argsWith(sums: ArrayLike<unknown>): unknown[];
}

export class SummingKernel implements Methods {
  readonly #whole: FlatKernel;
  /** Null if the formula has no such loop. */
  #parts: Parts | null | undefined;
  readonly #summer = new Summer();

  constructor(readonly definition: Definition) {
    this.#whole = new FlatKernel(definition);
  }

  #findParts(): Parts | null {
    const { definition } = this;
    const sums = compiler().rowSumsOf(definition.formula);
    if (!sums) return null;
    const parameters = sums.rest.sources.map((source) => ({ ...source, size: 1 }));
    return {
      ...sums,
      programs: new Programs({ ...definition, formula: sums.addends }),
      restKernel: new FlatKernel({ ...definition, formula: sums.rest, parameters }),
    };
  }

  /** Undefined for a call that the whole formula serves, or refuses. */
  #split(fn: string, args: readonly unknown[], outside: Outside | undefined): Split | undefined {
    if (this.#parts === undefined) this.#parts = this.#findParts();
    const [parts, { formula, parameters }] = [this.#parts, this.definition];
    if (!parts || args.length < formula.parameters || args.length > formula.parameters + 1) return undefined;
    const values = unwrap(fn, parameters, args, outside);
    const { words, count = 0 } = values[parts.index] as BoundArgument;
    const sizes = words.slice(0, -1);
    const turns = sizes.length === parts.axes ? parts.turnsFor(values, sizes) : NaN;
    // The two parts have none of the formula's hazards, which only bigints can raise.
    const hasBigints = (value: unknown): boolean =>
      typeof (value instanceof BoundArgument && isTable(value.input) ? value.input.type.max : value) === 'bigint';
    const inputOf = (source: number) => (values[source] instanceof BoundArgument ? values[source].input : undefined);
    if (!isWorthSplitting(count, turns) || values.some(hasBigints) || readsFloats(parts, inputOf)) return undefined;

    const shape = BoundArgument.shape([...sizes, turns], count * turns);
    const addends = matrixOfFormula(readOperands(fn, parameters, values.with(parts.index, shape), parts.programs));
    const program = addends.programFor(SUM);
    if (!addsExactly(program)) return undefined;
    const argsWith: Split['argsWith'] = (sums) => [...values, sums, ...sizes, ...args.slice(formula.parameters)];
    return { restKernel: parts.restKernel, addends, program, turns, sums: count * program.contents.length, argsWith };
  }

  #run<T>(
    fn: string,
    args: readonly unknown[],
    outside: Outside | undefined,
    act: (kernel: FlatKernel, args: readonly unknown[]) => T,
  ): T {
    const split = this.#split(fn, args, outside);
    if (!split) return act(this.#whole, args);
    const { addends, turns, sums, restKernel, argsWith } = split;
    return this.#summer.withSums(addends, turns, sums, (each) => act(restKernel, argsWith(each)));
  }

  store(args: readonly unknown[], outside?: Outside): unknown {
    return this.#run(this.definition.fn, args, outside, (kernel, own) => kernel.store(own, outside));
  }

  reduce(name: ReductionName, args: readonly unknown[], outside?: Outside): unknown {
    return this.#run(name, args, outside, (kernel, own) => kernel.reduce(name, own, outside));
  }

  bincount(args: readonly unknown[], outside?: Outside): unknown {
    return this.#run('bincount', args, outside, (kernel, own) => kernel.bincount(own, outside));
  }

  explain(args: readonly unknown[], outside?: Outside): string {
    const split = this.#split(this.definition.fn, args, outside);
    if (!split) return this.#whole.explain(args, outside);
    const { restKernel, program, turns, argsWith } = split;
    const sums = allocate('Float64Array', split.sums);
    return `${explain(program)}\n\nThat adds up the loop's ${turns} turns for each item. The rest reads those sums from its last table.\n\n${restKernel.explain(argsWith(sums))}`;
  }
}
