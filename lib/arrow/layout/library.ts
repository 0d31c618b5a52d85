// apache-arrow has one set of classes for `require`, another for `import`, and more for each further install or
// bundle. It knows types by their class, so a result is built from the copy that its type came from.

import * as required from 'apache-arrow';
import { typeError } from '../../errors';
import { system } from '../../host/node/index';
import { type Library, standInFor } from './stand-in';

export type { Library };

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

/** Finds the copy of an operand, or else says why it cannot be used. */
export function admit(
  fn: string,
  name: string,
  operand: required.Vector | required.Table | required.RecordBatch,
): void {
  const type = 'schema' in operand ? operand.schema.fields[0]?.type : operand.type;
  if (!type || findCopy(type)) return;
  // A CommonJS caller can be handed a module's table.
  addCopy((system.moduleOf('apache-arrow', 'Arrow.node.mjs') as Library | undefined) ?? required);
  if (findCopy(type)) return;
  const vector = 'schema' in operand ? (operand.getChildAt(0) as required.Vector) : operand;
  // From 21.2 on, all copies accept each other's chunks, fields and schemas.
  if (!(vector.data[0] instanceof required.Data))
    throw typeError(
      fn,
      `${name} comes from another copy of apache-arrow than the one that lanewise loads; install one version only ` +
        '(npm ls apache-arrow lists them) and keep it out of your bundle, or pass the data through tableToIPC of that ' +
        'copy and tableFromIPC of this one',
    );
  addCopy(standInFor(vector, required));
}
