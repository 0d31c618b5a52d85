// What a kernel is, whichever backend holds the tensors.

import type { DataType, NamedAttrMap, TensorInfo } from '@tensorflow/tfjs-core';
import { readArray } from '../checks/arrays';
import { type ClassName, classNameOf } from '../elements/types';
import { areWithin } from '../kernels/take';
import type { View } from '../strided/view';

/** A tensor of numbers or booleans that is not empty. */
export interface TensorView extends View {
  readonly shape: number[];
  readonly dtype: DataType;
}

export type Inputs = Record<string, TensorView>;

export interface Plan {
  readonly shape: number[];
  readonly dtype: DataType;
  /**
   * Writes all of `out`, or returns false to leave the job to the host after all.
   *
   * Making `out` can move the host's memory, so this must read the `inputs` that it is given, and no earlier ones.
   */
  fill(out: View, inputs: Inputs): unknown;
}

export interface Kernel {
  /** Returns undefined for whatever it leaves to the host's kernel. */
  (inputs: Inputs, attrs: NamedAttrMap, host: { readonly relabels: boolean }): Plan | undefined;
  /** The size of the job, if that is not what the inputs broadcast to. */
  itemsIn?(inputs: Record<string, TensorInfo>, attrs: NamedAttrMap): number;
  /** For a reduction along the last axis, or a broadcast: the elements that one inner loop gets. */
  rowLengthIn?(inputs: Record<string, TensorInfo>, attrs: NamedAttrMap): number | undefined;
}

export const CLASSES: Partial<Record<DataType, ClassName>> = {
  float32: 'Float32Array',
  int32: 'Int32Array',
  bool: 'Uint8Array',
};

/** The CPU backend casts to a wider dtype by changing the label alone. */
export const isAsLabelled = ({ data, dtype }: TensorView): boolean => classNameOf(data) === CLASSES[dtype];

/** A tensor of booleans can hold other bytes than 0 and 1, which the CPU kernels each treat their own way. */
export function isTruth(x: TensorView): boolean {
  return x.dtype === 'bool' && isAsLabelled(x) && areWithin(readArray('tfjs', 'values', x.data), 2);
}
