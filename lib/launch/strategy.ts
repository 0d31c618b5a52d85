// Chooses how to run a loop whose items take very different numbers of turns, from a sample of those numbers.

import type { Work } from '../formula/work';

/** The items that wait for each other, on most tiers. */
export const LAP = 16;
/** These count as weights do. The first is for listing an item and putting its result back, and the second for one mispredicted end of a loop. */
const [PACKING, MISPREDICTION] = [120, 400];
/** The sample is small and the weights are rough, so another way must promise this much. */
const LEAST_GAIN = 1.3;

/**
 * `plain` lets each lap wait for its slowest item. `single` runs one item at a time. A list has the caps of passes: each pass ends
 * after so many turns, and the next takes only the items that were not done, side by side and from their start.
 */
export type Strategy = 'plain' | 'single' | readonly number[];

/** The work of each way that a call has. */
export interface Ways {
  readonly plain: Work;
  readonly capped: Work;
  readonly mayRunSingly: boolean;
  /** They share all work but the packing. */
  readonly threads: number;
}

/** The most turns in each lap, if the items that take more than `done` lie side by side. */
function lapsAfter(turns: readonly number[], done: number): number[] {
  const [laps, left] = [[] as number[], turns.filter((each) => each > done)];
  for (let i = 0; i < left.length; i += LAP) laps.push(Math.max(...left.slice(i, i + LAP)));
  return laps;
}

const costOf = (laps: readonly number[], { turn, rest }: Work, cap = Infinity): number =>
  laps.reduce((sum, turns) => sum + LAP * (rest + turn * Math.min(turns, cap)), 0);

/** `turns` has whole laps of neighbouring items, and `caps` ascend. */
export function strategyFor(turns: readonly number[], caps: readonly number[], ways: Ways): Strategy {
  const { plain, capped } = ways;
  const passing = { ...capped, rest: capped.rest + PACKING * ways.threads };
  // From the last cap back: the best passes for the items that a cap has left.
  const later: { readonly done: number; readonly cost: number; readonly caps: number[] }[] = [];
  for (const done of [0, ...caps].toReversed()) {
    const laps = lapsAfter(turns, done);
    let best = { done, cost: costOf(laps, passing), caps: [Infinity] };
    for (const next of later) {
      const cost = costOf(laps, passing, next.done) + next.cost;
      if (cost < best.cost) best = { done, cost, caps: [next.done, ...next.caps] };
    }
    later.push(best);
  }
  const passes = later[later.length - 1];
  const single = ways.mayRunSingly
    ? turns.reduce((sum, each) => sum + MISPREDICTION + each * plain.singleTurn, 0)
    : Infinity;
  if (LEAST_GAIN * Math.min(passes.cost, single) > costOf(lapsAfter(turns, 0), plain)) return 'plain';
  return single < passes.cost ? 'single' : passes.caps;
}
