// The formula that returns an item's components as they are, by which the plain reductions are programs too.

import type { CheckedArray } from '../../checks/arrays';
import { storedIn } from '../../elements/stored';
import type { CompiledReduction } from '../../formula/compile';
import { identityOf } from '../../formula/formula';
import { Programs } from '../../launch/programs';
import type { Request } from '../../reduce/request';
import { type Definition, definitionOf } from '../vectorize/definition';

export interface Identity {
  readonly definition: Definition;
  readonly programs: Programs;
}

/** By the number of components. */
const identities: Identity[] = [];

export function identityFor(components: number): Identity {
  if (identities[components]) return identities[components];
  const definition = definitionOf(identityOf(components), components);
  identities[components] = { definition, programs: new Programs(definition) };
  return identities[components];
}

/** The program that reduces an array's own elements, so many to an item. With `isRow`, those go into one result. */
export function programFor(
  request: Request,
  { className, type }: CheckedArray,
  components = 1,
  isRow = false,
): CompiledReduction {
  return identityFor(components)
    .programs.after(storedIn(className, type), components)
    .reducing(request, isRow)
    .program();
}
