// Importing this registers the TensorFlow.js backend 'lanewise': the CPU backend, with some kernels replaced.

import { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import {
  getKernel,
  getKernelsForBackend,
  type KernelFunc,
  type NamedAttrMap,
  type NamedTensorInfoMap,
  registerBackend,
  registerKernel,
  type TensorInfo,
} from '@tensorflow/tfjs-core';
import { requirePeer } from '../host/peers';
import { axisKernels } from './axes';
import { elementwiseKernels } from './elementwise';
import { gather } from './gather';
import type { Kernel } from './tensors';

for (const name of ['core', 'backend-cpu']) requirePeer('lanewise/tfjs', `@tensorflow/tfjs-${name}`, 4);

const NAME = 'lanewise';
/** Below the CPU backend's, so that importing this changes no program's default. */
const PRIORITY = 0.5;
const OURS: Record<string, Kernel | undefined> = { ...elementwiseKernels, ...axisKernels, GatherV2: gather };

/** The class of `tf.backend()` once the backend is `'lanewise'`. */
export class LanewiseBackend extends MathBackendCPU {
  constructor() {
    super();
    // Else its first tensor prints the advice to install another backend.
    Object.assign(this, { firstUse: false });
  }
}

// A shape or a list of axes may be a typed array, as from `dataSync()`, whose `map` would wrap or lose values.
const plain = <T>(list: T): T => (ArrayBuffer.isView(list) ? (Array.from(list as unknown as Int32Array) as T) : list);

function plainInputs(inputs: NamedTensorInfoMap): Record<string, TensorInfo> {
  const entries = Object.entries(inputs) as [string, TensorInfo][];
  return Object.fromEntries(
    entries.map(([name, { dataId, dtype, shape }]) => [name, { dataId, dtype, shape: plain(shape) }]),
  );
}

function plainAttrs(attrs: NamedAttrMap = {}): NamedAttrMap {
  return Object.fromEntries(Object.entries(attrs).map(([name, value]) => [name, plain(value)]));
}

function withFallback(ours: Kernel, theirs: KernelFunc): KernelFunc {
  return (args) =>
    ours(args.backend as LanewiseBackend, plainInputs(args.inputs), plainAttrs(args.attrs)) ?? theirs(args);
}

function adoptCpuKernels(): void {
  for (const config of getKernelsForBackend('cpu')) {
    if (getKernel(config.kernelName, NAME)) continue;
    const ours = OURS[config.kernelName];
    registerKernel({
      ...config,
      backendName: NAME,
      kernelFunc: ours ? withFallback(ours, config.kernelFunc) : config.kernelFunc,
    });
  }
}

adoptCpuKernels();
registerBackend(
  NAME,
  () => {
    adoptCpuKernels(); // Again, for those that a program has registered since.
    return new LanewiseBackend();
  },
  PRIORITY,
);
