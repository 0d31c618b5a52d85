import { readChoice, readInteger } from './checks/options';
import { wrongKind, wrongValue } from './errors';
import { ALL_TIERS, applySettings, availableTiers, settings as current, MAX_THREADS, type Tier } from './host/settings';

export type { Tier };

/** How the calling thread runs kernels. */
export interface Runtime {
  /** The tier in use. */
  readonly tier: Tier;
  /** The tiers that this CPU and system can run, lowest first. Where no native binary loads, that is `'wasm'` alone. */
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

/** The calling thread's tier and thread count, and the tiers that the machine has. */
export function runtime(): Runtime {
  return { tier: current.tier, tiers: [...availableTiers], threads: current.threads };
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
  readChoice('configure', 'tier', tier, ALL_TIERS);
  if (!availableTiers.includes(tier))
    throw wrongValue('configure', 'tier', `one that this machine has (${availableTiers.join(', ')})`, tier);
  applySettings(tier, readInteger('configure', 'threads', threads, 1, MAX_THREADS));
}
