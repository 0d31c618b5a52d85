// Usage: npm run bench -- [NAME...]          the rows whose names contain a NAME, or all
//        npm run bench:peers -- [NAME...]    the same among the headline rows, beside the Python libraries
//        npm run bench:jobs -- [NAME...]     the whole jobs, and with --peers beside the Python libraries too
// With --chart FILE, a run beside those also draws its results.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runtime } from 'lanewise';
import { drawChart, type Panel } from './chart';
import { JOBS } from './jobs/jobs';
import { PACKAGES, SERVER } from './peers/client';
import { figure, geometricMean, isWanted, machine, progress, sizeName, table } from './report';
import { HEADLINE, ROWS } from './rows';

const PEERS = ['Numba', 'numexpr', 'NumPy', 'PyTorch', 'Polars', 'pyarrow', 'PoCL'];

/** Nanoseconds per item, by side. */
type Times = Record<string, number>;

const { values, positionals } = parseArgs({
  options: { chart: { type: 'string' }, jobs: { type: 'boolean' }, peers: { type: 'boolean' } },
  allowPositionals: true,
});
const { chart, jobs } = values;
const { tier, tiers } = runtime();
const python = values.peers
  ? `${`${execFileSync(join(SERVER, '../../../scripts/conda-env'), PACKAGES)}`.trim()}/bin/python`
  : undefined;
const suite = jobs
  ? { script: 'jobs/measure.js', sizes: [2 ** 15, 2 ** 23], all: Object.keys(JOBS), headline: Object.keys(JOBS) }
  : { script: 'measure.js', sizes: [2 ** 15, 2 ** 24], all: python ? HEADLINE : Object.keys(ROWS), headline: HEADLINE };
const names = suite.all.filter((name) => isWanted(name, positionals));
if (names.length === 0) throw new Error(`No row matches. The rows are: ${suite.all.join(', ')}`);

/** A library with several forms is given its best. */
function measure(name: string, items: number): Times {
  const args = [join(__dirname, suite.script), name, `${items}`, ...(python ? [python] : [])];
  const perCall: Times = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  const times: Times = {};
  for (const [form, ns] of Object.entries(perCall)) {
    const [side] = form.split(':');
    times[side] = Math.min(times[side] ?? Infinity, ns / items);
  }
  return times;
}

const fastestPeer = (times: Times): string =>
  PEERS.filter((peer) => peer in times).sort((a, b) => times[a] - times[b])[0];
const ratioTo = (times: Times, side: string): number =>
  times[side === 'peer' ? fastestPeer(times) : side] / times[tier];

function report(items: number, results: Map<string, Times>): void {
  const all = [...results.values()];
  const sides = ['loop', 'Node', ...PEERS, ...tiers, 'copy'].filter((side) => all.some((times) => side in times));
  const rivals = jobs ? ['loop', ...(python ? ['peer'] : [])] : [python ? 'peer' : 'loop', 'copy'];
  const lines = [...results].map(([name, times]) => [
    name,
    ...sides.map((side) => figure(times[side])),
    ...rivals.map((rival) => figure(ratioTo(times, rival))),
  ]);
  console.log(
    table([`${sizeName(items)} items, ns each`, ...sides, ...rivals.map((rival) => `${rival} ÷ ours`)], lines),
  );

  const headline = suite.headline.map((name) => results.get(name) as Times);
  if (!headline.every(Boolean)) return;
  const means = rivals.map((rival) => {
    const [cap, note] = rival === 'copy' ? [1, ', each capped at 1,'] : [Infinity, ''];
    return `${rival} ÷ ours${note} ${figure(geometricMean(headline.map((times) => Math.min(cap, ratioTo(times, rival)))))}`;
  });
  console.log(`Geometric means of the ${jobs ? 'jobs' : 'headline rows'}: ${means.join('; ')}.\n`);
}

console.log(`${machine()}\n${python ? execFileSync(python, ['-B', SERVER, '--versions']) : ''}`);
const panels = suite.sizes.map((items): Panel => {
  const results = new Map<string, Times>();
  for (const [step, name] of names.entries()) {
    progress(step, names.length, `${name}, ${sizeName(items)}`);
    results.set(name, measure(name, items));
  }
  report(items, results);
  const bars = [...results].map(([row, times]) => ({ row, ratio: ratioTo(times, 'peer'), peer: fastestPeer(times) }));
  return { title: `${sizeName(items)} items`, bars };
});
if (python && chart)
  writeFileSync(chart, drawChart(`Speed as a multiple of the fastest peer's (${tier}, one thread)`, panels));
