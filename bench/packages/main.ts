// Usage: npm run bench:packages [-- --check] [PACKAGE...]
// Published packages, end to end, with and without the hook. With --check, every loop is taken that can be, and only the results are compared.

import { deepStrictEqual } from 'node:assert';
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { figure, machine, table } from '../report';
import { race, type Side } from '../timing';
import { CALLS } from './calls';
import type { Start } from './side';

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });

const [SURE_GAIN, PAIRS] = [5, 7];

interface Process extends Start {
  readonly child: ChildProcess;
  readonly side: Side;
}

interface Row {
  readonly gain: number;
  readonly cells: readonly string[];
}

async function answerOf<Answer>(child: ChildProcess): Promise<Answer> {
  const done = new AbortController();
  const failure = once(child, 'exit', done).then(() => Promise.reject(new Error('a side has ended early')));
  return Promise.race([once(child, 'message').then(([answer]) => answer), failure]).finally(() => done.abort());
}

async function start(name: string, isMarked: boolean): Promise<Process> {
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

/** Gives `use` a new process for each side, once their results have proved equal. */
async function withPair<Result>(name: string, use: (plain: Process, marked: Process) => Result): Promise<Result> {
  const [plain, marked] = [await start(name, false), await start(name, true)];
  try {
    deepStrictEqual(
      [marked.digests, marked.failures],
      [plain.digests, []],
      `${name} gives other results, or lanewise has failed: ${marked.failures}`,
    );
    return await use(plain, marked);
  } finally {
    for (const { child } of [plain, marked]) child.disconnect();
  }
}

/** It also fills the cache for the processes that are timed. */
async function firstImportMsOf(name: string): Promise<number> {
  rmSync('node_modules/.cache/lanewise', { recursive: true, force: true });
  const { child, importMs } = await start(name, true);
  child.disconnect();
  return importMs;
}

async function rowOf(plain: Process, marked: Process, firstImportMs: number): Promise<Row> {
  const ns = await race({ plain: plain.side, marked: marked.side }, 2);
  const gain = ns.plain / ns.marked;
  const figures = [ns.plain / 1e6, ns.marked / 1e6, gain, plain.importMs, firstImportMs, marked.importMs].map(figure);
  return { gain, cells: [...figures, marked.firstFastMs === undefined ? 'none' : figure(marked.firstFastMs)] };
}

/** V8 compiles one program better in one process than in the next, by more than a small gain. So that is the median of several pairs. */
async function usualRowOf(name: string): Promise<Row> {
  const firstImportMs = await firstImportMsOf(name);
  const measure = () => withPair(name, (plain, marked) => rowOf(plain, marked, firstImportMs));
  const rows = [await measure()];
  while (rows[0].gain < SURE_GAIN && rows.length < PAIRS) rows.push(await measure());
  return rows.sort((a, b) => a.gain - b.gain)[rows.length >> 1];
}

async function check(names: readonly string[]): Promise<void> {
  for (const name of names) {
    const hasLanes = await withPair(name, (_, marked) => marked.firstFastMs !== undefined);
    console.log(`${name}: equal, ${hasLanes ? 'with loops' : 'with no loop'} on lanes`);
  }
}

async function time(names: readonly string[]): Promise<void> {
  const lines = [];
  for (const name of names) lines.push([`${name}: ${CALLS[name].name}`, ...(await usualRowOf(name)).cells]);
  const heads = [
    'Call, ms',
    'plain',
    'marked',
    'gain',
    'import',
    'with the hook',
    'once cached',
    'to the first fast call',
  ];
  console.log(`${machine()}\n\n${table(heads, lines)}`);
}

(values.check ? check : time)(positionals.length > 0 ? positionals : Object.keys(CALLS));
