// A shortcut for a call that is like the one before: arrays of the same classes, numbers, and one array as `out`.
// On short arrays the full checks would cost more than the kernel. Any other call, and so every error, takes those.

import type { Columns } from '../../../binding';
import { elementsPerValue, type Stored } from '../../elements/stored';
import { type ClassName, classNameOf, lengthOf, typeOfClass } from '../../elements/types';
import { evaluate, type Program } from '../../formula/run';
import type { TypedArray } from '../../types';
import type { Definition } from './definition';

interface Expected {
  /** Undefined for a number. */
  readonly className: ClassName | undefined;
  readonly parameter: number;
  /** Elements and bytes for each item. */
  readonly size: number;
  readonly itemBytes: number;
}

export class Repeat {
  private constructor(
    readonly program: Program,
    readonly inputs: readonly Expected[],
    readonly out: Expected,
    readonly arrays: number,
  ) {}

  /** For a call that has passed its checks. Undefined if it is not of the simple kind. */
  static of(
    { parameters, shape }: Definition,
    program: Program,
    type: Stored,
    values: readonly unknown[],
    out: unknown,
  ): Repeat | undefined {
    const expect = (value: unknown, parameter: number, size: number): Expected => {
      const className = classNameOf(value);
      return { className, parameter, size, itemBytes: className ? size * typeOfClass(className).width : 0 };
    };
    const isSimple = parameters.every(
      ({ keys, role }, i) => keys.length === 0 && !role && (typeof values[i] === 'number' || classNameOf(values[i])),
    );
    if (!isSimple || shape.isPlanar || !classNameOf(out)) return undefined;
    const inputs = parameters.map(({ parameter, size }, i) => expect(values[i], parameter, size));
    const arrays = inputs.filter(({ className }) => className).length;
    return new Repeat(program, inputs, expect(out, -1, shape.components * elementsPerValue(type)), arrays);
  }

  /** False, with nothing done, if the call differs. */
  run(args: readonly unknown[], out: unknown): boolean {
    const { program, inputs } = this;
    if (classNameOf(out) !== this.out.className) return false;
    const items = lengthOf(out as TypedArray) / this.out.size;
    // An empty array may be a detached one.
    if (items === 0 || !Number.isInteger(items)) return false;
    const columns: Columns = new Array(2 * this.arrays);
    for (let i = 0, column = 0, word = 0; i < inputs.length; i++) {
      const { className, parameter, size, itemBytes } = inputs[i];
      const value = args[parameter];
      if (className === undefined) {
        if (typeof value !== 'number') return false;
        program.numbers[word++] = value;
      } else {
        if (classNameOf(value) !== className || lengthOf(value as TypedArray) !== items * size) return false;
        columns[column++] = value as TypedArray;
        columns[column++] = itemBytes;
      }
    }
    evaluate(program, items, [out as TypedArray, this.out.itemBytes], columns);
    return true;
  }
}
