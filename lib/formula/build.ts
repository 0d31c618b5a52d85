// The stages in order, from a parsed formula to a program.

import { FIELDS, MAX_SHORT_ITEMS, MAX_TURNS } from '../host/enums';
import { evaluate, type Program } from '../run';
import { costsOf } from './costs';
import { encode, type Form } from './form';
import { sizeOf } from './graph/facts';
import { Graph } from './graph/graph';
import { type Effect, isStore, type Node, nodesBehind, valuesOf } from './graph/node';
import { firstWordOf, isArray, isColumn, isShape, isTable, wordsIn } from './inputs';
import { type Call, Interior } from './interior/index';
import { chooseLanes } from './lanes/index';
import type { Indices } from './lower/coordinates';
import type { TypedFormula } from './lower/index';
import { Loads } from './lower/loads';
import { axesOf, type Nest, SHORT_ROW, suitsBlock, wordsInNest } from './nest';
import { withAccesses } from './passes/accesses';
import { blockFor, inBlocks } from './passes/blocks';
import { expand } from './passes/expand';
import { Lengths, type Limits } from './passes/lengths';
import type { Cap } from './passes/loops';
import { findRanges } from './passes/ranges';
import { schedule } from './passes/schedule';
import { print } from './print';
import { unevenLoopOf, type Work, workOf } from './work';

/** The calls that a program is for. */
export interface Variant extends Call {
  /** With it, the program assumes nothing but its ranges, and has its indices as this says. */
  readonly indices?: Indices;
  /** It takes one more scalar, which caps the turns of its uneven loop, and stores which items that has cut short. */
  readonly isCapped?: boolean;
}

/** A program, and with a shape among its inputs, what it has assumed. */
export interface Nested extends Program {
  readonly nest?: Nest;
  /** Of a program with an uneven loop. */
  readonly work?: Work;
  /** Whether its effects are all sums of int32, which generated code adds up along whole rows. */
  readonly addsUpRows: boolean;
  /** Of the tables that it has asked about. */
  readonly lengths: readonly Limits[];
  /** By effect, a bound on the size of its values if each is a whole number or NaN, and else Infinity. */
  readonly wholeBounds: readonly number[];
}

/** What the types stage gives. */
interface Plain {
  readonly effects: readonly Effect[];
  /** As in a nest. */
  readonly leastRow: number;
  /** Whether a call ends its scalars with the fields of a reduction. */
  readonly hasFields?: boolean;
  /** So many of the last tables are written to. */
  readonly targets?: number;
}

type Header = Pick<Form, 'inputs' | 'scalars' | 'tables' | 'targets' | 'axes' | 'counters' | 'block' | 'ownTables'>;

function formOf(effects: readonly Effect[], header: Header, cap?: Cap): Form {
  const outputs: number[] = [];
  for (const { values, column, width = 0 } of effects.filter(isStore)) outputs[column] = values.length * width;
  if (cap) outputs.push(1);
  const instructions = schedule(expand(effects, header.inputs, cap));
  return { ...header, outputs, accesses: [], maxTurns: MAX_TURNS, instructions };
}

const wholeBoundOf = ({ facts }: Node): number => (facts.grain >= 1 ? sizeOf(facts) : Infinity);

/** Nobody knows how often a loop turns. This guess lets one have the threads on fewer items. */
const USUAL_TURNS = 32;

function programOf(
  form: Form,
  effects: readonly Effect[],
  numbers: Float64Array,
  tables: readonly string[] = [],
): Program {
  const weight = nodesBehind(valuesOf(effects)).reduce((sum, node) => sum + node.weight, 0);
  return {
    numbers,
    weight: Math.ceil(weight) * (effects.some(({ op }) => op === 'keep') ? USUAL_TURNS : 1),
    handle: 0,
    shortBelow: MAX_SHORT_ITEMS + 1,
    words: () => encode(form),
    text: () => print(form),
    costs: () => costsOf(expand(effects, form.inputs), tables, unevenLoopOf(effects) !== undefined),
  };
}

const BYTES = Uint8Array.from({ length: 256 }, (_, byte) => byte);

function tableOf(plain: Graph, store: Effect): ArrayBuffer {
  const { width = 0 } = store;
  const table = new Uint8Array(new ArrayBuffer(BYTES.length * Math.max(width, 4)), 0, BYTES.length * width);
  const [effects] = chooseLanes(plain, [store]);
  const form = formOf(effects, { inputs: [1], scalars: 0, tables: 0, axes: 0, counters: 0, ownTables: [] });
  evaluate('lanewise', programOf(form, effects, new Float64Array(0)), BYTES.length, 1, 1, [table, width, BYTES, 1]);
  return table.buffer;
}

