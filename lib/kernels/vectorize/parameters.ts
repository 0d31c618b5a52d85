// What a kernel takes, once the option `components` has had its say.

import { readInteger } from '../../checks/options';
import { rangeError, typeError, wrongLength, wrongValue } from '../../errors';
import type { Formula, Source } from '../../formula/formula';

/** A source, with the number of components that the option gives it. */
export interface Parameter extends Source {
  readonly size: number;
}

export const MAX_COMPONENTS = 2 ** 24;

export function readParameters({ sources, parameters }: Formula, components: unknown): Parameter[] {
  const fn = 'vectorize';
  const isList = Array.isArray(components);
  if (isList && components.length !== parameters)
    throw wrongLength(fn, 'components', components.length, `the formula takes ${parameters}`);
  const sizes = [components]
    .flat()
    .map((size, i) =>
      size === undefined ? size : readInteger(fn, isList ? `components[${i}]` : 'components', size, 1, MAX_COMPONENTS),
    );
  return sources.map((source) => {
    const { name, parameter, keys, components: needed } = source;
    const size = sizes[isList ? parameter : 0];
    if (needed === undefined) {
      if (isList && keys.length === 0 && (size ?? 1) !== 1)
        throw wrongValue(fn, `components[${parameter}]`, `1, since ${name} is no array pattern`, size);
      return { ...source, size: 1 };
    }
    if (size === undefined)
      throw typeError(fn, `${name} is an array pattern, so the option components must say how many an item has`);
    if (size < needed)
      throw rangeError(fn, `the formula reads ${needed} components of ${name}, but components is ${size}`);
    return { ...source, size };
  });
}
