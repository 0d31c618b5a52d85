// From 16-bit big-endian stereo, as AIFF files and RTP's L16 hold it, to two channels.

import { byteswap, deinterleave } from 'lanewise';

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
const [left, right] = deinterleave(samples, 2);

const peak = (channel: Int16Array): number => channel.reduce((most, sample) => Math.max(most, sample));
console.log(`${left.length} frames; the left peaks at ${peak(left)}, and the right at ${peak(right)}`);
