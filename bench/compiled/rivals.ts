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

function addonOf(compiler: string, source: string, name: string, file: string, flags: readonly string[]): Loop {
  const addon = join(ROOT, `build/loops/${file}.node`);
  mkdirSync(dirname(addon), { recursive: true });
  const files = [join(ROOT, 'bench', source), `-I${HEADERS}`, '-o', addon];
  execFileSync(compiler, [...FLAGS, '-shared', '-fPIC', `-DNAME=${name}`, ...files, ...flags]);
  return require(addon);
}

/** `suite` is the folder of the loops.c that has `name`. */
export function compiledLoops(suite: string, name: string, tier: Tier): Loop[] {
  return COMPILERS.flatMap((compiler, number) =>
    targetsFor(tier).map((target, i) =>
      addonOf(compiler, `${suite}/loops.c`, name, `${suite}-${name}-${tier}-${number}-${i}`, target),
    ),
  );
}

/** A loop of ../loops/blas.c. OpenBLAS comes from conda-forge, and chooses its kernels by the CPU. */
export function blasLoop(name: string): Loop {
  const prefix = `${execFileSync(join(ROOT, 'scripts/conda-env'), ['openblas'])}`.trim();
  const library = [`-I${prefix}/include`, `-L${prefix}/lib`, `-Wl,-rpath,${prefix}/lib`, '-lopenblas'];
  delete process.env.OPENBLAS_CORETYPE;
  delete process.env.OPENBLAS_L2_SIZE;
  return addonOf('gcc', 'loops/blas.c', name, `blas-${name}`, library);
}
