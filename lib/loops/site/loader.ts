// Loads the engine, once, and hands it what it needs of this thread's state.

import { arePlainGlobals, isBuiltin, propertyOf } from './builtins';
import { host } from './host';
import type { Engine, Services } from './outcome';

/** The clock as it was before the program could put a fake one in its place. */
export const now: () => number = globalThis.performance?.now.bind(performance) ?? Date.now;

const targets = new WeakMap<object, ReturnType<Services['targetOf']>>();

/** Notes that `bound` is `target.bind(self, ...args)`, and gives it back. Nothing else can look into a bound function. */
export function noteBound<Bound>(bound: Bound, ...parts: [target: unknown, self: unknown, ...args: unknown[]]): Bound {
  const [target] = parts;
  if (typeof target === 'function' && isBuiltin(propertyOf(target, 'bind'), 'bind'))
    targets.set(bound as object, parts);
  return bound;
}

export const services: Services = {
  now,
  propertyOf,
  arePlainGlobals,
  isProxy: host.isProxy,
  targetOf: (bound) => targets.get(bound),
};

/** The engine, or why there is none. Undefined until one is asked for. */
let state: Engine | string | undefined;

export const isLoaded = (): boolean => typeof state === 'object';

export function provideEngine(engine: Engine): void {
  state = engine;
}

export function loadEngine(): Engine | string {
  const fail = (error: unknown): void => {
    // A stack that was full may have room at a later entry.
    state =
      error instanceof RangeError ? undefined : `the engine of lanewise does not load: ${(error as Error)?.message}`;
  };
  if (state === undefined) {
    state = 'the engine of lanewise is still loading';
    try {
      host.load(provideEngine, fail);
    } catch (error) {
      fail(error);
    }
  }
  return state ?? 'the stack is nearly full';
}
