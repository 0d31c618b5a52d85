import lanewise from 'lanewise';

export default function reportTiers() {
  const { tiers } = lanewise.runtime();
  const lacking = ['avx2', 'avx512', 'avx512vbmi'].filter((tier) => !tiers.includes(tier));
  console.log(`Tiers under test: ${tiers.join(', ')}.`);
  if (lacking.length > 0) console.log(`This machine lacks ${lacking.join(', ')}; see npm run test:emulated.`);
}
