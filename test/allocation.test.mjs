// The checker of register allocations, which every other test's programs pass through, must be able to fail.

import { configure, indexed, runtime } from 'lanewise';
import { expect, test } from 'vitest';
import { addon } from './support/addon.mjs';
import { checkListing } from './support/allocation.mjs';
import { Random } from './support/random.mjs';

function listingOf(formula, args, vectorBytes) {
  const { prepare } = addon;
  let handle;
  addon.prepare = (words) => (handle = prepare(words));
  indexed(formula)(...args);
  addon.prepare = prepare;
  return addon.inspect(handle, vectorBytes);
}

/** It reads runs, gathers, calls and spills. */
function nested(i, x, n) {
  let sum = 0;
  for (let a = 0; a < n; a++) {
    let v = (x[(i >> 1) + a] ?? 0) + (x[3 * i + a] ?? 0);
    for (let b = 0; b < n; b++) v = (v % 2.5) + (x[x.length - 1 - b] ?? 0);
    sum += v;
  }
  return sum;
}

/** By what each gets wrong: the instructions that it picks from, and how it changes one. */
const FAULTS = {
  'a source register': [
    /^v(add|mul|sub)p[sd]\/\d+ v\d+ v\d+ v\d+\t/,
    (line) => line.replace(/v(\d+)\t/, (_, n) => `v${n ^ 8}\t`),
  ],
  'the slot of a spill': [
    /^vmovups\S* v\d+ \[r3\+/,
    (line) => line.replace(/\+(\d+)/, (_, at) => `+${Number(at) + 64}`),
  ],
  'the base of a run': [/^v\S+ .*\[r1\+/, (line) => line.replace('[r1+', '[r3+')],
  'the base of a gather': [/^vpgather/, (line) => line.replace('[r0+', '[r1+')],
  'a base after a call': [/^vmovups\S* \[r(5|12|13)\+/, (line) => line.replace(/\[r\d+/, '[r6')],
  'an argument of a call': [/^lea r6 /, (line) => line.replace('lea r6', 'lea r8')],
};

test.each([32, 64].flatMap((bytes) => Object.keys(FAULTS).map((fault) => [fault, bytes])))(
  'a planted fault in %s is found, with vectors of %i bytes',
  (fault, vectorBytes) => {
    const lines = listingOf(nested, [200, new Float32Array(700), 2], vectorBytes).split('\n');
    const [[pattern, spoil], random] = [FAULTS[fault], new Random(1)];
    // What follows the program's end is the routine that asks for a budget, which also copies idle registers.
    const end = lines.findIndex((line) => /^ret\b/.test(line));
    const places = lines.flatMap((line, at) => (at < end && pattern.test(line) ? at : []));
    checkListing(lines.join('\n'));
    for (const at of random.list(8, () => random.pick(places)))
      expect(() => checkListing(lines.with(at, spoil(lines[at])).join('\n')), lines[at]).toThrow(
        'the allocation is wrong',
      );
  },
);

test.each(runtime().tiers)(
  'on %s, a loop that reads a table and holds another loop stays within that table',
  (tier) => {
    configure({ tier });
    for (const Class of [Uint8Array, Int32Array, Float64Array]) {
      const x = new Class(new ArrayBuffer(4096, { maxByteLength: 8192 })).fill(3);
      expect(indexed(nested)(200, x, 2)).toEqual(Float64Array.from({ length: 200 }, (_, i) => nested(i, x, 2)));
    }
  },
);
