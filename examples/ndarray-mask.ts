// A causal mask over a batch of score matrices, from two broadcast vectors.

import { compare, where } from 'lanewise/ndarray';
import ndarray from 'ndarray';

const scores = ndarray(
  Float32Array.from({ length: 24 }, (_, i) => i + 1),
  [2, 3, 4],
);
const rows = ndarray(Int32Array.of(0, 1, 2), [3, 1]);
const columns = ndarray(Int32Array.of(0, 1, 2, 3));

const masked = where(compare(columns, '<=', rows), scores, -9);

console.log(`shape ${masked.shape}; the first matrix is ${masked.data.subarray(0, 12)}`);
