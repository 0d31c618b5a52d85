// One format for every error: the function, the argument, what it needs and what it got.

import { inspect } from 'node:util';

export function typeError(fn: string, problem: string): TypeError {
  return Object.assign(new TypeError(`${fn}: ${problem}`), { code: 'ERR_INVALID_ARG_TYPE' });
}

export function rangeError(fn: string, problem: string): RangeError {
  return Object.assign(new RangeError(`${fn}: ${problem}`), { code: 'ERR_OUT_OF_RANGE' });
}

/** A value as a message shows it: objects by class alone, since they can be huge. */
export function show(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return inspect(value, { maxStringLength: 40 });
  const name = Object.prototype.toString.call(value).slice('[object '.length, -1);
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
