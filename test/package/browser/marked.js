// A page with a marked loop, which runs until lanes have taken it.

import { report } from 'lanewise/loops';

function shade(bytes, out) {
  'use lanewise';
  for (let i = 0; i < out.length; i++) out[i] = Math.min(255, bytes[i] + (i & 63));
}

function mayEvaluate() {
  try {
    return new Function('return true')();
  } catch {
    return false;
  }
}

const bytes = Uint8Array.from({ length: 2 ** 18 }, (_, i) => i * 7);
const [wanted, out] = [Array.from(bytes, (byte, i) => Math.min(255, byte + (i % 64))), bytes.slice()];
for (const end = Date.now() + 30_000; !(report()[0]?.taken > 0) && Date.now() < end; ) {
  await new Promise((resolve) => setTimeout(resolve));
  for (let round = 0; round < 10 && !(report()[0]?.taken > 0); round++) shade(bytes, out.fill(0));
}
const [isRight, [{ reason = 'on lanes' }]] = [out.every((byte, i) => byte === wanted[i]), report()];
console.log(`marked: ${isRight ? 'right' : 'wrong'}, ${reason}, ${mayEvaluate() ? 'with' : 'without'} eval`);
