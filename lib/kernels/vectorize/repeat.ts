// A shortcut for a call that is like the one before: it has arrays of the same classes, numbers, and a shape of as many axes.
// On short arrays the full checks would cost more than the kernel. Any other call, and so every error, takes those.

import type { Columns } from '../../../binding';
import { type ClassName, classNameOf, lengthOf, typeOfClass } from '../../elements/types';
import type { Nested } from '../../formula/compile';
import type { TableInput } from '../../formula/inputs';
import { MAX_REACH } from '../../host/enums';
import { BoundArgument } from '../../launch/bound';
import type { Variants } from '../../launch/variants';
import { NO_TABLES } from '../../programs';
import type { TypedArray } from '../../types';
import { MAX_ITEMS } from './bound';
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

/** How one source is taken from the arguments. */
interface Step extends Expected {
  readonly takes: 'number' | 'length' | 'shape' | 'column' | 'table';
  readonly parameter: number;
  /** Its first among the scalars. */
  readonly word: number;
}

function takesOf({ keys, role, parameter }: Parameter, value: unknown): Step['takes'] | undefined {
  if (parameter < 0) return undefined;
  if (keys.length > 0)
    return keys.length === 1 && keys[0] === 'length' && typeof value === 'number' ? 'length' : undefined;
  if (value instanceof BoundArgument)
    return role === 'index' ? 'shape' : role === 'table' && !(value.input as TableInput).isFar ? 'table' : undefined;
  return typeof value === 'number' ? 'number' : classNameOf(value) ? 'column' : undefined;
}

/** Writes the sizes and their product, and gives that. 0 if `shape` is not plainly one of so many axes. */
function takeShape(numbers: Float64Array, { word, size: axes }: Step, shape: unknown): number {
  if (typeof shape === 'number' ? axes !== 1 : !Array.isArray(shape) || shape.length !== axes) return 0;
  let count = 1;
  for (let axis = 0; axis < axes; axis++) {
    const size = typeof shape === 'number' ? shape : (shape as number[])[axis];
    if (!Number.isInteger(size) || size < 1) return 0;
    count *= numbers[word + axis] = size;
  }
  numbers[word + axes] = count;
  return count <= MAX_ITEMS ? count : 0;
}

export class Repeat<P extends Nested> {
  /** The items of the call that `arraysOf` took last. */
  items = 0;

  private constructor(
    readonly variants: Variants<P>,
    /** A shape may have getters, so it comes first. */
    readonly steps: readonly Step[],
    readonly arrays: number,
    readonly hasTables: boolean,
  ) {}

  /** For a call that has passed its checks. Undefined if it is not of the simple kind. */
  static of<P extends Nested>(
    parameters: readonly Parameter[],
    variants: Variants<P>,
    values: readonly unknown[],
  ): Repeat<P> | undefined {
    const steps: Step[] = [];
    let word = 0;
    for (const [i, { parameter, size }] of parameters.entries()) {
      const [value, takes] = [values[i], takesOf(parameters[i], values[i])];
      if (!takes) return undefined;
      const bound = value instanceof BoundArgument ? value : undefined;
      const { className, itemBytes } = expectedOf(bound?.table ?? value, size);
      const step = {
        className,
        size: bound && takes === 'shape' ? bound.words.length - 1 : size,
        itemBytes,
        takes,
        parameter,
        word,
      };
      steps[takes === 'shape' ? 'unshift' : 'push'](step);
      word += bound ? bound.words.length : takes === 'column' ? 0 : 1;
    }
    const count = (takes: Step['takes']): number => steps.filter((step) => step.takes === takes).length;
    if (count('column') > 0 && count('table') > 0) return undefined;
    return new Repeat(variants, steps, count('column') + count('table'), count('table') > 0);
  }

  /** The columns or else the tables of a call, whose scalars this also writes. Undefined if the call differs. */
  arraysOf(args: readonly unknown[]): Columns | undefined {
    const { steps } = this;
    const { numbers } = this.variants;
    const arrays: Columns = new Array(2 * this.arrays);
    let items = 0;
    for (let i = 0, at = 0; i < steps.length; i++) {
      const step = steps[i];
      const value = args[step.parameter];
      if (step.takes === 'number') {
        if (typeof value !== 'number') return undefined;
        numbers[step.word] = value;
      } else if (step.takes === 'length') {
        if (!classNameOf(value) || (value as TypedArray).length !== lengthOf(value as TypedArray)) return undefined;
        numbers[step.word] = lengthOf(value as TypedArray);
      } else if (step.takes === 'shape') {
        items = takeShape(numbers, step, value);
        if (items === 0) return undefined;
      } else {
        const own = itemsIn(value, step);
        const isTable = step.takes === 'table';
        if (own === 0 || (isTable ? own * step.itemBytes > MAX_REACH : items > 0 && own !== items)) return undefined;
        if (isTable) numbers[step.word] = own;
        else items = own;
        arrays[at++] = value as TypedArray;
        arrays[at++] = isTable ? 1 : step.itemBytes;
      }
    }
    this.items = items;
    return arrays;
  }

  inputsAmong(arrays: Columns): Columns {
    return this.hasTables ? [] : arrays;
  }

  tablesAmong(arrays: Columns): Columns {
    return this.hasTables ? arrays : NO_TABLES;
  }
}
