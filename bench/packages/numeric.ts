// Calls of published packages that work on numbers, as their users make them.

import type { Call, Package } from './call';

let seed = 1;
function random(): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

/** Smooth colours with a little grain. */
function picture(side: number, channels = 4): Buffer {
  const data = Buffer.alloc(side * side * channels);
  for (let i = 0; i < data.length; i++) {
    const [channel, x, y] = [i % channels, Math.floor(i / channels) % side, Math.floor(i / channels / side)];
    data[i] =
      channel === 3 ? 255 : 125 + 110 * Math.cos(x / (40 + 13 * channel)) * Math.sin(y / 57 + channel) + 12 * random();
  }
  return data;
}

function stereo(frames: number): { sampleRate: number; channelData: Float32Array[] } {
  const channel = (period: number): Float32Array =>
    Float32Array.from({ length: frames }, (_, i) => Math.sin(i / period) + 0.1 * random());
  return { sampleRate: 44_100, channelData: [channel(9), channel(23)] };
}

const ofJimp = (name: string, act: (image: Package, other: Package) => Package): Call => ({
  name,
  entry: 'jimp',
  include: '@jimp/*',
  workOf({ Jimp }, side) {
    const data = picture(side);
    const [image, other] = [Buffer.from(data), picture(side).reverse()].map(
      (own) => new Jimp({ width: side, height: side, data: own }),
    );
    return { call: () => act(image, other).bitmap.data, reset: () => image.bitmap.data.set(data) };
  },
});

const SHARPENING = [
  [0, -1, 0],
  [-1, 5, -1],
  [0, -1, 0],
];

export const NUMERIC: Record<string, Call> = {
  jimp: ofJimp('greyscale', (image) => image.greyscale()),
  'jimp-composite': ofJimp('composite', (image, other) => image.composite(other)),
  'jimp-convolution': ofJimp('convolution', (image) => image.convolution(SHARPENING)),
  'jimp-rotate': ofJimp('rotate', (image) => image.rotate(90)),
  geotiff: {
    name: 'fromYCbCr',
    include: 'geotiff',
    workOf({ rgb }, side) {
      const raster = Object.assign(new Uint8Array(picture(side, 3)), { width: side, height: side });
      return { call: () => rgb.fromYCbCr(raster) };
    },
  },
  pitchfinder: {
    name: 'YIN',
    include: 'pitchfinder',
    workOf({ YIN }, side) {
      const samples = Float32Array.from(
        { length: 4 * side },
        (_, i) => Math.sin(i / 9) + 0.3 * Math.sin(i / 4.5) + 0.05 * random(),
      );
      const detect = YIN({ sampleRate: 44_100 });
      return { call: () => detect(samples) };
    },
  },
  three: {
    name: 'BufferAttribute.applyMatrix4',
    include: 'three',
    workOf({ BufferAttribute, Matrix4 }, side) {
      const points = Float32Array.from({ length: (3 * side * side) / 4 }, random);
      const [attribute, matrix] = [
        new BufferAttribute(points.slice(), 3),
        new Matrix4().makeRotationY(0.3).setPosition(1.5, 2.5, 3.5),
      ];
      return { call: () => attribute.applyMatrix4(matrix).array, reset: () => attribute.array.set(points) };
    },
  },
  'wav-encoder': {
    name: 'encode, 16 bits',
    include: 'wav-encoder',
    workOf({ default: { encode } }, side) {
      const sound = stereo((side * side) / 4);
      return { call: () => new Uint8Array(encode.sync(sound)) };
    },
  },
  'wav-decoder': {
    name: 'decode, 16 bits',
    include: 'wav-decoder',
    workOf({ default: { decode } }, side) {
      const file = require('wav-encoder').encode.sync(stereo((side * side) / 4));
      return { call: () => decode.sync(file).channelData };
    },
  },
  pngjs: {
    name: 'PNG.sync.write',
    include: 'pngjs',
    workOf({ PNG }, side) {
      const image = { width: side, height: side, data: picture(side) };
      return { call: () => PNG.sync.write(image) };
    },
  },
  pixelmatch: {
    name: 'a screenshot with a changed patch',
    include: 'pixelmatch',
    workOf({ default: pixelmatch }, side) {
      const [before, output] = [picture(side), Buffer.alloc(4 * side * side)];
      const after = Buffer.from(before);
      for (let y = side / 2; y < (side * 9) / 16; y++)
        after.fill(200, 4 * (y * side + side / 4), 4 * (y * side + side / 2));
      return { call: () => [pixelmatch(before, after, output, side, side), output] };
    },
  },
  ws: {
    name: 'a masked frame',
    include: 'ws',
    workOf({ Sender }, side) {
      const generateMask = (mask: Buffer): void => mask.set([0x37, 0xfa, 0x21, 0x3d]);
      const [payload, options] = [
        picture(side / 4),
        { fin: true, opcode: 2, mask: true, readOnly: true, generateMask },
      ];
      return { call: () => Sender.frame(payload, options) };
    },
  },
  'jpeg-js': {
    name: 'decode',
    include: 'jpeg-js',
    workOf({ default: { decode, encode } }, side) {
      const { data } = encode({ width: side, height: side, data: picture(side) }, 85);
      return { call: () => decode(data, { useTArray: true }).data };
    },
  },
};
