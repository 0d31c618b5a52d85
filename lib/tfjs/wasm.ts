// Importing this registers the TensorFlow.js backend 'lanewise-wasm': the WebAssembly backend, with some kernels
// replaced by ours, which work in place on its memory.

import '@tensorflow/tfjs-backend-wasm';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { findBackendFactory } from '@tensorflow/tfjs-core';
import { system } from '../host/node/index';
import { registerOver } from './backend';
import { leastItemsOnWasm } from './sizes';

for (const name of ['core', 'backend-wasm']) system.requirePeer('lanewise/tfjs-wasm', `@tensorflow/tfjs-${name}`, 4);

registerOver<BackendWasm>(
  {
    name: 'wasm',
    start: findBackendFactory('wasm') as () => Promise<BackendWasm>,
    fetch: (backend, { dataId }) => backend.dataIdMap.get(dataId),
    valuesOf: (backend, tensor) => backend.typedArrayFromHeap(tensor),
    create: (backend, shape, dtype) => backend.makeOutput(shape, dtype),
    leastItems: leastItemsOnWasm,
    relabels: false,
  },
  'lanewise-wasm',
);
