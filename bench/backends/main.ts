// Usage: npm run bench:backends -- [arrow] [ndarray] [tfjs]
// Every side runs on one thread.

import { configure } from 'lanewise';
import { isWanted, machine } from '../report';
import { type Contests, hold } from './contest';

process.env.POLARS_MAX_THREADS = '1';
configure({ threads: 1 });

const BACKENDS: Record<string, () => Promise<Contests>> = {
  arrow: async () => (await import('./arrow.js')).arrowContests(),
  ndarray: async () => (await import('./ndarray.js')).ndarrayContests(),
  tfjs: async () => (await import('./tfjs.js')).tfjsContests(),
};

async function main(filters: string[]): Promise<void> {
  console.log(`${machine()}\n`);
  for (const [name, prepare] of Object.entries(BACKENDS))
    if (isWanted(name, filters)) await hold(`lanewise/${name}`, await prepare());
}

main(process.argv.slice(2));
