import {
  ALL_TYPES,
  bigReader,
  bitsOf,
  bitWidth,
  FLOAT_TYPES,
  fromBigBits,
  fromBits,
  INTEGER_TYPES,
  isArray,
  reader,
} from '../../support/arrays.mjs';

function choose(Type, length, isSet, ifSet, ifClear) {
  const [set, clear] = [reader(Type, ifSet), reader(Type, ifClear)];
  return fromBits(Type, length, (i) => (isSet(i) ? set(i) : clear(i)));
}

const asWideAs = (Type, types) => types.filter((Other) => bitWidth(Other) === bitWidth(Type));

export default {
  where: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const components = random.components(length);
      const truth = random.truth(length);
      const [x, y] = random.pair(Type, length * components);
      const expected = choose(Type, length * components, (i) => truth[Math.floor(i / components)], x, y);
      return { args: [random.mask(truth), x, y], options: { components }, expected };
    },
  },

  blend: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const components = random.components(length);
      const usual = 512 / bitWidth(Type) / components;
      const lanes = Number.isInteger(usual) && random.oneIn(2) ? undefined : random.between(1, 64);
      const bits = random.list(lanes ?? usual, () => random.below(2));
      const pattern = BigInt(`0b${bits.toReversed().join('')}`);
      const [a, b] = random.pair(Type, length * components);
      const expected = choose(Type, length * components, (i) => bits[Math.floor(i / components) % bits.length], b, a);
      return { args: [a, b, bits.length <= 53 ? Number(pattern) : pattern], options: { lanes, components }, expected };
    },
  },

  select: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const rule = random.pick([undefined, 'nonzero', 'msb', 'msb']);
      const c = random.array(random.pick(asWideAs(Type, rule === 'msb' ? ALL_TYPES : INTEGER_TYPES)), length);
      const [bits, least] = [bitsOf(c), rule === 'msb' ? 2 ** (bitWidth(Type) - 1) : 1];
      const [a, b] = random.pair(Type, length);
      return { args: [a, b, c], options: { rule }, expected: choose(Type, length, (i) => bits[i] >= least, b, a) };
    },
  },

  bitselect: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const Condition = random.pick(asWideAs(Type, ALL_TYPES));
      const isPattern = !FLOAT_TYPES.includes(Condition) && random.oneIn(2);
      const c = isPattern ? random.scalar(Condition) : random.array(Condition, length);
      const [a, b] = random.pair(Type, length);
      const [clear, set, mask] = [reader(Type, a), reader(Type, b), bigReader(isArray(c) ? bitsOf(c) : c)];
      const expected = fromBigBits(Type, length, (i) => (BigInt(clear(i)) & ~mask(i)) | (BigInt(set(i)) & mask(i)));
      return { args: [a, b, c], expected };
    },
  },
};
