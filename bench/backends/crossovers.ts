// Each of our TensorFlow.js kernels beside its host's, by size. lib/tfjs/sizes.ts comes from this.
// Usage: npm run bench:crossovers -- [Add] [Softmax] …

import * as tf from '@tensorflow/tfjs-core';
import { configure } from 'lanewise';
import { figure, isWanted, machine, table } from '../report';
import { race } from '../timing';
import { entrantOn } from './tfjs';

type Job = (inputs: Record<'x' | 'positive' | 'row' | 'truth' | 'ints', tf.Tensor>) => tf.Tensor;

const SIDES = [8, 16, 32, 64, 128, 256, 512];
const run = (kernel: string, inputs: tf.NamedTensorMap, attrs?: tf.NamedAttrMap): tf.Tensor =>
  tf.engine().runKernel(kernel, inputs, attrs);
const each = (names: string, jobFor: (kernel: string) => Job, form = ''): [string, Job][] =>
  names.split(' ').map((kernel) => [kernel + form, jobFor(kernel)]);

const ALONG = 'Sum Mean Min Max ArgMin ArgMax';
const JOBS: [string, Job][] = [
  ...each(
    'Add Sub Multiply RealDiv FloorDiv Mod Pow Maximum Minimum SquaredDifference Atan2 Less',
    (kernel) =>
      ({ positive: a, x: b }) =>
        run(kernel, { a, b }),
  ),
  ...each(
    'Add Maximum SquaredDifference Less',
    (kernel) =>
      ({ x: a, row: b }) =>
        run(kernel, { a, b }),
    ' with a row',
  ),
  ...each(
    'Add BitwiseAnd',
    (kernel) =>
      ({ ints: a }) =>
        run(kernel, { a, b: a }),
    ' of int32',
  ),
  ...each(
    'Neg Abs Sign Floor Ceil Round Square Reciprocal Exp Expm1 Log1p Sin Cos Tan Asin Acos Atan Erf ' +
      'Relu Relu6 LeakyRelu Step Elu Selu Sigmoid Softplus Tanh IsNan',
    (kernel) =>
      ({ x }) =>
        run(kernel, { x }, { alpha: 0.2 }),
  ),
  ...each(
    'Sqrt Rsqrt Log',
    (kernel) =>
      ({ positive: x }) =>
        run(kernel, { x }),
  ),
  ...each(
    ALONG,
    (kernel) =>
      ({ x }) =>
        run(kernel, { x }, { axis: 1, reductionIndices: 1 }),
    ' of rows',
  ),
  ...each(
    ALONG,
    (kernel) =>
      ({ x }) =>
        run(kernel, { x }, { axis: 0, reductionIndices: 0 }),
    ' of columns',
  ),
  ['Prelu', ({ x, row }) => tf.prelu(x, row)],
  ['ClipByValue', ({ x }) => tf.clipByValue(x, 0.2, 0.8)],
  ['Cast', ({ x }) => tf.cast(x, 'int32')],
  ['Softmax', ({ x }) => tf.softmax(x)],
  ['Select', ({ x, truth }) => tf.where(truth, x, x)],
  ['LogicalAnd', ({ truth }) => tf.logicalAnd(truth, truth)],
  ['LogicalNot', ({ truth }) => tf.logicalNot(truth)],
  ['Any', ({ truth }) => tf.any(truth, 1)],
  ['Transpose', ({ x }) => tf.transpose(x)],
  ['Reverse', ({ x }) => tf.reverse(x, 1)],
  ['Tile', ({ row }) => tf.tile(row, [row.size])],
  ['GatherV2', ({ x, ints }) => tf.gather(x, tf.slice(tf.reshape(ints, [-1]), 0, x.shape[0]))],
];

async function ratioOf(job: Job, side: number, host: string, ours: string): Promise<number> {
  function model(): () => tf.Tensor {
    const [x, row] = [[side, side], [side]].map((shape) => tf.randomUniform(shape, -1, 1, 'float32', 1));
    const [truth, ints] = [tf.less(x, 0), tf.randomUniform([side, side], 0, side, 'int32', 2)];
    const inputs = { x, positive: tf.abs(x), row, truth, ints };
    return () => job(inputs);
  }
  const times = await race(
    { theirs: (await entrantOn(host, model)).side, ours: (await entrantOn(ours, model)).side },
    0.03,
  );
  return times.theirs / times.ours;
}

async function main(filters: string[]): Promise<void> {
  configure({ threads: 1 });
  tf.enableProdMode();
  tf.env().set('LANEWISE_AT_EVERY_SIZE', true);
  console.log(`${machine()}\n`);
  for (const [host, ours] of Object.entries({ cpu: 'lanewise', wasm: 'lanewise-wasm' })) {
    const lines = [];
    for (const [name, job] of JOBS.filter(([each]) => isWanted(each, filters))) {
      const ratios = [];
      for (const side of SIDES) ratios.push(figure(await ratioOf(job, side, host, ours)));
      lines.push([name, ...ratios]);
    }
    console.log(table([`'${host}' ÷ ours, by elements`, ...SIDES.map((side) => `${side ** 2}`)], lines));
  }
}

main(process.argv.slice(2));