function nestOf(
  form: Form,
  { assumptions, box }: Interior,
  own: Pick<Nest, 'accesses' | 'block' | 'isFlat' | 'isSingle' | 'leastRow'>,
): Nest {
  const has = (name: string, number: number): boolean =>
    form.instructions.some((each) => each.name === name && each.args[0] === number);
  return {
    ...assumptions,
    ...own,
    usesIndex: box.sizes.map((_, axis) => has('coordinate', axis)),
    readsTable: Array.from({ length: form.tables }, (_, table) => has('table', table)),
    mayRunEdges: !has('loop', 0) && form.instructions.every(({ name }) => name !== 'fail'),
  };
}

/**
 * What `lowerWith` gives, the program of its effects, and the first value of each in its lanes. A flat program
 * serves rows that are shorter than `flatBelow`.
 */
export function build<T extends Plain>(
  typed: TypedFormula,
  variant: Variant,
  lowerWith: (loads: Loads) => T,
  indices = variant.indices ?? 'rows',
  flatBelow = Infinity,
): [Omit<T, keyof Plain>, Nested, Node[]] {
  const { inputs, formula } = typed;
  const [shape, tables, isFlat] = [inputs.find(isShape), inputs.filter(isTable).length, indices === 'flat'];
  const interior = shape && indices !== 'listed' ? new Interior(inputs, variant, indices === 'rows') : undefined;
  const assumed = variant.indices && indices !== 'single' ? undefined : interior;
  assumed?.explore(formula);
  const {
    effects: plain,
    leastRow: usualRow,
    hasFields,
    targets,
    ...rest
  } = lowerWith(new Loads(new Graph(), inputs, typed.roles.matrix, variant.ranges, indices, assumed));
  const words = inputs.flatMap((input, i) => (isTable(input) ? firstWordOf(inputs, i) : []));
  const lengths = new Lengths(words, variant.indices ? undefined : variant.numbers);
  const [graph, found] = findRanges(plain, lengths);
  const ranged = found.filter(({ op, values }) => op !== 'fail' || !values[0].isAll(0));
  const wholeBounds = ranged.map(({ values }) => Math.max(...values.map(wholeBoundOf)));
  const [effects, ownTables] = chooseLanes(graph, ranged, tables, tableOf);
  const addsUpRows = effects.every(({ op, values }) => op === 'sum' && values[0].type === 'i32');
  const leastRow = addsUpRows ? SHORT_ROW : usualRow;

  const columns = inputs.filter(isColumn).map((input) => (isArray(input) ? input.type.width * input.components : 0));
  const axes = shape ? shape.words - 1 : 0;
  const offered =
    interior && indices === 'rows' && columns.length === 0 ? blockFor(effects, interior.accesses) : undefined;
  const block = offered && interior && suitsBlock(interior.box, offered) ? offered : undefined;
  const again = variant.isCapped ? unevenLoopOf(effects) : undefined;
  const header = {
    block,
    inputs: indices === 'listed' ? Array(axes).fill(4) : columns,
    scalars: wordsIn(inputs) + (variant.isCapped ? 1 : 0),
    tables,
    targets,
    ownTables,
    axes: indices === 'single' ? 2 : !interior ? 0 : isFlat ? 1 : axes,
    counters: interior?.counted.length ?? 0,
  };
  const [form, accesses] = withAccesses(
    formOf(
      block && interior ? inBlocks(effects, interior.accesses, block) : effects,
      header,
      again && { again, word: wordsIn(inputs) },
    ),
    interior?.accesses.ways ?? [],
  );
  const nest =
    interior &&
    nestOf(form, interior, {
      accesses,
      block: offered && { ...offered, isTaken: offered === block },
      isFlat,
      isSingle: indices === 'single',
      leastRow: isFlat ? flatBelow : leastRow,
    });
  // Only the finished program shows whether its rows can be joined. Its edges may also have made them too short.
  if (nest && !axesOf(nest, interior.box))
    return build(typed, variant, lowerWith, 'flat', Math.max(leastRow, (interior.box.sizes.at(-1) as number) + 1));
  const length = header.scalars + (nest ? wordsInNest(nest) : 0) + (hasFields ? FIELDS : 0);
  const hasOwnWords = variant.isCapped || indices === 'single';
  const numbers = hasOwnWords ? new Float64Array(length) : variant.numbers.subarray(0, length);
  const names = inputs.flatMap((input, i) => (isTable(input) ? (formula.sources[i]?.name ?? 'an argument') : []));
  return [
    rest,
    {
      ...programOf(form, effects, numbers, names),
      nest,
      work: workOf(effects),
      addsUpRows,
      lengths: lengths.limits,
      wholeBounds,
    },
    effects.map(({ values }) => values[0]),
  ];
}
