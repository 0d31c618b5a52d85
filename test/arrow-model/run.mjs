// The Arrow model without vitest, for emulators, other versions of Arrow and long runs.
// Usage: node test/arrow-model/run.mjs FIRST_SEED COUNT

import lanewise from 'lanewise';
import { checkSeed } from './check.mjs';

const [first, count] = process.argv.slice(2).map(Number);
let failed = 0;
for (let seed = first; seed < first + count; seed++) {
  try {
    checkSeed(seed);
  } catch (error) {
    if (failed++ < 10) console.error(count === 1 ? error : error.message.split('\n')[0]);
  }
}
console.log(`Arrow on ${lanewise.runtime().tier}: ${count - failed} seeds passed, ${failed} failed`);
process.exitCode = failed > 0 || !(count > 0) ? 1 : 0;
