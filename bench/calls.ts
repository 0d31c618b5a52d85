// Usage: npm run bench:calls
// What surrounds a kernel: the cost of a call, a new result, and threads.

import { configure, indexed, runtime, sum, vectorize, where } from 'lanewise';
import { randomByteMask, randomFloats } from './inputs';
import { JOBS } from './jobs/jobs';
import { figure, machine, sizeName, table } from './report';
import { ROWS } from './rows';
import { race, sideOf } from './timing';

async function smallCalls(n: number): Promise<void> {
  const masks = Array.from({ length: 256 }, () => randomByteMask(n));
  const [x, y, out] = [0, 1, 2].map(() => randomFloats(new Float32Array(n)));
  function loop(mask: Uint8Array): void {
    for (let i = 0; i < n; i++) out[i] = mask[i] ? x[i] : y[i];
  }
  const lines = [];
  // A CPU learns one short mask by heart, and then predicts every branch of the loop.
  for (const [name, variety] of Object.entries({ 'where, a new mask': 255, 'where, the same mask': 0 })) {
    let call = 0;
    const ns = await race(
      {
        loop: sideOf(() => loop(masks[call++ & variety])),
        ours: sideOf(() => where(masks[call++ & variety], x, y, { out })),
      },
      1,
    );
    lines.push([name, ...[ns.loop, ns.ours, ns.loop / ns.ours].map(figure)]);
  }
  for (const [name, work] of Object.entries({
    compare: ROWS.compare(n),
    filter: ROWS.filter(n),
    mixdown: JOBS.mixdown(n),
  })) {
    const ns = await race({ loop: sideOf(work.loop), ours: sideOf(work.run) }, 1);
    lines.push([name, ...[ns.loop, ns.ours, ns.loop / ns.ours].map(figure)]);
  }
  console.log(table([`${n} items, ns a call`, 'loop', 'ours', 'loop ÷ ours'], lines));
}

async function formulaCalls(n: number): Promise<void> {
  const [x, y, out] = [0, 1, 2].map(() => randomFloats(new Float32Array(n)));
  const [mask, options, gain] = [randomByteMask(n), { out }, 2];
  const byValue = vectorize((a, b) => a + b);
  const byIndex = indexed((i, a, b) => a[i] + b[i]);
  const withUses = vectorize((a) => gain * a, { uses: () => [gain] });
  const ns = await race(
    {
      where: sideOf(() => where(mask, x, y, options)),
      vectorize: sideOf(() => byValue(x, y, options)),
      'vectorize, with uses': sideOf(() => withUses(x, options)),
      indexed: sideOf(() => byIndex(n, x, y, options)),
      sum: sideOf(() => sum(x)),
      "a kernel's sum": sideOf(() => byValue.sum(x, y)),
    },
    1,
  );
  const lines = Object.entries(ns).map(([name, each]) => [name, figure(each), figure(each / ns.where)]);
  console.log(table([`${n} items`, 'ns a call', '÷ where'], lines));
}

async function allocation(n: number): Promise<void> {
  const { inputs, run } = ROWS.where(n);
  const [mask, x, y] = inputs as [Uint8Array, Float32Array, Float32Array];
  configure({ threads: 1 });
  const ns = await race({ reused: sideOf(run), fresh: sideOf(() => where(mask, x, y)) }, 2);
  const line = ['where', ...[ns.reused / n, ns.fresh / n, ns.fresh / ns.reused].map(figure)];
  console.log(table([`${sizeName(n)} items, ns each`, 'out reused', 'new result', 'new ÷ reused'], [line]));
}

async function threading(threads: number): Promise<void> {
  const makers = { where: ROWS.where, gelu: JOBS.gelu, haversine: JOBS.haversine };
  const lines = [];
  for (let n = 2 ** 14; n <= 2 ** 24; n *= 4) {
    const line = [sizeName(n)];
    for (const make of Object.values(makers)) {
      const { run } = make(n);
      const ns = await race(
        {
          one: sideOf(run, () => configure({ threads: 1 })),
          many: sideOf(run, () => configure({ threads })),
        },
        1,
      );
      line.push(figure(ns.one / ns.many));
    }
    lines.push(line);
  }
  console.log(table([`Speed-up from ${threads} threads`, ...Object.keys(makers)], lines));
}

async function main(): Promise<void> {
  const threads = Math.max(2, runtime().threads);
  console.log(`${machine()}\n`);
  await smallCalls(128);
  await formulaCalls(128);
  await allocation(2 ** 24);
  await threading(threads);
}

main();
