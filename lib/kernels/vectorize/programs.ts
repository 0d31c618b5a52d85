// Compiles a definition for one mix of types.

import { readStoring } from '../../checks/stored';
import type { Stored, Storing } from '../../elements/stored';
import type { Compiled } from '../../formula/compile';
import type { Input } from '../../formula/lower/inputs';
import { Variants } from '../../formula/variants';
import { compiler } from '../internal/compiler';
import type { Definition } from './definition';

export function compileStorer(
  fn: string,
  { formula, precision, storeOptions, shape }: Definition,
  inputs: readonly Input[],
  type: Stored | 'bits' | undefined,
  isMasked = false,
): Variants<Compiled> {
  const storingFor = (stored: Stored): Storing => readStoring(fn, stored, storeOptions);
  return new Variants(formula, inputs, (ranges) =>
    compiler().compile(
      { formula, inputs, precision, ranges, isMasked },
      { fn, type, isPlanar: shape.isPlanar, storingFor },
    ),
  );
}
