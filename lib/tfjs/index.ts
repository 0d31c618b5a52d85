// Importing this registers the TensorFlow.js backend 'lanewise': the CPU backend, with some kernels replaced.

import { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import {
  getKernel,
  getKernelsForBackend,
  type KernelFunc,
  registerBackend,
  registerKernel,
  type TensorInfo,
} from '@tensorflow/tfjs-core';
import { axisKernels } from './axes';
import { elementwiseKernels } from './elementwise';
import type { Kernel } from './tensors';

const NAME = 'lanewise';
/** Below the CPU backend's, so that importing this changes no program's default. */
const PRIORITY = 0.5;
const OURS: Record<string, Kernel | undefined> = { ...elementwiseKernels, ...axisKernels };

/** The class of `tf.backend()` once the backend is `'lanewise'`. */
export class LanewiseBackend extends MathBackendCPU {
  constructor() {
    super();
    // Else its first tensor prints the advice to install another backend.
    Object.assign(this, { firstUse: false });
  }
}

function withFallback(ours: Kernel, theirs: KernelFunc): KernelFunc {
  return (args) =>
    ours(args.backend as LanewiseBackend, args.inputs as Record<string, TensorInfo>, args.attrs ?? {}) ?? theirs(args);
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
