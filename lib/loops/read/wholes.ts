// Subscripts and counters as polynomials. JavaScript computes them in doubles, and may wrap them to 32 bits, so each comes
// with what an entry must check before it trusts the polynomial.

import { constantOf, multiply, scaled, sumOf } from '../../formula/interior/wholes';
import { BASE, type Linear } from '../../formula/linear';
import { type Expression, integerIn } from './expressions';

export interface Whole {
  readonly linear: Linear;
  /** With every term taken as positive, so that it bounds each value on the way. */
  readonly size: Linear;
  /** The same for the values that are wrapped to 32 bits. */
  readonly wrapped: Linear;
}

export const ofLinear = (linear: Linear): Whole => ({ linear, size: linear, wrapped: [] });
export const wrap = (whole: Whole): Whole => ({ ...whole, wrapped: whole.size });

const ofConstant = (value: number): Whole => ({
  ...ofLinear(constantOf(Math.abs(value) || 1)),
  linear: constantOf(value),
});

/** At least as large as each. Terms that both have count once. */
export function largerOf(a: Linear, b: Linear): Linear {
  const both = sumOf(a, b);
  const factorIn = (linear: Linear, { variable, uniforms }: Linear[0]): number =>
    linear.find((each) => each.variable === variable && `${each.uniforms}` === `${uniforms}`)?.factor ?? 0;
  return both.map((monomial) => ({ ...monomial, factor: Math.max(factorIn(a, monomial), factorIn(b, monomial)) }));
}

const productOf = (a: Linear, b: Linear): Linear | undefined =>
  multiply({ linear: a, size: 1, mayBeMinusZero: true }, { linear: b, size: 1, mayBeMinusZero: true })?.linear;

export function plus(a: Whole, b: Whole, sign = 1): Whole {
  return {
    linear: sumOf(a.linear, scaled(b.linear, sign)),
    size: sumOf(a.size, b.size),
    wrapped: largerOf(a.wrapped, b.wrapped),
  };
}

export function times(a: Whole, b: Whole): Whole | undefined {
  const [linear, size] = [productOf(a.linear, b.linear), productOf(a.size, b.size)];
  return linear && size && { linear, size, wrapped: largerOf(a.wrapped, b.wrapped) };
}

const wrapIfAny = (whole: Whole | undefined): Whole | undefined => whole && wrap(whole);
const same = (a: Whole): Whole => a;

type Rule = (a: Whole, b: Whole) => Whole | undefined;

const EXACT: Record<string, Rule | undefined> = {
  '+': (a, b) => plus(a, b),
  '-': (a, b) => plus(a, b, -1),
  '*': times,
  'unary -': (a) => ({ ...a, linear: scaled(a.linear, -1) }),
  ...Object.fromEntries(['unary +', 'Math.floor', 'Math.ceil', 'Math.trunc', 'Math.round'].map((name) => [name, same])),
};

function wrappingRuleOf({ operator, args: [, right] }: Expression): Rule | undefined {
  const amount = integerIn(right);
  if (operator === 'Math.imul') return (a, b) => wrapIfAny(times(a, b));
  if (operator === '<<' && amount >= 0 && amount < 31) return (a) => wrapIfAny(times(a, ofConstant(2 ** amount)));
  return (operator === '|' || operator === '>>') && amount === 0 ? wrap : undefined;
}

/** Gives a function from expressions to polynomials. `leafOf` is asked about each that is no sum or product of others. */
export function wholesBy(
  leafOf: (leaf: Expression) => Whole | undefined,
): (expression: Expression) => Whole | undefined {
  const known = new Map<Expression, Whole | undefined>();
  function derive(expression: Expression): Whole | undefined {
    const { operator, args, value, loop } = expression;
    if (operator === 'constant') return Number.isSafeInteger(value) ? ofConstant(value as number) : undefined;
    const rule = EXACT[operator] ?? (loop && wrappingRuleOf(expression));
    const parts = rule ? args.map(wholeOf) : [undefined];
    return (!parts.includes(undefined) && rule?.(parts[0] as Whole, parts[1] as Whole)) || leafOf(expression);
  }
  function wholeOf(expression: Expression): Whole | undefined {
    if (!known.has(expression)) known.set(expression, derive(expression));
    return known.get(expression);
  }
  return wholeOf;
}

export const isWholeNumber = (value: unknown): value is number => Number.isSafeInteger(value) && !Object.is(value, -0);

/** NaN if a value is not whole, or a count not known. */
function boundOf(size: Linear, values: readonly unknown[], counts: ArrayLike<number>): number {
  let bound = 0;
  for (let i = 0; i < size.length; i++) {
    const { factor, uniforms, variable } = size[i];
    let product = variable === BASE ? factor : factor * (counts[variable] + 1);
    for (let k = 0; k < uniforms.length; k++) {
      const value = values[uniforms[k]];
      product *= isWholeNumber(value) ? Math.abs(value) || 1 : NaN;
    }
    bound += product;
  }
  return bound;
}

/** Whether JavaScript gives the polynomial's very values. Its uniforms are steps of the entry, and `counts` has the turns of each loop. */
export const isExact = ({ size, wrapped }: Whole, values: readonly unknown[], counts: ArrayLike<number>): boolean =>
  boundOf(size, values, counts) < 2 ** 50 && boundOf(wrapped, values, counts) < 2 ** 31;
