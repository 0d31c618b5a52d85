// Random whole functions do the same marked and not.

import { transformSync } from 'esbuild';
import { runtime } from 'lanewise';
import { minify_sync as minify } from 'terser';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { checkAliases } from '../sweep/aliases.mjs';
import { checkCounters } from '../sweep/counters.mjs';
import { checkDependences } from '../sweep/dependences.mjs';
import { checkFunctions } from '../sweep/functions.mjs';
import { checkHomes } from '../sweep/homes.mjs';
import { checkOrderedSums } from '../sweep/ordered-sums.mjs';

onEveryTier(() => {
  test('random functions, of which most run a loop on lanes', () => {
    expect(checkFunctions(60, 1000 * runtime().tier.length)).toBeGreaterThan(30);
  });

  test('random float totals have the bits of a sum in order', () => {
    expect(checkOrderedSums(3000)).toBe(3000);
  });
});

test('random nests whose statements meet at the same elements', () => {
  expect(checkDependences(500)).toBeGreaterThan(150);
});

test('random loops that reach the same places by several names', () => {
  expect(checkAliases(300)).toBeGreaterThan(100);
});

test('random loops whose counters start, step and end oddly', () => {
  expect(checkCounters(250)).toBeGreaterThan(70);
});

test('random files that make their functions in many ways', () => {
  expect(checkHomes(200)).toBe(1);
});

test.each([
  ['esbuild', (code) => transformSync(code, { minify: true, format: 'cjs' }).code],
  ['terser', (code) => minify(code, { toplevel: true, compress: { passes: 2 } }).code],
])('after %s has minified them', (_, build) => {
  expect(checkFunctions(30, 0, build)).toBeGreaterThan(18);
});
