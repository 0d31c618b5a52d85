// The backend's own formulas, which turn stored elements into doubles.

import { vectorize } from '../kernels/vectorize/index';
import type { TextKernel } from '../kernels/vectorize/types';

const kernels = new Map<string, TextKernel<Float64Array>>();

/** There are only a few such texts, so each is kept. */
export function textKernel(text: string, components: number): TextKernel<Float64Array> {
  const kernel = kernels.get(text) ?? vectorize(text, { type: 'float64', components });
  kernels.set(text, kernel);
  return kernel;
}
