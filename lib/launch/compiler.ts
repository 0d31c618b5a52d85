// The formula compiler's two halves. Neither is loaded by a program that needs no formula.

import type * as Compiler from '../formula/compile';
import type * as Parser from '../formula/parse/index';
import { system } from '../host/node/index';

function onFirstUse<Exports>(load: () => Exports): () => Exports {
  let loaded: Exports | undefined;
  return () => (loaded ??= system.loadLate(module, load));
}

export const compiler: () => typeof Compiler = onFirstUse(() => require('../formula/compile'));
export const parser: () => typeof Parser = onFirstUse(() => require('../formula/parse/index'));
