// Times several sides in turn, round after round, so that a noisy neighbour slows them all alike.

/** Does its work so many times, and returns the nanoseconds that took. */
export type Side = (repeats: number) => number | Promise<number>;

const BATCH_NS = 2e6;
const MIN_ROUNDS = 5;

export function sideOf(work: () => unknown, prepare?: () => void): Side {
  return (repeats) => {
    prepare?.();
    const start = process.hrtime.bigint();
    for (let i = 0; i < repeats; i++) work();
    return Number(process.hrtime.bigint() - start);
  };
}

async function repeatsPerBatch(side: Side): Promise<number> {
  await side(1);
  let repeats = 1;
  while ((await side(repeats)) < BATCH_NS) repeats *= 2;
  return repeats;
}

/** Each side's nanoseconds per call, in its best batch. */
export async function race(sides: Record<string, Side>, seconds = 0.4): Promise<Record<string, number>> {
  const entrants = [];
  for (const [name, side] of Object.entries(sides))
    entrants.push({ name, side, repeats: await repeatsPerBatch(side), best: Infinity });
  const deadline = performance.now() + 1000 * seconds;
  for (let round = 0; round < MIN_ROUNDS || performance.now() < deadline; round++) {
    for (const entrant of entrants)
      entrant.best = Math.min(entrant.best, (await entrant.side(entrant.repeats)) / entrant.repeats);
  }
  return Object.fromEntries(entrants.map(({ name, best }) => [name, best]));
}
