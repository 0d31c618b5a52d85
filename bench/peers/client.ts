// The Python libraries as sides of a race. protocol.py times them, and is idle while any other side runs.

import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TypedArray } from 'lanewise';
import { bytesOf } from '../inputs';
import type { Side } from '../timing';

export const SERVER = join(require.resolve('lanewise/package.json'), '../bench/peers/server.py');

/** From conda-forge. */
export const PACKAGES = [
  'python=3.12',
  'numpy',
  'pytorch-cpu',
  'pyarrow',
  'polars',
  'pocl',
  'pyopencl',
  'numba',
  'numexpr',
  'python-duckdb',
];

/** Calls `use` with each way that a peer has of doing the row, once that has given the `expected` answer. */
export async function withPeers<T>(
  python: string,
  row: string,
  inputs: TypedArray[],
  expected: TypedArray,
  use: (sides: Record<string, Side>) => Promise<T>,
  script = SERVER,
): Promise<T> {
  const server = spawn(python, ['-B', script], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  async function ask<Answer>(request: object, payloads: Buffer[] = []): Promise<Answer> {
    for (const chunk of [`${JSON.stringify(request)}\n`, ...payloads]) server.stdin.write(chunk);
    const { value, done } = await lines.next();
    if (done) throw new Error(`${row}: the peers' process ended`);
    return JSON.parse(value);
  }

  try {
    const arrays = [...inputs, expected].map((array) => [array[Symbol.toStringTag], array.length]);
    const forms = await ask<string[]>({ row, arrays }, [...inputs, expected].map(bytesOf));
    return await use(Object.fromEntries(forms.map((form) => [form, (repeats) => ask<number>({ form, repeats })])));
  } finally {
    server.stdin.end();
  }
}
