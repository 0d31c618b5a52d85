import { availableParallelism } from 'node:os';
import { readChoice, readInteger } from './checks/options';
import { cpuQuota } from './cpu-quota';
import { wrongKind, wrongValue } from './errors';
import { loaded as addon } from './loader';

const ALL_TIERS = ['scalar', 'avx2', 'avx512', 'avx512vbmi'] as const;
const MAX_THREADS = 256;
/** Beyond this, memory is the limit. */
const MAX_DEFAULT_THREADS = 4;

/** An instruction set that every kernel is compiled for. */
export type Tier = (typeof ALL_TIERS)[number];

/** How the calling thread runs kernels. */
export interface Runtime {
  /** The tier in use. */
  readonly tier: Tier;
  /** The tiers that this CPU and system can run, lowest first. */
  readonly tiers: Tier[];
  /** The most threads that one call uses, the caller's included. */
  readonly threads: number;
}

/** What {@link configure} can change. */
export interface Settings {
  /** One of `runtime().tiers`. */
  readonly tier?: Tier | undefined;
  /** The most threads that one call may use, the caller's included: from 1 to 256. */
  readonly threads?: number | undefined;
}

function startTier(): Tier {
  const ceiling = readChoice('lanewise', 'LANEWISE_TIER', process.env.LANEWISE_TIER || 'avx512vbmi', ALL_TIERS);
  return ALL_TIERS[Math.min(ceiling, addon.tiers.length - 1)];
}

function startThreads(): number {
  const text = process.env.LANEWISE_THREADS;
  if (!text) return Math.max(1, Math.min(MAX_DEFAULT_THREADS, availableParallelism(), Math.floor(cpuQuota())));
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_THREADS) return Number(text);
  throw wrongValue('lanewise', 'LANEWISE_THREADS', `an integer from 1 to ${MAX_THREADS}`, text);
}

let current = { tier: startTier(), threads: startThreads() };

/** The calling thread's tier and thread count, and the tiers that the machine has. */
export function runtime(): Runtime {
  return { tier: current.tier, tiers: ALL_TIERS.slice(0, addon.tiers.length), threads: current.threads };
}

/**
 * Changes the tier or the thread count for the calling thread. Results are the same under any setting.
 *
 * @throws RangeError for a tier that the machine lacks. Nothing has changed then.
 */
export function configure(settings: Settings = {}): void {
  if (typeof settings !== 'object' || settings === null)
    throw wrongKind('configure', 'settings', 'an object', settings);
  const { tier = current.tier, threads = current.threads } = settings;
  const index = readChoice('configure', 'tier', tier, ALL_TIERS);
  if (index >= addon.tiers.length)
    throw wrongValue('configure', 'tier', `one that this machine has (${addon.tiers.join(', ')})`, tier);
  readInteger('configure', 'threads', threads, 1, MAX_THREADS);
  addon.configure(index, threads);
  current = { tier, threads };
}

configure();
