// The tier and the thread count of the calling thread, which start as the environment says.

import { availableParallelism } from 'node:os';
import { wrongValue } from '../errors';
import { cpuQuota } from './cpu-quota';
import { loaded } from './loader';

/** Lowest first, which is the order in which LANEWISE_TIER limits them. */
export const ALL_TIERS = ['scalar', 'avx2', 'avx512', 'avx512vbmi'] as const;
export const MAX_THREADS = 256;
/** Beyond this, memory is the limit. */
const MAX_DEFAULT_THREADS = 4;

/** An instruction set that every kernel is compiled for. */
export type Tier = (typeof ALL_TIERS)[number];

export const availableTiers = loaded.tiers as readonly Tier[];

function startTier(): Tier {
  const ceiling = (process.env.LANEWISE_TIER || ALL_TIERS.at(-1)) as Tier;
  const allowed = ALL_TIERS.slice(0, ALL_TIERS.indexOf(ceiling) + 1);
  const tier = availableTiers.findLast((name) => allowed.includes(name));
  if (tier) return tier;
  throw wrongValue('lanewise', 'LANEWISE_TIER', `one of '${ALL_TIERS.join("', '")}'`, ceiling);
}

function startThreads(): number {
  const text = process.env.LANEWISE_THREADS;
  if (!text) return Math.max(1, Math.min(MAX_DEFAULT_THREADS, availableParallelism(), Math.floor(cpuQuota())));
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_THREADS) return Number(text);
  throw wrongValue('lanewise', 'LANEWISE_THREADS', `an integer from 1 to ${MAX_THREADS}`, text);
}

export const settings = { tier: startTier(), threads: startThreads() };

export function applySettings(tier: Tier, threads: number): void {
  loaded.configure(tier, threads);
  Object.assign(settings, { tier, threads });
}

applySettings(settings.tier, settings.threads);
