// Loops in C, as GCC and Clang compile them for a tier. CLANG names that compiler.

import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runtime, type Tier, type TypedArray } from 'lanewise';

export type Loop = (items: number, scalar: number, out: TypedArray, ...arrays: TypedArray[]) => void;

export const ROOT = dirname(require.resolve('lanewise/package.json'));
const HEADERS = join(dirname(require.resolve('node-api-headers/package.json')), 'include');
const COMPILERS = ['gcc', process.env.CLANG ?? 'clang-16'];
/** None of these changes a bit, and without the last three the compilers leave many loops scalar. */
const FLAGS = ['-O3', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math', '-fopenmp-simd'];

export const IS_WASM = runtime().tier === 'wasm';
/** The best, and avx2 too. */
export const TIERS = IS_WASM ? runtime().tiers : [...new Set([runtime().tier, 'avx2' as const])];

function targetsFor(tier: Tier): string[][] {
  if (tier === 'avx2') return [['-march=x86-64-v3', '-mtune=native']];
  // WebAssembly's vectors are those of SSE 4.2.
  if (tier === 'wasm') return [['-march=x86-64-v2', '-mtune=native']];
  return [256, 512].map((bits) => ['-march=native', `-mprefer-vector-width=${bits}`]);
}

/** `suite` is the folder of the loops.c that has `name`. */
export function compiledLoops(suite: string, name: string, tier: Tier): Loop[] {
  mkdirSync(join(ROOT, 'build/loops'), { recursive: true });
  return COMPILERS.flatMap((compiler, number) =>
    targetsFor(tier).map((target, i) => {
      const addon = join(ROOT, `build/loops/${suite}-${name}-${tier}-${number}-${i}.node`);
      const files = [join(ROOT, 'bench', suite, 'loops.c'), `-I${HEADERS}`, '-o', addon];
      execFileSync(compiler, [...FLAGS, ...target, '-shared', '-fPIC', `-DNAME=${name}`, ...files]);
      return require(addon);
    }),
  );
}
