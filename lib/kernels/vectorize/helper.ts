import { readOptions } from '../../checks/options';
import { typeError, wrongKind } from '../../errors';
import { asHelper, helperIn, isKernel } from '../../formula/helpers';
import { readUses } from './definition';
import type { VectorizeOptions } from './types';

/**
 * A function that does just what `fn` does, and carries the list of its own outside values. A formula may call it.
 *
 * @example
 * const bell = helper((x) => Math.exp(-square(x) / 2), { uses: () => [square] });
 * const score = vectorize((x) => RATE * bell(x), { uses: () => [RATE, bell] });
 */
// biome-ignore lint/suspicious/noExplicitAny: no other type lets a parameter go without an annotation.
export function helper<F extends (...args: any[]) => unknown>(fn: F, options?: Pick<VectorizeOptions, 'uses'>): F {
  const own = readUses('helper', readOptions('helper', options, ['uses']).uses);
  if (typeof fn !== 'function') throw wrongKind('helper', 'fn', 'a function', fn);
  if (isKernel(fn)) throw typeError('helper', 'fn is a kernel, which is no helper; pass its formula instead');
  const { source, lists } = helperIn(fn);
  function wrapper(this: unknown, ...args: unknown[]): unknown {
    return fn.apply(this, args);
  }
  Object.defineProperties(wrapper, { name: { value: fn.name }, length: { value: fn.length } });
  return asHelper(wrapper, { source, lists: [...lists, ...own] }) as F;
}
