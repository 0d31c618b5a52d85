// Usage: npm run bench -- [NAME...]          the rows whose names contain a NAME, or all
//        npm run bench:peers -- [NAME...]    the same among the headline rows, beside the Python libraries
// With --chart FILE, the second also draws its results.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runtime } from 'lanewise';
import { drawChart, type Panel } from './chart';
import { SERVER } from './peers/client';
import { figure, geometricMean, isWanted, machine, progress, sizeName, table } from './report';
import { HEADLINE, ROWS } from './rows';

const SIZES = [2 ** 15, 2 ** 24];
const PEERS = ['NumPy', 'PyTorch', 'Polars', 'pyarrow', 'PoCL'];

/** Nanoseconds per item, by side. */
type Times = Record<string, number>;

const { values, positionals } = parseArgs({
  options: { python: { type: 'string' }, chart: { type: 'string' } },
  allowPositionals: true,
});
const { python, chart } = values;
const { tier, tiers } = runtime();
const names = (python ? HEADLINE : Object.keys(ROWS)).filter((name) => isWanted(name, positionals));
if (names.length === 0) throw new Error(`No row matches. The rows are: ${Object.keys(ROWS).join(', ')}`);

/** A library with several forms is given its best. */
function measure(name: string, items: number): Times {
  const args = [join(__dirname, 'measure.js'), name, `${items}`, ...(python ? [python] : [])];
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
  const rivals = [python ? 'peer' : 'loop', 'copy'];
  const lines = [...results].map(([name, times]) => [
    name,
    ...sides.map((side) => figure(times[side])),
    ...rivals.map((rival) => figure(ratioTo(times, rival))),
  ]);
  console.log(
    table([`${sizeName(items)} items, ns each`, ...sides, ...rivals.map((rival) => `${rival} ÷ ours`)], lines),
  );

  if (!HEADLINE.every((name) => results.has(name))) return;
  const mean = (rival: string, cap = Infinity): string =>
    figure(geometricMean(HEADLINE.map((name) => Math.min(cap, ratioTo(results.get(name) as Times, rival)))));
  console.log(
    `Geometric means of the headline rows: ${rivals[0]} ÷ ours ${mean(rivals[0])}; copy ÷ ours, each capped at 1, ${mean('copy', 1)}.\n`,
  );
}

console.log(`${machine()}\n${python ? execFileSync(python, ['-B', SERVER, '--versions']) : ''}`);
const panels = SIZES.map((items): Panel => {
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
