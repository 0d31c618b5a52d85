// From values to the bytes of a result.

import type { Storing } from '../../elements/stored';
import type { Graph } from '../graph/graph';
import type { Effect, Node } from '../graph/node';
import { type Big, bigConstant, bigOfNumber, chooseBig, isBigLess, numberOfBig, oddNumberOfBig } from './bigints';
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
  const { low } = bigOfNumber(g, whole);
  return saturates ? g.op('select', g.op('equal', whole, Number(type.max)), type.max, low) : low;
}

export const elementOf = (g: Graph, value: Value, storing: Storing): Node =>
  (storing.type.kind === 'float' ? floatBits : integerBits)(g, value, storing);

/** Into a column for each value if `isPlanar`, and else into one. */
export function store(g: Graph, values: readonly Value[], storing: Storing, isPlanar: boolean): Effect[] {
  const { width } = storing.type;
  const elements = values.map((value) => elementOf(g, value, storing));
  if (!isPlanar) return [{ op: 'store', width, values: elements, column: 0 }];
  return elements.map((bits, column) => ({ op: 'store', width, values: [bits], column }));
}

export function storeBits(mask: Node): Effect[] {
  return [{ op: 'storeBits', values: [mask], column: 0 }];
}
