// The reductions as plain loops.

import { cornerArray } from './storing.mjs';

export const REDUCTIONS = ['sum', 'mean', 'min', 'max', 'argmin', 'argmax'];

/** Of an array of values. Floats must be such that no order of adding them rounds. */
export function reduced(name, values, { truth, skipNaN, isBig }) {
  const positions = [...values.keys()].filter((i) => (!truth || truth[i]) && !(skipNaN && Number.isNaN(values[i])));
  const entries = positions.map((i) => values[i]);
  const sum = entries.reduce((total, value) => total + value, isBig ? 0n : 0);
  if (name === 'sum' || name === 'mean') return name === 'sum' ? sum : Number(sum) / entries.length;
  const isLeast = name.endsWith('min');
  const better = isBig ? (a, b) => (a < b === isLeast ? a : b) : (a, b) => (isLeast ? Math.min(a, b) : Math.max(a, b));
  const extreme = entries.length > 0 ? entries.reduce(better) : undefined;
  if (!name.startsWith('arg')) return extreme;
  return positions.find((i) => values[i] === extreme || (Number.isNaN(extreme) && Number.isNaN(values[i]))) ?? -1;
}

/** With many ties, and for floats few digits, so that every sum is exact. */
export function reducibleArray(random, Class, length) {
  const array = cornerArray(random, Class, length);
  if (random.oneIn(8) && length > 0)
    return array.fill(Class.name.startsWith('Float') ? random.pick([NaN, -Infinity, -0]) : array[0]);
  if (!Class.name.startsWith('Float')) return array;
  const specials = random.pick([[0], [0, -0], [-0], [NaN], [Infinity, -Infinity, NaN]]);
  const [low, high] = random.pick([
    [-99, 99],
    [1, 9],
    [-9, -1],
  ]);
  return array.map(() => (random.oneIn(1 + (length >> 2)) ? random.pick(specials) : random.between(low, high) / 8));
}
