// The stages in order, from a parsed formula to a program. Kernels load this on first use.

import { STORED, type Storing } from '../elements/stored';
import { typeError } from '../errors';
import { evaluate, type Program } from '../programs';
import { LONG_ROW } from './box';
import { type Effect, Graph, isWide, type Lane, type Node, nodesBehind, weightOf } from './graph';
import { isArray, isColumn, isShape, isTable, wordsIn } from './inputs';
import { type Call, Interior } from './interior/index';
import { withAccesses } from './ir/accesses';
import { encode, type Form } from './ir/form';
import { formOf } from './ir/index';
import { print } from './ir/print';
import type { Indices } from './lower/coordinates';
import { count, type Grouped, group } from './lower/groups';
import { type Job, lower } from './lower/index';
import { Loads } from './lower/loads';
import { isWideContent, type Reduced, type Reducing, reduce, type Wide } from './lower/reductions';
import { store, storeBits } from './lower/stores';
import type { Value } from './lower/values';
import { axesOf, type Nest, SHORT_ROW, wordsInNest } from './nest';
import { simplify } from './optimize/index';
import { tabulate } from './optimize/tabulate';

/** The calls that a program is for. */
export interface Variant extends Call {
  /** Without it, the program assumes nothing but its ranges, and has its indices as this says. */
  readonly indices?: Indices;
}

/** A program, and with a shape among its inputs, what it has assumed. */
export interface Nested extends Program {
  readonly nest?: Nest;
}

/** Where results go. Without a type, that follows from what they are. */
export interface Destination {
  readonly fn: string;
  readonly type: Storing['type'] | 'bits' | undefined;
  readonly isPlanar: boolean;
  storingFor(type: Storing['type']): Storing;
}

