import lanewise from 'lanewise';
import { beforeEach, describe } from 'vitest';

/** Declares the tests of `body` once for each tier that the machine has. */
export function onEveryTier(body) {
  describe.each(lanewise.runtime().tiers)('on %s', (tier) => {
    beforeEach(() => lanewise.configure({ tier }));
    body();
  });
}
