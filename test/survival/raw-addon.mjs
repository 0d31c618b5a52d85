// Records real calls of every kernel, then repeats them on guarded memory with arguments spoilt.

import assert from 'node:assert/strict';
import { Utf8, Utf8View, vectorFromArray } from 'apache-arrow';
import lanewise from 'lanewise';
import { compare, filter, ifElse, isIn, sortIndices, take } from 'lanewise/arrow';
import { addon } from '../support/addon.mjs';
import { bytesOf, isArray } from '../support/arrays.mjs';
import { runLoopsInPlace } from '../support/marked.mjs';
import { randomStores, storesCallFor } from '../support/nests.mjs';
import { encode } from '../support/programs.mjs';
import { Random } from '../support/random.mjs';
import { Memory } from '../sweep/memory.mjs';
import { checkOrderedSums } from '../sweep/ordered-sums.mjs';
import { checkStridedCopies } from '../sweep/strided.mjs';
import { cases } from '../sweep/sweep.mjs';

const SETTINGS = ['configure', 'setThresholds', 'adviseHugePages', 'distance', 'prepare', 'inspect', 'setPoll'];
const NUMBERS = [
  -2,
  -1,
  0,
  1,
  2,
  3,
  4,
  7,
  8,
  16,
  63,
  64,
  65,
  255,
  0.5,
  NaN,
  Infinity,
  2 ** 31,
  2 ** 32,
  2 ** 53 - 1,
  2 ** 64,
];
const STRANGERS = [
  undefined,
  null,
  true,
  '1',
  1n,
  {},
  [],
  [1],
  new Array(2 ** 30),
  new ArrayBuffer(8),
  Symbol('x'),
  () => 1,
];

const random = new Random(11);
const kernels = Object.entries(addon).filter(
  ([name, value]) => typeof value === 'function' && ![...SETTINGS, 'generates'].includes(name),
);
const recorded = new Map(kernels.map(([name]) => [name, []]));
const copyOf = (value) => (isArray(value) ? bytesOf(value).slice() : Array.isArray(value) ? value.map(copyOf) : value);

for (const [name, kernel] of kernels) {
  addon[name] = (...args) => {
    if (args.every((arg) => !(arg.byteLength > 50_000))) recorded.get(name).push(args.map(copyOf));
    return kernel(...args);
  };
}
for (const [name, { types, trial }] of Object.entries(cases)) {
  for (const Type of types) {
    lanewise.configure({ tier: 'scalar', jit: random.oneIn(2) });
    const { args, options, call = lanewise[name] } = trial(random, Type, random.pick([5, 200, 700]));
    call(...args, options);
  }
}
checkStridedCopies(100);
checkOrderedSums(20);
runLoopsInPlace();
for (let round = 0; round < 5; round++) {
  const { form, nest, indices, targets } = randomStores(random);
  addon.modify(indices.length, addon.prepare(encode(form)), ...storesCallFor(nest, indices, targets));
}
for (const name of ['mean', 'argmax']) lanewise[name](random.array(Int8Array, 40_000), { components: 2 });
lanewise.max(random.array(Uint8Array, 27_000), { components: 9000, mask: [1, 0, 1] });
lanewise.filter(random.array(Uint16Array, 300), random.array(Uint8Array, 300), { out: new Uint16Array(300) });
addon.splitSpans(2, 4, 1, 0, new Float64Array(4), random.array(Int32Array, 2000), Float64Array.of(0, 900, 900, 2000));
addon.reduceRows(30, 10, 1, new Uint8Array(30), new Uint8Array(300));
for (const type of [new Utf8(), new Utf8View()]) {
  const words = vectorFromArray(
    random.list(200, (i) => (i % 9 ? 'word'.repeat(i % 11) : null)),
    type,
  );
  compare(ifElse(compare(words, '<', 'wordword'), words, 'other'), '==', words);
  sortIndices(words);
  filter(words, isIn(words, ['word', '', 'wordwordwordword']));
  take(
    words.concat(words),
    random.list(300, () => random.below(400)),
  );
}

function spoilt(value) {
  if (random.oneIn(8)) return random.pick(STRANGERS);
  if (typeof value === 'number') return random.oneIn(2) ? random.pick(NUMBERS) : value + random.between(-9, 9);
  if (isArray(value))
    return random.oneIn(2)
      ? random.array(Uint8Array, value.length)
      : value.subarray(0, random.pick([0, value.length >> 1, -1]));
  if (!isArray(value?.[0])) return value;
  return random.oneIn(2)
    ? value.slice(1)
    : value.with(random.below(value.length), random.array(Uint8Array, random.below(value[0].length + 1)));
}

const { tiers } = lanewise.runtime();
for (const [name, kernel] of kernels) {
  const calls = recorded.get(name);
  assert.ok(calls.length > 0, `no call of ${name} was recorded`);
  // Only its program knows how many arrays a short call has.
  const fewer = calls[0].slice(0, name === 'runShort' ? 3 : -1);
  for (const args of [[], fewer, [...calls[0], 0]]) assert.throws(() => kernel(...args), TypeError);

  let refusals = 0;
  for (let round = 0; round < 1000; round++) {
    lanewise.configure({ tier: random.pick(tiers), threads: 2, jit: !random.oneIn(3) });
    addon.setThresholds(...random.pick([[], [], [0], [0, 0]]));
    const memory = new Memory(random);
    const original = random.pick(calls);
    const args = original.map((arg) => memory.place(random.oneIn(original.length) ? spoilt(arg) : arg));
    try {
      kernel(...args);
    } catch (error) {
      assert.match(error.code, /^ERR_(INVALID_ARG_TYPE|OUT_OF_RANGE)$/);
      refusals++;
    }
    assert.ok(memory.isIntact, `${name} wrote outside its views`);
  }
  assert.ok(refusals > 100 && refusals < 900, `${name} refused ${refusals} calls of 1000`);
}

assert.throws(() => addon.configure('sse2', 1, 1), RangeError);
for (const name of SETTINGS) assert.throws(() => addon[name]('1'), Error);
console.log('survived');