export interface Compiled extends Nested {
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

function programOf(form: Form, effects: readonly Effect[], numbers: Float64Array): Program {
  const weight = nodesBehind(effects).reduce((sum, node) => sum + (node.isUniform ? 0 : weightOf(node)), 0);
  return {
    numbers,
    weight: weight * (effects.some(({ op }) => op === 'keep') ? USUAL_TURNS : 1),
    handle: 0,
    words: () => encode(form),
    text: () => print(form),
  };
}

const BYTES = Uint8Array.from({ length: 256 }, (_, byte) => byte);

function tableOf(value: Node): ArrayBuffer {
  const [type, width] = isWide(value.lane) ? (['int64', 8] as const) : (['int32', 4] as const);
  const [table, effects] = [
    new Uint8Array(BYTES.length * width),
    [{ op: 'store', type, values: [value], column: 0 } as const],
  ];
  const form = formOf(effects, { inputs: [1], scalars: 0, tables: 0, axes: 0, counters: 0 }, []);
  evaluate('lanewise', programOf(form, effects, new Float64Array(0)), BYTES.length, [table, width], [BYTES, 1]);
  return table.buffer;
}

function nestOf(
  form: Form,
  { assumptions, box }: Interior,
  accesses: Nest['accesses'],
  isFlat: boolean,
  leastRow: number,
): Nest {
  const has = (name: string, number: number): boolean =>
    form.instructions.some((each) => each.name === name && each.args[0] === number);
  return {
    ...assumptions,
    isFlat,
    leastRow,
    accesses,
    usesIndex: box.sizes.map((_, axis) => has('coordinate', axis)),
    readsTable: Array.from({ length: form.tables }, (_, table) => has('table', form.ownTables.length + table)),
    mayRunEdges: !has('loop', 0),
  };
}

/** What `lowerWith` gives, and the program of its effects. `lanes` are those of the effects once they are simplified. */
function build<T extends { effects: readonly Effect[]; leastRow: number }>(
  job: Job,
  variant: Variant,
  lowerWith: (loads: Loads) => T,
  indices = variant.indices ?? 'rows',
  flatBelow = Infinity,
): [Omit<T, 'effects' | 'leastRow'>, Nested, lanes: Lane[]] {
  const { inputs, formula, isPlain } = job;
  const shape = inputs.find(isShape);
  const interior = shape && indices !== 'listed' ? new Interior(inputs, variant, indices === 'rows') : undefined;
  const assumed = variant.indices ? undefined : interior;
  assumed?.explore(formula);
  const {
    effects: plain,
    leastRow,
    ...rest
  } = lowerWith(new Loads(new Graph(), inputs, variant.ranges, indices, assumed));
  const [effects, tables] = isPlain ? [plain, []] : tabulate(simplify(plain), tableOf);
  const columns = inputs.filter(isColumn).map((input) => (isArray(input) ? input.type.width * input.components : 0));
  const axes = shape ? shape.words - 1 : 0;
  const header = {
    inputs: indices === 'listed' ? Array(axes).fill(4) : columns,
    scalars: wordsIn(inputs),
    tables: inputs.filter(isTable).length,
    axes: !interior ? 0 : indices === 'flat' ? 1 : axes,
    counters: interior?.counted.length ?? 0,
  };
  const [form, accesses] = withAccesses(formOf(effects, header, tables), interior?.accesses.ways ?? []);
  const nest =
    interior && nestOf(form, interior, accesses, indices === 'flat', indices === 'flat' ? flatBelow : leastRow);
  // Only the finished program shows whether its rows can be joined. Its edges may also have made them too short.
  if (nest && !axesOf(nest, interior.box))
    return build(job, variant, lowerWith, 'flat', Math.max(leastRow, (interior.box.sizes.at(-1) as number) + 1));
  const numbers = variant.numbers.subarray(0, header.scalars + (nest ? wordsInNest(nest) : 0));
  return [rest, { ...programOf(form, effects, numbers), nest }, effects.map(({ type }) => type as Lane)];
}

export function compile(job: Job, variant: Variant, { fn, type: wanted, isPlanar, storingFor }: Destination): Compiled {
  const [{ type }, program] = build(job, variant, (loads) => {
    const { results, loops } = lower(loads, job);
    const type = wanted ?? naturalType(fn, results);
    if (type !== 'bits')
      return { effects: [...store(loads.g, results, storingFor(type), isPlanar), ...loops], leastRow: SHORT_ROW, type };
    const [result] = results;
    if (results.length > 1 || result.kind !== 'boolean')
      throw typeError(
        fn,
        'out must be a typed array, since the formula does not give one boolean, but it is a Bitmask',
      );
    return { effects: [...storeBits(loads.g, result.truth), ...loops], leastRow: LONG_ROW, type };
  });
  return { ...program, type };
}

export interface CompiledReduction extends Nested, Omit<Reduced, 'effects'> {
  /** The type of the 64-bit integers among the results, if there are any. */
  readonly wide: Wide | undefined;
  /** Whether the effects work on floats. */
  readonly isOfFloats: boolean;
  /** Whether partial results are 64-bit integers, and not doubles. */
  readonly hasIntegerPartials: boolean;
}

export function compileReduction(job: Job, variant: Variant, reducing: Reducing): CompiledReduction {
  const [{ absorbs, ...reduced }, program, lanes] = build(job, variant, (loads) => {
    const { results, mask, loops } = lower(loads, job);
    const { effects, ...rest } = reduce(loads.g, results, mask, reducing);
    return { ...rest, effects: [...effects, ...loops], absorbs: effects.length, leastRow: LONG_ROW };
  });
  return {
    ...program,
    ...reduced,
    wide: reduced.contents.find(isWideContent),
    isOfFloats: lanes.slice(0, absorbs).every((lane) => lane.startsWith('float')),
    hasIntegerPartials: reducing.ending.startsWith('first') || lanes[0] === 'int64',
  };
}

export interface CompiledGrouping
  extends Nested,
    Omit<Grouped, 'effects'>,
    Pick<CompiledReduction, 'contents' | 'wide'> {}

/** Without `reducing`, the formula's results are the keys, and are counted. */
export function compileGrouping(job: Job, variant: Variant, reducing: Reducing | undefined): CompiledGrouping {
  const [grouped, program] = build(job, variant, (loads) => ({
    ...(reducing ? group(loads, job, reducing) : count(loads, job)),
    leastRow: LONG_ROW,
  }));
  const contents = grouped.results.map(({ content }) => content);
  return { ...program, ...grouped, contents, wide: contents.find(isWideContent) };
}
