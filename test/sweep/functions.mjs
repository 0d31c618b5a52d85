// Random whole functions, marked and not, on the tier that is set. It throws at the first fault.

import assert from 'node:assert/strict';
import { settings } from '../support/addon.mjs';
import { bitsOf, bytesOf } from '../support/arrays.mjs';
import { randomArguments, randomFile, randomKinds, randomNumbers } from '../support/functions.mjs';
import { bothOf, demandNoFailure } from '../support/marked.mjs';
import { Random } from '../support/random.mjs';
import { forSeeds } from './matrices.mjs';
import { Memory, sameBytes } from './memory.mjs';

const arraysIn = ({ a, b, c, own, hashes, cell, bytes, o }) => [a, b, c, own, hashes, cell, bytes, o.data, o.planes[1]];
const copyOf = (array) => new array.constructor(bytesOf(array).slice().buffer);

/** Calls with one seed have arrays that lie alike, and whose elements have moved by `shift`. */
function effectOf([run, Pen, setGain, takeNote], kinds, { given, seed, shift = 0, alter }) {
  const [random, log] = [new Random(seed), []];
  const memory = new Memory(random);
  const args = randomArguments(random, kinds, given, Pen, (array) => memory.place(array), log);
  for (const array of arraysIn(args)) array.copyWithin(0, shift);
  Object.assign(args, alter?.(args));
  const before = arraysIn(args).map(copyOf);
  setGain(given.gain);
  let result;
  try {
    result = run(args);
  } catch (error) {
    result = `${error}`;
  }
  assert.ok(memory.isIntact, 'a store went outside its array');
  const numbers = [result, args.o.total, args.pen.x, args.pen.y, takeNote(), log].flat();
  return {
    before,
    after: arraysIn(args).map(copyOf),
    numbers: numbers.flatMap((each) =>
      ArrayBuffer.isView(each) ? [...each] : [typeof each === 'object' ? 'an object' : each],
    ),
  };
}

/** A NaN that is stored may be any NaN. One that the loop leaves alone must keep its bits. */
function demandSameElements(got, wanted, before, about) {
  if (sameBytes(got, wanted)) return;
  const [ours, theirs, old] = [got, wanted, before].map(bitsOf);
  for (let i = 0; i < wanted.length; i++) {
    const isSignalling = Number.isNaN(before[i]) && bitsOf(before.constructor.of(before[i] + 1))[0] !== old[i];
    const isFree =
      Number.isNaN(got[i]) &&
      Number.isNaN(wanted[i]) &&
      !(isSignalling && theirs[i] === old[i] && wanted.BYTES_PER_ELEMENT === 4);
    if (ours[i] !== theirs[i] && !isFree) assert.fail(`element ${i} is ${got[i]}, not ${wanted[i]}, in ${about}`);
  }
}

/** An entry that repeats the one before takes shortcuts. So the first calls differ only in their elements, and the next in one thing more. */
function randomCalls(random) {
  const [given, seed, other] = [randomNumbers(random), random.word(), randomNumbers(random)];
  const name = random.pick(Object.keys(given).filter((key) => `${given[key]}` !== `${other[key]}`));
  const [to, from] = random.list(2, () => random.pick(['a', 'b', 'c']));
  const [start, end] = random.pick([[1], [0], [0, given.n >> 1]]);
  const alter = (args) => ({ [to]: args[from].subarray(start, end) });
  return [
    ...[0, 1, 2, 3].map((shift) => ({ given, seed, shift })),
    random.oneIn(3) ? { given: { ...given, [name]: other[name] }, seed } : { given, seed, alter },
    ...[given, given, other, randomNumbers(random)].map((each) => ({ given: each, seed: random.word() })),
  ];
}

/** Gives how many of the functions have run a loop on lanes. `build` stands for a minifier. */
export function checkFunctions(seeds, first = 0, build = undefined) {
  const { tileBytes } = settings;
  let taken = 0;
  forSeeds(seeds, first, (random, seed, varyEngine) => {
    const [text, kinds] = [randomFile(random), randomKinds(random)];
    const { plain, marked, sites, taken: entries } = bothOf(text, { build, isOfHook: !build && seed % 2 === 1 });
    for (const [number, call] of randomCalls(random).entries()) {
      varyEngine();
      settings.tileBytes = random.pick([300, 2000, tileBytes]);
      const about = `seed ${seed}, call ${number}:\n${text.slice(text.indexOf('outer:'))}`;
      const [wanted, got] = [plain, marked].map((side) => effectOf(side, kinds, call));
      assert.deepEqual(got.numbers, wanted.numbers, about);
      for (const [i, array] of got.after.entries())
        demandSameElements(array, wanted.after[i], wanted.before[i], `array ${i} of ${about}`);
      demandNoFailure(sites(), about);
    }
    taken += Number(entries() > 0);
  });
  settings.tileBytes = tileBytes;
  return taken;
}
