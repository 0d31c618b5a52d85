// The plain reductions of a short array of floats, which need no program, and so no compiler.

import { classNameOf, lengthOf } from '../../elements/types';
import { addon } from '../../host/addon';
import { Ending } from '../../host/enums';
import type { Kind } from '../../reduce/kinds';
import type { TypedArray } from '../../types';

/** From about here on, a program's extremes are faster on AVX2, as they skip what cannot win. */
const LONG = 8192;
const RESULT = new Float64Array(new ArrayBuffer(8));

/** Undefined with options, for any other array, and for an empty one, which may be detached. `kind` must not give a position. */
export function reduceShort({ ending, divides }: Kind, x: TypedArray, options: unknown): number | undefined {
  const className = classNameOf(x);
  const width = className === 'Float32Array' ? 4 : className === 'Float64Array' ? 8 : undefined;
  const items = width ? lengthOf(x) : 0;
  if (!width || items === 0 || items >= LONG || options !== undefined) return undefined;
  addon.reduceFloats(items, width, Ending[ending], RESULT, x);
  return divides ? RESULT[0] / items : RESULT[0];
}
