// Against the CPU backend, on tensors large enough for the vector code. npm run test:tfjs runs TensorFlow.js's own suite.

import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-backend-cpu';
import '@tensorflow/tfjs-backend-wasm';
import { beforeEach, expect, test } from 'vitest';
import { onEveryTier } from '../on-every-tier.mjs';
import { workOf } from '../support/addon.mjs';
import { node } from '../support/expect.mjs';
import { Random } from '../support/random.mjs';

tf.env().set('IS_TEST', true);

// Before the imports, which take the hosts' kernels for their fallbacks.
const fallbacks = new Set();
for (const config of ['cpu', 'wasm'].flatMap(tf.getKernelsForBackend)) {
  const { kernelName, kernelFunc } = config;
  config.kernelFunc = (args) => {
    if (tf.getBackend().startsWith('lanewise') && !['Reshape', 'Identity'].includes(kernelName))
      fallbacks.add(kernelName);
    return kernelFunc(args);
  };
}
await import('lanewise/tfjs');
await import('lanewise/tfjs-wasm');

beforeEach(() => tf.env().set('LANEWISE_AT_EVERY_SIZE', true));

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
    // Few digits, so that sums are exact.
    eighths: maker('float32', Float32Array, () => random.between(1, 99) / 8 - 6.0625),
    near: maker('float32', Float32Array, () =>
      random.oneIn(9) ? random.pick(SPECIAL) : (random.word() / 2 ** 31 - 1) * random.pick([1e-6, 1, 20, 100]),
    ),
    halves: maker('float32', Float32Array, () => random.between(-9, 9) / 2 || -0),
    words: maker('int32', Int32Array, () => random.word()),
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
  arithmetic: ({ floats, near, ints, words }) =>
    [tf.add, tf.sub, tf.mul, tf.div, tf.floorDiv, tf.mod, tf.maximum, tf.minimum, tf.squaredDifference].flatMap(
      (op) => [
        op(floats(999), near(999)),
        op(near(300, 120), near(120)),
        op(near(30, 1, 3), floats(40, 1)),
        op(0.1, near(300)),
        op(near(300), 3),
        op(words(300), ints(300)),
        op(words(300), words(1)),
      ],
    ),
  'exact functions': ({ floats, near, halves }) =>
    [
      tf.neg,
      tf.abs,
      tf.sign,
      tf.floor,
      tf.ceil,
      tf.round,
      tf.square,
      tf.sqrt,
      tf.rsqrt,
      tf.reciprocal,
      tf.relu,
      tf.relu6,
      tf.leakyRelu,
      tf.step,
    ]
      .concat(
        (x) => tf.clipByValue(x, 0, 0.7),
        (x) => tf.prelu(x, near(333)),
        (x) => tf.cast(x, 'int32'),
        (x) => tf.cast(x, 'bool'),
      )
      .flatMap((op) => [op(floats(3, 333)), op(near(333)), op(halves(333))]),
  'functions of integers': ({ words }) =>
    [tf.neg, tf.sign, tf.relu, tf.relu6, (x) => tf.clipByValue(x, -2.5, 1e9), (x) => tf.cast(x, 'bool')].map((op) =>
      op(words(300)),
    ),
  'sums and extremes': ({ eighths, words }) =>
    [null, 0, 1, -1, [0, 2], [2, 1]].flatMap((axis) =>
      [tf.sum, tf.min, tf.max].flatMap((op) => [op(eighths(9, 70, 130), axis), op(words(300, 40, 3), axis, true)]),
    ),
  positions: ({ eighths, ints }) =>
    [0, 1, -1].flatMap((axis) =>
      [tf.argMin, tf.argMax].flatMap((op) => [op(eighths(9, 70, 300), axis), op(ints(300, 40, 3), axis)]),
    ),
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

