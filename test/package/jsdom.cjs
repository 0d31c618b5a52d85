// A user's test under jest-environment-jsdom, whose globals are a page's but for a few.

const { convert, sum, vectorize } = require('lanewise');

test('lanewise runs without TextEncoder', () => {
  expect(typeof TextEncoder).toBe('undefined');
  const x = Float32Array.from({ length: 5000 }, (_, i) => i);
  expect(sum(convert(x, 'int32'))).toBe(2500 * 4999);
  expect(vectorize((v, gain) => v * gain)(x, 2)).toEqual(Float64Array.from(x, (v) => 2 * v));
});
