// The function that `vectorize` returns. It compiles a program for each mix of argument types that it meets.

import { OUT } from '../../checks/options';
import { elementsPerValue } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import type { Compiled } from '../../formula/compile';
import { tablesAmong } from '../../formula/fixed';
import { outsideOf } from '../../formula/given';
import { evaluate, explain } from '../../formula/run';
import type { Variants } from '../../formula/variants';
import type { OutOptions, TypedArray } from '../../types';
import { BINCOUNT_OPTIONS, OPTIONS } from '../reduce/options';
import { inputsOf, optionsAmong, readArguments, unwrap } from './arguments';
import { Cache } from './cache';
import type { Definition } from './definition';
import { placeResults, readFirstOut, typeOfResult, unwrapOut } from './destination';
import { compileStorer } from './programs';
import { withReductions } from './readings';
import { Reducers } from './reducers';
import { type Expected, expectedOf, itemsIn, Repeat } from './repeat';

/** With `explains`, the function runs nothing, and gives the text of the program that it would run. */
function storerOf(
  definition: Definition,
  cache: Cache<Variants<Compiled>>,
  explains: boolean,
): (...args: unknown[]) => unknown {
  const { fn, formula, parameters, named, shape } = definition;
  let last: Compiled | undefined;
  let repeat: Repeat<Compiled> | undefined;
  let lastOut: Expected;

  function runChecked(args: readonly unknown[], given: unknown): unknown {
    const out = unwrapOut(fn, given, shape);
    const values = unwrap(fn, parameters, args, outsideOf(formula));
    const { items, columns, programs } = readArguments(fn, parameters, values, cache);
    const first = readFirstOut(fn, out);
    const type = typeOfResult(fn, out, first, named);
    const variants =
      programs.get(type) ??
      programs.add(type, compileStorer(fn, definition, inputsOf(parameters, programs.kinds), type));
    const program = variants.programFor(values);
    if (explains) return explain(program);
    const { result, outputs } = placeResults(fn, out, first, program.type, items, shape);
    evaluate(fn, program, items, outputs, columns, tablesAmong(values));
    const isNewRepeat = program === last && program !== repeat?.program && variants.isSingle;
    if (isNewRepeat && program.type !== 'bits' && !shape.isPlanar && classNameOf(given)) {
      repeat = Repeat.of(parameters, program, values);
      lastOut = expectedOf(given, shape.components * elementsPerValue(program.type));
    }
    last = program;
    return result;
  }

  return function kernel(...args) {
    const { out } = optionsAmong<OutOptions<unknown>>(fn, args, formula.parameters, OUT);
    const columns = repeat?.columnsOf(args);
    if (!repeat || !columns || itemsIn(out, lastOut) !== repeat.items) return runChecked(args, out);
    evaluate(fn, repeat.program, repeat.items, [out as TypedArray, lastOut.itemBytes], columns);
    return out;
  };
}

export function kernelOf(definition: Definition): unknown {
  const [cache, reducers] = [new Cache<Variants<Compiled>>(), new Reducers(definition)];
  const count = definition.formula.parameters;
  const kernel = Object.assign(storerOf(definition, cache, false), {
    explain: storerOf(definition, cache, true),
    bincount: (...args: unknown[]) => reducers.bincount(args, optionsAmong('bincount', args, count, BINCOUNT_OPTIONS)),
  });
  return withReductions(
    kernel,
    (name) =>
      (...args) =>
        reducers.reduce(name, args, optionsAmong(name, args, count, OPTIONS)),
  );
}
