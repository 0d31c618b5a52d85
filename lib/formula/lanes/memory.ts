// The lanes that loads, lookups and stores can have.

import { STORED_BY_ID } from '../../elements/stored';
import { ElementType, LaneType, MAX_PERIOD, MAX_SHORT_FIELDS } from '../../host/enums';
import type { Graph } from '../graph/graph';
import type { Effect, Node } from '../graph/node';
import { bytesOf, integersOf, isFloat, type Type } from '../graph/operations';
import { type Match, PATTERNS, WILDCARDS } from '../graph/patterns';
import { BITS, FORMS, Form, formOf, LANE_BYTES, SHORT, typeIn } from './forms';
import { type Need, type Recipe, recipe, type Way, wayBy } from './recipes';

const { x, m, c } = WILDCARDS;
const { bits8, bits16, bits32, single, wide } = Form;
const { int8, int16, int24, int32, uint16 } = ElementType;

/** An input like `model`, in the loops that `args` are. */
const inputLike = (
  g: Graph,
  { op, isShared, isOfData }: Node,
  type: Type,
  numbers: number[],
  args: readonly Node[] = [],
): Node => g.input(op, type, numbers, { isShared, isOfData, loops: args });

const widthOf = (element: number): number => STORED_BY_ID[element].width;

/** Whether the node loads all the bytes of an item, which is a byte or two. */
export const isShortItem = ({ op, numbers: [, , element, itemBytes] }: Node): boolean =>
  (op === 'load' || op === 'loadAccess') && element <= uint16 && itemBytes === widthOf(element);

/** In any lanes that hold its element. */
export const loadAs = (g: Graph, load: Node, type: Type, args?: readonly Node[]): Node =>
  inputLike(g, load, type, load.numbers.slice(0, 3), args);

/** By the fields of an item: about the instructions that bring one of them into its lanes. */
const STEPS_OF_FIELD = [0, 1, 4, 5, 5];

/** A narrow element among others is cut from a field as wide as the lanes, or in 32 bits from the word around it. */
function loadOf({ node }: Match, form: Form): Recipe | undefined {
  const [source, offset, element, itemBytes] = node.numbers;
  const [width, lane] = [widthOf(element), LANE_BYTES[form]];
  const loops = node.args.map((loop): Need => [loop, formOf(loop.type)]);
  const isShort = element <= uint16;
  if (!isShort ? form !== formOf(node.type) : form > bits32 || width > lane) return undefined;
  if (!isShort || itemBytes === 0 || itemBytes === width)
    return recipe(1, form, loops, (g, ...args) => loadAs(g, node, typeIn(node, form), args));

  const fields = itemBytes / lane;
  if (form < bits32 && (fields % 1 !== 0 || fields > MAX_SHORT_FIELDS)) return undefined;
  const within = ((offset % itemBytes) + itemBytes) % itemBytes;
  const start = Math.max(0, Math.min(within - (within % lane), itemBytes - lane));
  const field =
    form === bits8 ? element : form === bits16 || itemBytes === 2 ? uint16 : itemBytes === 3 ? int24 : int32;
  const [bits, below] = [8 * width, 8 * (within - start)];
  const isSigned = element === int8 || element === int16;
  const steps =
    (form < bits32 ? STEPS_OF_FIELD[fields] * (width / lane) : itemBytes === 3 ? 1.25 : 0.5) +
    Number(width < lane) * (isSigned ? 2 : 1);
  return recipe(steps, form, loops, (g, ...args) => {
    const word = inputLike(g, node, integersOf(lane), [source, offset - within + start, field], args);
    if (width === lane) return word;
    if (isSigned) return g.op('shiftRightSigned', g.op('shiftLeft', word, 8 * lane - bits - below), 8 * lane - bits);
    const shifted = g.op('shiftRight', word, below);
    return bits + below === 8 * lane ? shifted : g.op('and', shifted, 2 ** bits - 1);
  });
}

/** About what AVX2 takes: a permute and a blend for each part of the entries, or else a load for each lane. */
export function costOfLookUp(count: number, form: Form): number {
  const lane = LANE_BYTES[form];
  const parts = (count * lane) / (lane < 4 ? 16 : 32);
  return Math.min(2 * parts * lane, lane < 4 ? 48 : 56);
}

