// Records the programs of real formulas, then runs them on guarded memory with single words changed.

import assert from 'node:assert/strict';
import lanewise from 'lanewise';
import { addon } from '../support/addon.mjs';
import { isArray } from '../support/arrays.mjs';
import { Random } from '../support/random.mjs';
import { Memory } from '../sweep/memory.mjs';
import { cases } from '../sweep/sweep.mjs';

const random = new Random(17);
const { evaluate, reduce } = addon;
const calls = [];
for (const [name, kernel] of Object.entries({ evaluate, reduce })) {
  addon[name] = (...args) => {
    calls.push([kernel, args.map((arg) => (isArray(arg) ? arg.slice() : arg))]);
    return kernel(...args);
  };
}
for (let round = 0; round < 600; round++) {
  const name = random.pick(['vectorize', 'vectorize', 'vectorize', 'convert', 'sum', 'mean', 'min', 'argmax']);
  const { types, trial } = cases[name];
  const { args, options, call = lanewise[name] } = trial(random, random.pick(types), random.pick([1, 64, 128, 300]));
  call(...args, options);
}

const WORDS = [
  (word) => word + 1,
  (word) => word - 1,
  () => random.below(12),
  () => random.below(80),
  () => -1,
  () => random.word(),
];
const { tiers } = lanewise.runtime();
const ROUNDS = 40_000;
let refusals = 0;
for (let round = 0; round < ROUNDS; round++) {
  lanewise.configure({ tier: random.pick(tiers), threads: 2 });
  addon.setThresholds(...random.pick([[], [], [0], [0, 0]]));
  const [kernel, original] = random.pick(calls);
  const memory = new Memory(random);
  const args = original.map((arg) => memory.place(arg));
  const program = args.find(isArray);
  for (let changes = random.between(1, 3); changes > 0; changes--) {
    const at = random.below(program.length);
    program[at] = random.pick(WORDS)(program[at]);
  }
  refusals += kernel(...args) !== 0;
  assert.ok(memory.isIntact, `round ${round} wrote outside its views`);
}
assert.ok(refusals > ROUNDS / 10 && refusals < ROUNDS - ROUNDS / 10, `${refusals} refusals`);
console.log('survived');
