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

export const isKey = (key, groups) => key >= 0 && key < groups && Number.isInteger(Number(key));

/** Mostly the keys of a few of the groups, among anything else that the class holds. */
export function randomKeys(random, Class, length, groups) {
  const exact = Class.name.startsWith('Big') ? BigInt : Number;
  const usual = random.list(random.between(1, 9), () =>
    exact(random.oneIn(3) ? groups - random.below(2) : random.below(groups + 1)),
  );
  return cornerArray(random, Class, length).map((wild) => (random.oneIn(5) ? wild : random.pick(usual)));
}

/** The array of several results or of groups. Each line is `{ values, truth }`, and `Wide` the class of 64-bit ones. */
export function reducedEach(name, lines, { skipNaN, Wide }) {
  const isExtreme = name === 'min' || name === 'max';
  const ends = !Wide
    ? [Infinity, -Infinity]
    : Wide === BigInt64Array
      ? [2n ** 63n - 1n, -(2n ** 63n)]
      : [2n ** 64n - 1n, 0n];
  const results = lines.map(
    ({ values, truth }) =>
      reduced(name, values, { truth, skipNaN, isBig: typeof values[0] === 'bigint' }) ?? ends[Number(name === 'max')],
  );
  return isExtreme && Wide ? Wide.from(results) : Float64Array.from(results, Number);
}

/** The lines of each group and component. `valueAt(row, component)` gives a value. */
export function linesByGroups(by, groups, components, truth, valueAt) {
  const columns = Array.from({ length: components }, (_, c) => Array.from(by, (_key, row) => valueAt(row, c)));
  return Array.from({ length: groups }, (_, group) => {
    const members = Array.from(by, (key, row) => isKey(key, groups) && Number(key) === group && (!truth || truth[row]));
    return columns.map((values) => ({ values, truth: members }));
  }).flat();
}
