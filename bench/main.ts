// Usage: npm run bench -- [NAME...]
// Times the rows whose names contain one of the NAMEs, or all of them.

import { runtime } from 'lanewise';
import { measure } from './measure';
import { figure, machine, progress, sizeName, table } from './report';
import { bitRows } from './rows/bits';
import { choosingRows } from './rows/choosing';
import { layoutRows } from './rows/layout';
import { maskRows } from './rows/masks';

const ROWS = { ...choosingRows, ...maskRows, ...layoutRows, ...bitRows };
const SIZES = [2 ** 15, 2 ** 24];

async function main(filters: string[]): Promise<void> {
  const names = Object.keys(ROWS).filter((name) => filters.length === 0 || filters.some((part) => name.includes(part)));
  const { tier, tiers } = runtime();
  const columns = ['loop', 'Node', ...tiers, 'copy'];
  console.log(`${machine()}\n`);
  for (const items of SIZES) {
    const lines = [];
    for (const [step, name] of names.entries()) {
      progress(step, names.length, `${name}, ${sizeName(items)}`);
      const ns = await measure(name, ROWS[name](items));
      lines.push([
        name,
        ...[...columns.map((side) => ns[side] / items), ns.loop / ns[tier], ns.copy / ns[tier]].map(figure),
      ]);
    }
    console.log(table([`${sizeName(items)} items, ns each`, ...columns, 'loop ÷ ours', 'copy ÷ ours'], lines));
  }
}

main(process.argv.slice(2));
