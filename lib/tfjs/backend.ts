// Puts our kernels on top of one of TensorFlow.js's backends, the host.

import {
  type DataType,
  env,
  getKernel,
  getKernelsForBackend,
  type KernelBackend,
  type KernelFunc,
  type NamedAttrMap,
  registerBackend,
  registerKernel,
  type TensorInfo,
} from '@tensorflow/tfjs-core';
import { classNameOf } from '../elements/types';
import { broadcastShapes, rowMajor, sizeOf } from '../strided/view';
import type { TypedArray } from '../types';
import { axisKernels } from './axes';
import { formulaKernels } from './formulas';
import { gather } from './gather';
import { CLASSES, type Inputs, type Kernel } from './kernel';
import { logicKernels } from './logic';
import { reductionKernels } from './reductions';
import type { Job } from './sizes';

export interface Host<Backend extends KernelBackend> {
  readonly name: string;
  start(): Backend | Promise<Backend>;
  /** Moves a tensor here from another backend, for a host whose memory may grow by that. */
  fetch?(backend: Backend, tensor: TensorInfo): unknown;
  /** Where the values lie, until the next tensor is made. */
  valuesOf(backend: Backend, tensor: TensorInfo): unknown;
  /** With values that are not yet written. */
  create(backend: Backend, shape: number[], dtype: DataType): TensorInfo;
  /** Whether it casts to a wider dtype at no cost, by changing a tensor's label alone. */
  readonly relabels: boolean;
  /** The size from which our kernel takes the job. */
  leastItems(job: Job): number;
}

type Infos = Record<string, TensorInfo>;

export const KERNELS: Record<string, Kernel | undefined> = {
  ...logicKernels,
  ...formulaKernels,
  ...reductionKernels,
  ...axisKernels,
  GatherV2: gather,
};

/** Below the CPU backend's, so that ours is never a program's default. */
const PRIORITY = 0.5;
const AT_EVERY_SIZE = 'LANEWISE_AT_EVERY_SIZE';

env().registerFlag(AT_EVERY_SIZE, () => false);

// A shape or a list of axes may be a typed array, as from `dataSync()`, whose `map` would wrap or lose values.
const plain = <T>(list: T): T => (ArrayBuffer.isView(list) ? (Array.from(list as unknown as Int32Array) as T) : list);

function plainAttrs(attrs: NamedAttrMap): NamedAttrMap {
  return Object.fromEntries(Object.entries(attrs).map(([name, value]) => [name, plain(value)]));
}

const broadcastSize = (infos: Infos): number =>
  sizeOf(broadcastShapes(Object.values(infos).map(({ shape }) => shape)) ?? []);

/** Undefined if one is of strings or complex numbers, is empty, or has not as many values as its shape says. */
function readInputs<Backend extends KernelBackend>(
  host: Host<Backend>,
  backend: Backend,
  infos: Infos,
): Inputs | undefined {
  const inputs: Inputs = {};
  for (const [name, info] of Object.entries(infos)) {
    const [shape, { dtype }] = [plain(info.shape), info];
    const values = (dtype in CLASSES ? host.valuesOf(backend, info) : undefined) as TypedArray;
    if (classNameOf(values) === undefined || values.length !== sizeOf(shape) || values.length === 0) return undefined;
    inputs[name] = { data: values, components: 1, shape, strides: rowMajor(values, shape).strides, offset: 0, dtype };
  }
  return inputs;
}

function run<Backend extends KernelBackend>(
  host: Host<Backend>,
  backend: Backend,
  kernel: Kernel,
  infos: Infos,
  attrs: NamedAttrMap,
): TensorInfo | undefined {
  for (const info of Object.values(infos)) host.fetch?.(backend, info);
  const inputs = readInputs(host, backend, infos);
  const plan = inputs && kernel(inputs, plainAttrs(attrs), host);
  if (!plan) return undefined;
  const result = host.create(backend, plan.shape, plan.dtype);
  let isFilled = false;
  try {
    const out = rowMajor(host.valuesOf(backend, result) as TypedArray, plan.shape);
    isFilled = plan.fill(out, readInputs(host, backend, infos) as Inputs) !== false;
  } finally {
    if (!isFilled) backend.disposeData(result.dataId);
  }
  return isFilled ? result : undefined;
}

function withFallback<Backend extends KernelBackend>(
  host: Host<Backend>,
  kernelName: string,
  ours: Kernel,
  theirs: KernelFunc,
): KernelFunc {
  function isFaster(infos: Infos, attrs: NamedAttrMap): boolean {
    const dtype = (attrs.dtype as DataType | undefined) ?? (infos.x ?? infos.a ?? infos.t ?? infos.logits).dtype;
    const least = host.leastItems({ kernelName, dtype, rowLength: ours.rowLengthIn?.(infos, attrs) });
    return least < Infinity && (ours.itemsIn ?? broadcastSize)(infos, attrs) >= least;
  }
  return (args) => {
    const [infos, attrs] = [args.inputs as Infos, args.attrs ?? {}];
    const isOurs = isFaster(infos, attrs) || env().getBool(AT_EVERY_SIZE);
    return (isOurs ? run(host, args.backend as Backend, ours, infos, attrs) : undefined) ?? theirs(args);
  };
}

export function registerOver<Backend extends KernelBackend>(host: Host<Backend>, backendName: string): void {
  function adoptKernels(): void {
    for (const config of getKernelsForBackend(host.name)) {
      const { kernelName, kernelFunc } = config;
      if (getKernel(kernelName, backendName)) continue;
      const ours = KERNELS[kernelName];
      registerKernel({
        ...config,
        backendName,
        kernelFunc: ours ? withFallback(host, kernelName, ours, kernelFunc) : kernelFunc,
      });
    }
  }

  adoptKernels();
  registerBackend(
    backendName,
    () => {
      adoptKernels(); // Again, for those that a program has registered since.
      return host.start();
    },
    PRIORITY,
  );
}
