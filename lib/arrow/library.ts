// apache-arrow has one set of classes for `require` and another for `import`, and compares types by class.
// Results are built from the set that the program uses.

import * as required from 'apache-arrow';

export let arrow: typeof required = required;

export function useLibrary(imported: typeof required): void {
  arrow = imported;
}
