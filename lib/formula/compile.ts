// The stages in order, from a parsed formula to a program. Kernels load this on first use.

import { STORED, type Storing } from '../elements/stored';
import { typeError } from '../errors';
import { emit, type Program } from './emit';
import type { Formula } from './formula';
import { fuse } from './fuse';
import { type Ending, Graph, integersLike, isWide, type Lane, type Node } from './graph';
import { lower } from './lower';
import type { Precision } from './lower/functions';
import { type Input, isColumn, load, wordsOfScalar } from './lower/loads';
import { type Meaning, type Reducing, reduce } from './lower/reductions';
import { store, storeBits } from './lower/stores';
import type { Value } from './lower/values';
import { evaluate } from './run';
import { simplify } from './simplify';
import { tabulate } from './tabulate';

export interface Job {
  readonly formula: Formula;
  /** One for each of the formula's sources. */
  readonly inputs: readonly Input[];
  readonly precision: Precision;
  /** Leaves the third stage out, to show that it changes no result. */
  readonly isPlain?: boolean;
}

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

const BYTES = Uint8Array.from({ length: 256 }, (_, byte) => byte);

function tableOf(value: Node): ArrayBuffer {
  const [type, width] = isWide(value.lane) ? (['int64', 8] as const) : (['int32', 4] as const);
  const table = new Uint8Array(BYTES.length * width);
  const program = emit([{ op: 'store', type, values: [value], column: 0 }], { outputs: 1, inputs: 1, scalars: 0 });
  evaluate(program, BYTES.length, [table, width], [BYTES, 1]);
  return table.buffer;
}

function finish({ inputs, isPlain }: Job, plain: readonly Ending[], outputs: number): Program & { lanes: Lane[] } {
  const scalars = inputs.reduce((words, input) => words + (isColumn(input) ? 0 : wordsOfScalar(input)), 0);
  const [simple, tables] = isPlain ? [plain, []] : tabulate(simplify(plain), tableOf);
  const endings = isPlain ? plain : fuse(simple);
  return {
    ...emit(endings, { outputs, inputs: inputs.filter(isColumn).length, scalars }, tables),
    lanes: endings.map(({ type }) => type as Lane),
  };
}

export function compile(job: Job, { fn, type: wanted, isPlanar, storingFor }: Destination): Compiled {
  const g = new Graph();
  const results = lower(g, job.formula, job.inputs, job.precision);
  const type = wanted ?? naturalType(fn, results);
  if (type !== 'bits')
    return { ...finish(job, store(g, results, storingFor(type), isPlanar), isPlanar ? results.length : 1), type };
  const [result] = results;
  if (results.length > 1 || result.kind !== 'boolean')
    throw typeError(fn, 'out must be a typed array, since the formula does not give one boolean, but it is a Bitmask');
  return { ...finish(job, storeBits(g, result.truth), 1), type };
}

export interface CompiledReduction extends Program, Meaning {
  readonly name: Reducing['name'];
  /** The type of each ring's entries. */
  readonly rings: readonly Lane[];
  /** Whether the rings hold ranks and positions. */
  readonly isPositional: boolean;
  /** Whether the endings work on floats. */
  readonly isOfFloats: boolean;
}

export function compileReduction(job: Job, reducing: Reducing): CompiledReduction {
  const g = new Graph();
  const [value] = lower(g, job.formula, job.inputs, job.precision);
  const mask = reducing.isMasked ? load(g, job.inputs, job.inputs.length - 1, 0) : undefined;
  const [endings, meaning] = reduce(g, value, mask, reducing);
  const { lanes, ...program } = finish(job, endings, 0);
  const { name } = reducing;
  const isPositional = name.startsWith('arg');
  const rings = isPositional ? Array(2).fill(integersLike(lanes[0])) : lanes;
  return { ...program, ...meaning, name, rings, isPositional, isOfFloats: lanes[0].startsWith('float') };
}
