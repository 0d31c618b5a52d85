// What a page, or its worker, does with each entry. run.mjs compares the report with the one that Node gives natively.

import * as tf from '@tensorflow/tfjs-core';
import { Table, vectorFromArray } from 'apache-arrow';
import { compare, filter, runtime, sum, take, vectorize, where } from 'lanewise';
import { fillNull, isIn, vectorize as overTable } from 'lanewise/arrow';
import { copy, max } from 'lanewise/ndarray';
import 'lanewise/tfjs';

function messageOf(act) {
  try {
    return act();
  } catch ({ name, code, message }) {
    return `${name} ${code} ${message}`;
  }
}

export async function report() {
  const x = Float32Array.from({ length: 5_000_000 }, (_, i) => (i % 1001) / 7 - 50);
  const city = vectorFromArray(['Oslo', null, 'Lima', 'Oslo']);
  const matrix = { data: x, shape: [700, 900], stride: [1, 700] };
  await tf.setBackend('lanewise');
  return {
    tiers: runtime().tiers,
    answers: [
      sum(where(compare(x, '>', 0), x, 0.5)),
      filter(x, compare(x, '<', -49)).length,
      vectorize((v, gain) => Math.exp(v / 20) * gain + Math.sin(v)).sum(x, 0.3),
      ...take(x, [4_999_999, 7]),
      overTable((row) => row.city === 'Oslo').sum(new Table({ city })),
      ...isIn(fillNull(city, 'Pune'), ['Pune', 'Lima']),
      copy(matrix).data[12_345],
      max(matrix, { axis: 0 }).data[3],
      tf.sum(tf.tanh(tf.tensor(x.subarray(0, 9000)))).dataSync()[0],
      messageOf(() => compare(x, 'about', -0)),
      messageOf(() => where([1], new ArrayBuffer(1), 0)),
    ],
  };
}
