// An ordinary TensorFlow.js program: threshold an image, turn RGB into BGR, and put its channels first.

import * as tf from '@tensorflow/tfjs-core';
import 'lanewise/tfjs';

async function main(): Promise<void> {
  await tf.setBackend('lanewise');

  const image = tf.tile(tf.tensor4d([1, 2, 3], [1, 1, 1, 3]), [1, 224, 224, 1]);
  const bright = tf.where(tf.greater(image, 1), image, 0);
  const input = tf.transpose(tf.reverse(bright, -1), [0, 3, 1, 2]);

  const firstPixel = await tf.slice(input, 0, [1, 3, 1, 1]).data();
  console.log(`${tf.getBackend()}: shape ${input.shape}; the first pixel is ${firstPixel}`);
}

main();
