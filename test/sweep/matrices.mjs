// Blocks, panels, skipped branches and packed items against V8, on the tier that is set. Each check throws at the first fault, and
// gives the number of its trials.

import assert from 'node:assert/strict';
import lanewise from 'lanewise';
import { addon } from '../support/addon.mjs';
import { randomBranches, randomProduct, randomUnevenLoop, valuesOver } from '../support/matrices.mjs';
import { Random } from '../support/random.mjs';
import { CLASSES } from '../support/storing.mjs';
import { demandSame } from './integers.mjs';
import { Memory } from './memory.mjs';

const TYPES = ['float64', 'float64', 'float32', 'int32', 'int16', 'uint8'];

/** Calls `check(random, seed, varyEngine)` for each seed, and puts the settings back. */
export function forSeeds(seeds, first, check) {
  const { jit, threads } = lanewise.runtime();
  for (let seed = first; seed < first + seeds; seed++) {
    const random = new Random(seed);
    check(random, seed, () => {
      lanewise.configure({ jit: !random.oneIn(5), threads: 2 });
      addon.setThresholds(...random.pick([[], [], [0], [0, 0]]));
    });
  }
  addon.setThresholds();
  lanewise.configure({ jit, threads });
  return seeds;
}

const inOrder = (values, isPlanar) =>
  isPlanar ? values[0].flatMap((_, i) => values.map((item) => item[i])) : values.flat();

/** `onCall` gets each kernel with its arguments. */
const checkerOf =
  (randomFormula) =>
  (seeds, first = 0, onCall = undefined) =>
    forSeeds(seeds, first, (random, seed, varyEngine) => {
      const { text, call } = randomFormula(random);
      const [formula, type, planar] = [
        new Function(`return ${text}`)(),
        random.pick(TYPES),
        text.includes('return [') && random.oneIn(3),
      ];
      const kernel = lanewise.indexed(text, { type, planar });
      for (let round = 0; round < 3; round++) {
        varyEngine();
        const [{ shape, args: given }, memory] = [call(), new Memory(random)];
        const values = valuesOver(shape, formula, given);
        const args = [shape, ...given.map((arg) => memory.place(arg))];
        const wanted = new CLASSES[type](inOrder(values, planar));
        const about = `seed ${seed}, call ${round}, ${shape} to ${type}: ${text}`;
        demandSame(kernel(...args, { out: memory.place(new CLASSES[type](wanted.length)) }), wanted, about);
        assert.ok(memory.isIntact, about);
        if (
          values.every(
            ({ length, 0: value }) => length === 1 && Number.isInteger(4 * value) && Math.abs(value) < 2 ** 36,
          )
        )
          assert.equal(
            kernel.sum(...args),
            values.reduce((sum, [value]) => sum + value, 0),
            about,
          );
        onCall?.(kernel, args);
      }
    });

export const checkProducts = checkerOf(randomProduct);
export const checkBranches = checkerOf(randomBranches);

/** While `act` runs, each call seems to take long, and so earns a sample of the next. */
export function withSlowClock(act) {
  const realNow = performance.now;
  let now = 0;
  performance.now = () => {
    now += 1000;
    return now;
  };
  try {
    return act();
  } finally {
    performance.now = realNow;
  }
}

export function checkUnevenLoops(seeds, first = 0) {
  return forSeeds(seeds, first, (random, seed, varyEngine) => {
    const { text, axes, isBoolean, table, call } = randomUnevenLoop(random);
    const [formula, uses, setTable] = new Function(
      `let table; return [${text}, () => [table], (t) => { table = t; }]`,
    )();
    const [type, planar] = [isBoolean ? undefined : random.pick(TYPES), text.includes('return [') && random.oneIn(3)];
    const kernel = lanewise[axes > 0 ? 'indexed' : 'vectorize'](formula, { type, planar, uses });
    for (let round = 0; round < 4; round++) {
      varyEngine();
      const [{ shape, numbers, scale }, memory] = [call(), new Memory(random)];
      setTable(memory.place(table));
      const values =
        axes > 0
          ? valuesOver(shape, formula, [numbers, scale])
          : Array.from(numbers, (n) => [formula(n, scale)].flat().map(Number));
      const input = memory.place(numbers);
      const args = axes > 0 ? [shape, input, scale] : [input, scale];
      const wanted = type ? new CLASSES[type](inOrder(values, planar)) : values.flat();
      const isInPlace = type === 'int32' && wanted.length === input.length && random.oneIn(2);
      const out = type && (isInPlace ? input : memory.place(new CLASSES[type](wanted.length)));
      const got = withSlowClock(() => (out ? kernel(...args, { out }) : lanewise.unpackMask(kernel(...args))));
      demandSame(got, wanted, `seed ${seed}, call ${round}, ${shape} to ${type}: ${text}`);
      assert.ok(isInPlace || memory.isIntact, text);
    }
  });
}
