// The last stage: from a graph to the words of a program. native/formula/program.h has their format.

import { ElementType, Operation } from '../host/enums';
import type { TypeName } from '../types';
import { behindCasts, type Ending, integersLike, isWide, type Node, nodesBehind, type Op, weightOf } from './graph';
import { type Counts, Places, signMaskFor } from './places';
import { HELD, Schedule } from './schedule';

export interface Program {
  readonly words: Uint32Array;
  /** Two views of the first constants. A call writes its scalars there. */
  readonly numbers: Float64Array;
  readonly bigints: BigInt64Array;
  /** That of all its nodes. */
  readonly weight: number;
}

interface Instruction {
  readonly op: Op;
  readonly type: TypeName;
  readonly operands: readonly number[];
  /** A slot that gets the result too. */
  keep?: number;
}

const HEADER_WORDS = 6;
const INSTRUCTION_WORDS = 6;
const ACCUMULATOR = 0xffffffff;
const ON_BITS: Op[] = ['and', 'or', 'xor', 'select', 'abs', 'negate'];
/** The operation and the operand type that the machine has for a node. */
function spell({ op, lane, args, detail }: Node): [Op, TypeName] {
  if (op === 'load') return [op, detail as TypeName];
  if (op === 'loadOfPair') return ['loadField', integersLike(lane)];
  if (op === 'fromFloat16') return ['toFloat32', 'float16'];
  if (op === 'unsignedToFloat64') return ['toFloat64', isWide(args[0].lane) ? 'uint64' : 'uint32'];
  if (args.length > 0 && !ON_BITS.includes(op)) return [op, args[0].lane];
  return [op === 'abs' ? 'and' : op === 'negate' ? 'xor' : op, integersLike(lane)];
}

const isLeaf = ({ op }: Node): boolean => op === 'constant' || op === 'scalar' || op === 'column';

/** A value is kept in a slot just if a later step reads it from memory, and only until then. */
function instructionsOf({ steps, isGiven }: Schedule<Instruction>, places: Places): Instruction[] {
  const lastReads = new Map<Node | typeof HELD, number>();
  for (const [i, { operands }] of steps.entries()) for (const operand of operands) lastReads.set(operand, i);
  const instructions: Instruction[] = [];
  for (const [i, { action, operands }] of steps.entries()) {
    const numbers = operands.map((operand) => (operand === HELD ? ACCUMULATOR : places.of(operand)));
    for (const operand of new Set(operands))
      if (operand !== HELD && !isGiven(operand) && lastReads.get(operand) === i) places.release(operand);
    const last = instructions.at(-1);
    if (action === 'fetch') {
      instructions.push({ op: 'fetch', type: integersLike((operands[0] as Node).lane), operands: numbers });
    } else if ('id' in action) {
      const loaded = [
        places.counts.outputs + Number(action.value),
        typeof action.detail === 'number' ? action.detail : 0,
      ];
      const [op, type] = spell(action);
      const keep = lastReads.has(action) ? places.assign(action) : undefined;
      instructions.push({
        op,
        type,
        operands: [
          ...(operands.length === 0 ? loaded : numbers),
          ...(op === 'lookUp' || op === 'line'
            ? [Number(action.value)]
            : signMaskFor(action).map((word) => places.ofWord(word))),
        ],
        keep,
      });
    } else if (action.op === 'fetch' && last && last.keep === undefined) {
      last.keep = action.keep;
    } else {
      instructions.push({ ...action, operands: [...action.operands, ...numbers] });
    }
  }
  return instructions;
}

/** Where both halves of an item are read, one step loads them. */
function pairsAmong(nodes: readonly Node[]): [Node, Node][] {
  const halves = nodes.filter(({ op }) => op === 'loadOfPair');
  return halves.flatMap((first) =>
    halves
      .filter(({ value, detail }) => value === first.value && detail && !first.detail)
      .map((second): [Node, Node] => [first, second]),
  );
}

function scheduleBody(endings: readonly Ending[], nodes: readonly Node[], places: Places): Schedule<Instruction> {
  const pairs = pairsAmong(nodes);
  const body = new Schedule<Instruction>(
    (node) => node.isUniform || isLeaf(node) || pairs.some((pair) => pair.includes(node)),
  );
  for (const [first, second] of pairs) {
    const [slot, keep] = [first, second].map((half) => places.assign(half, places.reserve(1)));
    const operands = [places.counts.outputs + Number(first.value), slot];
    body.perform({ op: 'loadPair', type: integersLike(first.lane), operands, keep }, second);
  }
  // The column may be an input too, so no field is written until all have been read.
  for (const { op, values } of endings) if (op === 'storeField') body.compute(values[0]);
  for (const { op, type, values, column, offset = 0 } of endings) {
    if (op !== 'storeInterleaved') {
      body.use(values[0], { op, type, operands: op === 'storeField' ? [column, offset] : [column] }, values.slice(1));
      continue;
    }
    const first = places.reserve(values.length);
    for (const [i, value] of values.slice(0, -1).entries())
      body.use(value, { op: 'fetch', type, operands: [ACCUMULATOR], keep: first + i });
    body.use(values.at(-1) as Node, { op, type, operands: [column, first] });
  }
  return body;
}

export function emit(endings: readonly Ending[], counts: Counts, tables: readonly Uint32Array[] = []): Program {
  const nodes = nodesBehind(endings);
  const places = new Places(counts, nodes);
  const computed = nodes.filter((node) => !node.isUniform && node.op !== 'cast');
  const read = new Set(
    [...computed.flatMap(({ args }) => args), ...endings.flatMap(({ values }) => values)].map(behindCasts),
  );
  const spread = [...read]
    .filter((node) => node.isUniform && !isLeaf(node))
    .map((node) => [node, places.reserve(1)] as const);
  const body = scheduleBody(endings, nodes, places);

  const prologue = new Schedule<Instruction>(isLeaf);
  for (const [node, slot] of spread) prologue.use(node, { op: 'spread', type: 'int64', operands: [slot] });
  const once = instructionsOf(prologue, places);
  for (const [node, slot] of spread) places.assign(node, slot);
  const instructions = [...once, ...instructionsOf(body, places)];

  const { constants } = places;
  const startOfTable = (i: number): number => HEADER_WORDS + 2 * constants.length + 256 * i;
  const start = startOfTable(tables.length);
  const words = new Uint32Array(start + INSTRUCTION_WORDS * instructions.length);
  words.set([
    [...computed, ...read].some(({ lane }) => isWide(lane)) ? 8 : 4,
    places.slots,
    constants.length,
    constants.length + spread.length,
    once.length,
    tables.length,
  ]);
  const bigints = new BigInt64Array(words.buffer, 4 * HEADER_WORDS, constants.length);
  bigints.set(constants);
  for (const [i, table] of tables.entries()) words.set(table, startOfTable(i));
  for (const [i, { op, type, operands, keep = 0 }] of instructions.entries()) {
    const [a = 0, b = 0, c = 0] = operands;
    words.set([Operation[op as 'add'], ElementType[type], a, b, c, keep], start + INSTRUCTION_WORDS * i);
  }
  const weight = computed.reduce((sum, node) => sum + weightOf(node), 0);
  return { words, bigints, numbers: new Float64Array(words.buffer, 4 * HEADER_WORDS, constants.length), weight };
}
