// The addon, and the tier and the thread count of the calling thread, which start as the environment says.

import type { Addon } from '../../binding';
import { wrongValue } from '../errors';
import { system } from './node/index';

/** Lowest first, which is the order in which LANEWISE_TIER limits them. */
const NATIVE_TIERS = ['scalar', 'avx2', 'avx512', 'avx512vbmi'] as const;
export const ALL_TIERS = [...NATIVE_TIERS, 'wasm'] as const;
export const MAX_THREADS = 256;
/** Beyond this, memory is the limit. */
const MAX_DEFAULT_THREADS = 4;

/** An instruction set that every kernel is compiled for. */
export type Tier = (typeof ALL_TIERS)[number];

function loadWasm(): Addon {
  try {
    return (require('./wasm/index') as typeof import('./wasm/index')).loadWasm();
  } catch (cause) {
    const message = `lanewise: the WebAssembly tier does not load: ${(cause as Error).message.split('\n')[0]}`;
    throw Object.assign(new Error(message, { cause }), { code: 'ERR_LANEWISE_LOAD_FAILED' });
  }
}

function readCeiling(): Tier {
  const ceiling = (system.variables.LANEWISE_TIER || NATIVE_TIERS.at(-1)) as Tier;
  if (ALL_TIERS.includes(ceiling)) return ceiling;
  throw wrongValue('lanewise', 'LANEWISE_TIER', `one of '${ALL_TIERS.join("', '")}'`, ceiling);
}

function startThreads(): number {
  const text = system.variables.LANEWISE_THREADS;
  if (!text) return Math.max(1, Math.min(MAX_DEFAULT_THREADS, system.cpus()));
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_THREADS) return Number(text);
  throw wrongValue('lanewise', 'LANEWISE_THREADS', `an integer from 1 to ${MAX_THREADS}`, text);
}

const ceiling = readCeiling();

/** A copy, since V8 looks up the properties of the original the slow way. */
export const loaded: Addon = { ...(ceiling === 'wasm' ? loadWasm() : system.load(loadWasm)) };
export const availableTiers = loaded.tiers as readonly Tier[];

const allowed: readonly Tier[] = ALL_TIERS.slice(0, ALL_TIERS.indexOf(ceiling) + 1);
export const settings = { tier: availableTiers.findLast((tier) => allowed.includes(tier)) ?? 'wasm', threads: 1 };

export function applySettings(tier: Tier, threads: number): void {
  loaded.configure(tier, threads);
  Object.assign(settings, { tier, threads: tier === 'wasm' ? 1 : threads });
}

applySettings(settings.tier, startThreads());
