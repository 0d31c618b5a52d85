// The stages in order, from a parsed formula to a program.

import { FIELDS, MAX_TURNS } from '../host/enums';
import { evaluate, type Program } from '../run';
import { encode, type Form } from './form';
import { Graph } from './graph/graph';
import { type Effect, isStore, type Node, nodesBehind, valuesOf } from './graph/node';
import { firstWordOf, isArray, isColumn, isShape, isTable, wordsIn } from './inputs';
import { type Call, Interior } from './interior/index';
import { chooseLanes } from './lanes/index';
import type { Indices } from './lower/coordinates';
import type { TypedFormula } from './lower/index';
import { Loads } from './lower/loads';
import { axesOf, type Nest, SHORT_ROW, wordsInNest } from './nest';
import { withAccesses } from './passes/accesses';
import { expand } from './passes/expand';
import { Lengths, type Limits } from './passes/lengths';
import { findRanges } from './passes/ranges';
import { schedule } from './passes/schedule';
import { print } from './print';

/** The calls that a program is for. */
export interface Variant extends Call {
  /** With it, the program assumes nothing but its ranges, and has its indices as this says. */
  readonly indices?: Indices;
}

/** A program, and with a shape among its inputs, what it has assumed. */
export interface Nested extends Program {
  readonly nest?: Nest;
  /** Whether its effects are all sums of int32, which generated code adds up along whole rows. */
  readonly addsUpRows: boolean;
  /** Of the tables that it has asked about. */
  readonly lengths: readonly Limits[];
}

/** What the types stage gives. */
interface Plain {
  readonly effects: readonly Effect[];
  /** As in a nest. */
  readonly leastRow: number;
  /** Whether a call ends its scalars with the fields of a reduction. */
  readonly hasFields?: boolean;
}

type Header = Pick<Form, 'inputs' | 'scalars' | 'tables' | 'axes' | 'counters' | 'ownTables'>;

function formOf(effects: readonly Effect[], header: Header): Form {
  const outputs: number[] = [];
  for (const { values, column, width = 0 } of effects.filter(isStore)) outputs[column] = values.length * width;
  const instructions = schedule(expand(effects, header.inputs));
  return { ...header, outputs, accesses: [], maxTurns: MAX_TURNS, instructions };
}

/** Nobody knows how often a loop turns. This guess lets one have the threads on fewer items. */
const USUAL_TURNS = 32;

function programOf(form: Form, effects: readonly Effect[], numbers: Float64Array): Program {
  const weight = nodesBehind(valuesOf(effects)).reduce((sum, node) => sum + node.weight, 0);
  return {
    numbers,
    weight: Math.ceil(weight) * (effects.some(({ op }) => op === 'keep') ? USUAL_TURNS : 1),
    handle: 0,
    words: () => encode(form),
    text: () => print(form),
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

function nestOf(form: Form, { assumptions, box }: Interior, own: Pick<Nest, 'accesses' | 'isFlat' | 'leastRow'>): Nest {
  const has = (name: string, number: number): boolean =>
    form.instructions.some((each) => each.name === name && each.args[0] === number);
  return {
    ...assumptions,
    ...own,
    usesIndex: box.sizes.map((_, axis) => has('coordinate', axis)),
    readsTable: Array.from({ length: form.tables }, (_, table) => has('table', table)),
    mayRunEdges: !has('loop', 0),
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
  const interior = shape && indices !== 'listed' ? new Interior(inputs, variant, !isFlat) : undefined;
  const assumed = variant.indices ? undefined : interior;
  assumed?.explore(formula);
  const {
    effects: plain,
    leastRow: usualRow,
    hasFields,
    ...rest
  } = lowerWith(new Loads(new Graph(), inputs, typed.roles.matrix, variant.ranges, indices, assumed));
  const words = inputs.flatMap((input, i) => (isTable(input) ? firstWordOf(inputs, i) : []));
  const lengths = new Lengths(words, variant.indices ? undefined : variant.numbers);
  const [effects, ownTables] = chooseLanes(...findRanges(plain, lengths), tables, tableOf);
  const addsUpRows = effects.every(({ op, values }) => op === 'sum' && values[0].type === 'i32');
  const leastRow = addsUpRows ? SHORT_ROW : usualRow;

  const columns = inputs.filter(isColumn).map((input) => (isArray(input) ? input.type.width * input.components : 0));
  const axes = shape ? shape.words - 1 : 0;
  const header = {
    inputs: indices === 'listed' ? Array(axes).fill(4) : columns,
    scalars: wordsIn(inputs),
    tables,
    ownTables,
    axes: !interior ? 0 : isFlat ? 1 : axes,
    counters: interior?.counted.length ?? 0,
  };
  const [form, accesses] = withAccesses(formOf(effects, header), interior?.accesses.ways ?? []);
  const nest = interior && nestOf(form, interior, { accesses, isFlat, leastRow: isFlat ? flatBelow : leastRow });
  // Only the finished program shows whether its rows can be joined. Its edges may also have made them too short.
  if (nest && !axesOf(nest, interior.box))
    return build(typed, variant, lowerWith, 'flat', Math.max(leastRow, (interior.box.sizes.at(-1) as number) + 1));
  const numbers = variant.numbers.subarray(
    0,
    header.scalars + (nest ? wordsInNest(nest) : 0) + (hasFields ? FIELDS : 0),
  );
  return [
    rest,
    { ...programOf(form, effects, numbers), nest, addsUpRows, lengths: lengths.limits },
    effects.map(({ values }) => values[0]),
  ];
}
