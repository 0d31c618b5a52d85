// From the bytes of an argument to a value.

import type { Stored } from '../../elements/stored';
import type { TypeName } from '../../types';
import type { Graph, Lane, Node } from '../graph';
import { bigOf } from './bigints';
import { coordinate } from './coordinates';
import { type Input, isArray, isColumn, isFixed, isShape, isTable, type Ranges, wordsIn } from './inputs';
import { read } from './tables';
import { numberOf, ofMask, ofNumber, truthOf, type Value } from './values';

const loadOf = (g: Graph, lane: Lane, column: number, element: TypeName, offset = 0): Node =>
  g.numbered('load', lane, column, [], { element, offset });

/** An element of under 4 bytes, extended. Among several components, it is cut from the word around it. */
function loadNarrow(
  g: Graph,
  column: number,
  { name, width, kind }: Stored,
  components: number,
  component: number,
): Node {
  if (components === 1 && name !== 'int24')
    return loadOf(g, 'int32', column, kind === 'signed' ? name : width === 1 ? 'uint8' : 'uint16');
  const [itemBytes, offset] = [width * components, width * component];
  const start = Math.max(0, Math.min(offset - (offset % 4), itemBytes - 4));
  const word =
    itemBytes < 4
      ? loadOf(g, 'int32', column, itemBytes === 2 ? 'uint16' : 'int24')
      : loadOf(g, 'int32', column, 'int32', start);
  const [bits, below] = [8 * width, 8 * (offset - start)];
  if (kind === 'signed') return g.op('shiftRightSigned', g.op('shiftLeft', word, 32 - bits - below), 32 - bits);
  return g.op('and', g.op('shiftRight', word, below), 2 ** bits - 1);
}

function loadElement(g: Graph, column: number, type: Stored, components: number, component: number): Value {
  const { name, width, kind } = type;
  const lane = kind === 'float' ? (width === 8 ? 'float64' : 'float32') : width === 8 ? 'int64' : 'int32';
  if (name === 'float16' && components === 1) return ofNumber(g.op('toFloat64', loadOf(g, 'float32', column, name)));
  const bits =
    width < 4 ? loadNarrow(g, column, type, components, component) : loadOf(g, lane, column, lane, width * component);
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

/** One of the words that a source has among the scalars. */
export function wordOf(g: Graph, inputs: readonly Input[], ranges: Ranges, source: number, i: number): Node {
  const word = wordsIn(inputs.slice(0, source)) + i;
  const scalar = g.numbered('scalar', 'float64', word);
  return ranges[word] ? g.within(scalar, ...ranges[word]) : scalar;
}

export function load(g: Graph, inputs: readonly Input[], ranges: Ranges, source: number, component: number): Value {
  const [input, before] = [inputs[source], inputs.slice(0, source)];
  const column = before.filter(isColumn).length;
  if (isArray(input)) return loadElement(g, column, input.type, input.components, component);
  if (input === 'bits') return ofMask(g.op('toInt64', g.numbered('loadBits', 'int32', column)));

  const numberAt = (i: number): Node => wordOf(g, inputs, ranges, source, i);
  if (isShape(input)) {
    const sizes = Array.from({ length: input.words }, (_, i) => numberAt(i));
    return ofNumber(coordinate(g, sizes, component, input.hasRows));
  }
  if (isTable(input)) {
    const table = { ...ofNumber(numberAt(0)), table: { ...input, number: before.filter(isTable).length } };
    if (!input.along) return table;
    const { axis, components, isMask } = input.along;
    const at = numberOf(g, load(g, inputs, ranges, inputs.findLastIndex(isShape), axis));
    const index = components === 1 ? at : g.op('add', g.op('multiply', at, components), component);
    const entry = read(g, table, ofNumber(index)).orZero as Value;
    return isMask ? ofMask(truthOf(g, entry)) : entry;
  }
  if (input === 'number' || isFixed(input)) return ofNumber(numberAt(component));
  const word = wordsIn(before);
  const low = g.numbered('scalar', 'int64', word);
  if (input === 'boolean') return ofMask(g.op('toInt64', g.op('toInt32', low)));
  return { kind: 'bigint', big: { low, isNegative: g.numbered('scalar', 'int64', word + 1) }, types: [] };
}
