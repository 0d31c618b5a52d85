// Prints a hash of the results that V8 cannot check, for each tier. Two systems must print the same.

import { createHash } from 'node:crypto';
import { configure, runtime, vectorize } from 'lanewise';
import { Random } from '../support/random.mjs';

const UNARY = 'exp expm1 log log1p log2 log10 cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh';
const texts = [
  ...UNARY.split(' ').map((name) => `(x, y) => Math.${name}(x * y) || 0`),
  ...['pow', 'hypot', 'atan2'].map((name) => `(x, y) => Math.${name}(x, y) || 0`),
];
const random = new Random(36);
const [x, y] = [0, 1].map(() =>
  Float64Array.from({ length: 5000 }, () => random.word() / (1 + (random.word() >>> random.below(32)))),
);

for (const tier of runtime().tiers) {
  configure({ tier });
  const hash = createHash('sha256');
  for (const kernel of ['float32', 'float64'].flatMap((precision) =>
    texts.map((text) => vectorize(text, { precision })),
  ))
    hash.update(kernel(x, y)).update(`${kernel.sum(x, y)}`);
  console.log(tier, hash.digest('hex'));
}
