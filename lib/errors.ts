// One format for every error: the function, the argument, what it needs and what it got.

import { kindOf } from './kinds';

const MAX_SHOWN_CHARACTERS = 40;

/** As many frames as lanewise itself may have on the stack. V8 keeps only ten, which would leave out the caller's. */
const OWN_FRAMES = 30;

function errorOf<E extends Error>(Class: new (message: string) => E, code: string, fn: string, problem: string): E {
  const limit = Reflect.get(Error, 'stackTraceLimit');
  if (limit > 0) Reflect.set(Error, 'stackTraceLimit', limit + OWN_FRAMES);
  const error = new Class(`${fn}: ${problem}`);
  if (limit > 0) Reflect.set(Error, 'stackTraceLimit', limit);
  return Object.assign(error, { code });
}

export function typeError(fn: string, problem: string): TypeError {
  return errorOf(TypeError, 'ERR_INVALID_ARG_TYPE', fn, problem);
}

export function rangeError(fn: string, problem: string, code = 'ERR_OUT_OF_RANGE'): RangeError {
  return errorOf(RangeError, code, fn, problem);
}

export function noMemory(fn: string, problem: string): RangeError {
  return rangeError(fn, problem, 'ERR_MEMORY_ALLOCATION_FAILED');
}

function showText(text: string): string {
  const more = text.length - MAX_SHOWN_CHARACTERS;
  return `'${JSON.stringify(text.slice(0, MAX_SHOWN_CHARACTERS)).slice(1, -1)}'${more > 0 ? `... ${more} more characters` : ''}`;
}

/** A value as a message shows it: objects by class alone, since they can be huge. */
export function show(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'string') return showText(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  const name = kindOf(value);
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

export function wrongKind(fn: string, name: string, wanted: string, value: unknown): TypeError {
  return typeError(fn, `${name} must be ${wanted}, but it is ${show(value)}`);
}

export function wrongValue(fn: string, name: string, wanted: string, value: unknown): RangeError {
  return rangeError(fn, `${name} must be ${wanted}, but it is ${show(value)}`);
}

export function wrongLength(fn: string, name: string, length: number, expectation: string): RangeError {
  return rangeError(fn, `${name} has ${length} ${length === 1 ? 'element' : 'elements'}, but ${expectation}`);
}
