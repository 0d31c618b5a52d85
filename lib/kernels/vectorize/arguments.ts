// The arguments of one call of a kernel.

import type { Columns } from '../../../binding';
import { countGroups, readArray } from '../../checks/arrays';
import { type CheckedMask, isBitmask, readMask } from '../../checks/masks';
import { readOptions } from '../../checks/options';
import { storedIn } from '../../elements/stored';
import { rangeError, typeError, wrongKind, wrongValue } from '../../errors';
import { OUTSIDE, type Source } from '../../formula/formula';
import type { Input } from '../../formula/inputs';
import { BoundArgument } from '../../launch/bound';
import type { Cache, Kind } from '../../launch/cache';
import { readBound } from './bound';
import { hintFor, type Parameter } from './parameters';

export interface Arguments<Program> {
  readonly items: number;
  readonly columns: Columns;
  /** Those for these kinds of arguments. */
  readonly programs: Cache<Program>;
}

/** A checked `Bitmask`, which no argument can pass for. */
export class Bits {
  constructor(readonly mask: CheckedMask) {}
}

/** The options of a call that has `count` arguments before them. */
export function optionsAmong<Options extends object>(
  fn: string,
  args: readonly unknown[],
  count: number,
  known: readonly string[],
): Partial<Options> {
  const last = args[count];
  if (
    args.length < count ||
    args.length > count + 1 ||
    (last !== undefined && known.length === 0) ||
    (last !== undefined && (typeof last !== 'object' || ArrayBuffer.isView(last)))
  ) {
    const wanted = `${count} ${count === 1 ? 'argument' : 'arguments'}${known.length > 0 ? ` and then { ${known.join(', ')} }` : ''}`;
    throw typeError(fn, `the kernel takes ${wanted}, but it is given ${args.length}`);
  }
  return readOptions(fn, last as Options, known);
}

/** `outside` is what the formula's lists give. */
export function valueFor(
  fn: string,
  { parameter, keys, role }: Source,
  args: readonly unknown[],
  outside?: unknown,
): unknown {
  if (parameter === OUTSIDE)
    return keys.reduce((owner, key) => (owner as Record<string, unknown> | undefined)?.[key], outside);
  let value = args[parameter];
  for (let i = 0; i < keys.length; i++) {
    const hasKeys = ArrayBuffer.isView(value)
      ? role === 'scalar' && keys[i] === 'length'
      : typeof value === 'object' && value !== null;
    if (!hasKeys)
      throw wrongKind(fn, `argument ${parameter + 1}`, `an object with the key ${keys[i]}${hintFor(keys[i])}`, value);
    value = (value as Record<string, unknown>)[keys[i]];
  }
  return value;
}

/** What each parameter is given, with a `Bitmask` or a plain array already checked. This runs all of the caller's getters. */
export function unwrap(
  fn: string,
  parameters: readonly Parameter[],
  args: readonly unknown[],
  outside?: unknown,
): unknown[] {
  const values = new Array(parameters.length);
  for (let i = 0; i < parameters.length; i++) {
    const value = readBound(fn, parameters[i], valueFor(fn, parameters[i], args, outside));
    const isMask = !ArrayBuffer.isView(value) && isBitmask(value);
    values[i] = isMask ? new Bits(readMask(fn, parameters[i].name, value)) : value;
  }
  return values;
}

/** Undefined for what is no scalar. */
export function kindOfScalar(fn: string, name: string, value: unknown): (Kind & string) | undefined {
  if (typeof value === 'number') return 'number';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value !== 'bigint') return undefined;
  if (value < -(1n << 63n) || value >= 1n << 64n) throw wrongValue(fn, name, 'within 64 bits', value);
  return 'bigint';
}

export function readArguments<Program>(
  fn: string,
  parameters: readonly Parameter[],
  values: readonly unknown[],
  cache: Cache<Program>,
): Arguments<Program> {
  const columns: Columns = [];
  let programs = cache;
  let items = -1;
  let first = '';
  for (let i = 0; i < values.length; i++) {
    const { name, size, components } = parameters[i];
    const value = values[i];
    const scalar = components === undefined ? kindOfScalar(fn, name, value) : undefined;
    if (scalar) {
      programs = programs.after(scalar);
      continue;
    }

    if (value instanceof BoundArgument) {
      programs = programs.after(value.input);
      items = value.count ?? items;
      continue;
    }

    let count: number;
    if (!ArrayBuffer.isView(value) && value instanceof Bits && components === undefined) {
      count = value.mask.length;
      programs = programs.after('bits');
      columns.push(value.mask.bytes, -value.mask.offset);
    } else {
      const data = readArray(fn, name, value);
      count = countGroups(fn, data, size, 'components');
      programs = programs.after(storedIn(data.className, data.type));
      columns.push(data.array, size * data.type.width);
    }
    if (items < 0) {
      items = count;
      first = name;
    }
    if (count !== items)
      throw rangeError(fn, `${name} has ${count} ${count === 1 ? 'item' : 'items'}, but ${first} has ${items}`);
  }
  if (items < 0)
    throw typeError(fn, 'at least one argument that the formula names must be an array, but all are scalars');
  return { items, columns, programs };
}

export function inputsOf(parameters: readonly Parameter[], kinds: readonly Kind[]): Input[] {
  return kinds.map((kind, i) =>
    typeof kind === 'string' || 'words' in kind ? kind : { type: kind, components: parameters[i].size },
  );
}
