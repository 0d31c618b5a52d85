// The order in which floats are added, in plain JavaScript. It decides the last bits of a sum, on which all tiers must agree.
// Each function takes a list of numbers in which whatever does not count is 0.

const RUN = 32768;
const RING = 128;

/** 0, 1, 2, 3, 4 are added as (0 + 1) + (2 + (3 + 4)). */
function pairwise(totals) {
  const middle = totals.length >> 1;
  return middle === 0 ? (totals[0] ?? 0) : pairwise(totals.slice(0, middle)) + pairwise(totals.slice(middle));
}

/** Value i goes to entry i % size of a ring. Then the ring's upper half is added to its lower, until one entry is left. */
function byRing(values, size) {
  const ring = Array(Math.min(size, values.length)).fill(0);
  for (let i = 0; i < values.length; i++) ring[i % size] += values[i];
  while (ring.length > 1) {
    for (const [i, upper] of ring.splice(Math.ceil(ring.length / 2)).entries()) ring[i] += upper;
  }
  return ring[0];
}

function runsOf(values, length, ringSize) {
  return Array.from({ length: Math.ceil(values.length / length) }, (_, run) =>
    byRing(values.slice(run * length, (run + 1) * length), ringSize),
  );
}

/** Of all the values. Each of the `chunks`, as of an Arrow column, starts a run. */
export const flatSum = (...chunks) => pairwise(chunks.flatMap((values) => runsOf(values, RUN, RING)));

/** Of one item's components, along axis 1. */
export const rowSum = (values) =>
  values.length <= 24 ? values.reduce((sum, value) => sum + value, 0) : flatSum(values);

/** Of one component of items that have `components`, along axis 0. */
export function columnSum(values, components) {
  let rows = 1;
  while ((rows * components) % RING !== 0) rows++;
  if (rows * components > 4096) rows = Math.ceil(1024 / components);
  return pairwise(runsOf(values, rows * Math.min(256, Math.ceil(2 ** 21 / (rows * components))), rows));
}
