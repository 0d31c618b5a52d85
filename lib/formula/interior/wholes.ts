// Arithmetic on whole numbers that are linear in the axes and the counters.

import { BASE, type Linear, type Monomial } from '../linear';

export interface Whole {
  readonly linear: Linear;
  /** A bound on its size. Doubles are exact up to there, so the formula's own arithmetic gives this very number. */
  readonly size: number;
  readonly mayBeMinusZero: boolean;
}

/** So an address, which is up to 8 bytes for each index, stays within what native/formula/nest.h takes. */
const MAX_SIZE = 2 ** 44;
const MAX_MONOMIALS = 32;

const keyOfProduct = ({ uniforms, variable }: Monomial): string => `${variable}:${uniforms}`;

/** Equal for equal forms. */
export const keyOf = (linear: Linear): string =>
  linear
    .map((monomial) => `${keyOfProduct(monomial)}*${monomial.factor}`)
    .sort()
    .join(' ');

export function sumOf(...parts: Linear[]): Linear {
  const sums = new Map<string, Monomial>();
  for (const part of parts) {
    for (const monomial of part) {
      const key = keyOfProduct(monomial);
      const known = sums.get(key);
      sums.set(key, known ? { ...known, factor: known.factor + monomial.factor } : monomial);
    }
  }
  return [...sums.values()].filter(({ factor }) => factor !== 0);
}

export const scaled = (linear: Linear, by: number): Linear =>
  by === 0 ? [] : linear.map(({ factor, uniforms, variable }) => ({ factor: factor * by, uniforms, variable }));

export const timesUniform = (linear: Linear, uniform: number): Linear =>
  linear.map((monomial) => ({ ...monomial, uniforms: [...monomial.uniforms, uniform].sort((x, y) => x - y) }));

export const constantOf = (factor: number): Linear => (factor === 0 ? [] : [{ factor, uniforms: [], variable: BASE }]);
export const variableOf = (variable: number): Linear => [{ factor: 1, uniforms: [], variable }];
export const uniformOf = (uniform: number): Linear => [{ factor: 1, uniforms: [uniform], variable: BASE }];

/** `a - b + constant`. */
export const difference = (a: Linear, b: Linear, constant = 0): Linear => sumOf(a, scaled(b, -1), constantOf(constant));

export const isUniform = (linear: Linear): boolean => linear.every(({ variable }) => variable === BASE);
export const isPlain = ({ uniforms, variable }: Monomial): boolean => variable === BASE && uniforms.length === 0;

/** What multiplies `variable`. */
export const strideOf = (linear: Linear, variable: number): Linear =>
  linear.flatMap((monomial) => (monomial.variable === variable ? { ...monomial, variable: BASE } : []));

export const without = (linear: Linear, variable: number): Linear =>
  linear.filter((monomial) => monomial.variable !== variable);

export function wholeOf(linear: Linear, size: number, mayBeMinusZero = false): Whole | undefined {
  return size <= MAX_SIZE && linear.length <= MAX_MONOMIALS ? { linear, size, mayBeMinusZero } : undefined;
}

export const negate = ({ linear, size }: Whole): Whole | undefined => wholeOf(scaled(linear, -1), size, true);

export const add = (a: Whole, b: Whole): Whole | undefined =>
  wholeOf(sumOf(a.linear, b.linear), a.size + b.size, a.mayBeMinusZero && b.mayBeMinusZero);

export const subtract = (a: Whole, b: Whole): Whole | undefined =>
  wholeOf(difference(a.linear, b.linear), a.size + b.size, a.mayBeMinusZero);

export function multiply(a: Whole, b: Whole): Whole | undefined {
  if (!isUniform(a.linear) && !isUniform(b.linear)) return undefined;
  const products = a.linear.map((left) =>
    b.linear.map((right) => ({
      factor: left.factor * right.factor,
      uniforms: [...left.uniforms, ...right.uniforms].sort((x, y) => x - y),
      variable: Math.min(left.variable, right.variable),
    })),
  );
  return wholeOf(sumOf(...products), Math.max(1, a.size) * Math.max(1, b.size), true);
}

/** JavaScript's operators that keep a number linear, whatever its values. */
export const LINEAR_OPERATORS: Record<string, ((a: Whole, b: Whole) => Whole | undefined) | undefined> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  'unary -': negate,
  ...Object.fromEntries(
    ['unary +', 'Number', '??', 'Math.floor', 'Math.ceil', 'Math.trunc', 'Math.round'].map((name) => [
      name,
      (a: Whole) => a,
    ]),
  ),
};
