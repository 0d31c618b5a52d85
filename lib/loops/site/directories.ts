// Finds a function in the directories of the marked files. transform/directory.ts explains those.

export type Directory = (fn: unknown) => object | undefined;

const directories: Directory[] = [];
const lists = new WeakMap<object, object>();

export function addDirectory(directory: Directory): void {
  directories.push(directory);
}

/** The function that gives its outside values. */
export function listOf(fn: object): object | undefined {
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
