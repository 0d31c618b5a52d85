import lanewise from 'lanewise';
import { ALL_TYPES as types } from '../../support/arrays.mjs';
import {
  linesByGroups,
  REDUCTIONS,
  randomKeys,
  reduced,
  reducedEach,
  reducibleArray,
} from '../../support/reducing.mjs';
import { cornerArray, withOneNaN } from '../../support/storing.mjs';

const canonical = (array) => withOneNaN(array, array.constructor.name.slice(0, -5).toLowerCase());

function byGroups(name, random, Type, length) {
  const groups = random.pick(length > 200 ? [1, 5] : [0, 1, 5, 70]);
  const components = random.pick(length > 200 || groups > 5 ? [undefined, 3] : [undefined, undefined, 1, 2, 9, 25, 70]);
  const [x, by] = [
    reducibleArray(random, Type, length * (components ?? 1)),
    randomKeys(random, random.pick(types), length, groups),
  ];
  const [skipNaN, truth] = [random.oneIn(2), random.oneIn(2) && random.truth(length)];
  const lines = linesByGroups(by, groups, components ?? 1, truth, (row, c) => x[row * (components ?? 1) + c]);
  return {
    args: truth ? [x, by, random.mask(truth)] : [x, by],
    call: (array, keys, ...rest) =>
      lanewise[name](array, {
        by: keys,
        groups,
        mode: 'skip',
        components,
        skipNaN,
        mask: truth ? rest[0] : undefined,
        ...rest.at(-1),
      }),
    about: `groups ${groups} by ${by.constructor.name}, components ${components}, skipNaN ${skipNaN}`,
    expected: reducedEach(name, lines, { skipNaN, Wide: Type.name.startsWith('Big') && Type }),
    canonical,
  };
}

function withoutOptions(name, random, Type, length) {
  const x = reducibleArray(random, Type, length);
  const expected = reduced(name, x, { isBig: Type.name.startsWith('Big') });
  return { args: [x], call: (array) => lanewise[name](array), about: 'no options', expected };
}

function reduction(name, random, Type, length) {
  if (random.oneIn(3)) return byGroups(name, random, Type, length);
  if (random.oneIn(5)) return withoutOptions(name, random, Type, length);
  const [axis, skipNaN, isBig] = [
    random.pick([undefined, undefined, 0, 1]),
    random.oneIn(2),
    Type.name.startsWith('Big'),
  ];
  const components =
    axis === undefined ? undefined : length > 200 ? random.pick([1, 2, 3, 4]) : random.pick([1, 3, 5, 24, 25, 33, 130]);
  const x = reducibleArray(random, Type, length * (components ?? 1));
  const truth = axis !== 1 && random.oneIn(2) ? random.truth(length) : undefined;
  const args = truth ? [x, random.mask(truth)] : [x];
  const call = (array, ...rest) =>
    lanewise[name](array, { skipNaN, components, axis, mask: truth && rest[0], ...rest.at(-1) });
  const about = `components ${components}, axis ${axis}, skipNaN ${skipNaN}`;
  if (axis === undefined) return { args, call, about, expected: reduced(name, x, { truth, skipNaN, isBig }) };

  const lines =
    axis === 0
      ? random.list(components, (c) => x.filter((_, i) => i % components === c))
      : random.list(length, (i) => x.subarray(i * components, (i + 1) * components));
  const results = lines.map((line) => reduced(name, line, { truth, skipNaN, isBig }));
  const isPosition = name.startsWith('arg');
  if (results.includes(isPosition ? -1 : undefined)) {
    const refuses = (...given) => {
      try {
        call(...given);
      } catch (error) {
        return error.message.includes('has no entries');
      }
    };
    return { args, call: refuses, about, expected: true };
  }
  const expected = isPosition
    ? Uint32Array.from(results)
    : name.length === 3 && name !== 'sum'
      ? Type.from(results)
      : Float64Array.from(results, Number);
  return { args, call, about, expected, canonical };
}

export default {
  ...Object.fromEntries(
    REDUCTIONS.map((name) => [
      name,
      { types, hasSlowOracle: true, isProgram: true, trial: (...args) => reduction(name, ...args) },
    ]),
  ),

  isIn: {
    types,
    hasSlowOracle: true,
    trial(random, Type, length) {
      const x = cornerArray(random, Type, length);
      const others = cornerArray(
        random,
        random.pick([Type, Type, Float64Array, BigInt64Array, Uint8Array]),
        random.pick([0, 1, 5, 30, 200]),
      );
      const values = random.oneIn(2) ? others : [...others, ...x.subarray(0, random.below(9))];
      const isAmong = (a) => values.some((b) => (a <= b && a >= b) || (Number.isNaN(a) && Number.isNaN(b)));
      return { args: [x, values], truth: Uint8Array.from(x, isAmong) };
    },
  },

  topK: {
    types,
    hasSlowOracle: true,
    trial(random, Type, length) {
      const x = random.oneIn(4) ? cornerArray(random, Type, length).sort() : cornerArray(random, Type, length);
      const [k, smallest, truth] = [
        random.pick([0, 1, 3, 40, length, length + 5]),
        random.oneIn(2),
        random.oneIn(2) && random.truth(length),
      ];
      const order = (a, b) => Number.isNaN(a) - Number.isNaN(b) || ((a < b) - (a > b)) * (smallest ? -1 : 1);
      const best = [...x.keys()]
        .filter((i) => !truth || truth[i])
        .sort((i, j) => order(x[i], x[j]))
        .slice(0, k);
      return {
        args: truth ? [x, random.mask(truth)] : [x],
        call: (array, mask) => Object.values(lanewise.topK(array, k, { mask: truth ? mask : undefined, smallest })),
        expected: [Type.from(best, (i) => x[i]), Uint32Array.from(best)],
        canonical,
        takesOut: false,
      };
    },
  },
};
