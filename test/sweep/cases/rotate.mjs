import { bigReader, bitsOf, bitWidth, fromBigBits, INTEGER_TYPES, SIGNED, UNSIGNED } from '../../support/arrays.mjs';

function rotated(x, count, direction) {
  const width = BigInt(bitWidth(x.constructor));
  const [value, turns] = [bigReader(bitsOf(x)), bigReader(count)];
  return fromBigBits(x.constructor, x.length, (i) => {
    const left = (((direction * turns(i)) % width) + width) % width;
    return (value(i) << left) | (value(i) >> (width - left));
  });
}

const rotation = (direction) => ({
  types: INTEGER_TYPES,
  trial(random, Type, length) {
    const Count = random.pick([SIGNED, UNSIGNED])[Type.BYTES_PER_ELEMENT];
    const count = random.oneIn(2)
      ? random.array(Count, length)
      : random.pick([random.between(-200, 200), random.scalar(BigInt64Array)]);
    const x = random.array(Type, length);
    return { args: [x, count], expected: rotated(x, count, direction) };
  },
});

export default {
  rotateLeft: rotation(1n),
  rotateRight: rotation(-1n),
  cyclicShiftBits: {
    types: INTEGER_TYPES,
    trial(random, Type, length) {
      const [x, shift] = [random.array(Type, length), random.between(1, bitWidth(Type) - 1)];
      return {
        args: [x, random.pick([shift, BigInt(shift), Int32Array.of(shift), [shift]])],
        expected: rotated(x, shift, 1n),
      };
    },
  },
};
