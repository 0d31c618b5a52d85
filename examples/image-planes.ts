// From a decoder's BGRA pixels to the float planes, red first, that a vision model takes.

import { deinterleave, swizzle, take } from 'lanewise';

const [width, height] = [640, 480];
const pixels = width * height;

// What a screen grabber or a video decoder hands over: here red grows to the right, and green downwards.
const bgra = Buffer.alloc(4 * pixels);
for (let y = 0; y < height; y++) {
  for (let x = 0; x < width; x++)
    bgra.set([51, (255 * y) / (height - 1), (255 * x) / (width - 1), 255], 4 * (y * width + x));
}

const rgb = swizzle(bgra, [2, 1, 0], { lanes: 4 });

// The three planes are views of one array, which is then in channels-first order.
const planar = new Uint8Array(3 * pixels);
deinterleave(rgb, 3, { out: [0, 1, 2].map((channel) => planar.subarray(channel * pixels, (channel + 1) * pixels)) });

const scaled = Float32Array.from({ length: 256 }, (_, byte) => byte / 255);
const tensor = take(scaled, planar);

const topRight = [0, 1, 2].map((channel) => tensor[channel * pixels + width - 1].toFixed(1));
console.log(`3 x ${height} x ${width} floats; the top right pixel is ${topRight.join(', ')}`);
