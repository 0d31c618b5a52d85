// A stray is a key that is not one of `0 … groups - 1`.

import { rangeError, show } from '../../errors';
import type { Term } from '../../formula/formula';
import type { Scalar } from '../../types';
import type { Definition } from '../vectorize/definition';

/**
 * The formula with 1 for each result that is a stray, and NaN for the others. It takes two more arguments: the number of
 * groups, and whether NaN is skipped.
 */
export function markingStrays(definition: Definition): Definition {
  const { formula, parameters } = definition;
  const terms = [...formula.terms];
  const add = (term: Term): Term => terms[terms.push(term) - 1];
  const apply = (operator: string, ...args: Term[]): Term =>
    add({ kind: 'operation', operator, args, at: { start: 0, end: 0 } });
  const more = ['groups', 'skipNaN'].map((name, i) => ({ name, parameter: formula.parameters + i, keys: [], size: 1 }));
  const [groups, skipsNaN] = more.map((_, i) => add({ kind: 'input', source: parameters.length + i, component: 0 }));
  const [zero, one, none] = [0, 1, NaN].map((value) => add({ kind: 'constant', value }));
  const results = formula.results.map((result) => {
    const key = apply('Number', result);
    const isWithin = apply('&&', apply('>=', key, zero), apply('<', key, groups));
    const isKey = apply('&&', isWithin, apply('Number.isInteger', key));
    return apply('?:', apply('||', isKey, apply('&&', skipsNaN, apply('isNaN', key))), none, one);
  });
  return {
    ...definition,
    formula: { ...formula, sources: [...formula.sources, ...more], terms, results },
    parameters: [...parameters, ...more],
  };
}

export function strayError(fn: string, name: string, key: Scalar, groups: number): RangeError {
  const remedy = Number.isNaN(key)
    ? 'to leave NaN out, pass skipNaN: true'
    : typeof key === 'number' && Number.isFinite(key) && !Number.isInteger(key)
      ? 'to put fractions into bins, call Math.floor in a formula'
      : `${key >= groups && key < 2 ** 31 - 1 ? `pass groups: ${Number(key) + 1} or more, or ` : ''}to leave such items out, pass mode: 'skip'`;
  return rangeError(
    fn,
    `${name} is ${show(key)}, ${groups ? `which is not one of 0 … ${groups - 1}` : 'but groups is 0'}; ${remedy}`,
  );
}
