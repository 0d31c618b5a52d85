// From the bytes of an argument to a value.

import type { Stored } from '../../elements/stored';
import type { Formula } from '../formula';
import type { Graph, Node } from '../graph';
import { bigOf } from './bigints';
import { ofMask, ofNumber, type Value } from './values';

export interface ArrayInput {
  readonly type: Stored;
  readonly components: number;
  /** Gives an item's value from its components, in float64 whatever the precision. */
  readonly decoder?: Formula;
}

/** What a call supplies for a source: an array, a mask of bits, or a scalar. */
export type Input = ArrayInput | 'bits' | 'number' | 'bigint' | 'boolean';

/** A bigint is its low 64 bits, and then a mask of whether it is negative. */
export const wordsOfScalar = (input: Input): number => (input === 'bigint' ? 2 : 1);
export const isColumn = (input: Input): boolean => input === 'bits' || typeof input === 'object';

/** An element of under 4 bytes, extended. Among several components, it is cut from the word around it. */
function loadNarrow(
  g: Graph,
  column: number,
  { name, width, kind }: Stored,
  components: number,
  component: number,
): Node {
  if (components === 1 && name !== 'int24')
    return g.leaf('load', 'int32', column, kind === 'signed' ? name : width === 1 ? 'uint8' : 'uint16');
  const [itemBytes, offset] = [width * components, width * component];
  const start = Math.max(0, Math.min(offset - (offset % 4), itemBytes - 4));
  const word =
    itemBytes < 4
      ? g.leaf('load', 'int32', column, itemBytes === 2 ? 'uint16' : 'int24')
      : itemBytes === 4
        ? g.leaf('column', 'int32', column)
        : g.leaf('loadField', 'int32', column, start);
  const [bits, below] = [8 * width, 8 * (offset - start)];
  if (kind === 'signed') return g.op('shiftRightSigned', g.op('shiftLeft', word, 32 - bits - below), 32 - bits);
  return g.op('and', g.op('shiftRight', word, below), 2 ** bits - 1);
}

function loadElement(g: Graph, column: number, type: Stored, components: number, component: number): Value {
  const { name, width, kind } = type;
  const lane = kind === 'float' ? (width === 8 ? 'float64' : 'float32') : width === 8 ? 'int64' : 'int32';
  if (name === 'float16' && components === 1)
    return ofNumber(g.op('toFloat64', g.leaf('load', 'float32', column, name)));
  const bits =
    width < 4
      ? loadNarrow(g, column, type, components, component)
      : components === 1
        ? g.leaf('column', lane, column)
        : g.leaf(components === 2 ? 'loadOfPair' : 'loadField', lane, column, width * component);
  switch (name) {
    case 'float64':
      return ofNumber(bits);
    case 'float32':
      return ofNumber(g.op('toFloat64', bits));
    case 'float16':
      return ofNumber(g.op('toFloat64', g.op('fromFloat16', bits)));
    case 'bfloat16':
      return ofNumber(g.op('toFloat64', g.cast('float32', g.op('shiftLeft', bits, 16))));
    case 'int64':
    case 'uint64':
      return { kind: 'bigint', big: bigOf(g, bits, name), types: [name] };
    case 'uint32':
      return {
        kind: 'number',
        number: g.op('unsignedToFloat64', bits),
        big: bigOf(g, g.op('and', g.op('toInt64', bits), 0xffffffff), 'int64'),
      };
    default:
      return { kind: 'number', number: g.op('toFloat64', bits), big: bigOf(g, g.op('toInt64', bits), 'int64') };
  }
}

export function load(g: Graph, inputs: readonly Input[], source: number, component: number): Value {
  const [input, before] = [inputs[source], inputs.slice(0, source)];
  const column = before.filter(isColumn).length;
  if (typeof input === 'object') return loadElement(g, column, input.type, input.components, component);
  if (input === 'bits') return ofMask(g.op('toInt64', g.leaf('loadBits', 'int32', column)));

  const word = before.reduce((words, other) => words + (isColumn(other) ? 0 : wordsOfScalar(other)), 0);
  if (input === 'number') return ofNumber(g.leaf('scalar', 'float64', word));
  const low = g.leaf('scalar', 'int64', word);
  if (input === 'boolean') return ofMask(g.op('toInt64', g.op('toInt32', low)));
  return { kind: 'bigint', big: { low, isNegative: g.leaf('scalar', 'int64', word + 1) }, types: [] };
}
