// apache-arrow has one set of classes for `require` and another for `import`, and compares types by class.
// So a result is built from the copy that its type came from.

import * as required from 'apache-arrow';
import { typeError } from '../../errors';
import { system } from '../../host/node/index';

export type Library = typeof required;

system.requirePeer('lanewise/arrow', 'apache-arrow', 17);

/** For enums and for tests of a type's id, which are the same in every copy. */
export const arrow: Library = required;

const copies = new Set([required]);

export function addCopy(library: Library): void {
  copies.add(library);
}

function findCopy(type: required.DataType): Library | undefined {
  for (const copy of copies) if (type instanceof copy.DataType) return copy;
  return undefined;
}

export function libraryOf(type: required.DataType): Library {
  return findCopy(type) ?? required;
}

/** Finds the copy of an operand with this chunk, or else says why it cannot be used. */
export function admit(fn: string, name: string, type: required.DataType, chunk: object | undefined): void {
  if (findCopy(type)) return;
  // A CommonJS caller can be handed a module's table.
  addCopy((system.moduleOf('apache-arrow', 'Arrow.node.mjs') as Library | undefined) ?? required);
  // From 21.2 on, all copies accept each other's objects.
  if (findCopy(type) || !chunk || chunk instanceof required.Data) return;
  throw typeError(
    fn,
    `${name} comes from another copy of apache-arrow than the one that lanewise loads; install one version only ` +
      '(npm ls apache-arrow lists them), or pass it through tableToIPC of that copy and tableFromIPC of this one',
  );
}
