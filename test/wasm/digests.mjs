// Prints the tier, and then a digest of each result whose last bits no plain loop decides.

import { createHash } from 'node:crypto';
import { mean, runtime, sum, vectorize } from 'lanewise';
import { Random } from '../support/random.mjs';
import { withOneNaN } from '../support/storing.mjs';

const random = new Random(4);
const real = () => (random.word() / 2 ** 31 - 1) * 2 ** random.pick([0, 0, 3, 7, random.between(-1070, 1020)]);
const [x, y] = [0, 1].map(() => Float64Array.from({ length: 300_000 }, real));
const small = x.map((value) => value % 100);
const digest = (array) => createHash('sha1').update(withOneNaN(array, 'float64')).digest('hex');

console.log(runtime().tier);
for (const name of 'exp expm1 log log1p log2 log10 sin cos tan tanh asin acos atan pow atan2 hypot'.split(' ')) {
  const formula = `(x, y) => Math.${name}(${Reflect.get(Math, name).length === 1 ? 'x' : 'x, y'})`;
  for (const precision of ['float32', 'float64'])
    console.log(name, precision, digest(vectorize(formula, { precision })(x, y)));
}
console.log(sum(small), mean(Float32Array.from(small), { mask: Uint8Array.from(y, (value) => value > 0) }));
for (const components of [3, 100, 50_000])
  for (const axis of [0, 1]) console.log(digest(sum(small, { components, axis })));