/** `numbers` are those of the instruction `entries`. */
export function lookUp(g: Graph, type: Type, table: Node, numbers: readonly number[], index: Node): Node {
  const entries = g.make('entries', 'entries', [table], [...numbers, LaneType[type]]);
  return g.make('lookUp', type, [entries, bytesOf(type) === 8 ? g.op('toInt64', index) : index]);
}

function entryOf({ m, x, node }: Match, form: Form): Recipe | undefined {
  const [element, fill, count] = node.numbers;
  const isOwn = form === formOf(node.type);
  const isKept =
    form === single ? element <= uint16 : form !== wide && node.type !== 'i64' && count <= 256 ** LANE_BYTES[form];
  if (!isOwn && !isKept) return undefined;
  const type = typeIn(node, form);
  return {
    cost: costOfLookUp(count, form),
    needs: [
      [m, bits32],
      [x, Math.min(form, bits32) as Form],
    ],
    build: (g, [table, index]) => lookUp(g, type, table, [element, isFloat(type) ? fill : 0, count], index),
  };
}

/** Outside its table, a read is NaN or 0, which have the same low bits. */
const readOfIntegers = ({ node }: Match): Recipe | undefined =>
  node.type === 'f32' && node.element <= uint16
    ? recipe(
        12,
        bits32,
        node.args.map((arg) => [arg, formOf(arg.type)]),
        (g, ...args) => g.make('read', 'i32', args, [node.element, 0]),
      )
    : undefined;

const countingOf = (coordinate: Node, form: Form, period: number): Recipe | undefined =>
  coordinate.op === 'coordinate' && coordinate.type === 'i32' && !coordinate.isShared
    ? recipe(period > 0 ? 4 : 1.5, form, [], (g) =>
        inputLike(g, coordinate, typeIn(coordinate, form), [coordinate.numbers[0], period]),
      )
    : undefined;

const asItIs = (node: Node): Node => node;

export const ACCESSES: readonly Way[] = [
  wayBy(PATTERNS.load(), FORMS, loadOf),
  wayBy(PATTERNS.loadAccess(), FORMS, loadOf),
  wayBy(PATTERNS.entry(m, x), FORMS, entryOf, asItIs),
  wayBy(PATTERNS.read(), [bits32], readOfIntegers),
  wayBy(PATTERNS.coordinate(), SHORT, ({ node }, form) => countingOf(node, form, 0)),
  wayBy(PATTERNS.remainder(x, c), [bits8], ({ x, c: { value } }, form) =>
    Number.isInteger(value) && value >= 2 && value <= MAX_PERIOD ? countingOf(x, form, Number(value)) : undefined,
  ),
];

/** Narrow elements side by side, so many to a lane. */
function packed(g: Graph, elements: readonly Node[], width: number, perLane: number): Node[] {
  return Array.from({ length: elements.length / perLane }, (_, lane) =>
    elements
      .slice(lane * perLane, (lane + 1) * perLane)
      .map((bits, i) => g.op('shiftLeft', i + 1 < perLane ? g.op('and', bits, 256 ** width - 1) : bits, 8 * width * i))
      .reduce((word, next) => g.op('or', word, next)),
  );
}

/** One way to carry out an effect: what it needs, what it costs beside those, and the effect on their lanes. */
export interface Ending {
  readonly cost: number;
  readonly needs: readonly Need[];
  readonly effect: Omit<Effect, 'values'>;
}

export function waysToStore(plain: Graph, effect: Effect): Ending[] {
  const { values, width = 0 } = effect;
  if (width >= 3) return [{ cost: 0, needs: values.map((value) => [value, formOf(value.type)]), effect }];
  const itemBytes = width * values.length;
  return BITS.flatMap((form): Ending[] => {
    const lane = LANE_BYTES[form];
    const fillsLanes = lane >= width && itemBytes % lane === 0;
    if (form < bits32 && (!fillsLanes || itemBytes > MAX_SHORT_FIELDS * lane)) return [];
    // The interpreter stores each element of an item that fills no words.
    const bytes = fillsLanes ? lane : itemBytes < 4 ? itemBytes : width;
    const fields = packed(plain, values, width, bytes / width);
    const steps = bytes < lane ? 1.5 * fields.length ** 2 : fields.length * STEPS_OF_FIELD[Math.min(fields.length, 4)];
    return [{ cost: steps * lane, needs: fields.map((field) => [field, form]), effect: { ...effect, width: bytes } }];
  });
}
