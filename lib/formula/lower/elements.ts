// From the bytes of an item to the value of one of its elements.

import type { Stored } from '../../elements/stored';
import type { TypeName } from '../../types';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { Type } from '../graph/operations';
import { BOUNDS, type Bounds, bigOf } from './bigints';
import { ofBig, ofNumber, type Value } from './values';

/** Loads what starts so many bytes into the item. Until the lanes are chosen, a load's last number is the bytes of that item. */
export type Loader = (type: Type, element: TypeName, offset?: number) => Node;

/** An element of under 4 bytes, extended. Those of 24 bits come with zeros. */
function loadNarrow(g: Graph, loadOf: Loader, { name, width, kind }: Stored, component: number): Node {
  const bits = loadOf('i32', kind === 'signed' ? name : width === 1 ? 'uint8' : 'uint16', width * component);
  return name === 'int24' ? g.op('shiftRightSigned', g.op('shiftLeft', bits, 8), 8) : bits;
}

const boundsOf = ({ min, max }: Stored): Bounds => ({ min: BigInt(min), max: BigInt(max) });

/** Without `components`, the lanes do not load neighbouring items. */
export function loadElement(g: Graph, loadOf: Loader, type: Stored, components = 0, component = 0): Value {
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
      return ofBig(bigOf(bits, BOUNDS[name]), [name]);
    case 'uint32':
      return {
        kind: 'number',
        number: g.op('unsignedToFloat64', bits),
        big: bigOf(g.op('and', g.op('toInt64', bits), 0xffffffff), boundsOf(type)),
      };
    default:
      return { kind: 'number', number: g.op('toFloat64', bits), big: bigOf(g.op('toInt64', bits), boundsOf(type)) };
  }
}
