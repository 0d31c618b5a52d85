// Usage: npm run bench:marked [NAME...]
// Whole functions with and without 'use lanewise', under default settings on one thread. Each size has a process of its own.

import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { configure, indexed } from 'lanewise';
import { transform } from 'lanewise/transform';
import { figure, geometricMean, isWanted, machine, table } from '../report';
import { race, sideOf } from '../timing';
import { SAMPLES, type Sample } from './functions';

const SIZES = [16, 100, 2 ** 14, 2 ** 20];
const WARMING_MS = 350;

function markedCopy(directive: string): Record<string, Sample> {
  const file = require.resolve('./functions');
  const copy = file.replace(/js$/, `${directive.length}.js`);
  writeFileSync(copy, transform(`'${directive}'; ${readFileSync(file, 'utf8')}`, { filename: file })?.code as string);
  return require(copy).SAMPLES;
}

/** By name: plain ÷ marked, and marked ÷ `indexed`. */
async function measure(items: number, names: readonly string[]): Promise<Record<string, number[]>> {
  configure({ threads: 1 });
  const ratios: Record<string, number[]> = {};
  for (const name of names) {
    const { run, args, indexed: twin, isApproximate } = SAMPLES[name];
    const given = args(items);
    const sides = [run, markedCopy(`use lanewise${isApproximate ? ' approximate' : ''}`)[name].run];
    // All sides get the very same arrays, since where those lie changes the time by up to a third.
    const timed = structuredClone(given) as never[];
    const [plain, marked] = sides.map((each) => each.bind(undefined, ...timed) as () => unknown);
    for (const side of [plain, marked])
      for (const end = performance.now() + WARMING_MS; performance.now() < end; ) side();
    const effects = sides.map((each) => {
      const own = structuredClone(given) as never[];
      return [each(...own), own];
    });
    if (!isApproximate) deepStrictEqual(effects[1], effects[0], name);

    const rivals = { plain: sideOf(plain), marked: sideOf(marked) };
    if (twin) {
      const [formula, shapeOf, type] = twin;
      const kernel = indexed(formula, { type: type as 'uint8' });
      const operands = [
        shapeOf(items),
        ...timed.slice(0, formula.replace(/\[.*?\]|\).*/g, '').split(',').length - 1),
      ] as never[];
      const options = { out: (timed.at(-1) as unknown as Uint8Array).subarray(0, kernel(...operands).length) };
      Object.assign(rivals, { indexed: sideOf(() => kernel(...operands, options)) });
    }
    const ns = await race(rivals, 0.25);
    ratios[name] = [ns.plain / ns.marked, ns.marked / ns.indexed];
  }
  return ratios;
}

async function main(): Promise<void> {
  const names = Object.keys(SAMPLES).filter((name) => isWanted(name, process.argv.slice(2)));
  if (process.env.ITEMS) return console.log(JSON.stringify(await measure(Number(process.env.ITEMS), names)));
  const bySize = SIZES.map((items) =>
    JSON.parse(
      execFileSync(process.execPath, process.argv.slice(1), {
        env: { ...process.env, ITEMS: `${items}` },
        encoding: 'utf8',
      }),
    ),
  );
  const lines = names.map((name) => [
    name,
    ...bySize.map((ratios) => figure(ratios[name][0])),
    SAMPLES[name].indexed ? figure(bySize.at(-1)[name][1]) : '',
  ]);
  const means = bySize.map((ratios) => figure(geometricMean(names.map((name) => ratios[name][0]))));
  console.log(
    `${machine()}\n\n${table(['Plain ÷ marked, at items', ...SIZES.map(String), 'marked ÷ indexed'], [...lines, ['Geometric mean', ...means, '']])}`,
  );
}

main();
