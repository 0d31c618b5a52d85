// Loads a module on its first use. A `vm` timeout ends code without running its `finally` blocks, so Node keeps a module
// whose loading was ended that way, and gives its unfinished exports to every later `require`.

const requesters = new Set<NodeJS.Module>();

/** A bundler's modules have no `children`. */
function forgetUnfinished({ children = [] }: NodeJS.Module): void {
  for (const child of children) {
    if (child.loaded || require.cache[child.id] !== child) continue;
    delete require.cache[child.id];
    forgetUnfinished(child);
  }
}

/** `load` calls the `require` of `requester`. */
export function loadLate<Exports>(requester: NodeJS.Module, load: () => Exports): Exports {
  // They have dependencies in common, so what one has left unfinished may harm another.
  requesters.add(requester).forEach(forgetUnfinished);
  return load();
}
