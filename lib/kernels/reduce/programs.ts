// The programs that reduce an array as it is.

import type { CheckedArray } from '../../checks/arrays';
import { storedIn } from '../../elements/stored';
import type { CompiledReduction } from '../../formula/compile';
import { IDENTITY } from '../../formula/formula';
import type { Request } from '../internal/reduction';
import { compileReducer } from '../vectorize/definition';

const programs = new Map<number, CompiledReduction>();

export function programFor(request: Request, { className, type }: CheckedArray): CompiledReduction {
  const key = type.id | (request.key << 4);
  let program = programs.get(key);
  if (!program) {
    const inputs = [{ type: storedIn(className, type), components: 1 }];
    program = compileReducer({ formula: IDENTITY, precision: 'float64' }, inputs, request);
    programs.set(key, program);
  }
  return program;
}
