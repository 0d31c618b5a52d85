// From the bytes of an item to the value of one of its elements.

import type { Stored } from '../../elements/stored';
import type { TypeName } from '../../types';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { Type } from '../graph/operations';
import { bigOf } from './bigints';
import { ofNumber, type Value } from './values';

/** Loads what starts so many bytes into the item. Until the lanes are chosen, a load's last number is the bytes of that item. */
export type Loader = (type: Type, element: TypeName, offset?: number) => Node;

/** An element of under 4 bytes, extended. Those of 24 bits come with zeros. */
function loadNarrow(g: Graph, loadOf: Loader, { name, width, kind }: Stored, component: number): Node {
  const bits = loadOf('i32', kind === 'signed' ? name : width === 1 ? 'uint8' : 'uint16', width * component);
  return name === 'int24' ? g.op('shiftRightSigned', g.op('shiftLeft', bits, 8), 8) : bits;
}

export function loadElement(g: Graph, loadOf: Loader, type: Stored, components: number, component: number): Value {
  const { name, width, kind } = type;
  const lane = kind === 'float' ? (width === 8 ? 'f64' : 'f32') : width === 8 ? 'i64' : 'i32';
  if (name === 'float16' && components === 1) return ofNumber(g.op('toFloat64', loadOf('f32', name)));
  const bits = width < 4 ? loadNarrow(g, loadOf, type, component) : loadOf(lane, name, width * component);
  switch (name) {
    case 'float64':
      return ofNumber(bits);
    case 'float32':
      return ofNumber(g.op('toFloat64', bits));
    case 'float16':
      return ofNumber(g.op('toFloat64', g.op('fromFloat16', bits)));
    case 'bfloat16':
      return ofNumber(g.op('toFloat64', g.as('f32', g.op('shiftLeft', bits, 16))));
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
