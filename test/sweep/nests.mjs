// Programs with axes, on the tier that is set: random stencils against V8, and accesses and stores that are written by hand.
// Each check throws at the first fault, and gives the number of its trials.

import assert from 'node:assert/strict';
import lanewise from 'lanewise';
import { addon } from '../support/addon.mjs';
import { randomLoads, randomStores, storesCallFor } from '../support/nests.mjs';
import { encode, print, run } from '../support/programs.mjs';
import { Random } from '../support/random.mjs';
import { randomStencil } from '../support/stencils.mjs';
import { flatSum } from '../support/sum-order.mjs';
import { Memory } from './memory.mjs';

/** `onCall` gets each kernel with its arguments. */
export function checkStencils(seeds, onCall) {
  const { jit, threads } = lanewise.runtime();
  for (let seed = 0; seed < seeds; seed++) {
    const random = new Random(seed);
    const { text, gives, call } = randomStencil(random);
    const planar = gives === 'three' && random.oneIn(3);
    const kernel = lanewise.indexed(text, { planar });
    for (let round = 0; round < 4; round++) {
      lanewise.configure({ jit: !random.oneIn(4), threads: 2 });
      addon.setThresholds(...random.pick([[], [], [0], [0, 0]]));
      const [{ args: given, values }, memory] = [call(), new Memory(random)];
      const args = given.map((arg) => memory.place(arg));
      const wanted = planar ? [0, 1, 2].flatMap((i) => values.map((item) => item[i])) : values.flat();
      const out = gives === 'boolean' ? undefined : memory.place(new Float64Array(wanted.length));
      const about = `seed ${seed}, call ${round}: ${text}`;
      const got = out ? kernel(...args, { out }) : lanewise.unpackMask(kernel(...args));
      assert.equal(
        wanted.findIndex((value, i) => !Object.is(value, got[i])),
        -1,
        about,
      );
      assert.ok(memory.isIntact, about);
      if (gives === 'number') assert.equal(kernel.sum(...args), flatSum(wanted), about);
      onCall?.(kernel, args);
    }
  }
  addon.setThresholds();
  lanewise.configure({ jit, threads });
  return 4 * seeds;
}

export function checkAccesses(rounds) {
  const random = new Random(25);
  for (let round = 0; round < rounds; round++) {
    const [{ form, nest, table, wanted }, memory] = [randomLoads(random), new Memory(random)];
    const out = memory.place(new Int32Array(wanted.length).fill(-1));
    const refusal = run(form, out, [], { nest, tables: [memory.place(table)] });
    // WebAssembly copies a whole window back, so there the items outside the box get any values.
    const got = lanewise.runtime().tier === 'wasm' ? out.map((value, i) => (wanted[i] === -1 ? -1 : value)) : out;
    assert.deepEqual([refusal, [...got]], [0, [...wanted]], print(form));
  }
  return rounds;
}

export function checkStores(rounds) {
  const random = new Random(27);
  for (let round = 0; round < rounds; round++) {
    const [{ form, nest, indices, targets, wanted }, memory] = [randomStores(random), new Memory(random)];
    const placed = targets.map((target) => memory.place(target));
    const refusal = addon.modify(indices.length, addon.prepare(encode(form)), ...storesCallFor(nest, indices, placed));
    assert.deepEqual([refusal, placed, memory.isIntact], [0, wanted, true], print(form));
  }
  return rounds;
}
