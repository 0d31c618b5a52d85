// Records real programs and their calls, then runs them on guarded memory with single words changed: those of the program,
// or the call's boxes, bases, strides and fields. Each must be refused, or stay within its arrays.

import assert from 'node:assert/strict';
import { createContext, Script } from 'node:vm';
import lanewise from 'lanewise';
import { addon } from '../support/addon.mjs';
import { checkListing, TARGETS } from '../support/allocation.mjs';
import { isArray } from '../support/arrays.mjs';
import { runLoopsInPlace } from '../support/marked.mjs';
import { randomLoads, randomStores, storesCallFor } from '../support/nests.mjs';
import { callFor, ENGINES, encode, randomRegions } from '../support/programs.mjs';
import { Random } from '../support/random.mjs';
import { randomStencil } from '../support/stencils.mjs';
import { checkIntegers } from '../sweep/integers.mjs';
import { checkProducts, checkUnevenLoops } from '../sweep/matrices.mjs';
import { Memory } from '../sweep/memory.mjs';
import { cases } from '../sweep/sweep.mjs';

const random = new Random(17);
const original = { ...addon };
const wordsByHandle = [];
const calls = [];

addon.prepare = (words) => {
  const handle = original.prepare(words);
  wordsByHandle[handle] = words;
  return handle;
};
for (const name of ['evaluate', 'runShort', 'update', 'reduce', 'group']) {
  addon[name] = (items, program, ...rest) => {
    const call = [original[name], items, wordsByHandle[program], rest.map((arg) => (isArray(arg) ? arg.slice() : arg))];
    calls.push(call);
    return original[name](items, program, ...rest);
  };
}
for (let round = 0; round < 600; round++) {
  const name = random.pick([
    'vectorize',
    'vectorize',
    'indexed',
    'convert',
    'sum',
    'mean',
    'min',
    'argmax',
    'bincount',
  ]);
  const { types, trial } = cases[name];
  const { args, options, call = lanewise[name] } = trial(random, random.pick(types), random.pick([1, 64, 128, 300]));
  call(...args, options);
}
for (let round = 0; round < 40; round++) {
  const { form } = randomRegions(random);
  const rest = callFor(form, new Float64Array(70), [random.array(Float64Array, 70)]);
  calls.push([original.evaluate, 70, encode({ ...form, maxTurns: 9 }), rest]);
}
for (let round = 0; round < 60; round++) {
  const { text, call } = randomStencil(random);
  lanewise.indexed(text)(...call().args);
  const { form, nest, table, wanted } = randomLoads(random);
  calls.push([original.evaluate, wanted.length, encode(form), callFor(form, wanted, [], { nest, tables: [table] })]);
  const stores = randomStores(random);
  calls.push([
    original.modify,
    stores.indices.length,
    encode(stores.form),
    storesCallFor(stores.nest, stores.indices, stores.targets),
  ]);
}

checkIntegers(100);
checkProducts(60);
checkUnevenLoops(6);
runLoopsInPlace();

const NUMBERS = [
  (number) => number + random.pick([1, -1, 4, -4, 64, 0.5]),
  (number) => -number,
  (number) => 2 * number,
  () => random.pick([0, 1, -1, NaN, Infinity, 2 ** 31, 2 ** 32, 2 ** 48, -(2 ** 48), 2 ** 63]),
];

/** The scalars are a call's first array. */
function withMutatedScalars(args) {
  const at = args.findIndex(isArray);
  if (!(args[at] instanceof Float64Array)) return args;
  const scalars = args[at].slice();
  for (let changes = random.between(1, 2); changes > 0; changes--) {
    const word = random.below(scalars.length);
    scalars[word] = random.pick(NUMBERS)(scalars[word]);
  }
  return args.with(at, scalars);
}

const WORDS = [
  (word) => word + 1,
  (word) => word - 1,
  () => random.below(12),
  () => random.below(80),
  () => -1,
  () => random.word(),
];
/** With a higher limit on its turns, a loop that never ends would only take longer. One that counts none needs a timeout. */
const MAX_TURNS_AT = 5;

function mutated(words) {
  const copy = words.slice();
  for (let changes = random.between(1, 2); changes > 0; changes--) {
    // Most words are unused arguments, which the verifier would refuse at once.
    const at = random.list(4, () => random.below(copy.length)).reduce((best, next) => (copy[best] ? best : next));
    copy[at] = random.pick(WORDS)(copy[at]);
  }
  copy[MAX_TURNS_AT] = 9;
  return copy;
}

function handleOf(words) {
  try {
    return original.prepare(words);
  } catch (error) {
    assert.match(error.message, /^prepare: at instruction \d+, /);
    return 0;
  }
}

const hasLoop = (listing) => listing === '' || listing.includes('; op loop');
const [context, script] = [createContext({}), new Script('run()')];

function withinTimeout(run) {
  try {
    return script.runInContext(Object.assign(context, { run }), { timeout: 20 });
  } catch (error) {
    assert.equal(error.code, 'ERR_SCRIPT_EXECUTION_TIMEOUT');
    return undefined;
  }
}

const ROUNDS = 60_000;
let runs = 0;
for (let round = 0; round < ROUNDS; round++) {
  const [kernel, items, words, rest] = random.pick(calls);
  const keepsProgram = random.oneIn(6);
  const program = handleOf(keepsProgram ? words.with(MAX_TURNS_AT, 9) : mutated(words));
  if (program === 0) continue;
  const listing = original.inspect(program, ...random.pick(TARGETS));
  if (!keepsProgram) checkListing(listing);
  lanewise.configure({ ...random.pick(ENGINES), threads: 2 });
  addon.setThresholds(...random.pick([[], [], [0], [0, 0]]));
  const memory = new Memory(random);
  const args = [program, ...(keepsProgram ? withMutatedScalars(rest) : rest)].map((arg) => memory.place(arg));
  const run = () => kernel(items, ...args);
  runs += (hasLoop(listing) ? withinTimeout(run) : run()) === 0;
  assert.ok(memory.isIntact, `round ${round} wrote outside its views`);
}
assert.ok(runs > ROUNDS / 20 && runs < ROUNDS - ROUNDS / 10, `${runs} programs ran`);
console.log('survived');
