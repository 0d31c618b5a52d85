// Whole numbers of the form `base + Σ stride × variable`. A variable is an axis or the turn of a counted loop. The base and
// the strides are polynomials in uniforms, which are the numbers that a whole call shares.

import { MAX_AXES, MAX_COUNTERS } from '../host/enums';

/** The axes count first, and then the counters. */
export const VARIABLES = MAX_AXES + MAX_COUNTERS;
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
