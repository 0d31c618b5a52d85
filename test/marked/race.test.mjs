// The race, on times that are made up.

import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const { Race } = createRequire(import.meta.url)('../../dist/loops/site/race.js');

/** Gives the time of so many entries, over that of the faster way alone. A time of NaN declines. */
function lossOf(race, plainMs, lanesMs, entries) {
  let total = 0;
  for (let i = 0; i < entries; i++) {
    if (race.wantsLanes && Number.isNaN(lanesMs)) race.decline();
    const ms = race.wantsLanes ? lanesMs : plainMs;
    race.note(ms, 1000);
    total += ms;
  }
  return total / (entries * Math.min(plainMs, lanesMs || Infinity));
}

test.each([
  [0.02, 0.01],
  [0.02, 0.05],
  [5, 0.1],
  [5, 55],
  [1, 1],
  [1, NaN],
])('with %f ms as written and %f on lanes, trials cost under a twentieth', (plainMs, lanesMs) => {
  const race = new Race();
  lossOf(race, plainMs, lanesMs, 2000);
  expect(lossOf(race, plainMs, lanesMs, 50_000)).toBeLessThan(1.05);
});

test('lanes win though the first window of each trial is slow', () => {
  const race = new Race();
  for (let i = 0, wasOnLanes = false; i < 200; i++) {
    const ms = race.wantsLanes ? (wasOnLanes ? 2.5 : 7) : 4;
    wasOnLanes = race.wantsLanes;
    race.note(ms, 1000);
  }
  expect(race.isLedByLanes).toBe(true);
});

test('lanes win though each trial of short entries takes some windows to warm up', () => {
  const race = new Race();
  lossOf(race, 0.05, 0.2, 500);
  for (let i = 0, run = 0; i < 5000; i++) {
    run = race.wantsLanes ? run + 1 : 0;
    race.note(run > 0 ? 0.02 + 0.45 / run : 0.06, 1000);
  }
  expect(race.isLedByLanes).toBe(true);
});

test('the lead changes with the data, even if only the way that is not running has got faster', () => {
  const race = new Race();
  const leaders = [
    [3, 1],
    [0.1, 1],
    [3, 1],
    [3, 30],
  ].map(([plainMs, lanesMs]) => lossOf(race, plainMs, lanesMs, 1000) && race.isLedByLanes);
  expect(leaders).toEqual([true, false, true, false]);
});

test('lanes win though the entry that ends their warming is held up', () => {
  const race = new Race();
  race.hurry();
  race.plain.note(0.7 / 1000, true);
  for (const ms of [0.6, 0.1, 0.05, 0.05, 8]) race.note(ms, 1000);
  expect(race.isLedByLanes).toBe(true);
});
