// From the values of a call to its numbers and arrays, as native/binding/ and native/runtime/ read and check them.

import type { Bits } from '../../../binding';
import { rangeError } from '../../errors';
import type { Kernel, Parameter } from './module';
import type { Handle } from './programs';

/** One array of a call. */
export interface CallArray {
  readonly parameter: Parameter;
  /** Which of the call's records describes it. Those of planes follow those of the parameters. */
  readonly record: number;
  bytes: Uint8Array;
  readonly itemBytes: number;
  /** How many rows of the call's items the array holds. Only a column can have more than one. */
  readonly rows: number;
  /** For a mask of bits, the position of the first. Else -1. */
  readonly firstBit: number;
  /** For a far input, the room for a part of it. Else 0. */
  partBytes: number;
}

export interface Call {
  readonly kernel: Kernel;
  readonly items: number;
  /** By parameter: a number, the bits of a scalar, or a list's length. */
  readonly numbers: (Bits | undefined)[];
  readonly operands: CallArray[];
  readonly records: number;
  readonly grain: number;
  readonly program: Handle | undefined;
}

const NO_BYTES = new Uint8Array(0);

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** The bytes that the items from `first` on have in an array that is no whole one. */
export function spanOf({ itemBytes, firstBit }: CallArray, first: number, count: number): [start: number, end: number] {
  if (firstBit < 0) return [first * itemBytes, (first + count) * itemBytes];
  return [Math.floor((firstBit + first) / 8), Math.ceil((firstBit + first + count) / 8)];
}

export function readCall(kernel: Kernel, values: readonly unknown[], widths: readonly number[]): Call {
  const { parameters } = kernel;
  const [items, numbers, operands] = [values[0] as number, [] as Call['numbers'], [] as CallArray[]];
  let [next, records, grain, rowCount] = [1, parameters.length, 1, 1];
  const add = (parameter: Parameter, record: number, view: unknown, itemBytes: number, firstBit: number): void => {
    const rows = parameter.hasColumns && parameter.kind !== 'whole' ? rowCount : 1;
    const operand = {
      parameter,
      record,
      bytes: bytesOf(view as ArrayBufferView),
      itemBytes,
      rows,
      firstBit,
      partBytes: 0,
    };
    const needed = parameter.kind === 'whole' ? 0 : spanOf(operand, 0, items * rows)[1];
    if (needed > operand.bytes.length)
      throw rangeError(kernel.name, `an argument needs a byte length of ${needed}, but it is ${operand.bytes.length}`);
    operands.push(operand);
  };

  for (let i = 0; i < parameters.length; i++) {
    const parameter = parameters[i];
    let itemBytes = parameter.unit;
    for (const position of parameter.factors)
      itemBytes *= parameters[position].isType ? widths[numbers[position] as number] : (numbers[position] as number);
    if (parameter.hasColumns) {
      numbers[i] = numbers[parameter.planeCount];
      for (let column = 0; column < (numbers[i] as number); column++, next += 2) {
        const layout = values[next + 1] as number;
        add(parameter, records++, values[next], Math.max(0, layout), layout > 0 ? -1 : Math.abs(layout));
      }
      continue;
    }
    const value = values[next++];
    if (parameter.isProgram) continue;
    if (parameter.isList) {
      numbers[i] = (value as unknown[]).length;
      for (const plane of value as unknown[]) add(parameter, records++, plane, itemBytes, -1);
    } else if (typeof value === 'object') {
      add(parameter, i, value, itemBytes, parameter.kind === 'mask' ? (values[next++] as number) : -1);
    } else if (parameter.kind === 'whole') {
      add(parameter, i, NO_BYTES, itemBytes, -1);
    } else {
      numbers[i] = value as Bits;
      if (parameter.isGrain) grain = value as number;
      if (parameter.isRowCount) rowCount = value as number;
    }
  }
  return {
    kernel,
    items,
    numbers,
    operands,
    records,
    grain,
    program: parameters[0]?.isProgram ? (values[1] as Handle) : undefined,
  };
}
