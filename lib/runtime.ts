import { addon } from './addon';
import { readChoice, readInteger } from './checks/options';
import { wrongKind, wrongValue } from './errors';

const ALL_TIERS = ['scalar', 'avx2', 'avx512', 'avx512vbmi'] as const;
const MAX_THREADS = 1;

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
  /** The most threads that one call may use, the caller's included. */
  readonly threads?: number | undefined;
}

function startTier(): Tier {
  const ceiling = readChoice('lanewise', 'LANEWISE_TIER', process.env.LANEWISE_TIER || 'avx512vbmi', ALL_TIERS);
  return ALL_TIERS[Math.min(ceiling, addon.tiers.length - 1)];
}

let current = { tier: startTier(), threads: 1 };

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
  addon.configure(index);
  current = { tier, threads };
}

configure();
