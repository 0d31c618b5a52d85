// Numbers that lie at any byte, as a `DataView` and a `Buffer` have them. Lanes put them together from a table of bytes.

import { STORED } from '../../elements/stored';
import type { Spot, Term } from '../../formula/formula';
import { asOperand } from '../../formula/parse/conditions';
import type { Value } from '../../formula/parse/values';
import { Table } from './tables';
import type { World } from './world';

export interface Field {
  readonly kind: 'Int' | 'Uint' | 'Float';
  readonly width: number;
  readonly isLittle: boolean;
}

type Apply = (operator: string, ...operands: (Value | number)[]) => Term;

export function applierAt({ reader: { terms } }: World, at: Spot): Apply {
  const asValue = (operand: Value | number): Value => (typeof operand === 'number' ? terms.constant(operand) : operand);
  return (operator, ...operands) => terms.operation(operator, operands.map(asValue), at);
}

export class Bytes {
  readonly #table: Table;

  /** `bytesOf` gives those of the object at `step`. */
  constructor(
    readonly world: World,
    step: number,
    bytesOf: (owner: unknown) => Uint8Array,
  ) {
    const bytes = world.entry.add(`bytes of ${step}`, (values) => bytesOf(values[step]));
    this.#table = new Table(bytes, step, STORED.uint8, 'view');
  }

  /** From the least significant byte to the most. A sum makes a number of a boolean, as a `DataView` does. */
  #placesOf({ width, isLittle }: Field, given: Value, at: Spot): Term[] {
    const [apply, offset] = [applierAt(this.world, at), this.world.reader.terms.termOf(given, at)];
    return Array.from({ length: width }, (_, i) => apply('+', offset, isLittle ? i : width - 1 - i));
  }

  write(field: Field, offset: Value, given: Value, at: Spot): void {
    const [{ reader, memory }, apply, { kind, width }] = [this.world, applierAt(this.world, at), field];
    const [places, value] = [this.#placesOf(field, offset, at), asOperand(reader, given)];
    const operators = kind !== 'Float' ? ['unary +'] : width === 4 ? ['bitsOfFloat32'] : ['lowBitsOf', 'highBitsOf'];
    const words = operators.map((operator) => apply(operator, apply('unary +', value)));
    for (const [i, place] of places.entries())
      memory.write(this.#table, place, apply('>>', words[i >> 2], 8 * (i % 4)), at);
  }

  read(field: Field, offset: Value, at: Spot): Term {
    const [{ memory }, apply, { kind, width }] = [this.world, applierAt(this.world, at), field];
    const places = this.#placesOf(field, offset, at);
    const bytes = places.map((place, i) => apply('<<', memory.read(this.#table, place, at), 8 * (i % 4)));
    const wordFrom = (first: number): Term =>
      bytes.slice(first, first + 4).reduce((word, next) => apply('|', word, next));
    if (kind === 'Float')
      return width === 4 ? apply('float32OfBits', wordFrom(0)) : apply('float64OfBits', wordFrom(0), wordFrom(4));
    const spare = 32 - 8 * width;
    if (kind === 'Int') return apply('>>', apply('<<', wordFrom(0), spare), spare);
    return width === 4 ? apply('>>>', wordFrom(0), 0) : apply('&', wordFrom(0), -1 >>> spare);
  }
}
