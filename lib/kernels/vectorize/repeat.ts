// A shortcut for a call that is like the one before: it has arrays of the same classes, and numbers.
// On short arrays the full checks would cost more than the kernel. Any other call, and so every error, takes those.

import type { Columns } from '../../../binding';
import { type ClassName, classNameOf, lengthOf, typeOfClass } from '../../elements/types';
import type { Program } from '../../formula/run';
import type { TypedArray } from '../../types';
import type { Parameter } from './parameters';

export interface Expected {
  /** Undefined for a number. */
  readonly className: ClassName | undefined;
  /** Elements and bytes for each item. */
  readonly size: number;
  readonly itemBytes: number;
}

export function expectedOf(value: unknown, size: number): Expected {
  const className = classNameOf(value);
  return { className, size, itemBytes: className ? size * typeOfClass(className).width : 0 };
}

/** 0 for a value that is not as expected. An empty array is no different, since it may be a detached one. */
export function itemsIn(value: unknown, { className, size }: Expected): number {
  if (classNameOf(value) !== className) return 0;
  const length = lengthOf(value as TypedArray);
  return size === 1 ? length : length % size === 0 ? length / size : 0;
}

export class Repeat<P extends Program> {
  /** Those of the columns that `columnsOf` gave last. */
  items = 0;

  private constructor(
    readonly program: P,
    readonly parameters: readonly Parameter[],
    readonly inputs: readonly Expected[],
    readonly arrays: number,
  ) {}

  /** For a call that has passed its checks. Undefined if it is not of the simple kind. */
  static of<P extends Program>(
    parameters: readonly Parameter[],
    program: P,
    values: readonly unknown[],
  ): Repeat<P> | undefined {
    const isSimple = parameters.every(
      ({ keys, role }, i) => keys.length === 0 && !role && (typeof values[i] === 'number' || classNameOf(values[i])),
    );
    if (!isSimple) return undefined;
    const inputs = parameters.map(({ size }, i) => expectedOf(values[i], size));
    return new Repeat(program, parameters, inputs, inputs.filter(({ className }) => className).length);
  }

  /** Also gives the program its scalars. Undefined if the call differs. */
  columnsOf(args: readonly unknown[]): Columns | undefined {
    const { program, parameters, inputs } = this;
    const columns: Columns = new Array(2 * this.arrays);
    for (let i = 0, column = 0, word = 0; i < inputs.length; i++) {
      const value = args[parameters[i].parameter];
      if (inputs[i].className === undefined) {
        if (typeof value !== 'number') return undefined;
        program.numbers[word++] = value;
      } else {
        const items = itemsIn(value, inputs[i]);
        if (items === 0 || (column > 0 && items !== this.items)) return undefined;
        this.items = items;
        columns[column++] = value as TypedArray;
        columns[column++] = inputs[i].itemBytes;
      }
    }
    return columns;
  }
}
