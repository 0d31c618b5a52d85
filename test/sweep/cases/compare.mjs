import { ALL_TYPES, bitsOf } from '../../support/arrays.mjs';

const OPERATORS = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a <= b && a >= b,
  '!=': (a, b) => !(a <= b && a >= b),
};
const AWKWARD = [
  NaN,
  Infinity,
  -Infinity,
  0,
  -0,
  0.1,
  2.5,
  -0.5,
  256,
  -129,
  2 ** 31,
  2 ** 63,
  2 ** 64,
  1e39,
  1e-50,
  -1e-50,
  2n ** 53n + 1n,
  -(10n ** 400n),
];

/** An element of `x`, a value just beside one, or a value that no type holds. */
function boundFor(random, x) {
  if (x.length === 0 || random.oneIn(3)) return random.pick(AWKWARD);
  const value = random.pick(x);
  if (typeof value === 'bigint') return random.pick([value, value + 1n, Number(value)]);
  const asBigInt = Number.isFinite(value) ? BigInt(Math.trunc(value)) + 1n : value;
  return random.pick([value, value, value + 0.5, value * (1 + 2 ** -52), value * (1 - 2 ** -52), asBigInt]);
}

const testing = (predicate) => ({
  types: ALL_TYPES,
  trial(random, Type, length) {
    const x = random.array(Type, length);
    return { args: [x], truth: Uint8Array.from(x, (value) => predicate(Number(value))) };
  },
});

export default {
  compare: {
    types: [...ALL_TYPES, ...ALL_TYPES],
    trial(random, Type, length) {
      const op = random.pick(Object.keys(OPERATORS));
      const a = random.array(Type, length);
      if (random.oneIn(2)) {
        const b = boundFor(random, a);
        return { args: [a, op, b], truth: Uint8Array.from(a, (value) => OPERATORS[op](value, b)) };
      }
      const b = random.array(Type, length);
      const [from, to] = [bitsOf(a), bitsOf(b)];
      for (let i = 0; i < length; i += random.between(1, 5)) to[i] = from[i];
      return { args: [a, op, b], truth: Uint8Array.from(a, (value, i) => OPERATORS[op](value, b[i])) };
    },
  },

  between: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const x = random.array(Type, length);
      const bounds = [boundFor(random, x), boundFor(random, x)];
      const [low, high] = bounds[0] > bounds[1] && !random.oneIn(5) ? bounds.reverse() : bounds;
      return { args: [x, low, high], truth: Uint8Array.from(x, (value) => low <= value && value <= high) };
    },
  },

  isNaN: testing(Number.isNaN),
  isInf: testing((value) => Math.abs(value) === Infinity),
  isFinite: testing(Number.isFinite),
};
