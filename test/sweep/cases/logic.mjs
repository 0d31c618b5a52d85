/** Masks have no element type, so these only repeat the lengths, with other kinds and offsets. */
const ROUNDS = Array(4).fill(Uint8Array);

const binary = (operation) => ({
  types: ROUNDS,
  trial(random, _, length) {
    const [a, b] = [random.truth(length), random.truth(length)];
    return { args: [random.mask(a), random.mask(b)], truth: a.map((isTrue, i) => operation(isTrue, b[i])) };
  },
});

const unary = (answer) => ({
  types: ROUNDS,
  trial(random, _, length) {
    const truth = random.truth(length);
    if (length > 0 && random.oneIn(2)) truth[random.pick([0, length - 1, random.below(length)])] ^= 1;
    return { args: [random.mask(truth)], ...answer(truth) };
  },
});

export default {
  logicalAnd: binary((a, b) => a & b),
  logicalOr: binary((a, b) => a | b),
  logicalXor: binary((a, b) => a ^ b),
  logicalNot: unary((truth) => ({ truth: truth.map((isTrue) => 1 - isTrue) })),
  packMask: unary((truth) => ({ truth })),
  unpackMask: unary((truth) => ({ expected: truth })),
  countTrue: unary((truth) => ({ expected: truth.filter(Boolean).length })),
  any: unary((truth) => ({ expected: truth.includes(1) })),
  all: unary((truth) => ({ expected: !truth.includes(0) })),
  nonzero: unary((truth) => ({ expected: Uint32Array.from(truth.keys()).filter((i) => truth[i]), front: true })),
};
