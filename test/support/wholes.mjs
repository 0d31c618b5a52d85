// Random arithmetic on counters, of the kinds that subscripts have: nearly linear, but with quotients, clamps and wraps.

/** It has some of the `counters`, and the numbers `m` and `n`. */
export function randomWhole(random, counters, depth) {
  if (depth === 0 || random.oneIn(4)) return random.pick(counters);
  const [x, c] = [randomWhole(random, counters, depth - 1), random.pick([1, 2, 3, 4, 8, 'm', 'm', 'n'])];
  return random.pick([
    `(${x} ${random.pick(['+', '-', '*', '+', '%', '&', '|', '^'])} ${c})`,
    `(${c} - ${x})`,
    `(${x} ${random.pick(['>>', '>>>', '<<', '|'])} ${random.pick([0, 0, 1, 2])})`,
    `(${x} ${random.pick('+-')} ${randomWhole(random, counters, depth - 1)})`,
    `(${x} / ${c}${random.pick(['', ' | 0'])})`,
    `Math.${random.pick(['floor', 'ceil', 'trunc', 'round'])}(${x} / ${c})`,
    `Math.${random.pick(['min', 'max', 'imul'])}(${x}, ${random.pick([0, c, 'n - 1'])})`,
    `(${x} ${random.pick(['<', '>=', '==='])} ${random.pick([0, c])} ? ${random.pick([0, c, ...counters])} : ${x})`,
    random.pick([`(-${x})`, `Math.abs(${x})`, `(~~${x})`, `(~${x})`]),
  ]);
}

/** Where a counter stops being an int32, a uint32, or exact. */
const CLIFFS = [2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 53, -(2 ** 53)];

/** Values for `m`, `n`, and `base`, which is where counters start. */
export const randomScalars = (random) => ({
  m: random.pick([0, 1, 2, 3, 4, 5, 17, -1, -3, 1.5]),
  n: random.pick([0, 1, 20, 33, 64, 75]),
  base: random.oneIn(4)
    ? random.pick(CLIFFS) - random.pick([0, 10, 40, 200])
    : random.pick([0, 0, 0, 0, -0, 1, 4, -5, 0.5, 90]),
});
