// From 16-bit big-endian stereo, as AIFF files and RTP's L16 hold it, to its peaks and a mono mixdown.

import { byteswap, max, vectorize } from 'lanewise';

const frames = 48_000;

// One second: a loud 500 Hz tone on the left, and a quiet 1,000 Hz one on the right.
const file = Buffer.alloc(4 * frames);
for (let frame = 0; frame < frames; frame++) {
  const turn = (2 * Math.PI * frame) / frames;
  file.writeInt16BE(Math.round(30_000 * Math.sin(500 * turn)), 4 * frame);
  file.writeInt16BE(Math.round(1_000 * Math.sin(1_000 * turn)), 4 * frame + 2);
}

const samples = new Int16Array(file.buffer, file.byteOffset, file.length / 2);
byteswap(samples, { out: samples });
const [left, right] = max(samples, { components: 2 });

const mixDown = vectorize(([l, r], gain) => (l + r) * gain, {
  components: 2,
  type: 'int16',
  rounding: 'nearest',
  saturate: true,
});
const [quiet, loud] = [0.5, 2].map((gain) => max(mixDown(samples, gain)));
console.log(`The channels peak at ${left} and ${right}; the mix at ${quiet}, or when it clips at ${loud}`);
