// A shortcut for a call that is like the one before: it has arrays of the same classes, numbers, and a shape of as many axes.
// On short arrays the full checks would cost more than the kernel. Any other call, and so every error, takes those.

import type { Columns } from '../../../binding';
import { type ClassName, classNameOf, lengthOf, typeOfClass } from '../../elements/types';
import type { Nested } from '../../formula/compile';
import { OUTSIDE } from '../../formula/formula';
import type { TableInput } from '../../formula/inputs';
import { MAX_REACH } from '../../host/enums';
import { BoundArgument } from '../../launch/bound';
import type { Variants } from '../../launch/variants';
import type { TypedArray } from '../../types';
import { MAX_ITEMS } from './bound';
import type { Parameter } from './parameters';
import type { Outside } from './readings';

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

/** How one source is taken from the arguments, or from an entry of a list. */
interface Step extends Expected {
  readonly takes: 'number' | 'length' | 'shape' | 'column' | 'table';
  readonly parameter: number;
  readonly list: number;
  readonly entry: number;
  /** Its first place among the scalars, and its place among the columns. */
  readonly word: number;
  readonly column: number;
}

function takesOf({ keys, role, parameter, from }: Parameter, value: unknown): Step['takes'] | undefined {
  // The shortcut counts an array's own elements.
  const array = value instanceof BoundArgument ? value.table : value;
  const width = classNameOf(array) ? (array as TypedArray).BYTES_PER_ELEMENT : undefined;
  if (from && (width ? width !== from.width : keys.length > 0)) return undefined;
  const depth = parameter === OUTSIDE ? 2 : 0;
  if (keys.length > depth)
    return keys.length === depth + 1 && keys[depth] === 'length' && typeof value === 'number' ? 'length' : undefined;
  if (value instanceof BoundArgument)
    return role === 'index' ? 'shape' : role === 'table' && !(value.input as TableInput).isFar ? 'table' : undefined;
  return typeof value === 'number' ? 'number' : classNameOf(value) ? 'column' : undefined;
}

/** Writes the sizes and their product, and gives that. 0 if `shape` is not plainly one of so many axes. */
function takeShape(variants: Variants<Nested>, { word, size: axes }: Step, shape: unknown): number {
  if (typeof shape === 'number' ? axes !== 1 : !Array.isArray(shape) || shape.length !== axes) return 0;
  let count = 1;
  for (let axis = 0; axis < axes; axis++) {
    const size = typeof shape === 'number' ? shape : (shape as number[])[axis];
    if (!Number.isInteger(size) || size < 1) return 0;
    variants.setScalar(word + axis, size);
    count *= size;
  }
  variants.setScalar(word + axes, count);
  return count <= MAX_ITEMS ? count : 0;
}

/** An array that has only ever held numbers would change its kind in each call. */
const NO_ARRAY = new Uint8Array(0);

export class Repeat<P extends Nested> {
  /** The items of the call that `columnsOf` took last. */
  items = 0;

  private constructor(
    readonly variants: Variants<P>,
    /** A shape may have getters, so it comes first. */
    readonly steps: readonly Step[],
    readonly inputs: number,
    /** The columns, with a stand-in for each array. */
    readonly blank: Columns,
  ) {}

  /** For a call that has passed its checks. Undefined if it is not of the simple kind. */
  static of<P extends Nested>(
    parameters: readonly Parameter[],
    variants: Variants<P>,
    values: readonly unknown[],
    outputs: number,
  ): Repeat<P> | undefined {
    const kinds = parameters.map((parameter, i) => takesOf(parameter, values[i]));
    if (kinds.includes(undefined)) return undefined;
    const inputs = kinds.filter((takes) => takes === 'column').length;
    const [steps, blank]: [Step[], Columns] = [[], Array.from({ length: 2 * (outputs + inputs) }, () => NO_ARRAY)];
    let [word, nextInput] = [0, 2 * outputs];
    for (const [i, { parameter, keys, size: components }] of parameters.entries()) {
      const [value, takes] = [values[i], kinds[i] as Step['takes']];
      const bound = value instanceof BoundArgument ? value : undefined;
      const { className, itemBytes } = expectedOf(bound?.table ?? value, components);
      const size = bound && takes === 'shape' ? bound.words.length - 1 : components;
      const column = takes === 'table' ? blank.push(NO_ARRAY, 1) - 2 : nextInput;
      if (takes === 'column') [blank[column + 1], nextInput] = [itemBytes, column + 2];
      const [list, entry] = parameter === OUTSIDE ? keys.map(Number) : [0, 0];
      steps[takes === 'shape' ? 'unshift' : 'push']({
        className,
        size,
        itemBytes,
        takes,
        parameter,
        list,
        entry,
        word,
        column,
      });
      word += bound ? bound.words.length : takes === 'column' ? 0 : 1;
    }
    return new Repeat(variants, steps, inputs, blank);
  }

  /** As `evaluate` takes them, but for the outputs. This also writes the call's scalars. Undefined if the call differs. */
  columnsOf(args: readonly unknown[], outside: Outside | undefined): Columns | undefined {
    const { steps, variants } = this;
    const columns = this.blank.slice();
    let items = 0;
    for (let i = 0; i < steps.length; i++) {
      const step = steps[i];
      const value = step.parameter === OUTSIDE ? outside?.[step.list][step.entry] : args[step.parameter];
      if (step.takes === 'column' || step.takes === 'table') {
        const own = itemsIn(value, step);
        const isTable = step.takes === 'table';
        if (own === 0 || (isTable ? own * step.itemBytes > MAX_REACH : items > 0 && own !== items)) return undefined;
        if (isTable) variants.setScalar(step.word, own);
        else items = own;
        columns[step.column] = value as TypedArray;
      } else if (step.takes === 'number') {
        if (typeof value !== 'number') return undefined;
        variants.setScalar(step.word, value);
      } else if (step.takes === 'shape') {
        items = takeShape(variants, step, value);
        if (items === 0) return undefined;
      } else {
        if (!classNameOf(value) || (value as TypedArray).length !== lengthOf(value as TypedArray)) return undefined;
        variants.setScalar(step.word, lengthOf(value as TypedArray));
      }
    }
    this.items = items;
    return columns;
  }
}
