// Usage: npm run bench:packages [-- --check] [PACKAGE...]
// Published packages, end to end, with and without the hook. With --check, every loop is taken that can be, and only the results are compared.

import { deepStrictEqual } from 'node:assert';
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { figure, machine, table } from '../report';
import { race, type Side } from '../timing';
import { CALLS } from './calls';
import type { Start } from './side';

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });

async function answerOf<Answer>(child: ChildProcess): Promise<Answer> {
  const done = new AbortController();
  const failure = once(child, 'exit', done).then(() => Promise.reject(new Error('a side has ended early')));
  return Promise.race([once(child, 'message').then(([answer]) => answer), failure]).finally(() => done.abort());
}

async function start(name: string, isMarked: boolean): Promise<Start & { child: ChildProcess; side: Side }> {
  const env = {
    LANEWISE_THREADS: '1',
    ...process.env,
    LANEWISE_INCLUDE: CALLS[name].include,
    ...(values.check && { LANEWISE_LOOPS: 'always' }),
  };
  const child = fork(require.resolve('./side'), [name, values.check ? '96' : '1024'], {
    env,
    execArgv: isMarked ? ['--import', 'lanewise/register'] : [],
  });
  const side: Side = (repeats) => {
    child.send(repeats);
    return answerOf(child);
  };
  return { ...(await answerOf<Start>(child)), child, side };
}

async function main(): Promise<void> {
  const lines = [];
  for (const name of positionals.length > 0 ? positionals : Object.keys(CALLS)) {
    const [plain, marked] = [await start(name, false), await start(name, true)];
    try {
      deepStrictEqual(
        [marked.digests, marked.failures],
        [plain.digests, []],
        `${name} gives other results, or lanewise has failed: ${marked.failures}`,
      );
      if (values.check)
        console.log(`${name}: equal, ${marked.firstFastMs === undefined ? 'with no loop' : 'with loops'} on lanes`);
      if (values.check) continue;
      const ns = await race({ plain: plain.side, marked: marked.side }, 2);
      const times = [ns.plain / 1e6, ns.marked / 1e6, ns.plain / ns.marked, plain.importMs, marked.importMs].map(
        figure,
      );
      lines.push([
        `${name}: ${CALLS[name].name}`,
        ...times,
        marked.firstFastMs === undefined ? 'none' : figure(marked.firstFastMs),
      ]);
    } finally {
      for (const { child } of [plain, marked]) child.disconnect();
    }
  }
  if (!values.check)
    console.log(
      `${machine()}\n\n${table(['Call, ms', 'plain', 'marked', 'gain', 'import', 'with the hook', 'to the first fast call'], lines)}`,
    );
}

main();
