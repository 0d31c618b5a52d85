// Against the CPU backend, on tensors large enough for the vector code. npm run test:tfjs runs TensorFlow.js's own suite.

import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-backend-cpu';
import { expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { workOf } from '../support/addon.mjs';
import { node } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';

tf.env().set('IS_TEST', true);

const REPLACED = [
  'Select',
  'Less',
  'LessEqual',
  'Greater',
  'GreaterEqual',
  'Equal',
  'NotEqual',
  'IsNan',
  'IsInf',
  'IsFinite',
  'LogicalAnd',
  'LogicalOr',
  'LogicalNot',
  'Any',
  'All',
  'BitwiseAnd',
  'Tile',
  'Transpose',
  'Reverse',
  'GatherV2',
];

// Before the import, which takes the CPU's kernels for its fallbacks.
const fallbacks = new Set();
for (const name of REPLACED) {
  const config = tf.getKernel(name, 'cpu');
  const { kernelFunc } = config;
  config.kernelFunc = (args) => {
    if (tf.getBackend() === 'lanewise') fallbacks.add(name);
    return kernelFunc(args);
  };
}
await import('lanewise/tfjs');

const SPECIAL = [NaN, Infinity, -Infinity, 0, -0, 0.5, 1, -1];
const COMPARISONS = [tf.less, tf.lessEqual, tf.greater, tf.greaterEqual, tf.equal, tf.notEqual];

function makers() {
  const random = new Random(3);
  const maker =
    (dtype, Class, value) =>
    (...shape) =>
      tf.tensor(Class.from({ length: tf.util.sizeFromShape(shape) }, value), shape, dtype);
  return {
    floats: maker('float32', Float32Array, () => (random.oneIn(3) ? random.pick(SPECIAL) : random.word() / 7)),
    ints: maker('int32', Int32Array, () => random.between(-3, 3)),
    picks: maker('int32', Int32Array, () => random.below(3)),
    bools: maker('bool', Uint8Array, () => random.below(2)),
    rare: maker('bool', Uint8Array, () => random.oneIn(300)),
    bytes: maker('bool', Uint8Array, () => random.below(3)),
  };
}

/** Our kernels do all of these. */
const OURS = {
  where: ({ bools, floats }) => tf.where(bools(9001), floats(9001), floats(9001)),
  'a broadcast mask and a scalar': ({ bools, floats }) => tf.where(bools(70, 70), floats(2, 4, 70, 70), -1e9),
  comparisons: ({ floats, ints }) =>
    COMPARISONS.flatMap((op) => [
      op(floats(999), floats(999)),
      op(floats(999), 0.5),
      op(1, floats(99)),
      op(ints(200, 1), ints(190)),
    ]),
  logic: ({ bools }) => [
    tf.logicalAnd(bools(50, 90), bools(90)),
    tf.logicalOr(bools(999), bools(999)),
    tf.logicalXor(bools(99), bools(1)),
  ],
  classes: ({ floats, ints }) => [tf.isNaN, tf.isInf, tf.isFinite].flatMap((op) => [op(floats(999)), op(ints(99))]),
  bitwiseAnd: ({ ints }) => tf.bitwiseAnd(ints(999), ints(999)),
  reductions: ({ rare }) =>
    [null, 0, 1, -1, [0, 2]].flatMap((axis) => [
      tf.any(rare(9, 70, 130), axis),
      tf.all(tf.logicalNot(rare(130, 70, 3)), axis, true),
    ]),
  tile: ({ floats, bools }) => [tf.tile(floats(3, 1, 5), [2, 40, 3]), tf.tile(bools(600, 1), [1, 4])],
  transpose: ({ floats, bools }) => [
    tf.transpose(floats(2, 30, 40, 3), [0, 3, 1, 2]),
    tf.transpose(floats(3, 30, 40), [1, 2, 0]),
    tf.transpose(bools(300, 70)),
  ],
  reverse: ({ floats, ints }) => [
    tf.reverse(floats(30, 40, 3), -1),
    tf.reverse(ints(4, 600, 3), 1),
    tf.reverse(ints(40, 50)),
  ],
  gather: ({ floats, picks }) => [
    tf.gather(floats(3, 384), picks(4, 5)),
    tf.gather(floats(700, 3), picks(2), 1),
    tf.gather(floats(4, 2, 3, 5), picks(4, 9), 2, 1),
    tf.gather(floats(2, 2, 3, 2), picks(2, 1100), 2, 1),
    tf.gather(floats(2, 1100, 3, 2), picks(2, 2), 2, 1),
  ],
  'shapes and axes in typed arrays': ({ floats }) => {
    const x = tf.reshape(floats(400), Uint8Array.of(2, 200));
    return [
      tf.tile(x, Uint8Array.of(1, 2)),
      tf.transpose(x, Int32Array.of(1, 0)),
      tf.less(x, floats(200)),
      tf.reverse(x, 1),
    ];
  },
};

/** These fall back, wholly or in part. */
const THEIRS = {
  'a condition per row': ({ bools, ints }) =>
    tf.engine().runKernel('Select', { condition: bools(300), t: ints(300, 5), e: ints(300, 5) }),
  'mixed dtypes': ({ bools, floats, ints }) => tf.where(bools(99), ints(99), floats(99)),
  'booleans that are not 0 or 1': ({ bytes, floats }) => [
    tf.where(bytes(99), floats(99), floats(99)),
    tf.logicalAnd(bytes(99), bytes(99)),
    tf.any(bytes(9, 9), 1),
  ],
  strings: () => [tf.equal(['a', 'b'], ['a', 'c']), tf.tile(['a'], [3])],
  'empty tensors': ({ floats }) => [tf.transpose(floats(0, 3)), tf.less(floats(0), 1)],
  'complex numbers': ({ ints }) => tf.imag(tf.transpose(tf.complex(tf.cast(ints(2, 3), 'float32'), tf.ones([2, 3])))),
  'other kernels': ({ ints }) => tf.matMul(ints(8, 9), ints(7, 9), false, true),
};

async function resultsOn(backend, program) {
  await tf.setBackend(backend);
  const results = [tf.tidy(() => program(makers()))].flat();
  const contents = results.map((tensor) => ({
    shape: [...tensor.shape],
    dtype: tensor.dtype,
    values: tensor.dataSync(),
  }));
  tf.dispose(results);
  expect(tf.backend().numDataIds()).toBe(0);
  return contents;
}

onEveryTier(() => {
  test.each(Object.entries({ ...OURS, ...THEIRS }))('%s: equal to the CPU backend', async (name, program) => {
    fallbacks.clear();
    expect(await resultsOn('lanewise', program)).toEqual(await resultsOn('cpu', program));
    if (name in OURS) expect([...fallbacks]).toEqual([]);
    if (name === 'strings') expect([...fallbacks]).toEqual(['Equal', 'Tile']);
  });
});

test('a batched gather makes few calls', async () => {
  await tf.setBackend('lanewise');
  expect(
    workOf(() => tf.tidy(() => void tf.gather(tf.ones([5000, 10]), tf.zeros([5000, 1], 'int32'), 1, 1))).calls,
  ).toBeLessThan(9);
});

test('an index out of range gets the error of the CPU backend', async () => {
  await tf.setBackend('lanewise');
  expect(() => tf.tidy(() => tf.gather([1, 2], [2]))).toThrow('GatherV2: the index value 2 is not in [0, 1]');
});

test('importing it leaves the default backend alone', () => {
  expect(
    node(['-p', "require('lanewise/tfjs'); tf = require('@tensorflow/tfjs-core'); tf.backend(); tf.getBackend()"])
      .stdout,
  ).toBe('cpu');
});

test('the main entry loads no backend library', () => {
  const script =
    "require('lanewise'); Object.keys(require.cache).filter((file) => /arrow|tensorflow|ndarray/.test(file)).length";
  expect(node(['-p', script]).stdout).toBe('0');
});
