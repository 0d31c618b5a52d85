// What the kernels of `vectorize` and `indexed` do, for one reading of their formula.

import { OUT } from '../../checks/options';
import { elementsPerValue } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import type { Compiled } from '../../formula/compile';
import { BoundArgument } from '../../launch/bound';
import { Programs } from '../../launch/programs';
import { store } from '../../launch/store';
import type { Variants } from '../../launch/variants';
import type { ReductionName } from '../../reduce/kinds';
import { explain } from '../../run';
import type { OutOptions, TypedArray } from '../../types';
import { BINCOUNT_OPTIONS, OPTIONS } from '../reduce/options';
import { Reducers } from '../reduce/reducers';
import { optionsAmong, readOperands, unwrap } from './arguments';
import type { Definition } from './definition';
import { type Packing, placeResults, readFirstOut, typeOfResult, unwrapOut } from './destination';
import type { Methods, Outside } from './readings';
import { type Expected, expectedOf, itemsIn, Repeat } from './repeat';

export class FlatKernel implements Methods {
  readonly programs: Programs;
  readonly #reducers: Reducers;
  readonly #packing: Packing;
  #last: Variants<Compiled> | undefined;
  #repeat: Repeat<Compiled> | undefined;
  #repeatedOut: Expected | undefined;

  constructor(readonly definition: Definition) {
    this.programs = new Programs(definition);
    this.#reducers = new Reducers(definition, this.programs);
    this.#packing = { components: definition.formula.results.length, isPlanar: definition.isPlanar };
  }

  #outOf(args: readonly unknown[]): unknown {
    const { fn, formula } = this.definition;
    return optionsAmong<OutOptions<unknown>>(fn, args, formula.parameters, OUT).out;
  }

  store(args: readonly unknown[], outside?: Outside): unknown {
    const out = this.#outOf(args);
    const repeat = this.#repeat;
    const expected = this.#repeatedOut as Expected;
    const columns = repeat?.columnsOf(args, outside);
    if (!repeat || !columns || itemsIn(out, expected) !== repeat.items) return this.#run(args, outside, out, false);
    columns[0] = out as TypedArray;
    columns[1] = expected.itemBytes;
    repeat.variants.program();
    store(this.definition.fn, repeat.variants, repeat.items, 1, repeat.inputs, columns);
    return out;
  }

  explain(args: readonly unknown[], outside?: Outside): string {
    return this.#run(args, outside, this.#outOf(args), true) as string;
  }

  reduce(name: ReductionName, args: readonly unknown[], outside?: Outside): unknown {
    return this.#reducers.reduce(
      name,
      args,
      outside,
      optionsAmong(name, args, this.definition.formula.parameters, OPTIONS),
    );
  }

  bincount(args: readonly unknown[], outside?: Outside): unknown {
    return this.#reducers.bincount(
      args,
      outside,
      optionsAmong('bincount', args, this.definition.formula.parameters, BINCOUNT_OPTIONS),
    );
  }

  /** With every check. If it `explains`, it runs nothing, and gives the text of the program that it would run. */
  #run(args: readonly unknown[], outside: Outside | undefined, given: unknown, explains: boolean): unknown {
    const { fn, parameters, named } = this.definition;
    const packing = this.#packing;
    const out = unwrapOut(fn, given, packing);
    const operands = readOperands(fn, parameters, unwrap(fn, parameters, args, outside), this.programs).requireItems();
    const { items, columns, tables, values } = operands;
    const first = readFirstOut(fn, out);
    const variants = operands.programs.storing(fn, typeOfResult(fn, out, first, named));
    const program = variants.programFor(values);
    if (explains) return explain(program, copiesAmong(parameters, values)) + edgesIn(variants);
    const { result, outputs } = placeResults(fn, out, first, program.type, items, packing);
    store(fn, variants, items, outputs.length / 2, columns.length / 2, outputs.concat(columns, tables));
    const isNewRepeat = variants === this.#last && variants !== this.#repeat?.variants;
    if (isNewRepeat && program.type !== 'bits' && !packing.isPlanar && classNameOf(given)) {
      this.#repeat = Repeat.of(parameters, variants, values, 1);
      this.#repeatedOut = expectedOf(given, packing.components * elementsPerValue(program.type));
    }
    this.#last = variants;
    return result;
  }
}

function copiesAmong(parameters: Definition['parameters'], values: readonly unknown[]): string[] {
  return parameters.flatMap(({ name }, i) => {
    const value = values[i];
    return value instanceof BoundArgument && value.isCopy
      ? `\`${name}\` is a plain array, so every call copies its ${value.words[0]} numbers. Pass a typed array.`
      : [];
  });
}

function edgesIn(variants: Variants<Compiled>): string {
  const { box } = variants;
  if (!box) return '';
  const interior = box.sizes.map((_, axis) => `${box.first[axis]} to ${box.end[axis] - 1}`).join(' by ');
  return `\n\nThat is for the interior, ${interior}. The rest, ${box.count - box.items} of ${box.count} items, has a program with checks.`;
}
