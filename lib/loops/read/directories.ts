// Finds a function in the directories of the marked files. transform/directory.ts explains those.

import type { Directory } from '../outcome';

const lists = new WeakMap<object, object>();

/** The function that gives its outside values. */
export function listIn(directories: readonly Directory[], fn: object): object | undefined {
  for (let i = 0; i < directories.length && !lists.has(fn); i++) {
    try {
      const list = directories[i](fn);
      if (list) lists.set(fn, list);
    } catch {
      // That file is still being loaded.
    }
  }
  return lists.get(fn);
}
