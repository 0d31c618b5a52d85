import { ALL_TYPES, bitsOf, bytesOf, fromBits, reader } from '../../support/arrays.mjs';

const PIXEL_SHAPES = [
  [3, 3],
  [3, 4],
  [4, 3],
  [4, 4],
  [1, 4],
  [2, 2],
  [8, 8],
];

/** Up to 64 are planned, and more take another loop. */
const channelsFor = (random, length) =>
  random.pick(length > 300 ? [2, 3, 4, 6, 8] : [1, 2, 3, 4, 5, 6, 8, 11, 16, 64, 65]);

export default {
  swizzle: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const widest = length > 300 ? 9 : 64;
      const [lanes, outLanes] = random.oneIn(3)
        ? random.list(2, () => random.between(1, widest))
        : random.pick(PIXEL_SHAPES);
      const fill = random.oneIn(2) ? random.scalar(Type) : undefined;
      const pattern = random.list(outLanes, () => random.between(fill === undefined ? 0 : -1, lanes - 1));
      const x = random.array(Type, length * lanes);
      const [bits, gap] = [bitsOf(x), fill === undefined ? undefined : reader(Type, fill)()];
      const expected = fromBits(Type, length * outLanes, (i) => {
        const lane = pattern[i % outLanes];
        return lane < 0 ? gap : bits[Math.floor(i / outLanes) * lanes + lane];
      });
      const options = { lanes: lanes === outLanes ? undefined : lanes, fill };
      return { args: [x, random.oneIn(4) ? Int8Array.from(pattern) : pattern], options, expected };
    },
  },

  interleave: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const channels = channelsFor(random, length);
      const planes = random.list(channels, () => random.array(Type, length));
      const bits = planes.map(bitsOf);
      return {
        args: [planes],
        expected: fromBits(Type, length * channels, (i) => bits[i % channels][Math.floor(i / channels)]),
      };
    },
  },

  deinterleave: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const channels = channelsFor(random, length);
      const x = random.array(Type, length * channels);
      const bits = bitsOf(x);
      const expected = random.list(channels, (channel) => fromBits(Type, length, (i) => bits[i * channels + channel]));
      return { args: [x, channels], expected };
    },
  },

  reverse: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const components = random.components(length);
      const x = random.array(Type, length * components);
      const bits = bitsOf(x);
      const expected = fromBits(
        Type,
        x.length,
        (i) => bits[(length - 1 - Math.floor(i / components)) * components + (i % components)],
      );
      return { args: [x], options: { components }, expected };
    },
  },

  byteswap: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const x = random.array(Type, length);
      const swapped = bytesOf(x).map((_, i, bytes) => bytes[i ^ (Type.BYTES_PER_ELEMENT - 1)]);
      return { args: [x], expected: new Type(swapped.buffer) };
    },
  },
};
