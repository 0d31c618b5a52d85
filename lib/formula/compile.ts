// The stages in order, from a parsed formula to a program. Kernels load this on first use.

import { STORED, type Storing } from '../elements/stored';
import { typeError } from '../errors';
import { type Effect, Graph, isWide, type Lane, type Node, nodesBehind, weightOf } from './graph';
import { encode } from './ir/form';
import { formOf, type Header } from './ir/index';
import { print } from './ir/print';
import { count, type Grouped, group } from './lower/groups';
import { type Job, lower } from './lower/index';
import { isArray, isColumn, isShape, isTable, wordsIn } from './lower/inputs';
import { isWideContent, type Reduced, type Reducing, reduce, type Wide } from './lower/reductions';
import { store, storeBits } from './lower/stores';
import type { Value } from './lower/values';
import { simplify } from './optimize/index';
import { tabulate } from './optimize/tabulate';
import { evaluate, type Program } from './run';

/** Where results go. Without a type, that follows from what they are. */
export interface Destination {
  readonly fn: string;
  readonly type: Storing['type'] | 'bits' | undefined;
  readonly isPlanar: boolean;
  storingFor(type: Storing['type']): Storing;
}

export interface Compiled extends Program {
  readonly type: Storing['type'] | 'bits';
}

function naturalType(fn: string, results: readonly Value[]): Compiled['type'] {
  if (results.length === 1 && results[0].kind === 'boolean') return 'bits';
  if (!results.some(({ kind }) => kind === 'bigint')) return STORED.float64;
  const [type = 'int64', other] = new Set(results.flatMap((result) => (result.kind === 'bigint' ? result.types : [])));
  if (other || results.some((result) => result.kind === 'number' && !result.big))
    throw typeError(
      fn,
      'the results are of several kinds, which no one array holds exactly; choose one with the option type',
    );
  return STORED[type as 'int64'];
}

/** Nobody knows how often a loop turns. This guess lets one have the threads on fewer items. */
const USUAL_TURNS = 32;

function programOf(effects: readonly Effect[], header: Header, tables: Uint32Array[]): Program {
  const numbers = new Float64Array(new ArrayBuffer(8 * header.scalars));
  const weight = nodesBehind(effects).reduce((sum, node) => sum + (node.isUniform ? 0 : weightOf(node)), 0);
  return {
    numbers,
    bigints: new BigInt64Array(numbers.buffer),
    weight: weight * (effects.some(({ op }) => op === 'keep') ? USUAL_TURNS : 1),
    handle: 0,
    words: () => encode(formOf(effects, header, tables)),
    text: () => print(formOf(effects, header, tables)),
  };
}

const BYTES = Uint8Array.from({ length: 256 }, (_, byte) => byte);

function tableOf(value: Node): ArrayBuffer {
  const [type, width] = isWide(value.lane) ? (['int64', 8] as const) : (['int32', 4] as const);
  const table = new Uint8Array(BYTES.length * width);
  const program = programOf(
    [{ op: 'store', type, values: [value], column: 0 }],
    { inputs: [1], scalars: 0, tables: 0, rowScalar: 0 },
    [],
  );
  evaluate('lanewise', program, BYTES.length, [table, width], [BYTES, 1]);
  return table.buffer;
}

function finish({ inputs, isPlain }: Job, plain: readonly Effect[]): Program & { lanes: Lane[] } {
  const index = inputs.findIndex((input) => isShape(input) && input.hasRows);
  const header = {
    inputs: inputs.filter(isColumn).map((input) => (isArray(input) ? input.type.width * input.components : 0)),
    scalars: wordsIn(inputs),
    tables: inputs.filter(isTable).length,
    rowScalar: index < 0 ? 0 : wordsIn(inputs.slice(0, index + 1)) - 1,
  };
  const [effects, tables] = isPlain ? [plain, []] : tabulate(simplify(plain), tableOf);
  return { ...programOf(effects, header, tables), lanes: effects.map(({ type }) => type as Lane) };
}

export function compile(job: Job, { fn, type: wanted, isPlanar, storingFor }: Destination): Compiled {
  const g = new Graph();
  const { results, loops } = lower(g, job);
  const type = wanted ?? naturalType(fn, results);
  if (type !== 'bits') return { ...finish(job, [...store(g, results, storingFor(type), isPlanar), ...loops]), type };
  const [result] = results;
  if (results.length > 1 || result.kind !== 'boolean')
    throw typeError(fn, 'out must be a typed array, since the formula does not give one boolean, but it is a Bitmask');
  return { ...finish(job, [...storeBits(g, result.truth), ...loops]), type };
}

export interface CompiledReduction extends Program, Omit<Reduced, 'effects'> {
  /** The type of the 64-bit integers among the results, if there are any. */
  readonly wide: Wide | undefined;
  /** Whether the effects work on floats. */
  readonly isOfFloats: boolean;
  /** Whether partial results are 64-bit integers, and not doubles. */
  readonly hasIntegerPartials: boolean;
}

export function compileReduction(job: Job, reducing: Reducing): CompiledReduction {
  const g = new Graph();
  const { results, mask, loops } = lower(g, job);
  const { effects, ...reduced } = reduce(g, results, mask, reducing);
  const { lanes, ...program } = finish(job, [...effects, ...loops]);
  return {
    ...program,
    ...reduced,
    wide: reduced.contents.find(isWideContent),
    isOfFloats: lanes.slice(0, effects.length).every((lane) => lane.startsWith('float')),
    hasIntegerPartials: reducing.ending.startsWith('first') || lanes[0] === 'int64',
  };
}

export interface CompiledGrouping
  extends Program,
    Omit<Grouped, 'effects'>,
    Pick<CompiledReduction, 'contents' | 'wide'> {}

/** Without `reducing`, the formula's results are the keys, and are counted. */
export function compileGrouping(job: Job, reducing: Reducing | undefined): CompiledGrouping {
  const g = new Graph();
  const { effects, ...grouped } = reducing ? group(g, job, reducing) : count(g, job);
  const contents = grouped.results.map(({ content }) => content);
  return { ...finish(job, effects), ...grouped, contents, wide: contents.find(isWideContent) };
}
