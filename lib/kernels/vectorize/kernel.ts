// The function that `vectorize` returns. It compiles a program for each mix of argument types that it meets.

import { readKnownOptions } from '../../checks/options';
import { readStoring } from '../../checks/stored';
import type { Stored, Storing } from '../../elements/stored';
import { typeError } from '../../errors';
import type { Compiled, CompiledReduction } from '../../formula/compile';
import type { Formula } from '../../formula/formula';
import type { Precision } from '../../formula/lower/functions';
import type { ReductionName } from '../../formula/lower/reductions';
import { evaluate, setScalars } from '../../formula/run';
import type { OutOptions, ReduceOptions, StoreOptions } from '../../types';
import { compiler } from '../internal/compiler';
import { REDUCTIONS, type Request, readRequest, reduceToOne } from '../internal/reduction';
import { inputsOf, readArguments, unwrap } from './arguments';
import { Cache, type Kind } from './cache';
import { placeResults, readFirstOut, type Shape, typeOfOut, unwrapOut } from './destination';
import type { Parameter } from './parameters';

/** A formula with its options read. */
interface Definition {
  readonly formula: Formula;
  readonly parameters: readonly Parameter[];
  readonly precision: Precision;
  readonly named: Stored | undefined;
  readonly storeOptions: StoreOptions;
  readonly shape: Shape;
}

const CALL_OPTIONS = ['out'];
const REDUCE_OPTIONS = ['mask', 'skipNaN'];

function optionsAmong<Options extends object>(
  fn: string,
  args: readonly unknown[],
  count: number,
  known: readonly string[],
): Partial<Options> {
  const last = args[count];
  if (
    args.length < count ||
    args.length > count + 1 ||
    (last !== undefined && (typeof last !== 'object' || ArrayBuffer.isView(last)))
  ) {
    const wanted = `${count} ${count === 1 ? 'argument' : 'arguments'} and then { ${known.join(', ')} }`;
    throw typeError(fn, `the kernel takes ${wanted}, but it is given ${args.length}`);
  }
  return readKnownOptions(fn, last as Options, known);
}

function storerOf({
  formula,
  parameters,
  precision,
  named,
  storeOptions,
  shape,
}: Definition): (...args: unknown[]) => unknown {
  const fn = 'vectorize';
  const cache = new Cache<Compiled>();
  const storingFor = (type: Stored): Storing => readStoring(fn, type, storeOptions);
  const compile = (kinds: readonly Kind[], type: Stored | 'bits' | undefined): Compiled =>
    compiler().compile(
      { formula, inputs: inputsOf(parameters, kinds), precision },
      { fn, type, isPlanar: shape.isPlanar, storingFor },
    );
  return function kernel(...args) {
    const out = unwrapOut(fn, optionsAmong<OutOptions<unknown>>(fn, args, formula.parameters, CALL_OPTIONS).out, shape);
    const values = unwrap(fn, parameters, args);
    const { items, columns, programs } = readArguments(fn, parameters, values, cache);
    const first = readFirstOut(fn, out);
    const type = out.mask ? 'bits' : first ? typeOfOut(first, named) : named;
    const program = programs.get(type) ?? programs.add(type, compile(programs.kinds, type));
    const { result, outputs } = placeResults(fn, out, first, program.type, items, shape);
    setScalars(program, values);
    evaluate(program, items, outputs, columns);
    return result;
  };
}

function reducerOf(
  { formula, parameters, precision, shape }: Definition,
  name: ReductionName,
): (...args: unknown[]) => unknown {
  const cache = new Cache<CompiledReduction>();
  const compile = (kinds: readonly Kind[], request: Request): CompiledReduction =>
    compiler().compileReduction(
      { formula, inputs: [...inputsOf(parameters, kinds), ...request.inputs], precision },
      request,
    );
  return (...args) => {
    if (shape.components > 1) throw typeError(name, `the formula must have one result, but it has ${shape.components}`);
    const request = readRequest(name, optionsAmong<ReduceOptions>(name, args, formula.parameters, REDUCE_OPTIONS));
    const values = unwrap(name, parameters, args);
    const { items, columns, programs } = readArguments(name, parameters, values, cache);
    const program = programs.get(request.key) ?? programs.add(request.key, compile(programs.kinds, request));
    setScalars(program, values);
    return reduceToOne(program, request, items, columns);
  };
}

export function kernelOf(definition: Definition): unknown {
  return Object.assign(
    storerOf(definition),
    Object.fromEntries(REDUCTIONS.map((name) => [name, reducerOf(definition, name)])),
  );
}
