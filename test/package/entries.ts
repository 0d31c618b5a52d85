// A user's program, which scripts/test-package compiles and runs as CommonJS and as a module.

import { deepStrictEqual } from 'node:assert';
import * as tf from '@tensorflow/tfjs-core';
import { vectorFromArray } from 'apache-arrow';
import { where } from 'lanewise';
import { compare, filter } from 'lanewise/arrow';
import { copy } from 'lanewise/ndarray';
import 'lanewise/tfjs';

const chosen: Float32Array = where([true, false], Float32Array.of(1, 2), 0);
deepStrictEqual([...chosen], [1, 0]);

const column = vectorFromArray([1, 5]);
deepStrictEqual([...filter(column, compare(column, '>', 2))], [5]);

const reversed: Int8Array = copy({ data: Int8Array.of(1, 2), shape: [2], stride: [-1], offset: 1 }).data;
deepStrictEqual([...reversed], [2, 1]);

tf.setBackend('lanewise').then((isSet) => deepStrictEqual([isSet, tf.reverse([1, 2]).arraySync()], [true, [2, 1]]));
