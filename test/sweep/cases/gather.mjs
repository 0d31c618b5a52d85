import { ALL_TYPES, bitsOf, fromBits, INTEGER_TYPES, reader } from '../../support/arrays.mjs';

/** The items of `x` at `positions`, with `fill` for a position of -1. */
function itemsAt(x, positions, components, fill) {
  const [bits, gap] = [bitsOf(x), fill === undefined ? undefined : reader(x.constructor, fill)()];
  return fromBits(x.constructor, positions.length * components, (i) => {
    const position = positions[Math.floor(i / components)];
    return position < 0 ? gap : bits[position * components + (i % components)];
  });
}

const RESOLVE = {
  raise: (index) => index,
  wrap: (index, count) => ((index % count) + count) % count,
  clip: (index, count) => (index < 0n ? 0n : index < count ? index : count - 1n),
};

export default {
  filter: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const [components, truth] = [random.components(length), random.truth(length)];
      const x = random.array(Type, length * components);
      const expected = itemsAt(
        x,
        [...truth.keys()].filter((i) => truth[i]),
        components,
      );
      return { args: [x, random.mask(truth)], options: { components }, expected, front: true };
    },
  },

  expand: {
    types: ALL_TYPES,
    trial(random, Type, length) {
      const [components, truth] = [random.components(length), random.truth(length)];
      let count = 0;
      const positions = Array.from(truth, (isTrue) => (isTrue ? count++ : -1));
      const x = random.array(Type, count * components);
      const fill = random.oneIn(4) ? undefined : random.scalar(Type);
      const expected = itemsAt(x, positions, components, fill ?? new Type(1)[0]);
      return { args: [x, random.mask(truth)], options: { components, fill }, expected };
    },
  },

  take: {
    types: [...ALL_TYPES, ...ALL_TYPES],
    trial(random, Type, length) {
      const components = random.components(length);
      const count = Math.max(1, 2 ** random.below(components === 1 ? 10 : 6) + random.between(-1, 1));
      const x = random.array(Type, count * components);
      const mode = random.pick(['raise', 'raise', 'wrap', 'clip']);
      const indices = random.array(random.pick(INTEGER_TYPES), length);
      const exact = indices.BYTES_PER_ELEMENT === 8 ? BigInt : Number;
      const limit = indices instanceof Int8Array ? Math.min(count, 128) : count;
      for (let i = 0; i < length; i++) if (mode === 'raise' || random.oneIn(2)) indices[i] = exact(random.below(limit));
      const positions = Array.from(indices, (index) => Number(RESOLVE[mode](BigInt(index), BigInt(count))));
      return {
        args: [x, random.oneIn(10) ? [...indices] : indices],
        options: { components, mode },
        expected: itemsAt(x, positions, components),
      };
    },
  },
};
