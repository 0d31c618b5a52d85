// The addon, and the settings of the calling thread, which start as the environment says.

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

const WHERE_COMPILING_IS_REFUSED = `
A page's Content Security Policy must allow 'wasm-unsafe-eval'.
On Cloudflare Workers, import lanewise at the top level, and set a compatibility date of 2025-06-01 or later.`;

function loadWasm(): Addon {
  try {
    return (require('./wasm/index') as typeof import('./wasm/index')).loadWasm();
  } catch (cause) {
    const [problem] = (cause as Error).message.split('\n');
    const remedy = (cause as Error).name === 'CompileError' ? WHERE_COMPILING_IS_REFUSED : '';
    const message = `lanewise: the WebAssembly tier does not load: ${problem}${remedy}`;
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

function startsGenerating(): boolean {
  const text = system.variables.LANEWISE_JIT || '1';
  if (text === '0' || text === '1') return text === '1';
  throw wrongValue('lanewise', 'LANEWISE_JIT', '0 or 1', text);
}

const ceiling = readCeiling();

const first = ceiling === 'wasm' ? loadWasm() : system.load(loadWasm);

first.setPoll(() => {});

/** WebAssembly beside a binary that is slower, if it loads. */
function loadSecond(): Addon | undefined {
  if (!system.prefersWasm() || ceiling === 'scalar' || first.tiers.includes('wasm')) return undefined;
  try {
    return loadWasm();
  } catch {
    return undefined;
  }
}

const second = loadSecond();

/** A copy, since V8 looks up the properties of the original the slow way. */
export const loaded: Addon = { ...first };
export const availableTiers = [...first.tiers, ...(second?.tiers ?? [])] as readonly Tier[];

const allowed: readonly Tier[] = ALL_TIERS.slice(0, ALL_TIERS.indexOf(ceiling) + 1);
export const settings = {
  tier: second ? 'wasm' : (availableTiers.findLast((tier) => allowed.includes(tier)) ?? 'wasm'),
  threads: 1,
  /** Whether generated code is wanted. A tier may have no generator, and the system may refuse. */
  jit: false,
  /** So much of a marked loop's scratch is still in the L2 cache when it is read, and is worth a call. Tests lower it. */
  tileBytes: 2 ** 19,
};

export function applySettings(tier: Tier, threads: number, jit: boolean): void {
  if (second) Object.assign(loaded, tier === 'wasm' ? second : first);
  loaded.configure(tier, threads, jit && !system.isJitless ? 1 : 0);
  Object.assign(settings, { tier, threads, jit });
}

applySettings(settings.tier, startThreads(), startsGenerating());
