import { ALL_TYPES, bitsOf, fromBits, INTEGER_TYPES } from '../../support/arrays.mjs';

const shuffling = (sourceCount) => ({
  types: ALL_TYPES,
  trial(random, Type, length) {
    const lanes = random.pick([2, 4, 8, 16, 32, 64]);
    const outLanes = random.pick([lanes, lanes, lanes, random.pick([2, 4, 8, 16]), random.between(1, 64)]);
    const vectors = Math.min(length, Math.ceil((8 * length) / Math.max(lanes, outLanes)), length > 600 ? 700 : 150);
    const sources = random.list(sourceCount, () => random.array(Type, vectors * lanes));
    const indices = random.array(random.pick(INTEGER_TYPES), random.oneIn(2) ? outLanes : vectors * outLanes);

    const picks = Array.from(
      bitsOf(indices),
      (index) => Number(typeof index === 'bigint' ? index % 128n : index) % (sourceCount * lanes),
    );
    const bits = sources.map(bitsOf);
    const expected = fromBits(Type, vectors * outLanes, (i) => {
      const pick = picks[i % picks.length];
      return bits[Math.floor(pick / lanes)][Math.floor(i / outLanes) * lanes + (pick % lanes)];
    });
    const options = vectors === 1 && random.oneIn(2) ? {} : { lanes, outLanes };
    return { args: [...sources, random.oneIn(8) ? [...indices] : indices], options, expected };
  },
});

export default { shuffle: shuffling(1), shuffle2: shuffling(2) };
