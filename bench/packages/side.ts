// One process for one package, with the hook or without. Usage: node side.js PACKAGE SIDE
// It says what its first calls have shown, and then times as many calls as its parent asks for.

import { createHash } from 'node:crypto';
import type { Work } from './call';
import { CALLS } from './calls';

export interface Start {
  readonly importMs: number;
  /** The time in calls up to the end of the first that ran a loop on lanes, if one did. */
  readonly firstFastMs: number | undefined;
  /** Of the results of the first call and of the last. */
  readonly digests: readonly string[];
  readonly failures: readonly string[];
}

const WARMING_MS = 1500;

function digestOf(result: unknown): string {
  const hash = createHash('sha256');
  for (const part of [result].flat()) hash.update(ArrayBuffer.isView(part) ? (part as Uint8Array) : `${part}`);
  return hash.digest('hex');
}

function nanosecondsOf({ call, reset }: Work, repeats: number): number {
  let total = 0;
  for (let i = 0; i < repeats; i++) {
    reset?.();
    const start = process.hrtime.bigint();
    call();
    total += Number(process.hrtime.bigint() - start);
  }
  return total;
}

async function main(name: string, side: number): Promise<void> {
  const start = performance.now();
  const loaded = await import(CALLS[name].entry ?? name);
  const importMs = performance.now() - start;
  const [work, { report }] = [
    CALLS[name].workOf(loaded, side),
    require('lanewise/loops') as typeof import('lanewise/loops'),
  ];
  const taken = (): number => report().reduce((sum, loop) => sum + loop.taken, 0);
  const [before, called] = [taken(), performance.now()];
  const first = digestOf(work.call());
  let [spentMs, firstFastMs] = [performance.now() - called, undefined as number | undefined];
  for (const end = process.env.LANEWISE_LOOPS ? 0 : WARMING_MS; ; spentMs += nanosecondsOf(work, 1) / 1e6) {
    if (firstFastMs === undefined && taken() > before) firstFastMs = spentMs;
    if (spentMs >= end) break;
  }
  work.reset?.();
  const failures = report().flatMap(({ reason = '' }) =>
    /lanewise has failed|does not load/.test(reason) ? reason : [],
  );
  process.on('message', (repeats: number) => process.send?.(nanosecondsOf(work, repeats)));
  process.send?.({ importMs, firstFastMs, digests: [first, digestOf(work.call())], failures } satisfies Start);
}

main(process.argv[2], Number(process.argv[3]));
