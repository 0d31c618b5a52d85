// Whole numbers of the form `base + Σ stride × variable`. A variable is an axis, the turn of a counted loop, or a quotient of
// those, of which only the range is known. The base and the strides are polynomials in uniforms, which are the numbers that a whole call shares.

import { MAX_AXES, MAX_COUNTERS } from '../host/enums';

/** The axes count first, then the counters, and then the quotients. */
export const FIRST_QUOTIENT = MAX_AXES + MAX_COUNTERS;
export const VARIABLES = FIRST_QUOTIENT + 4;
/** Stands for the variable of a monomial that has none. */
export const BASE = VARIABLES;

export interface Monomial {
  readonly factor: number;
  /** In ascending order. */
  readonly uniforms: readonly number[];
  readonly variable: number;
}

export type Linear = readonly Monomial[];

/** Sets `strides[variable]` for each variable and for `BASE`, from the values of the uniforms. */
export function evaluateInto(strides: Float64Array, linear: Linear, values: readonly number[]): Float64Array {
  for (let i = 0; i <= BASE; i++) strides[i] = 0;
  for (const { factor, uniforms, variable } of linear) {
    let product = factor;
    for (const uniform of uniforms) product *= values[uniform];
    strides[variable] += product;
  }
  return strides;
}
