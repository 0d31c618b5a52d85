// The typed arrays and the plain arrays of the running program.

import { STORED, storedIn } from '../../elements/stored';
import { type ClassName, classNameOf, lengthOf, typeOfClass } from '../../elements/types';
import type { Spot, Term } from '../../formula/formula';
import { asOperand } from '../../formula/parse/conditions';
import { leaveIf } from '../../formula/parse/hazards';
import type { Key, Value } from '../../formula/parse/values';
import type { TypedArray } from '../../types';
import { holdsBigints } from './bigints';
import { Bytes } from './bytes';
import { LiveObject } from './objects';
import { plainViewOf, Table } from './tables';
import { decline, quote, type World } from './world';

/** Proving that an entry is no getter takes about as long as 50 turns of a loop. */
const MAX_PLAIN_TABLE = 256;

export class LiveTypedArray extends LiveObject {
  readonly className: ClassName;
  readonly #table: Table;
  #bytes: Bytes | undefined;

  constructor(world: World, step: number, name: string) {
    super(world, step, name);
    const className = world.entry.sortAt(step, classNameOf) as ClassName;
    const view = world.entry.reserve(`view of ${step}`);
    this.className = className;
    this.#table = new Table(view, step, storedIn(className, typeOfClass(className)), 'typed');
  }

  /** Of a `Buffer`, for its methods. */
  get bytes(): Bytes {
    this.#bytes ??= new Bytes(this.world, this.step, (array) => plainViewOf(array as TypedArray) as Uint8Array);
    return this.#bytes;
  }

  override isSequence(): boolean {
    return this.hasMethod(Symbol.iterator, 'values') && hasOwnLength(this);
  }

  #subscriptOf(key: Key, at: Spot): Term {
    if (typeof key === 'string') return decline(`${quote(at)} has a string for a subscript`);
    return typeof key === 'number' ? this.world.reader.terms.constant(key) : key;
  }

  override part(key: Key, at: Spot): Value {
    const isName = typeof key === 'string' && `${Number(key)}` !== key && key !== '-0';
    if (isName) return super.part(key, at);
    const { reader, memory } = this.world;
    const element = memory.read(this.#table, this.#subscriptOf(key, at), at);
    // Most operators throw for `undefined` beside a bigint.
    if (holdsBigints(this.#table)) leaveIf(reader, reader.terms.make('isUndefined', [element as Term], at), at);
    return element;
  }

  override assign(key: Key, value: Value, at: Spot): void {
    this.world.memory.write(this.#table, this.#subscriptOf(key, at), asOperand(this.world.reader, value), at);
  }
}

/** Iterators and methods go by an array's real length, whatever its property says. */
export function hasOwnLength({ world, step }: LiveTypedArray): boolean {
  const { propertyOf } = world.setting.services;
  const isReal = (array: TypedArray): boolean => lengthOf(array) > 0 && propertyOf(array, 'length') === lengthOf(array);
  return world.entry.assume(`${step} has its length`, (values) => isReal(values[step] as TypedArray));
}

/** Undefined unless it is short, and has nothing but numbers. */
function copyOf(array: readonly unknown[]): TypedArray | undefined {
  if (array.length > MAX_PLAIN_TABLE) return undefined;
  const numbers = new Float64Array(array.length);
  let areIntegers = true;
  for (let i = 0; i < numbers.length; i++) {
    const value = Object.getOwnPropertyDescriptor(array, i)?.value;
    if (typeof value !== 'number') return undefined;
    numbers[i] = value;
    areIntegers &&= Object.is(value, value | 0);
  }
  return areIntegers ? new Int32Array(numbers) : numbers;
}

export class LiveArray extends LiveObject {
  #table: Table | undefined;

  override isSequence(): boolean {
    return this.hasMethod(Symbol.iterator, 'values');
  }

  protected override entryAt(key: Term, at: Spot): Value {
    const { world, step } = this;
    if (!world.expressions.of(key).loop) return super.entryAt(key, at);
    if (!this.#table) {
      const copy = world.entry.add(`copy of ${step}`, (values) => copyOf(values[step] as unknown[]));
      const className = world.entry.sortAt(copy, classNameOf);
      // Unrolling the loop may make the subscript a constant.
      if (!className)
        world.reader.terms.refuse(
          at,
          `it is a plain array with more than ${MAX_PLAIN_TABLE} entries, or with some that are no numbers`,
          key,
        );
      this.#table = new Table(copy, step, className === 'Int32Array' ? STORED.int32 : STORED.float64, 'plain');
      this.requireUnassigned(at);
    }
    return world.memory.read(this.#table, key, at);
  }
}
