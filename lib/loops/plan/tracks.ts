// Sorts the variables that outlive the turns, by how they get their values once lanes have run.

import { type Carry, type Expression, reachOf } from '../read/expressions';
import type { Track, Turn } from '../read/turn';
import type { Counters } from './counters';
import { dependsOnEarlier, type Running } from './totals';

export interface Tracks {
  /** These step evenly. */
  readonly counted: readonly Track[];
  /** These have a closed form. */
  readonly closed: readonly Track[];
  /** Each turn assigns these without reading them, so JavaScript runs the last turn itself. */
  readonly overwritten: readonly Track[];
  readonly totals: readonly Running[];
}

export function sortTracks({ tracks, loop }: Turn, counters: Counters, closedStarts: ReadonlySet<Carry>): Tracks {
  const neededBy = ({ next }: Track): ReadonlySet<Expression | undefined> => reachOf([next], (each) => each === loop);
  const closed = tracks.filter(({ start }) => start && closedStarts.has(start));
  const counted = tracks.filter(({ start }) => start && counters.wholeOf(start));
  const others = tracks.filter((track) => !closed.includes(track) && !counted.includes(track));

  // A variable that nothing reads after the loop may still decide one that is read, as the best key does its position.
  const kept = new Set(others.filter(({ slot }) => !slot.isDead));
  const needed = new Set<Track>();
  for (const track of kept) {
    const reached = neededBy(track);
    for (const other of others.filter(({ start }) => reached.has(start))) {
      kept.add(other);
      needed.add(other);
    }
  }
  const overwritten = [...kept].filter((track) => !neededBy(track).has(track.start));
  const stale = overwritten.find((track) => needed.has(track));
  if (stale) dependsOnEarlier(stale.slot.name);
  const totals = others
    .filter((track) => kept.has(track) && !overwritten.includes(track))
    .map((track) => ({ ...track, start: track.start as Carry, first: (track.start as Carry).first }));
  return { counted, closed, overwritten, totals };
}
