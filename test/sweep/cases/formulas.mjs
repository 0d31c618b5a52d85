import { inspect } from 'node:util';
import lanewise from 'lanewise';
import { ALL_TYPES as types } from '../../support/arrays.mjs';
import { randomFormula } from '../../support/formulas.mjs';
import { randomLoop } from '../../support/looping.mjs';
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
    isProgram: true,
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

  indexed: {
    types: types.filter(({ name }) => !name.startsWith('Big')),
    hasSlowOracle: true,
    isProgram: true,
    trial(random, Type, length) {
      const rows = random.pick([1, 2, 3, 5]);
      const { text, args, values } = randomLoop(
        random,
        Type,
        random.oneIn(2) || length > 300 ? [length] : [rows, length],
      );
      const type = random.pick(['float64', 'float64', 'float32', 'int32', 'uint8clamped']);
      const canonical = (array) => withOneNaN(array, type);
      return {
        args,
        about: text,
        call: lanewise.indexed(text, { type }),
        expected: stored(values.flat(), type, {}),
        canonical,
      };
    },
  },

  vectorize: {
    types,
    hasSlowOracle: true,
    isProgram: true,
    trial(random, Type, length) {
      const gives = random.pick(['numbers', 'numbers', 'numbers', 'numbers', 'boolean', 'bigints']);
      const count = gives === 'boolean' ? 1 : random.pick([1, 1, 1, 1, 1, 2, 3, 4, 5, 6, 8]);
      const { text, options, args, values } = randomFormula(random, Type, length, gives, count);
      const type =
        gives === 'boolean' ? undefined : random.pick([...NAMES, 'float32', 'float32', 'float64', 'float64', 'int32']);
      if (type) Object.assign(options, { type, planar: random.oneIn(3) }, randomStoreOptions(random, type));
      const about = `${text}, ${inspect(options, { breakLength: Infinity })}, ${args.map((arg) => arg.constructor.name)}`;
      // Where a type has a class of its own, `out` alone can name it.
      const byOut = FORMS.includes(type) || !random.oneIn(4) ? options : { ...options, type: undefined };
      const kernels = [options, byOut].map((each) => lanewise.vectorize(text, each));
      const trial = { args, about, call: (...given) => kernels[given.at(-1)?.out ? 1 : 0](...given) };
      if (!type) return { ...trial, truth: Uint8Array.from(values.flat()) };
      const canonical = (array) => withOneNaN(array, type);
      const planes = random.list(count, (i) => values.map((results) => results[i]));
      if (options.planar && random.oneIn(2)) {
        const expected = planes.map((plane) => stored(plane, type, options));
        return { ...trial, expected, canonical, needsOut: true };
      }
      return { ...trial, expected: stored((options.planar ? planes : values).flat(), type, options), canonical };
    },
  },
};
