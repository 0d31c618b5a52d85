// Bigints, local arrays and the option `from` against V8, on the tier that is set.

import assert from 'node:assert/strict';
import lanewise from 'lanewise';
import { bytesOf } from '../support/arrays.mjs';
import { randomBigint, randomWideProgram } from '../support/bigints.mjs';
import { CLASSES, cornerArray, FORMS, randomStoreOptions, stored, valuesIn, withOneNaN } from '../support/storing.mjs';
import { demandSame } from './integers.mjs';
import { forSeeds } from './matrices.mjs';
import { Memory } from './memory.mjs';

const WIDE = ['int64', 'uint64'];
const NARROW = ['uint8', 'int16', 'int32', 'uint32', 'float32', 'float64', ...FORMS];
const TYPES_FOR = {
  'low bits': WIDE,
  bigint: [...WIDE, 'float64', 'float32', 'int32', 'uint8clamped'],
  number: ['float64', 'float64', 'int32'],
  boolean: [undefined],
};

/** An array of `type` as a user may have it: in its own class, or as bytes at any address. */
function argumentOf(random, memory, type, isBytes, length) {
  const array = cornerArray(random, CLASSES[type], length * (type === 'int24' ? 3 : 1));
  const bytes = bytesOf(array);
  const arg = isBytes ? Memory.copyInto(memory.reserve(bytes.length, 1), 0, bytes) : memory.place(array);
  return { arg, values: valuesIn(array, type) };
}

function outcomeOf(formula, args) {
  try {
    return formula(...args);
  } catch (error) {
    return error;
  }
}

/** A call throws if an item that counts does, and with the class of such an item's error. Gives whether it ran to its end. */
function checkCall(call, outcomes, checkResult, about) {
  const classes = new Set(outcomes.filter((each) => each instanceof Error).map(({ name }) => name));
  const result = outcomeOf(call, []);
  if (result instanceof Error) assert.ok(classes.has(result.name), `${result.stack}\n${about}`);
  else assert.equal(classes.size, 0, `it does not throw: ${about}`);
  if (classes.size === 0) checkResult(result);
  return classes.size === 0;
}

/** The arrays, the scalar and the table change from call to call. `tally` counts the calls that end, and that throw. */
export function checkBigints(seeds, first = 0, tally = { ended: 0, threw: 0 }) {
  return forSeeds(seeds, first, (random, seed, varyEngine) => {
    const { text, gives } = randomWideProgram(random);
    const types = [WIDE, WIDE, NARROW, NARROW].map((choices) => random.pick(choices));
    const areBytes = types.map(() => random.oneIn(4));
    const from = [...types.map((type, i) => (areBytes[i] || FORMS.includes(type) ? type : undefined)), undefined];
    const [type, isIndexed] = [random.pick(TYPES_FOR[gives]), random.oneIn(4)];
    const storing = gives === 'bigint' ? randomStoreOptions(random, type) : {};
    const source = isIndexed ? `(i, a, b, x, y, s) => (${text})(a[i], b[i], x[i], y[i], s)` : text;
    const [formula, uses, setTable] = new Function(`let wide; return [${text}, () => [wide], (t) => { wide = t; }]`)();
    const options = { ...storing, type, uses, from: isIndexed ? [undefined, ...from] : from };
    const kernel = lanewise[isIndexed ? 'indexed' : 'vectorize'](source, options);
    for (let round = 0; round < 4; round++) {
      varyEngine();
      const [memory, scalar] = [new Memory(random), randomBigint(random)];
      const items = random.pick([random.between(1, 9), random.between(1, 100), 700]);
      const given = types.map((each, i) => argumentOf(random, memory, each, areBytes[i], items));
      setTable(memory.place(cornerArray(random, CLASSES[random.pick(WIDE)], random.pick([0, 3, 8, 8, 20]))));
      const outcomes = random.list(items, (at) =>
        outcomeOf(formula, [...given.map(({ values }) => values[at]), scalar]),
      );
      const args = [...(isIndexed ? [items] : []), ...given.map(({ arg }) => arg), scalar];
      const about = `seed ${seed}, call ${round}, s = ${scalar}, ${types} to ${type} ${JSON.stringify(storing)}: ${source}`;
      const out = type && memory.place(new CLASSES[type](items));
      const checkResult = (got) =>
        type
          ? demandSame(withOneNaN(got, type), withOneNaN(stored(outcomes, type, storing), type), about)
          : demandSame(lanewise.unpackMask(got), outcomes.map(Number), about);
      tally[checkCall(() => kernel(...args, { out }), outcomes, checkResult, about) ? 'ended' : 'threw']++;
      if (gives === 'bigint') checkMaskedSum(random, kernel, args, outcomes, about);
      assert.ok(memory.isIntact, about);
    }
  });
}

/** Items that are masked out throw nothing. */
function checkMaskedSum(random, kernel, args, outcomes, about) {
  const mask = Uint8Array.from(outcomes, (each) => !(each instanceof Error) && !random.oneIn(3));
  const kept = outcomes.filter((_, i) => mask[i]);
  const sum = kept.reduce((total, value) => total + value, 0n);
  assert.equal(kernel.sum(...args, { mask }), sum, `the sum, ${about}`);
}
