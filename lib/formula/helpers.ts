// The marks that tell helpers and kernels from other functions. Every copy of this module knows them.

/** The option `uses`. */
export type List = () => unknown;

type AnyFunction = (...args: never[]) => unknown;

export interface Helper {
  readonly source: AnyFunction;
  readonly lists: readonly List[];
}

const [HELPER, KERNEL] = ['helper', 'kernel'].map((name) => Symbol.for(`lanewise.${name}`));

export const textOf = (source: AnyFunction): string => Function.prototype.toString.call(source);
export const isKernel = (value: object): boolean => KERNEL in value;
export const asKernel = <F extends object>(kernel: F): F => Object.defineProperty(kernel, KERNEL, { value: true });
export const asHelper = <F extends object>(wrapper: F, value: Helper): F =>
  Object.defineProperty(wrapper, HELPER, { value });

/** A plain function is a helper without lists. */
export const helperIn = (source: object): Helper => Reflect.get(source, HELPER) ?? { source, lists: [] };
