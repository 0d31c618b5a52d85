// The function that `vectorize` returns. It compiles a program for each mix of argument types that it meets.

import type { Compiled, CompiledReduction } from '../../formula/compile';
import type { ReductionName } from '../../formula/lower/reductions';
import { evaluate, setScalars } from '../../formula/run';
import type { OutOptions, ReduceOptions } from '../../types';
import { REDUCE_OPTIONS, readRequest, reduceToOne } from '../internal/reduction';
import { inputsOf, optionsAmong, readArguments, unwrap } from './arguments';
import { Cache } from './cache';
import { compileReducer, compileStorer, type Definition, withReductions } from './definition';
import { placeResults, readFirstOut, typeOfOut, unwrapOut } from './destination';

const CALL_OPTIONS = ['out'];

function storerOf(definition: Definition): (...args: unknown[]) => unknown {
  const { formula, parameters, named, shape } = definition;
  const fn = 'vectorize';
  const cache = new Cache<Compiled>();
  return function kernel(...args) {
    const out = unwrapOut(fn, optionsAmong<OutOptions<unknown>>(fn, args, formula.parameters, CALL_OPTIONS).out, shape);
    const values = unwrap(fn, parameters, args);
    const { items, columns, programs } = readArguments(fn, parameters, values, cache);
    const first = readFirstOut(fn, out);
    const type = out.mask ? 'bits' : first ? typeOfOut(first, named) : named;
    const program =
      programs.get(type) ??
      programs.add(type, compileStorer(fn, definition, inputsOf(parameters, programs.kinds), type));
    const { result, outputs } = placeResults(fn, out, first, program.type, items, shape);
    setScalars(program, values);
    evaluate(program, items, outputs, columns);
    return result;
  };
}

function reducerOf(definition: Definition, name: ReductionName): (...args: unknown[]) => unknown {
  const { formula, parameters } = definition;
  const cache = new Cache<CompiledReduction>();
  return (...args) => {
    const request = readRequest(name, optionsAmong<ReduceOptions>(name, args, formula.parameters, REDUCE_OPTIONS));
    const values = unwrap(name, parameters, args);
    const { items, columns, programs } = readArguments(name, parameters, values, cache);
    const program =
      programs.get(request.key) ??
      programs.add(request.key, compileReducer(definition, inputsOf(parameters, programs.kinds), request));
    setScalars(program, values);
    return reduceToOne(program, request, items, columns);
  };
}

export function kernelOf(definition: Definition): unknown {
  return withReductions(definition, storerOf(definition), (name) => reducerOf(definition, name));
}
