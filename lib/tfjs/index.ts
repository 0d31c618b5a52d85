// Importing this registers the TensorFlow.js backend 'lanewise': the CPU backend, with some kernels replaced.

import { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import { allocate } from '../elements/allocate';
import type { ClassName } from '../elements/types';
import { system } from '../host/node/index';
import { sizeOf } from '../strided/view';
import { registerOver } from './backend';
import { CLASSES } from './kernel';
import { leastItemsOnCpu } from './sizes';

for (const name of ['core', 'backend-cpu']) system.requirePeer('lanewise/tfjs', `@tensorflow/tfjs-${name}`, 4);

/** The class of `tf.backend()` once the backend is `'lanewise'`. */
export class LanewiseBackend extends MathBackendCPU {
  constructor() {
    super();
    // Else its first tensor prints the advice to install another backend.
    Object.assign(this, { firstUse: false });
  }
}

registerOver(
  {
    name: 'cpu',
    start: () => new LanewiseBackend(),
    valuesOf: (backend, { dataId }) => backend.data.get(dataId).values,
    create: (backend, shape, dtype) =>
      backend.makeTensorInfo(shape, dtype, allocate<Uint8Array>(CLASSES[dtype] as ClassName, sizeOf(shape))),
    leastItems: leastItemsOnCpu,
    relabels: true,
  },
  'lanewise',
);
