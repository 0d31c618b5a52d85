// One format for every error: the function, the argument, what it needs and what it got.

import { kindOf } from './kinds';

const MAX_SHOWN_CHARACTERS = 40;

export function typeError(fn: string, problem: string): TypeError {
  return Object.assign(new TypeError(`${fn}: ${problem}`), { code: 'ERR_INVALID_ARG_TYPE' });
}

export function rangeError(fn: string, problem: string): RangeError {
  return Object.assign(new RangeError(`${fn}: ${problem}`), { code: 'ERR_OUT_OF_RANGE' });
}

export function noMemory(problem: string): RangeError {
  return Object.assign(new RangeError(`lanewise: ${problem}`), { code: 'ERR_MEMORY_ALLOCATION_FAILED' });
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
