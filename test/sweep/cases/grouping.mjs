import lanewise from 'lanewise';
import { bitsOf, fromBits, ALL_TYPES as types } from '../../support/arrays.mjs';
import { isKey, randomKeys } from '../../support/reducing.mjs';
import { cornerArray } from '../../support/storing.mjs';

export default {
  bincount: {
    types,
    hasSlowOracle: true,
    isProgram: true,
    trial(random, Type, length) {
      const groups = random.pick([0, 1, 3, 65, 300, 17_000]);
      const [x, truth] = [randomKeys(random, Type, length, groups), random.oneIn(2) && random.truth(length)];
      const expected = new Uint32Array(groups);
      for (const [i, key] of x.entries()) if (isKey(key, groups) && (!truth || truth[i])) expected[Number(key)]++;
      return {
        args: truth ? [x, random.mask(truth)] : [x],
        call: (array, ...rest) =>
          lanewise.bincount(array, { groups, mode: 'skip', mask: truth ? rest[0] : undefined, ...rest.at(-1) }),
        about: `groups ${groups}`,
        expected,
      };
    },
  },

  factorize: {
    types,
    hasSlowOracle: true,
    trial(random, Type, length) {
      const x = random.oneIn(2) ? random.array(Type, length) : cornerArray(random, Type, length);
      const [positions, firsts] = [new Map(), []];
      const indices = Uint32Array.from(x, (value, i) => {
        if (!positions.has(value)) positions.set(value, firsts.push(i) - 1);
        return positions.get(value);
      });
      const values = fromBits(Type, firsts.length, (i) =>
        x[firsts[i]] === 0 ? bitsOf(Type.of(0))[0] : bitsOf(x)[firsts[i]],
      );
      return {
        args: [x],
        call: (array) => Object.values(lanewise.factorize(array)),
        expected: [values, indices],
        takesOut: false,
      };
    },
  },
};
