// Random formulas in a page, generated and interpreted, against the page's own engine.

import { configure, indexed, runtime, vectorize } from 'lanewise';
import { randomFormula } from './support/formulas.mjs';
import { randomLoop } from './support/looping.mjs';
import { Random } from './support/random.mjs';

const CLASSES = [Uint8Array, Int16Array, Int32Array, Float32Array, Float64Array];

/** For each setting: whether code was generated, and the formulas that went wrong. */
globalThis.checkFormulas = () =>
  [true, false].map((jit) => {
    configure({ jit });
    const random = new Random(31);
    const formulas = random.list(400, () =>
      randomFormula(random, random.pick(CLASSES), 150, 'numbers', random.pick([1, 1, 3])),
    );
    const wrong = [...formulas, ...random.list(200, () => randomLoop(random))].filter(
      ({ text, options, args, values }) => {
        const got = (options ? vectorize : indexed)(text, { ...options, type: 'float64' })(...args);
        return !values.flat().every((value, i) => Object.is(got[i], Number(value)));
      },
    );
    return [runtime().jit, ...wrong.map(({ text }) => text)];
  });
