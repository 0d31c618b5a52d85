// On 'lanewise-wasm', a tensor's size may decide who does the work, but never the answer.

import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-backend-cpu';
import 'lanewise/tfjs-wasm';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { node } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';

tf.env().set('IS_TEST', true);
await tf.setBackend('lanewise-wasm');

const { KERNELS } = createRequire(import.meta.url)('../../dist/tfjs/backend.js');
const random = new Random(21);
const EDGES = {
  float32: [NaN, Infinity, 0, 0.5, 1, 2.5, 7.5, 1e10, 1e-40, 3e38, 0.1, 2 ** 31, 0.49999997].flatMap((v) => [v, -v]),
  int32: [0, 1, -1, 2, -3, 7, 46341, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)],
  bool: [0, 1],
};
const anyValue = (dtype) => (dtype === 'bool' ? random.below(2) : random.word() / 2 ** random.below(34));

/** Each gives the inputs and attributes of a job on two tensors of rows, whose result has a row for each of theirs. */
const unary = (attrs) => (x) => [{ x }, attrs];
const alongRows = unary({ axis: 1, reductionIndices: 1 });
const JOBS = {
  ...Object.fromEntries(
    Object.keys(KERNELS).map((name) => [name, (a, b) => [KERNELS[name].rowLengthIn ? { a, b } : { x: a }]]),
  ),
  ...Object.fromEntries(
    'Less LessEqual Greater GreaterEqual Equal NotEqual LogicalAnd LogicalOr BitwiseAnd'
      .split(' ')
      .map((name) => [name, (a, b) => [{ a, b }]]),
  ),
  ...Object.fromEntries(
    ['Add', 'Sub', 'Multiply', 'RealDiv', 'SquaredDifference', 'Maximum'].map((name) => [
      `${name} of a short row`,
      (a, b) => [{ a: tf.reshape(a, [-1, 2]), b: tf.slice(tf.reshape(b, [-1]), [1], [2]) }],
    ]),
  ),
  ...Object.fromEntries('Sum Mean Min Max ArgMin ArgMax Any All'.split(' ').map((name) => [name, alongRows])),
  Cast: unary({ dtype: 'float32' }),
  'Cast to int32': unary({ dtype: 'int32' }),
  'Cast to bool': unary({ dtype: 'bool' }),
  ClipByValue: unary({ clipValueMin: 0, clipValueMax: 2.7 }),
  LeakyRelu: unary({ alpha: 0.2 }),
  Step: unary({ alpha: 0.2 }),
  Prelu: (x, alpha) => [{ x, alpha }],
  Softmax: (logits) => [{ logits }, { dim: 1 }],
  Select: (t, e) => [{ condition: tf.less(t, e), t, e }],
  Tile: unary({ reps: [1, 2] }),
  Reverse: unary({ dims: [1] }),
  Transpose: (x) => [{ x: tf.reshape(x, [x.shape[0], 2, -1]) }, { perm: [0, 2, 1] }],
  GatherV2: (x) => [
    { x, indices: tf.range(1, x.shape[1], 1, 'int32') },
    { axis: 1, batchDims: 0 },
  ],
};

/** The host has no code for these, and reads or writes at random. Ours decline them at every size. */
const isUnsupported = (name, dtype) => {
  const takes = (names) => names.split(' ').includes(name);
  if (dtype === 'bool')
    return !/^(Less|Greater|Equal|NotEqual|Logical|Any|All|Cast|Select|Tile|Reverse|Transpose|Gather)/.test(name);
  if (takes('LogicalAnd LogicalOr LogicalNot Any All')) return true;
  if (dtype === 'float32') return name === 'BitwiseAnd';
  return takes(
    'Round Softplus Softmax Log1p Erf Floor Ceil Sqrt Rsqrt Reciprocal Log Sin Cos Tan Tanh Elu Sigmoid Prelu RealDiv',
  );
};

/** The dtype and the values, of just the first `kept` rows. */
function answerTo(job, dtype, sides, rows, kept) {
  return tf.tidy(() => {
    const tensors = sides.map((side) =>
      tf.tensor(
        Array.from({ length: rows }, (_, row) => side[row % side.length]).flat(),
        [rows, side[0].length],
        dtype,
      ),
    );
    const result = tf.engine().runKernel(job.split(' ')[0], ...JOBS[job](...tensors));
    return [result.dtype, ...result.dataSync().subarray(0, (result.size / rows) * kept)];
  });
}

const cases = Object.keys(JOBS).flatMap((job) =>
  Object.keys(EDGES).flatMap((dtype) => (isUnsupported(job.split(' ')[0], dtype) ? [] : [[job, dtype]])),
);

test.each(cases)('%s of %s is the same below and above every threshold', (job, dtype) => {
  const edges = EDGES[dtype];
  const pairs = edges.flatMap((a) => edges.map((b) => [a, b]));
  // Tiny tensors, which have every pair of edges between them, and then a row that is long enough for our reductions.
  const samples = [
    ...Array.from({ length: Math.ceil(pairs.length / 120) }, (_, i) => {
      const some = pairs.slice(120 * i, 120 * (i + 1));
      return [some, some.map(([a, b]) => [b, a])];
    }),
    random.list(2, () => [random.list(600, () => anyValue(dtype))]),
  ];
  const all = [0, 1].map((side) => samples.slice(0, -1).flatMap((sample) => sample[side]));
  const small = samples.slice(0, -1).map((sides) => answerTo(job, dtype, sides, sides[0].length, sides[0].length));
  if (!job.includes('short row'))
    expect(answerTo(job, dtype, all, 34_000, pairs.length)).toEqual([
      small[0][0],
      ...small.flatMap((answer) => answer.slice(1)),
    ]);
  expect(answerTo(job, dtype, samples.at(-1), 120, 1)).toEqual(answerTo(job, dtype, samples.at(-1), 1, 1));
});

test('tensors that move over from another backend may grow the memory', () => {
  const script = `const tf = require('@tensorflow/tfjs-core'); require('@tensorflow/tfjs-backend-cpu'); require('lanewise/tfjs-wasm');
    tf.env().set('IS_TEST', true);
    (async () => {
      await tf.setBackend('cpu');
      const [condition, a, b] = [tf.fill([8e6], true, 'bool'), tf.fill([8e6], 1), tf.fill([8e6], 2)];
      await tf.setBackend('lanewise-wasm');
      console.log(tf.engine().runKernel('Select', { condition, t: tf.maximum(a, b), e: a }).dataSync().every((x) => x === 2));
    })()`;
  expect(node(['-e', script])).toMatchObject({ status: 0, stdout: 'true' });
});