/** So do these, to within a few of the last bits. */
const NEARLY = {
  functions: ({ near }) =>
    [
      tf.exp,
      tf.expm1,
      tf.log,
      tf.log1p,
      tf.sin,
      tf.cos,
      tf.tan,
      tf.asin,
      tf.acos,
      tf.atan,
      tf.erf,
      tf.elu,
      tf.selu,
      tf.sigmoid,
      tf.softplus,
      tf.tanh,
    ].map((op) => op(near(2000))),
  'functions of two': ({ near, halves }) => [tf.pow(near(999), halves(999)), tf.atan2(near(40, 1), near(300))],
  means: ({ eighths, picks }) =>
    [null, 0, -1].flatMap((axis) => [tf.mean(tf.abs(eighths(40, 300)), axis), tf.mean(picks(300, 3), axis, true)]),
  softmax: ({ eighths, near }) => [
    tf.softmax(eighths(5, 70, 300)),
    tf.softmax(near(300, 4)),
    tf.softmax(eighths(1000)),
  ],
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
  'integers that are labelled as floats': ({ words }) =>
    [tf.square, tf.transpose, tf.max, (x) => tf.sub(x, 1), (x) => tf.less(x, x)].map((op) =>
      op(tf.cast(words(30, 20), 'float32')),
    ),
  'extremes among zeros and NaNs': ({ floats, halves }) =>
    [tf.min, tf.max, tf.argMin, tf.argMax].flatMap((op) => [op(floats(300, 3), 1), op(tf.mul(halves(300, 3), 0), 1)]),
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

/** The first wrong value of each result, where a value may be off by so many ULP of float32. */
function differences(results, goals, ulps) {
  const formOf = ({ shape, dtype, values }) => [shape, dtype, values.constructor, values.length];
  expect(results.map(formOf)).toEqual(goals.map(formOf));
  const isNear = (value, goal) =>
    goal !== 0 && Math.abs(value - goal) / Math.max(2 ** -149, 2 ** -23 * Math.abs(goal)) <= ulps;
  return goals.flatMap(({ values }, i) => {
    const at = values.findIndex(
      (goal, j) => !Object.is(results[i].values[j], goal) && !isNear(results[i].values[j], goal),
    );
    return at < 0 ? [] : `result ${i} has ${results[i].values[at]} at ${at}, not ${values[at]}`;
  });
}

const PROGRAMS = { ...OURS, ...NEARLY, ...THEIRS };
const wanted = {};
for (const [name, program] of Object.entries(PROGRAMS)) wanted[name] = await resultsOn('cpu', program);

onEveryTier(() => {
  test.each([
    ...Object.keys(PROGRAMS).map((name) => [name, 'lanewise']),
    ...Object.keys({ ...OURS, ...NEARLY }).map((name) => [name, 'lanewise-wasm']),
  ])('%s on %s: equal to the CPU backend', async (name, backend) => {
    fallbacks.clear();
    const results = await resultsOn(backend, PROGRAMS[name]);
    expect(differences(results, wanted[name], name in NEARLY ? 4 : 0)).toEqual([]);
    if (!(name in THEIRS)) expect([...fallbacks]).toEqual([]);
    if (name === 'strings') expect([...fallbacks]).toEqual(['Equal', 'Tile']);
  });
});

test.each(['lanewise', 'lanewise-wasm'])(
  '%s leaves a tiny tensor to its host, and takes a large one',
  async (backend) => {
    await tf.setBackend(backend);
    tf.env().set('LANEWISE_AT_EVERY_SIZE', false);
    const callsFor = (size) => workOf(() => tf.tidy(() => void tf.sqrt(tf.ones([size])))).calls;
    expect([callsFor(8), callsFor(1e5)]).toEqual([0, 1]);
  },
);

test("each kind of kernel works when its result makes WebAssembly's memory grow", async () => {
  const size = 2 ** 23;
  const jobs = [
    [(x) => tf.tile(x, [size / 2]), [3, 4]],
    [(x) => tf.maximum(tf.reshape(x, [2, 1]), tf.zeros([size / 2])), [4, 4]],
    [(x) => tf.gather(x, tf.ones([size], 'int32')), [4, 4]],
    [(x) => tf.softmax(tf.reshape(tf.tile(tf.sub(x, x), [size / 2]), [-1, 2])), [0.5, 0.5]],
  ];
  for (const [job, last] of jobs) {
    // A new instance starts with little memory.
    const factory = tf.findBackendFactory('lanewise-wasm');
    tf.removeBackend('lanewise-wasm');
    tf.registerBackend('lanewise-wasm', factory, 0.5);
    await tf.setBackend('lanewise-wasm');
    const before = tf.backend().wasm.HEAPU8.buffer;
    expect(
      tf.tidy(() => [
        ...job(tf.tensor([3, 4]))
          .dataSync()
          .subarray(-2),
      ]),
    ).toEqual(last);
    expect(tf.backend().wasm.HEAPU8.buffer === before).toBe(false);
    expect(tf.backend().numDataIds()).toBe(0);
  }
});

test("'lanewise-wasm' and 'wasm' take turns, and hand each other tensors", async () => {
  await tf.setBackend('wasm');
  const [x, identity] = [tf.reshape(tf.range(0, 90_000), [300, 300]), tf.eye(300)];
  for (const backend of ['lanewise-wasm', 'wasm', 'lanewise-wasm']) {
    await tf.setBackend(backend);
    expect(tf.tidy(() => tf.matMul(tf.transpose(x), identity).dataSync()[1])).toBe(300);
  }
  tf.dispose([x, identity]);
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
