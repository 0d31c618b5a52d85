// Usage: npm run bench:cliffs -- [NAME...]
// Looks for shapes in which a tier is slower than the one below it, or a reduction than its loop, and for rows
// that slow down as they grow.

import { configure, runtime } from 'lanewise';
import { copySide } from './copy';
import { acrossAxes } from './reductions';
import { figure, isWanted, machine, progress, table } from './report';
import { HEADLINE, ROWS } from './rows';
import { allShapes } from './shapes';
import { race, sideOf } from './timing';

const OPERAND_BYTES = 2 ** 16;
const CLIFF = 0.9;
const filters = process.argv.slice(2);
const { tier: best, tiers } = runtime();

const leastGain = (ns: Record<string, number>): number =>
  Math.min(...tiers.slice(1).map((tier, below) => ns[tiers[below]] / ns[tier]));

async function acrossShapes(): Promise<void> {
  const shapes = [...allShapes(OPERAND_BYTES)].filter(([name]) => isWanted(name, filters));
  const results = [];
  for (const [step, [name, act]] of shapes.entries()) {
    if (step % 50 === 0) progress(step, shapes.length, name);
    const sides = Object.fromEntries(tiers.map((tier) => [tier, sideOf(act, () => configure({ tier }))]));
    let ns = await race(sides, 0.03);
    // A short race is easily upset, so a loser gets a long one.
    if (leastGain(ns) < CLIFF) ns = await race(sides, 0.6);
    const gain = leastGain(ns);
    results.push({ gain, line: [name, ...tiers.map((tier) => figure(ns[tier] / 1000)), figure(gain)] });
  }
  const lines = results.sort((a, b) => a.gain - b.gain).map(({ line }) => line);
  console.log(table(['64 KiB operands, µs a call', ...tiers, 'least gain over the tier below'], lines));
  console.log(
    `\n${results.filter(({ gain }) => gain < CLIFF).length} of ${results.length} shapes are under ${CLIFF}.\n`,
  );
}

async function acrossSizes(): Promise<void> {
  configure({ tier: best });
  const names = HEADLINE.filter((name) => isWanted(name, filters));
  const [small, large] = [16 * 2 ** 20, 160 * 2 ** 20];
  const lines = [];
  for (const [step, name] of names.entries()) {
    progress(step, names.length, name);
    const times = [];
    for (const items of [small, large]) {
      const work = ROWS[name](items);
      const { ours, copy } = await race({ ours: sideOf(work.run), copy: copySide(work) });
      times.push({ ours: ours / items, copy: copy / items });
    }
    const [before, after] = times;
    lines.push([name, ...[before.ours, after.ours, after.ours / before.ours, after.copy / before.copy].map(figure)]);
  }
  console.log(table(['ns an item', '16 Mi', '160 Mi', 'growth', 'growth of a copy'], lines));
}

console.log(`${machine()}\n`);
configure({ threads: 1 });
acrossAxes(filters).then(acrossShapes).then(acrossSizes);
