// Usage: npm run bench:bytes -- [--opencv] [NAME...]
// Programs on bytes beside the same loops in C, on the best tier and on avx2. With --opencv, that library joins where it has the job.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { configure } from 'lanewise';
import { compiledLoops, type Loop, ROOT, TIERS } from '../compiled/rivals';
import { bytesOf } from '../inputs';
import { withPeers } from '../peers/client';
import { figure, geometricMean, isWanted, machine, progress, sizeName, table } from '../report';
import { race, type Side, sideOf } from '../timing';
import { type Job, KINDS, PROGRAMS } from './programs';

const SIZES = [2 ** 17, 2 ** 25];
const SERVER = join(ROOT, 'bench/peers/opencv.py');
const PACKAGES = ['python=3.12', 'numpy', 'py-opencv=*=headless*'];

const { values, positionals } = parseArgs({ options: { opencv: { type: 'boolean' } }, allowPositionals: true });
const python = values.opencv && `${`${execFileSync(join(ROOT, 'scripts/conda-env'), PACKAGES)}`.trim()}/bin/python`;

/** Our nanoseconds for an item, and the times of C and of OpenCV as multiples of ours. */
async function measure(name: string, job: Job, items: number, loops: readonly Loop[]): Promise<number[]> {
  const { arrays, scalar = 0, out, run } = job;
  run();
  const expected = out.slice();
  const sides: Record<string, Side> = { ours: sideOf(run) };
  for (const [i, loop] of loops.entries()) {
    const theirs = (): void => loop(items, scalar, out, ...arrays);
    bytesOf(out).fill(7);
    theirs();
    if (!bytesOf(out).equals(bytesOf(expected))) throw new Error(`${name}: a loop and the kernel disagree`);
    sides[`C ${i}`] = sideOf(theirs);
  }
  const raceWith = (others: Record<string, Side>): Promise<Record<string, number>> => race({ ...sides, ...others });
  const inputs = [Float64Array.of(scalar), ...arrays];
  const times = await (python ? withPeers(python, name, inputs, expected, raceWith, SERVER) : raceWith({}));
  const ratioTo = (rival: string): number => {
    const forms = Object.keys(times).filter((form) => form.startsWith(rival));
    return forms.length > 0 ? Math.min(...forms.map((form) => times[form])) / times.ours : NaN;
  };
  return [times.ours / items, ratioTo('C'), ratioTo('OpenCV')];
}

async function main(): Promise<void> {
  const names = Object.keys(PROGRAMS).filter((name) => isWanted(name, positionals));
  console.log(`${machine()}\n${python ? execFileSync(python, ['-B', SERVER, '--versions']) : ''}`);
  for (const tier of TIERS) {
    configure({ tier, threads: 1 });
    const cells = new Map<string, number[]>();
    for (const [step, name] of names.entries()) {
      progress(step, names.length, `${name}, ${tier}`);
      const [loops, own] = [compiledLoops('bytes', name, tier), [] as number[]];
      for (const items of SIZES) own.push(...(await measure(name, PROGRAMS[name].jobOf(items), items, loops)));
      cells.set(name, own);
    }
    const header = SIZES.flatMap((items) => [`${sizeName(items)}: ns each`, 'C ÷ ours', 'OpenCV ÷ ours']);
    const means = KINDS.map((kind) => {
      const rows = [...cells].filter(([name]) => PROGRAMS[name].kind === kind).map(([, row]) => row);
      const meanOf = (column: number): number => geometricMean(rows.map((row) => row[column]).filter(Number.isFinite));
      return [`Mean of ${kind}`, ...header.map((title, i) => (title.includes('÷') ? figure(meanOf(i)) : ''))];
    });
    console.log(table([tier, ...header], [...[...cells].map(([name, row]) => [name, ...row.map(figure)]), ...means]));
  }
}

main();
