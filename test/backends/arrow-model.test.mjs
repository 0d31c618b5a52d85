import lanewise from 'lanewise';
import { test } from 'vitest';
import { checkSeed } from '../arrow-model/check.mjs';

test.each(lanewise.runtime().tiers.map((tier, i) => [tier, 200 * i]))(
  'random columns equal their model on %s',
  (tier, first) => {
    lanewise.configure({ tier });
    for (let seed = first; seed < first + 200; seed++) checkSeed(seed);
  },
);
