// What has become of the marked loops that this thread has entered.

import type { Site } from './site';

export interface LoopReport {
  readonly file: string;
  readonly line: number;
  /** How many entries ran on lanes. */
  readonly taken: number;
  /** Why the last entry that was looked at did not, or undefined if it did. */
  readonly reason: string | undefined;
}

export const reportOf = ({ file, loop, taken, reason }: Site): LoopReport => ({ file, line: loop.line, taken, reason });

/** The costliest come first. */
export function textOf(sites: readonly Site[]): string {
  const lines = sites
    .toSorted((a, b) => b.spentMs - a.spentMs)
    .map(({ file, loop, taken, reason, spentMs, savedMs }) => {
      const gain = savedMs > 0 ? `, which saved ${savedMs.toFixed(0)} ms` : '';
      const outcome = [taken > 0 && `on lanes ${taken} times${gain}`, reason && `as written, since ${reason}`];
      return `${spentMs.toFixed(1).padStart(9)} ms  ${file}:${loop.line}  ${outcome.filter(Boolean).join('; last ')}`;
    });
  return [`lanewise: ${sites.length} marked ${sites.length === 1 ? 'loop' : 'loops'} ran`, ...lines].join('\n');
}
