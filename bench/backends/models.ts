// Whole models, as a user of TensorFlow.js writes them. Each makes its weights, and returns one run.

import * as tf from '@tensorflow/tfjs-core';

export type Model = () => () => tf.Tensor;

const weights = (seed: number, ...shape: number[]): tf.Tensor => tf.randomNormal(shape, 0, 0.1, 'float32', seed);

function layerNorm(x: tf.Tensor): tf.Tensor {
  const { mean, variance } = tf.moments(x, -1, true);
  return tf.mul(tf.sub(x, mean), tf.rsqrt(tf.add(variance, 1e-5)));
}

function gelu(x: tf.Tensor): tf.Tensor {
  const inner = tf.mul(tf.add(x, tf.mul(tf.mul(tf.square(x), x), 0.044715)), Math.sqrt(2 / Math.PI));
  return tf.mul(tf.mul(x, 0.5), tf.add(tf.tanh(inner), 1));
}

const attention: Model = () => {
  const [tokens, width, heads] = [128, 128, 4];
  const [embeddings, up, down] = [weights(1, 1000, width), weights(2, width, 4 * width), weights(3, 4 * width, width)];
  const [toQueries, toKeys, toValues, toResult] = [4, 5, 6, 7].map((seed) => weights(seed, width, width));
  const ids = tf.randomUniform([tokens], 0, 1000, 'int32', 8);
  const byHead = (x: tf.Tensor): tf.Tensor => tf.transpose(tf.reshape(x, [tokens, heads, -1]), [1, 0, 2]);
  return () => {
    const x = tf.gather(embeddings, ids);
    const normal = layerNorm(x);
    const [queries, keys, values] = [toQueries, toKeys, toValues].map((matrix) => byHead(tf.matMul(normal, matrix)));
    const scores = tf.div(tf.matMul(queries, keys, false, true), Math.sqrt(width / heads));
    const positions = tf.range(0, tokens, 1, 'int32');
    const isPast = tf.greaterEqual(tf.expandDims(positions, 1), positions);
    const mixed = tf.matMul(tf.softmax(tf.where(isPast, scores, -1e9)), values);
    const attended = tf.add(x, tf.matMul(tf.reshape(tf.transpose(mixed, [1, 0, 2]), [tokens, width]), toResult));
    return tf.add(attended, tf.matMul(gelu(tf.matMul(layerNorm(attended), up)), down));
  };
};

const convolutional: Model = () => {
  const pixels = tf.randomUniform([1, 64, 64, 3], 0, 256, 'int32', 1);
  const channels = [3, 16, 32, 64];
  const layers = channels.slice(1).map((count, i) => [weights(2 + i, 3, 3, channels[i], count), weights(5 + i, count)]);
  const dense = weights(8, 64, 10);
  return () => {
    let x = tf.sub<tf.Tensor4D>(tf.div(tf.cast(pixels, 'float32'), 127.5), 1);
    for (const [filter, bias] of layers)
      x = tf.maxPool(tf.relu(tf.add<tf.Tensor4D>(tf.conv2d(x, filter as tf.Tensor4D, 1, 'same'), bias)), 2, 2, 'valid');
    return tf.softmax(tf.matMul(tf.mean(x, [1, 2]), dense));
  };
};

const preprocessing: Model = () => {
  const pixels = tf.randomUniform([224, 224, 3], 0, 256, 'int32', 1);
  const [mean, deviation] = [tf.tensor([0.406, 0.456, 0.485]), tf.tensor([0.225, 0.224, 0.229])];
  return () => {
    const scaled = tf.div(tf.cast(tf.reverse(pixels, -1), 'float32'), 255);
    return tf.transpose(tf.clipByValue(tf.div(tf.sub(scaled, mean), deviation), -2, 2), [2, 0, 1]);
  };
};

export const MODELS: Record<string, Model> = {
  'causal attention block': attention,
  'small convolutional net': convolutional,
  'preprocessing of an image': preprocessing,
};
