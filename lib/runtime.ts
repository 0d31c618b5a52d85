import { readChoice, readFlag, readInteger, readOptions, refuseOptions } from './checks/options';
import { wrongKind, wrongValue } from './errors';
import { addon } from './host/addon';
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
  /** Whether formulas become machine code, or WebAssembly on that tier. `'scalar'` has neither, and a system may refuse. */
  readonly jit: boolean;
}

/** What {@link configure} can change. */
export interface Settings {
  /** One of `runtime().tiers`. */
  readonly tier?: Tier | undefined;
  /** The most threads that one call may use, the caller's included: from 1 to 256. */
  readonly threads?: number | undefined;
  /** With false, formulas are interpreted, and no more code is generated. */
  readonly jit?: boolean | undefined;
}

/** `tiers` changes nothing. It is known so that what `runtime()` gave can be passed back. */
const SETTINGS = ['tier', 'threads', 'jit', 'tiers'];

/** The calling thread's settings, and the tiers that the machine has. */
export function runtime(): Runtime;
export function runtime(options?: unknown): Runtime {
  refuseOptions('runtime', options);
  const { tier, threads } = current;
  return { tier, tiers: [...availableTiers], threads: tier === 'wasm' ? 1 : threads, jit: addon.generates() === 1 };
}

/**
 * Changes the calling thread's settings. Results are the same under any setting.
 *
 * @throws RangeError for a tier that the machine lacks. Nothing has changed then.
 */
export function configure(settings: Settings = {}): void {
  if (typeof settings !== 'object' || settings === null)
    throw wrongKind('configure', 'settings', 'an object', settings);
  const given = readOptions('configure', settings, SETTINGS);
  const { tier = current.tier, threads = current.threads, jit = current.jit } = given;
  readChoice('configure', 'tier', tier, ALL_TIERS);
  if (!availableTiers.includes(tier))
    throw wrongValue('configure', 'tier', `one that this machine has (${availableTiers.join(', ')})`, tier);
  applySettings(tier, readInteger('configure', 'threads', threads, 1, MAX_THREADS), readFlag('configure', 'jit', jit));
}
