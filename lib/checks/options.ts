// Options, and the numbers and names in them.
//
// Reading an option, a Bitmask or a plain array can run a getter, which can detach or shrink any buffer.
// So every function reads those first and its typed arrays last.

import { show, typeError, wrongKind, wrongValue } from '../errors';
import { kindOf } from '../kinds';
import type { Operator } from '../types';

const NO_OPTIONS = Object.freeze({});

/** An option that is not `known` is an error. */
export function readOptions<Options extends object>(
  fn: string,
  options: Options | undefined,
  known: readonly string[],
): Partial<Options> {
  if (options === undefined) return NO_OPTIONS;
  if (typeof options !== 'object' || options === null) throw wrongKind(fn, 'options', 'an object', options);
  if (ArrayBuffer.isView(options) || Array.isArray(options) || 'bits' in options) {
    throw typeError(fn, 'options must be an object, but it is an array or a mask; to write into it, pass { out }');
  }
  for (const key in options)
    if (key !== known[0] && !known.includes(key))
      throw typeError(fn, `there is no option ${key}; the options are ${known.join(', ')}`);
  return options;
}

/** For the argument after the last of a function that has no options. As a callback of `map`, it gets a position there. */
export function refuseOptions(fn: string, options: unknown, advice = ''): void {
  if (options === undefined || typeof options === 'number') return;
  const isObject = kindOf(options) === 'Object';
  const [key] = isObject ? Object.keys(options as object) : [];
  if (key !== undefined) throw typeError(fn, `there is no option ${key}, nor any other${advice}`);
  if (!isObject) throw typeError(fn, `${show(options)} is one argument too many${advice}`);
}

export const OUT = ['out'];
export const ITEM_OPTIONS = ['out', 'components'];

export function readInteger(
  fn: string,
  name: string,
  value: unknown,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  if (typeof value !== 'number') throw wrongKind(fn, name, 'a number', value);
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  if (min === Number.MIN_SAFE_INTEGER) throw wrongValue(fn, name, 'an integer', value);
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw wrongValue(fn, name, `an integer ${range}`, value);
}

export function readComponents(fn: string, components: unknown): number {
  return components === undefined ? 1 : readInteger(fn, 'components', components, 1, 2 ** 50 - 1);
}

/** The position of `value` among `choices`. */
export function readChoice(fn: string, name: string, value: unknown, choices: readonly string[]): number {
  const index = choices.indexOf(value as string);
  if (index >= 0) return index;
  const wanted = `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`;
  throw (typeof value === 'string' ? wrongValue : wrongKind)(fn, name, wanted, value);
}

const OPERATORS: readonly Operator[] = ['<', '<=', '>', '>=', '==', '!='];

export function readOperator(fn: string, op: unknown): Operator {
  return OPERATORS[readChoice(fn, 'op', op, OPERATORS)];
}

export function readFlag(fn: string, name: string, value: unknown): boolean {
  if (value === undefined || typeof value === 'boolean') return value === true;
  throw wrongKind(fn, name, 'a boolean', value);
}
