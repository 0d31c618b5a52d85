// From a decoder's BGRA pixels to the normalised float planes, red first, that a vision model takes.

import { vectorize } from 'lanewise';

const [width, height] = [640, 480];
const pixels = width * height;

// What a screen grabber or a video decoder hands over: here red grows to the right, and green downwards.
const bgra = Buffer.alloc(4 * pixels);
for (let y = 0; y < height; y++) {
  for (let x = 0; x < width; x++)
    bgra.set([51, (255 * y) / (height - 1), (255 * x) / (width - 1), 255], 4 * (y * width + x));
}

// ImageNet's means and deviations. The three planes lie back to back, which is channels-first order.
const toTensor = vectorize(
  ([b, g, r]) => [(r / 255 - 0.485) / 0.229, (g / 255 - 0.456) / 0.224, (b / 255 - 0.406) / 0.225],
  {
    components: 4,
    planar: true,
    type: 'float32',
  },
);
const tensor = toTensor(bgra);

const topRight = [0, 1, 2].map((channel) => tensor[channel * pixels + width - 1].toFixed(2));
console.log(`3 x ${height} x ${width} floats; the top right pixel is ${topRight.join(', ')}`);
