// A user's program, which scripts/test-package compiles and runs as CommonJS and as a module.

import { deepStrictEqual } from 'node:assert';
import * as tf from '@tensorflow/tfjs-core';
import { vectorFromArray } from 'apache-arrow';
import { where } from 'lanewise';
import { compare, filter, vectorize } from 'lanewise/arrow';
import { type LoopReport, report } from 'lanewise/loops';
import { copy } from 'lanewise/ndarray';
import { esbuild } from 'lanewise/plugin';
import { transform } from 'lanewise/transform';
import 'lanewise/tfjs';
import 'lanewise/tfjs-wasm';

const chosen: Float32Array = where([true, false], Float32Array.of(1, 2), 0);
deepStrictEqual([...chosen], [1, 0]);

const column = vectorFromArray([1, 5]);
deepStrictEqual([...filter(column, compare(column, '>', 2))], [5]);
const total: number | null = vectorize((x) => 2 * x).sum(column);
deepStrictEqual(total, 12);

const reversed: Int8Array = copy({ data: Int8Array.of(1, 2), shape: [2], stride: [-1], offset: 1 }).data;
deepStrictEqual([...reversed], [2, 1]);

const loops: LoopReport[] = report();
deepStrictEqual(
  [loops, transform('', { filename: 'a.js' }), esbuild({ include: ['pngjs'] }).name],
  [[], undefined, 'lanewise'],
);

async function reverseOnEachBackend(): Promise<void> {
  for (const name of ['lanewise', 'lanewise-wasm'])
    deepStrictEqual([await tf.setBackend(name), tf.reverse(tf.range(0, 1000)).dataSync()[0]], [true, 999]);
}
reverseOnEachBackend();
