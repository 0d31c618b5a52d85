// The function that `vectorize` returns. It compiles a program for each mix of argument types that it meets.

import { OUT } from '../../checks/options';
import { elementsPerValue } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import type { Compiled } from '../../formula/compile';
import { outsideOf } from '../../formula/given';
import { tablesAmong } from '../../launch/bound';
import { Cache } from '../../launch/cache';
import { store } from '../../launch/store';
import type { Variants } from '../../launch/variants';
import { explain } from '../../programs';
import type { OutOptions, TypedArray } from '../../types';
import { BINCOUNT_OPTIONS, OPTIONS } from '../reduce/options';
import { inputsOf, optionsAmong, readArguments, unwrap } from './arguments';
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
  let last: Variants<Compiled> | undefined;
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
    store(fn, variants, program, items, outputs, columns, tablesAmong(values));
    const isNewRepeat = variants === last && variants !== repeat?.variants;
    if (isNewRepeat && program.type !== 'bits' && !shape.isPlanar && classNameOf(given)) {
      repeat = Repeat.of(parameters, variants, values);
      lastOut = expectedOf(given, shape.components * elementsPerValue(program.type));
    }
    last = variants;
    return result;
  }

  return function kernel(...args) {
    const { out } = optionsAmong<OutOptions<unknown>>(fn, args, formula.parameters, OUT);
    const shortcut = repeat;
    const arrays = shortcut?.arraysOf(args);
    if (!shortcut || !arrays || itemsIn(out, lastOut) !== shortcut.items) return runChecked(args, out);
    const { variants, items } = shortcut;
    const outputs = [out as TypedArray, lastOut.itemBytes];
    store(fn, variants, variants.program(), items, outputs, shortcut.inputsAmong(arrays), shortcut.tablesAmong(arrays));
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
