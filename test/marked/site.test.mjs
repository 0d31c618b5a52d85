// A site, with an engine and a clock that are made up.

import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
let clock = 0;
// The site keeps the clock that it finds as it loads.
performance.now = () => clock;
const { Site } = require('../../dist/loops/site/site.js');
const { provideEngine } = require('../../dist/loops/site/loader.js');
const { Declined, NOT_HOT } = require('../../dist/loops/outcome.js');
delete performance.now;

/** Enters a loop as its guard would, and gives how often the site was asked. */
function enter(site, entries, turns, entryMs) {
  let looks = 0;
  for (let i = 0; i < entries; i++) {
    const isDue = --site.lanewise < 0;
    if (!(isDue && site.look(turns) && site.run([]))) clock += entryMs;
    if (isDue) site.lanewiseStop();
    looks += Number(isDue);
  }
  return looks;
}

const newSite = () => new Site('a.js', { line: 1, source: '', names: [], written: [], count: [['name', 0]] }, {});

test('a loop whose every entry needs a new reading, and is then declined, loses under a twentieth to that', () => {
  let readingMs = 0;
  const run = (_, allowance) => {
    if (!allowance.mayCompile) throw new Declined(NOT_HOT);
    allowance.hasCompiled = true;
    [clock, readingMs] = [clock + 10, readingMs + 10];
    throw new Declined('no');
  };
  provideEngine({ runnerFor: () => ({ run }) });
  enter(newSite(), 200_000, 10_000, 0.05);
  expect(readingMs).toBeGreaterThan(50);
  expect(readingMs).toBeLessThan((200_000 * 0.05) / 20);
});

test('tiny entries are looked at ever more seldom', () => {
  const site = newSite();
  const [early, , late] = [1e6, 5e7, 1e6].map((entries) => enter(site, entries, 4, 0));
  expect([early > 1e6 / 200, late > 0, late < 1e6 / 1000]).toEqual([true, true, true]);
});
