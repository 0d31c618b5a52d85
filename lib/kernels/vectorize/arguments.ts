// The arguments of one call of a kernel.

import type { Columns } from '../../../binding';
import { countGroups } from '../../checks/arrays';
import { type CheckedMask, isBitmask, readMask } from '../../checks/masks';
import { readOptions } from '../../checks/options';
import { readValues } from '../../checks/stored';
import { classNameOf } from '../../elements/types';
import { rangeError, typeError, wrongKind, wrongValue } from '../../errors';
import { OUTSIDE, type Source } from '../../formula/formula';
import { kindOfBigint } from '../../formula/inputs';
import { BoundArgument } from '../../launch/bound';
import type { Kind, Programs, Role } from '../../launch/programs';
import type { TypedArray } from '../../types';
import { readBound } from './bound';
import { hintFor, type Parameter } from './parameters';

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
  { parameter, keys, role, from }: Source & Pick<Parameter, 'from'>,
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
    value =
      from && classNameOf(value)
        ? readValues(fn, keys[i - 1] ?? `argument ${parameter + 1}`, value, from).length
        : (value as Record<string, unknown>)[keys[i]];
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
  const kind = kindOfBigint(value);
  if (!kind) throw wrongValue(fn, name, 'within 64 bits', value);
  return kind;
}

/** A call's values, checked and in the order in which its programs take them. */
export class Operands {
  items = -1;
  readonly columns: Columns = [];
  readonly tables: Columns = [];
  readonly values: unknown[] = [];
  /** The name of the array that has set `items`. */
  #first = '';

  /** `programs` grow by a level for each operand. */
  constructor(
    readonly fn: string,
    public programs: Programs,
  ) {}

  add(
    { name, size = 1, components, from }: Pick<Parameter, 'name'> & Partial<Parameter>,
    value: unknown,
    role?: Role,
  ): this {
    const { fn } = this;
    let kind: Kind | undefined = components === undefined ? kindOfScalar(fn, name, value) : undefined;
    if (value instanceof BoundArgument) {
      kind = value.input;
      this.items = value.count ?? this.items;
      if (value.table) this.tables.push(value.table, 1);
    } else if (!ArrayBuffer.isView(value) && value instanceof Bits && components === undefined) {
      kind = 'bits';
      this.#addColumn(name, value.mask.length, value.mask.bytes, -value.mask.offset);
    } else if (!kind) {
      const data = readValues(fn, name, value, from);
      kind = data.type;
      this.#addColumn(name, countGroups(fn, data, size, 'components'), data.array, size * data.type.width);
    }
    this.programs = this.programs.after(kind, size, role);
    this.values.push(value);
    return this;
  }

  #addColumn(name: string, count: number, array: TypedArray, layout: number): void {
    if (this.items < 0) [this.items, this.#first] = [count, name];
    if (count !== this.items)
      throw rangeError(
        this.fn,
        `${name} has ${count} ${count === 1 ? 'item' : 'items'}, but ${this.#first} has ${this.items}`,
      );
    this.columns.push(array, layout);
  }

  requireItems(): this {
    if (this.items >= 0) return this;
    throw typeError(this.fn, 'at least one argument that the formula names must be an array, but all are scalars');
  }
}

/** The formula's own operands. Any further one may still give the number of items. */
export function readOperands(
  fn: string,
  parameters: readonly Parameter[],
  values: readonly unknown[],
  programs: Programs,
): Operands {
  const operands = new Operands(fn, programs);
  for (let i = 0; i < values.length; i++) operands.add(parameters[i], values[i]);
  return operands;
}
