// Decimals as the nearest doubles. Each of three ways leaves NaN for the rows that it is not sure of, for the next.

import type { Data, Decimal } from 'apache-arrow';
import { viewAs } from '../elements/types';
import { isNaN as areNaN } from '../kernels/compare';
import { any } from '../kernels/count';
import { nonzero } from '../kernels/filter';
import { valuesOf } from './layout/chunks';
import { textKernel } from './text-kernels';

/** The powers of ten up to this are doubles. */
const MAX_EXACT_SCALE = 22;
/** Up to this, no part of a product leaves the normal doubles. */
const MAX_SCALE = 180;

const names = (count: number): string[] => Array.from({ length: count }, (_, i) => `w${i}`);

/** Statements that make `high + low` the integer, from the top word down. `low` collects what `high` rounds off. */
function joining(words: number): string {
  const [top, ...others] = names(words).reverse();
  const steps = others.map(
    (word) => `shifted = high * 2 ** 32; high = shifted + (${word} >>> 0);
      low = low * 2 ** 32 + ((${word} >>> 0) - (high - shifted));`,
  );
  return `let high = ${top}, low = 0, shifted; ${steps.join(' ')}`;
}

/** If the integer and the power of ten are both doubles, one operation rounds once. */
function byOneOperation(words: Int32Array, count: number, scale: number): Float64Array {
  const text = `([${names(count)}], power) => { ${joining(count)}
    return Math.abs(high) < 2 ** 53 ? high ${scale < 0 ? '*' : '/'} power : NaN; }`;
  return textKernel(text, count)(words, Number(`1e${Math.abs(scale)}`));
}

/** `10 ** -scale` as the sum of two doubles. */
function factorFor(scale: number): [nearest: number, rest: number] {
  const nearest = Number(`1e${-scale}`);
  const [power, bits] = [BigInt(`1${'0'.repeat(Math.abs(scale))}`), 150 - Math.floor(Math.log2(nearest))];
  const scaled = scale < 0 ? power << BigInt(bits) : (1n << BigInt(bits)) / power;
  return [nearest, Number(scaled - BigInt(nearest * 2 ** bits)) / 2 ** bits];
}

/**
 * Multiplies with about 100 bits, from halves of 26 whose products are exact (Dekker's method). If the result rounds
 * the same way with a margin on either side, so does the true one.
 */
function byPairsOfDoubles(words: Int32Array, count: number, scale: number): Float64Array {
  const text = `([${names(count)}], factor, factorRest) => { ${joining(count)}
    const a = high * 134217729, highTop = a - (a - high), highEnd = high - highTop;
    const b = factor * 134217729, factorTop = b - (b - factor), factorEnd = factor - factorTop;
    const product = high * factor, margin = Math.abs(product) * 2 ** -90;
    const lost = highTop * factorTop - product + highTop * factorEnd + highEnd * factorTop + highEnd * factorEnd;
    const rest = lost + (high * factorRest + low * factor), above = product + (rest + margin);
    return above === product + (rest - margin) ? above : NaN; }`;
  return textKernel(text, count)(words, ...factorFor(scale));
}

function byDigits(words: Int32Array, scale: number): number {
  const joined = words.reduceRight((high, word) => (high << 32n) | BigInt(word >>> 0), 0n);
  return Number(`${BigInt.asIntN(32 * words.length, joined)}e${-scale}`);
}

export function doublesOf(data: Data<Decimal>): Float64Array {
  const { scale, bitWidth } = data.type;
  const [words, count] = [viewAs<Int32Array>('Int32Array', valuesOf(data)), bitWidth / 32];
  const quick = Math.abs(scale) <= MAX_EXACT_SCALE ? byOneOperation(words, count, scale) : undefined;
  if (quick && !any(areNaN(quick))) return quick;
  const doubles =
    Math.abs(scale) <= MAX_SCALE ? byPairsOfDoubles(words, count, scale) : new Float64Array(data.length).fill(NaN);
  for (const row of nonzero(areNaN(doubles)))
    doubles[row] = byDigits(words.subarray(row * count, (row + 1) * count), scale);
  return doubles;
}
