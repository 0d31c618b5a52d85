// Arrow's type for each type that a number can be stored in.

import type { DataType } from 'apache-arrow';
import type { Stored } from '../../elements/stored';
import type { ClassName } from '../../elements/types';
import { wrongValue } from '../../errors';
import type { CompiledReduction } from '../../formula/compile';
import type { TypeName } from '../../types';
import type { Library } from '../layout/library';

const ARROW_NAMES = {
  int8: 'Int8',
  uint8: 'Uint8',
  uint8clamped: 'Uint8',
  int16: 'Int16',
  uint16: 'Uint16',
  int32: 'Int32',
  uint32: 'Uint32',
  int64: 'Int64',
  uint64: 'Uint64',
  float16: 'Float16',
  float32: 'Float32',
  float64: 'Float64',
} as const satisfies Partial<Record<TypeName, keyof Library>>;

/** The name of a type that Arrow has. */
export type ArrowTypeName = keyof typeof ARROW_NAMES;

/** Arrow's type of that name. */
export type ArrowTypeOf<Name extends ArrowTypeName> = InstanceType<Library[(typeof ARROW_NAMES)[Name]]>;

export function arrowTypeOf(fn: string, library: Library, type: Stored | 'bits'): DataType {
  if (type === 'bits') return new library.Bool();
  if (!(type.name in ARROW_NAMES)) throw wrongValue(fn, 'type', 'one that Arrow has', type.name);
  return new library[ARROW_NAMES[type.name as ArrowTypeName]]();
}

export const classOf = ({ className }: Stored): ClassName =>
  className === 'Uint8ClampedArray' ? 'Uint8Array' : className;

/** The type of a row of so many results. */
export const listOf = (library: Library, item: DataType, results: number): DataType =>
  results === 1 ? item : new library.FixedSizeList(results, new library.Field('item', item, true));

type Contents = Pick<CompiledReduction, 'contents' | 'wide'>;

/** The contents of several programs' results. Those stay 64-bit integers only if all are of one type. */
export function contentsOfAll(programs: readonly Contents[]): Contents {
  const contents = programs.flatMap((program) => program.contents);
  return { contents, wide: new Set(contents).size === 1 ? programs[0].wide : undefined };
}
