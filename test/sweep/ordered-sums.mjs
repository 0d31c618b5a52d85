// The addon's sums in order, on the tier that is set, against the plain loop. It throws at the first fault.

import assert from 'node:assert/strict';
import { addon } from '../support/addon.mjs';
import { Random } from '../support/random.mjs';
import { Memory } from './memory.mjs';

const STRAYS = [NaN, Infinity, -Infinity, -0, 5e-324, 1e308, -1e308, 2 ** -140];

/** Totals start near the ends of a binade. Addends have few bits below the total's last place, so that many are ties. */
function randomSum(random, isFloat32) {
  const fraction = () => random.word() / 2 ** 32;
  const power = 2 ** random.pick([0, 0, 20, -30, 127, -120, -126, ...(isFloat32 ? [] : [1000, 1023, -950, -1000])]);
  const unit = power * 2 ** (isFloat32 ? -23 : -52);
  const start = random.pick([1 + fraction(), 1 + fraction(), 1.5, 1, 2, 0]) * power + random.between(-300, 300) * unit;
  const [grain, most] = [unit * 2 ** -random.pick([0, 1, 1, 2, 3, 8, 29, 30]), unit * 2 ** random.pick([0, 3, 12, 44])];
  const [least, hair] = [random.pick([0, 0, -0.2, -0.5, -1]), unit * random.pick([0, 0, 2 ** -29, 2 ** -30, 2 ** -31])];
  const addends = Float64Array.from(
    { length: random.pick([0, 63, 64, 65, 200, 700, 3000]) },
    () => Math.round(((least + fraction()) * most) / grain) * grain + random.between(-1, 1) * hair || 0,
  );
  if (random.oneIn(5)) addends[random.below(addends.length || 1)] = random.pick([...STRAYS, power / 2, -power, -start]);
  const first = random.pick([1, -1]) * start;
  return [isFloat32 ? Math.fround(first) : first, addends];
}

export function checkOrderedSums(seeds) {
  for (let seed = 0; seed < seeds; seed++) {
    const random = new Random(seed);
    const [isFloat32, memory] = [random.oneIn(3), new Memory(random)];
    const [first, addends] = randomSum(random, isFloat32);
    const total = memory.place(Float64Array.of(first));
    addon.addInOrder(addends.length, Number(isFloat32), total, memory.place(addends));
    const wanted = addends.reduce((sum, addend) => (isFloat32 ? Math.fround(sum + addend) : sum + addend), first);
    assert.equal(total[0], wanted, `the sum of seed ${seed} is ${total[0]}, not ${wanted}`);
    assert.ok(memory.isIntact);
  }
  return seeds;
}
