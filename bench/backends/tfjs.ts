import '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import 'lanewise/tfjs';
import { randomByteMask, randomFloats, randomWords } from '../inputs';
import { sideOf } from '../timing';
import type { Contests, Entrant } from './contest';

const BACKENDS = { ours: 'lanewise', 'CPU backend': 'cpu', 'WebAssembly backend': 'wasm' };

type Input = [values: Float32Array | Int32Array | Uint8Array, shape: number[], dtype: tf.DataType];

const sizeOf = tf.util.sizeFromShape;
const floats = (...shape: number[]): Input => [randomFloats(new Float32Array(sizeOf(shape))), shape, 'float32'];
const bools = (...shape: number[]): Input => [randomByteMask(sizeOf(shape)), shape, 'bool'];

const JOBS: Record<string, [Input[], (...inputs: tf.Tensor[]) => tf.Tensor]> = {
  'where on 1 M floats': [[bools(1e6), floats(1e6), floats(1e6)], tf.where],
  'a 256 × 256 mask over 16 heads, and a scalar': [
    [bools(256, 256), floats(16, 256, 256)],
    (mask, x) => tf.where(mask, x, -1e9),
  ],
  'two comparisons and logicalAnd, 1 M': [[floats(1e6)], (x) => tf.logicalAnd(tf.greater(x, 0.25), tf.less(x, 0.75))],
  'RGB to BGR by reverse, 512 × 512': [[floats(512, 512, 3)], (x) => tf.reverse(x, -1)],
  'channels last to first, 512 × 512': [[floats(1, 512, 512, 3)], (x) => tf.transpose(x, [0, 3, 1, 2])],
  'gather 2,048 rows of 384 floats': [
    [floats(30_000, 384), [Int32Array.from(randomWords(2048), (word) => word % 30_000), [2048], 'int32']],
    (table, rows) => tf.gather(table, rows),
  ],
};

/** Each backend has its own copy of the inputs, so that no transfer is timed. */
async function entrant(
  backend: string,
  inputs: Input[],
  program: (...inputs: tf.Tensor[]) => tf.Tensor,
): Promise<Entrant> {
  await tf.setBackend(backend);
  const tensors = inputs.map((input) => tf.tensor(...input));
  const timed = sideOf(() => program(...tensors).dispose());
  return {
    side: (repeats) => tf.setBackend(backend).then(() => timed(repeats)),
    answer: () => tf.setBackend(backend).then(() => program(...tensors).data()),
  };
}

export async function tfjsContests(): Promise<Contests> {
  tf.enableProdMode();
  const contests: Contests = {};
  for (const [job, [inputs, program]] of Object.entries(JOBS)) {
    contests[job] = {};
    for (const [name, backend] of Object.entries(BACKENDS))
      contests[job][name] = await entrant(backend, inputs, (...tensors) => tf.tidy(() => program(...tensors)));
  }
  return contests;
}
