// A `DataView` of the running program, as a table of bytes. Its getters and setters put those together and take them apart.

import type { CallExpression } from 'acorn';
import { STORED } from '../../elements/stored';
import type { Term } from '../../formula/formula';
import { asOperand, conditionOf } from '../../formula/parse/conditions';
import type { Value } from '../../formula/parse/values';
import { getterOf } from './arrays';
import { LiveObject } from './objects';
import { Table } from './tables';
import { decline, quote, type World } from './world';

const ACCESSOR = /^(get|set)(Int|Uint|Float)(8|16|32|64)$/;

export const isAccessor = (name: string): boolean => ACCESSOR.test(name) && !name.endsWith('Float16');

const [getBuffer, getOffset, getLength] = ['buffer', 'byteOffset', 'byteLength'].map((key) =>
  getterOf<never>(DataView.prototype, key),
);

function bytesOf(view: unknown): Uint8Array {
  try {
    return new Uint8Array(getBuffer.call(view), getOffset.call(view), getLength.call(view));
  } catch {
    // Its buffer is gone, so every access is outside.
    return new Uint8Array(0);
  }
}

export class LiveView extends LiveObject {
  readonly #table: Table;

  constructor(world: World, step: number, name: string) {
    super(world, step, name);
    this.#table = new Table(
      world.entry.add(`bytes of ${step}`, (values) => bytesOf(values[step])),
      step,
      STORED.uint8,
      'view',
    );
  }

  /** Carries out one of the built-in getters and setters. */
  access(name: string, args: readonly Value[], at: CallExpression): Value {
    const { reader, memory } = this.world;
    const [{ terms }, [, verb, kind, bits]] = [reader, ACCESSOR.exec(name) as string[]];
    const argumentAt = (i: number): Value => args[i] ?? terms.undefined;
    const apply = (operator: string, ...operands: (Value | number)[]): Term =>
      terms.operation(
        operator,
        operands.map((each) => (typeof each === 'number' ? terms.constant(each) : each)),
        at,
      );
    const width = Number(bits) / 8;
    const isLittle = width === 1 || terms.truthOf(conditionOf(reader, argumentAt(verb === 'get' ? 1 : 2), at));
    if (isLittle === undefined) decline(`the byte order of ${quote(at)} is not the same in all turns`);
    const offset = terms.termOf(argumentAt(0), at);
    // From the least significant byte to the most. A sum would make a number of a boolean, as the accessors do.
    const places = Array.from({ length: width }, (_, i) => apply('+', offset, isLittle ? i : width - 1 - i));

    if (verb === 'set') {
      const value = asOperand(reader, argumentAt(1));
      const operators = kind !== 'Float' ? ['unary +'] : width === 4 ? ['bitsOfFloat32'] : ['lowBitsOf', 'highBitsOf'];
      const words = operators.map((operator) => apply(operator, apply('unary +', value)));
      for (const [i, place] of places.entries())
        memory.write(this.#table, place, apply('>>', words[i >> 2], 8 * (i % 4)), at);
      return terms.undefined;
    }
    const bytes = places.map((place, i) => apply('<<', memory.read(this.#table, place, at), 8 * (i % 4)));
    const wordFrom = (first: number): Term =>
      bytes.slice(first, first + 4).reduce((word, next) => apply('|', word, next));
    if (kind === 'Float')
      return width === 4 ? apply('float32OfBits', wordFrom(0)) : apply('float64OfBits', wordFrom(0), wordFrom(4));
    const spare = 32 - 8 * width;
    return kind === 'Uint' ? apply('>>>', wordFrom(0), 0) : apply('>>', apply('<<', wordFrom(0), spare), spare);
  }
}
