import { existsSync } from 'node:fs';
import lanewise from 'lanewise';

export default function reportTiers() {
  const { tiers } = lanewise.runtime();
  const lacking = ['avx2', 'avx512', 'avx512vbmi'].filter((tier) => !tiers.includes(tier));
  const hasWasm = existsSync('prebuilds/wasm.js');
  console.log(`Tiers under test: ${[...tiers, ...(hasWasm ? ['wasm'] : [])].join(', ')}.`);
  if (!hasWasm) console.log('The wasm tier is left out, for want of its toolchain; npm run build:wasm fetches that.');
  if (lacking.length > 0) console.log(`This machine lacks ${lacking.join(', ')}; see npm run test:emulated.`);
}
