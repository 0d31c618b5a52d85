// Usage: npm run bench:growth -- [NAME...]
// How a formula's time grows with its items and with its length, and what compiling it takes.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { configure, vectorize } from 'lanewise';
import { randomFloats } from './inputs';
import { JOBS } from './jobs/jobs';
import { PROGRAMS } from './loops/programs';
import { figure, isWanted, machine, progress, table } from './report';
import { race, sideOf } from './timing';

const filters = process.argv.slice(2);

/** A polynomial of the given degree, in Horner's form. */
function polynomial(degree: number): string {
  const steps = Array.from({ length: degree }, (_, i) => `y = y * x + 1 / ${i + 3};`);
  return `(x) => { let y = x; ${steps.join(' ')} return y; }`;
}

async function withLength(n: number): Promise<void> {
  const [x, out] = [0, 1].map(() => randomFloats(new Float64Array(n)));
  const one = x.subarray(0, 1);
  const lines = [];
  for (const degree of [4, 16, 64, 256]) {
    const text = polynomial(degree);
    const kernel = vectorize(text);
    const ns = await race({ run: sideOf(() => kernel(x, { out })), compile: sideOf(() => vectorize(text)(one)) });
    lines.push([`${2 * degree}`, figure(ns.run / n / (2 * degree)), figure(ns.compile / 1e6)]);
  }
  console.log(table(['Operations', 'ns each, an item', 'ms to compile'], lines));
}

async function withItems(): Promise<void> {
  const names = Object.keys(JOBS).filter((name) => isWanted(name, filters));
  const [small, large] = [8 * 2 ** 20, 80 * 2 ** 20];
  const lines = [];
  for (const [step, name] of names.entries()) {
    progress(step, names.length, name);
    const ns = await race({ small: sideOf(JOBS[name](small).run), large: sideOf(JOBS[name](large).run) });
    const [before, after] = [ns.small / small, ns.large / large];
    lines.push([name, ...[before, after, after / before].map(figure)]);
  }
  console.log(table(['ns an item', '8 Mi', '80 Mi', 'growth'], lines));
}

function inNewProcess(): void {
  const RUNS = 7;
  const lines = Object.keys(PROGRAMS)
    .filter((name) => isWanted(name, filters))
    .map((name) => {
      const runs: number[][] = Array.from({ length: RUNS }, () =>
        JSON.parse(
          execFileSync(process.execPath, [join(__dirname, 'loops/first-call.js'), name], { encoding: 'utf8' }),
        ),
      );
      const medianOf = (part: number): number => runs.map((run) => run[part]).sort((a, b) => a - b)[RUNS >> 1];
      return [name, figure(medianOf(0)), figure(medianOf(1))];
    });
  console.log(table(['ms in a new process', 'to make the kernel', 'for its first call'], lines));
}

console.log(`${machine()}\n`);
configure({ threads: 1 });
inNewProcess();
withLength(2 ** 15).then(withItems);
