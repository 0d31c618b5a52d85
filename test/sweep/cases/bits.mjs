import { bigReader, bitsOf, bitWidth, fromBigBits, INTEGER_TYPES, SIGNED, UNSIGNED } from '../../support/arrays.mjs';

const eitherSign = (random, Type) => random.pick([SIGNED, UNSIGNED])[Type.BYTES_PER_ELEMENT];

const shifting = (operation) => ({
  types: INTEGER_TYPES,
  trial(random, Type, length) {
    const [x, width] = [random.array(Type, length), bitWidth(Type)];
    const nearWidth = () => random.between(-2, width + 2);
    let count = random.oneIn(8) ? random.pick([256, 2 ** 32 + 1, 2n ** 64n]) : nearWidth();
    if (random.oneIn(2)) {
      count = random.array(eitherSign(random, Type), length);
      for (let i = 0; i < length; i++) if (!random.oneIn(4)) count[i] = (width === 64 ? BigInt : Number)(nearWidth());
    }
    const [value, by] = [bigReader(x), bigReader(count)];
    const expected = fromBigBits(Type, length, (i) =>
      operation(value(i), by(i) < 0 || by(i) > width ? BigInt(width) : by(i)),
    );
    return { args: [x, count], expected };
  },
});

const binary = (operation) => ({
  types: INTEGER_TYPES,
  trial(random, Type, length) {
    const a = random.array(Type, length);
    const b = random.oneIn(2) ? random.array(Type, length) : random.scalar(eitherSign(random, Type));
    const [left, right] = [bigReader(a), bigReader(b)];
    return { args: [a, b], expected: fromBigBits(Type, length, (i) => operation(left(i), right(i))) };
  },
});

const unary = (operation) => ({
  types: INTEGER_TYPES,
  trial(random, Type, length) {
    const x = random.array(Type, length);
    const bits = bigReader(bitsOf(x));
    return { args: [x], expected: fromBigBits(Type, length, (i) => operation(bits(i))) };
  },
});

export default {
  shiftLeft: shifting((value, count) => value << count),
  shiftRight: shifting((value, count) => value >> count),
  bitwiseAnd: binary((a, b) => a & b),
  bitwiseOr: binary((a, b) => a | b),
  bitwiseXor: binary((a, b) => a ^ b),
  bitwiseNot: unary((bits) => ~bits),
  popcount: unary((bits) => BigInt(bits.toString(2).replaceAll('0', '').length)),
};
