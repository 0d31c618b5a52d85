// The kernel of a formula with a loop. A call whose loop sums integers along rows runs as two: formula/row-sums.ts explains them.

import { allocate } from '../../elements/allocate';
import type { CompiledReduction } from '../../formula/compile';
import { isTable } from '../../formula/inputs';
import { SHORT_ROW } from '../../formula/nest';
import type { RowSums } from '../../formula/row-sums';
import { BoundArgument } from '../../launch/bound';
import { compiler } from '../../launch/compiler';
import { Programs } from '../../launch/programs';
import type { ReductionName } from '../../reduce/kinds';
import { requestFor } from '../../reduce/request';
import { explain } from '../../run';
import type { TypedArray } from '../../types';
import { type Matrix, matrixOfFormula, reduceAxis } from '../reduce/axes';
import { readOperands, unwrap } from './arguments';
import { MAX_ITEMS } from './bound';
import type { Definition } from './definition';
import { FlatKernel } from './kernel';
import type { Methods, Outside } from './readings';

/** On fewer addends, the second call costs more than the first gains. */
const LEAST_ADDENDS = 2048;
/** So many addends of 32 bits have an exact sum. */
const MOST_TURNS = 2 ** 20;
/** Allocating an array takes as long as summing 30,000 bytes, so a small one is kept. */
const MOST_KEPT_SUMS = 4096;
const SUM = requestFor('sum', undefined, false);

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
  /** The sums of the last call, to be overwritten. */
  #spare: TypedArray | undefined;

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
    const isOfFloats = (value: unknown): boolean =>
      value instanceof BoundArgument && isTable(value.input) && value.input.type.kind === 'float';
    const isWorthIt =
      turns >= SHORT_ROW && turns <= MOST_TURNS && count * turns >= LEAST_ADDENDS && count * turns <= MAX_ITEMS;
    // The two parts have none of the formula's hazards, which only bigints can raise.
    const hasBigints = (value: unknown): boolean =>
      typeof (value instanceof BoundArgument && isTable(value.input) ? value.input.type.max : value) === 'bigint';
    if (
      !isWorthIt ||
      values.some(hasBigints) ||
      parts.addends.terms.some((term) => term.kind === 'input' && isOfFloats(values[term.source]))
    )
      return undefined;

    const shape = BoundArgument.shape([...sizes, turns], count * turns);
    const addends = matrixOfFormula(readOperands(fn, parameters, values.with(parts.index, shape), parts.programs));
    const program = addends.programFor(SUM);
    if (!program.isOfInt32s || program.nest?.isFlat) return undefined;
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
    const sums = this.#spare?.length === split.sums ? this.#spare : allocate('Float64Array', split.sums);
    // A getter among the options may call this kernel again.
    this.#spare = undefined;
    const result = act(split.restKernel, split.argsWith(reduceAxis(SUM, split.addends, split.turns, 1, sums)));
    if (split.sums <= MOST_KEPT_SUMS) this.#spare = sums;
    return result;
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
