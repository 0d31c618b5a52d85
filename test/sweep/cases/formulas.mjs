import { inspect } from 'node:util';
import lanewise from 'lanewise';
import { ALL_TYPES as types } from '../../support/arrays.mjs';
import { randomFormula } from '../../support/formulas.mjs';
import {
  CLASSES,
  cornerArray,
  FORMS,
  randomStoreOptions,
  stored,
  valuesIn,
  withOneNaN,
} from '../../support/storing.mjs';

const NAMES = Object.keys(CLASSES);

export default {
  convert: {
    types,
    hasSlowOracle: true,
    trial(random, Type, length) {
      const from = random.pick([undefined, ...FORMS.filter((form) => CLASSES[form] === Type)]);
      const x = cornerArray(random, Type, from === 'int24' ? 3 * length : length);
      const type = random.pick(NAMES);
      const [scale, offset] = [0, 1].map(() =>
        random.oneIn(4) ? random.pick([1, -1, 0, 0.1, 32768, 1 / 255]) : undefined,
      );
      const options = { from, scale, offset, ...randomStoreOptions(random, type) };
      const values = valuesIn(x, from)
        .map((value) => (scale === undefined ? value : Number(value) * scale))
        .map((value) => (offset === undefined ? value : Number(value) + offset));
      return {
        args: [x, type],
        options,
        expected: stored(values, type, options),
        canonical: (array) => withOneNaN(array, type),
      };
    },
  },

  vectorize: {
    types,
    hasSlowOracle: true,
    trial(random, Type, length) {
      const gives = random.pick(['numbers', 'numbers', 'numbers', 'numbers', 'boolean', 'bigints']);
      const count = gives === 'boolean' ? 1 : random.pick([1, 1, 1, 1, 1, 2, 3, 4, 5, 6, 8]);
      const { text, options, args, values } = randomFormula(random, Type, length, gives, count);
      const type =
        gives === 'boolean' ? undefined : random.pick([...NAMES, 'float32', 'float32', 'float64', 'float64', 'int32']);
      if (type) Object.assign(options, { type, planar: random.oneIn(3) }, randomStoreOptions(random, type));
      const about = `${text}, ${inspect(options, { breakLength: Infinity })}, ${args.map((arg) => arg.constructor.name)}`;
      const trial = { args, about, call: lanewise.vectorize(text, options) };
      if (!type) return { ...trial, truth: Uint8Array.from(values.flat()) };
      const ordered = options.planar ? random.list(count, (i) => values.map((results) => results[i])) : values;
      return {
        ...trial,
        expected: stored(ordered.flat(), type, options),
        canonical: (array) => withOneNaN(array, type),
      };
    },
  },
};
