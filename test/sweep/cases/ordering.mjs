import lanewise from 'lanewise';
import { bitsOf, fromBits, ALL_TYPES as types } from '../../support/arrays.mjs';
import { CLASSES, cornerArray, stored, withOneNaN } from '../../support/storing.mjs';

/** Any bits, few values, or an order that is there already. */
function sortable(random, Type, length) {
  const x = random.oneIn(2) ? random.array(Type, length) : cornerArray(random, Type, length);
  const bits = bitsOf(x);
  const few = random.between(1, 5);
  const shape = random.below(8);
  if (shape === 0) return fromBits(Type, length, () => bits[random.below(Math.min(few, length))]);
  if (shape === 1) x.sort();
  if (shape === 2) x.sort().reverse();
  // Neighbours that differ in their low bits only.
  if (shape === 3)
    for (let i = 1; i < length; i++) bits[i] = bits[0] ^ (bits[i] & (typeof bits[0] === 'bigint' ? 1023n : 15));
  return x;
}

/** The built-in sort of plain arrays is stable. */
function orderOf(x, descending) {
  const isBefore = (a, b) => a < b || (Object.is(a, -0) && Object.is(b, 0));
  const order = (a, b) =>
    Number.isNaN(a) - Number.isNaN(b) || (isBefore(b, a) - isBefore(a, b)) * (descending ? -1 : 1);
  return [...x.keys()].sort((i, j) => order(x[i], x[j]));
}

function sorting(expect) {
  return {
    types,
    hasSlowOracle: true,
    trial(random, Type, length) {
      const [x, descending] = [sortable(random, Type, length), random.oneIn(2)];
      return { args: [x], options: { descending }, expected: expect(orderOf(x, descending), x) };
    },
  };
}

function quantileOf(sorted, q) {
  if (sorted.length === 0 || sorted.some(Number.isNaN)) return NaN;
  const rank = q * (sorted.length - 1);
  const [a, b, t] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)], rank % 1];
  if (t === 0 || a === b) return a;
  return Number.isFinite(b - a) ? a + (b - a) * t : a * (1 - t) + b * t;
}

const canonical = (array) => withOneNaN(array, 'float64');

export default {
  sort: sorting((order, x) => fromBits(x.constructor, x.length, (i) => bitsOf(x)[order[i]])),
  argsort: sorting((order) => Uint32Array.from(order)),

  quantile: {
    types,
    hasSlowOracle: true,
    trial(random, Type, length) {
      const [x, skipNaN, truth] = [
        sortable(random, Type, length),
        !random.oneIn(4),
        random.oneIn(3) && random.truth(length),
      ];
      const share = () => random.pick([0, 1, 0.5, random.below(1001) / 1000]);
      const q = random.oneIn(2) ? share() : random.list(random.below(6), share);
      const sorted = Array.from(
        x.filter((value, i) => (!truth || truth[i]) && !(skipNaN && Number.isNaN(value))).sort(),
        Number,
      );
      return {
        args: truth ? [x, random.mask(truth)] : [x],
        call: (array, mask) => lanewise.quantile(array, q, { skipNaN, mask: truth ? mask : undefined }),
        about: `q ${q}, skipNaN ${skipNaN}`,
        expected: Array.isArray(q) ? Float64Array.from(q, (each) => quantileOf(sorted, each)) : quantileOf(sorted, q),
        canonical,
        takesOut: false,
      };
    },
  },

  cumsum: {
    types,
    hasSlowOracle: true,
    trial(random, Type, length) {
      const components = random.oneIn(20) && length < 200 ? 70 : random.components(length);
      const [x, restart] = [
        cornerArray(random, Type, length * components),
        random.pick([undefined, undefined, 1, 7, 300]),
      ];
      const own = Type.name.replace('Big', '').slice(0, -5).toLowerCase();
      const named = random.pick([undefined, own, own, random.pick(Object.keys(CLASSES))]);
      const type = named ?? (Type.name.startsWith('Big') ? own : 'float64');
      const isExact = !own.startsWith('float');
      const totals = [];
      const sums = Array.from(x, (value, i) => {
        if (i < components || Math.floor(i / components) % restart === 0) totals[i % components] = isExact ? 0n : 0;
        totals[i % components] += isExact ? BigInt(value) : value;
        return totals[i % components];
      });
      return {
        args: [x],
        options: { components, restart, type: named },
        expected: stored(sums, type),
        canonical: (array) => withOneNaN(array, type),
      };
    },
  },
};
