// The types that a result can be stored in, by name. Three have no class of their own, and travel in another's.

import { ElementType } from '../host/enums';
import type { Rounding, TypeName } from '../types';
import { type ClassName, type Element, typeOfClass } from './types';

export interface Stored extends Pick<Element, 'id' | 'kind' | 'min' | 'max'> {
  readonly name: TypeName;
  readonly width: number;
  readonly className: ClassName;
}

/** How a number becomes an element. The last two matter to integer types only. */
export interface Storing {
  readonly type: Stored;
  readonly rounding: Rounding;
  readonly saturates: boolean;
}

function stored(name: TypeName, className: ClassName, differences?: Partial<Stored>): Stored {
  const { kind, width, min, max } = typeOfClass(className);
  return { name, id: ElementType[name], className, kind, width, min, max, ...differences };
}

export const STORED: Record<TypeName, Stored> = {
  int8: stored('int8', 'Int8Array'),
  uint8: stored('uint8', 'Uint8Array'),
  uint8clamped: stored('uint8clamped', 'Uint8ClampedArray'),
  int16: stored('int16', 'Int16Array'),
  uint16: stored('uint16', 'Uint16Array'),
  int24: stored('int24', 'Uint8Array', { kind: 'signed', width: 3, min: -(2 ** 23), max: 2 ** 23 - 1 }),
  int32: stored('int32', 'Int32Array'),
  uint32: stored('uint32', 'Uint32Array'),
  int64: stored('int64', 'BigInt64Array'),
  uint64: stored('uint64', 'BigUint64Array'),
  float16: stored('float16', 'Uint16Array', { kind: 'float' }),
  bfloat16: stored('bfloat16', 'Uint16Array', { kind: 'float' }),
  float32: stored('float32', 'Float32Array'),
  float64: stored('float64', 'Float64Array'),
};

export const STORED_BY_ID = Object.values(STORED).sort((a, b) => a.id - b.id);

/** What assigning to an array of this class does. */
export function storedIn(className: ClassName, { id }: Element): Stored {
  return className === 'Uint8ClampedArray' ? STORED.uint8clamped : STORED_BY_ID[id];
}

/** Whether an array of such elements can hold `type`. Image libraries hand out clamped bytes in any byte array. */
export function carries(element: Element, type: Stored): boolean {
  if (type === STORED.uint8clamped) return element.width === 1;
  return element === typeOfClass(type.className) || element.id === type.id;
}

/** Elements of its class for each value of `type`. */
export const elementsPerValue = (type: Stored): number => (type.width === 3 ? 3 : 1);
