// From values to the bytes of a result.

import type { Storing } from '../../elements/stored';
import type { Graph } from '../graph/graph';
import type { Effect, Node } from '../graph/node';
import { type Big, bigConstant, chooseBig, isBigLess, numberOfBig, oddNumberOfBig, wrapToBig } from './bigints';
import { bigIn, numberOf, type Value } from './values';

/** Ties to even, by a sum that carries. A NaN would carry too, so it is made quiet instead. */
function roundToBfloat16(g: Graph, float: Node): Node {
  const bits = g.as('i32', float);
  const high = g.op('shiftRight', bits, 16);
  const rounded = g.op('shiftRight', g.op('add', g.op('add', g.op('and', high, 1), 0x7fff), bits), 16);
  return g.op('select', g.op('equal', float, float), rounded, g.op('or', high, 0x40));
}

function floatBits(g: Graph, value: Value, { type: { name } }: Storing): Node {
  const number =
    value.kind === 'bigint' ? (name === 'float64' ? numberOfBig : oddNumberOfBig)(g, value.big) : numberOf(g, value);
  if (name === 'float64') return number;
  if (name === 'float32') return g.op('toFloat32', number);
  const odd = g.op('toOddFloat32', number);
  return name === 'float16' ? g.op('toFloat16', odd) : roundToBfloat16(g, odd);
}

function bitsOfBig(g: Graph, big: Big, { type, saturates }: Storing): Node {
  const [least, most] = [type.min, type.max].map((bound) => bigConstant(g, BigInt(bound)));
  const { low } = saturates
    ? chooseBig(g, isBigLess(g, big, least), least, chooseBig(g, isBigLess(g, most, big), most, big))
    : big;
  return type.width === 8 ? low : g.op('toInt32', low);
}

function integerBits(g: Graph, value: Value, storing: Storing): Node {
  const { type, rounding, saturates } = storing;
  const big = value.kind === 'bigint' || type.width === 8 ? bigIn(g, value) : undefined;
  if (big) return bitsOfBig(g, big, storing);
  const number = numberOf(g, value);
  const whole = g.op(rounding, saturates ? g.op('clamp', number, Number(type.min), Number(type.max)) : number);
  if (type.width < 8) return g.op('toInt32', whole);
  // As a double, the greatest 64-bit integer is one too large.
  const { low } = wrapToBig(g, whole);
  return saturates ? g.op('select', g.op('equal', whole, Number(type.max)), type.max, low) : low;
}

/** Narrow elements side by side in a lane of 32 bits. */
function pack(g: Graph, elements: Node[], width: number): Node {
  const placed = elements.map((bits, i) =>
    g.op('shiftLeft', i + 1 < elements.length ? g.op('and', bits, 256 ** width - 1) : bits, 8 * width * i),
  );
  return placed.reduce((word, next) => g.op('or', word, next));
}

/** Into a column for each value if `isPlanar`, and else into one. */
export function store(g: Graph, values: readonly Value[], storing: Storing, isPlanar: boolean): Effect[] {
  const { width, kind } = storing.type;
  const elements = values.map((value) => (kind === 'float' ? floatBits : integerBits)(g, value, storing));
  const itemBytes = width * elements.length;
  if (isPlanar || elements.length === 1)
    return elements.map((bits, column) => ({ op: 'store', width, values: [bits], column }));
  if (itemBytes <= 4) return [{ op: 'store', width: itemBytes, values: [pack(g, elements, width)], column: 0 }];
  if (width >= 3 || itemBytes % 4 !== 0) return [{ op: 'store', width, values: elements, column: 0 }];
  const perWord = 4 / width;
  const words = Array.from({ length: itemBytes / 4 }, (_, i) =>
    pack(g, elements.slice(i * perWord, (i + 1) * perWord), width),
  );
  return [{ op: 'store', width: 4, values: words, column: 0 }];
}

export function storeBits(g: Graph, mask: Node): Effect[] {
  return [{ op: 'storeBits', values: [g.as('m32', mask)], column: 0 }];
}
