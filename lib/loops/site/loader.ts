// Loads the engine, once, and hands it what it needs of this thread's state.

import { Declined, type Engine, type Services } from '../outcome';
import { arePlainGlobals, isBuiltin, propertyOf, propertyOfAny } from './builtins';
import { host } from './host';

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

/** The same for `owner[key].bind(self, ...args)`. The method is looked up before that runs, since a getter may replace itself. */
export function noterFor(owner: unknown, key: unknown): (bound: unknown, self: unknown, ...args: unknown[]) => unknown {
  const target = propertyOfAny(owner, key);
  return (bound, ...rest) => noteBound(bound, target, ...rest);
}

const directory = new WeakMap<object, object>();

/** Gives `made` back. Each function among its entries is followed by its list, as transform/directory.ts explains. */
export function noteLists<Made>(made: Made, entriesOf: (made: Made) => readonly object[]): Made {
  const entries = entriesOf(made);
  for (let i = 0; i < entries.length; i += 2) directory.set(entries[i], entries[i + 1]);
  return made;
}

const descend = (frames: number): number => (frames > 0 ? 1 + descend(frames - 1) : 0);

/** A module that runs out of stack as it loads, or a compiler that does, would be written off for good. */
function requireStack(): void {
  try {
    descend(2000);
  } catch {
    throw new Declined('the stack is nearly full');
  }
}

export const services: Services = {
  now,
  requireStack,
  propertyOf,
  arePlainGlobals,
  listOf: (fn) => directory.get(fn),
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
    state = `the engine of lanewise does not load: ${(error as Error)?.message}`;
  };
  if (state !== undefined) return state;
  requireStack();
  try {
    host.load(provideEngine, fail);
  } catch (error) {
    fail(error);
  }
  // Only a page gets this far without an answer. A load that a timeout has ended is tried again.
  state ??= 'the engine of lanewise is still loading';
  return state;
}
