// Usage: npm run bench -- [NAME...]          the rows whose names contain a NAME, or all
//        npm run bench:peers -- [NAME...]    the same among the headline rows, beside the Python libraries
//        npm run bench:jobs -- [NAME...]     the whole jobs, and with --peers beside the Python libraries too
//        npm run bench:loops -- [NAME...]    the same for the programs with loops and tables
//        npm run bench:groups, bench:query and bench:order do the same for theirs
// With --chart FILE, a run beside those also draws its results.
// With --wine, the binary for Windows runs the headline rows of a suite too, once scripts/build-release has made it.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runtime } from 'lanewise';
import { drawChart, type Panel } from './chart';
import { COLUMN_JOBS } from './jobs/columns';
import { GROUP_JOBS, OTHER_GROUPS } from './jobs/groups';
import { JOBS } from './jobs/jobs';
import { OTHER_ORDERS, SORT_JOBS } from './jobs/order';
import { QUERIES } from './jobs/query';
import { HARD_PROGRAMS } from './loops/hard';
import { PROGRAMS } from './loops/programs';
import { PACKAGES, SERVER } from './peers/client';
import { figure, geometricMean, isWanted, machine, progress, sizeName, table } from './report';
import { HEADLINE, ROWS } from './rows';

const PEERS = ['Numba', 'numexpr', 'NumPy', 'PyTorch', 'Polars', 'DuckDB', 'pyarrow', 'PoCL'];
/** Only rows outside the means have these. */
const COMPILED = ['C', 'OpenBLAS'];

/** Nanoseconds per item, by side. */
type Times = Record<string, number>;

interface Suite {
  readonly script: string;
  readonly sizes: number[];
  readonly all: string[];
  /** The rows that count towards the means. */
  readonly headline: string[];
}

const { values, positionals } = parseArgs({
  options: {
    chart: { type: 'string' },
    suite: { type: 'string', default: 'kernels' },
    peers: { type: 'boolean' },
    wine: { type: 'boolean' },
  },
  allowPositionals: true,
});
const { chart, wine } = values;
const ROOT = join(SERVER, '../../..');
const jobs = values.suite !== 'kernels';
const { tier, tiers } = runtime();
const python = values.peers
  ? `${`${execFileSync(join(ROOT, 'scripts/conda-env'), PACKAGES)}`.trim()}/bin/python`
  : undefined;
const whole = (script: string, sizes: number[], rows: object, others = {}): Suite => ({
  script,
  sizes,
  all: Object.keys({ ...rows, ...others }),
  headline: Object.keys(rows),
});
const SUITES: Record<string, Suite> = {
  kernels: {
    script: 'measure.js',
    sizes: [2 ** 15, 2 ** 24],
    all: python ? HEADLINE : Object.keys(ROWS),
    headline: HEADLINE,
  },
  jobs: whole('jobs/measure.js', [2 ** 15, 2 ** 23], JOBS),
  loops: whole('loops/measure.js', [100 * 2 ** 10, 1000 * 2 ** 10], PROGRAMS, HARD_PROGRAMS),
  groups: whole('jobs/measure.js', [2 ** 16, 2 ** 22], GROUP_JOBS, OTHER_GROUPS),
  query: whole('jobs/measure.js', [2 ** 20], QUERIES, COLUMN_JOBS),
  order: whole('jobs/measure.js', [2 ** 15, 2 ** 21], SORT_JOBS, OTHER_ORDERS),
};
const suite = SUITES[values.suite];
const names = (wine ? suite.headline : suite.all).filter((name) => isWanted(name, positionals));
if (names.length === 0) throw new Error(`No row matches. The rows are: ${suite.all.join(', ')}`);

function timeUnderWine(name: string, items: number): number {
  const command = [join(ROOT, 'scripts/wine-node'), `build/tools/bench/${suite.script}`, name, `${items}`];
  const options = { cwd: ROOT, encoding: 'utf8' } as const;
  return JSON.parse(execFileSync('scripts/with-binary', ['prebuilds/win32-x64/lanewise.node', ...command], options))[
    tier
  ];
}

/** A library with several forms is given its best. */
function measure(name: string, items: number): Times {
  const args = [join(__dirname, suite.script), name, `${items}`, ...(python ? [python] : [])];
  const perCall: Times = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  const times: Times = wine ? { Wine: timeUnderWine(name, items) / items } : {};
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
  const present = (sides: string[]): string[] => sides.filter((side) => all.some((times) => side in times));
  const sides = present(['loop', 'Node', ...PEERS, ...COMPILED, ...tiers, 'Wine', 'copy']);
  const rivals = jobs
    ? ['loop', ...(python ? ['peer'] : []), ...present(['Wine'])]
    : [python ? 'peer' : 'loop', 'copy'];
  const columns = [...rivals, ...present(COMPILED)];
  const lines = [...results].map(([name, times]) => [
    name,
    ...sides.map((side) => figure(times[side])),
    ...columns.map((rival) => figure(ratioTo(times, rival))),
  ]);
  console.log(
    table([`${sizeName(items)} items, ns each`, ...sides, ...columns.map((rival) => `${rival} ÷ ours`)], lines),
  );

  const headline = suite.headline.map((name) => results.get(name) as Times);
  if (!headline.every(Boolean)) return;
  const means = rivals.map((rival) => {
    const [cap, note] = rival === 'copy' ? [1, ', each capped at 1,'] : [Infinity, ''];
    return `${rival} ÷ ours${note} ${figure(geometricMean(headline.map((times) => Math.min(cap, ratioTo(times, rival)))))}`;
  });
  console.log(`Geometric means of the ${headline.length} headline rows: ${means.join('; ')}.\n`);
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
