// `typeof` in a marked loop. A term is taken for a number or a bigint, which can be proved only once the whole loop has been read.

import type { Spot, Term } from '../../formula/formula';
import { isTerm, type Value } from '../../formula/parse/values';
import type { Bigints } from './bigints';
import { type Expressions, isNumber } from './expressions';
import type { LiveObject } from './objects';
import { decline, quote } from './world';

const TYPES: Partial<Record<Value['kind'], string>> = {
  string: 'string',
  null: 'object',
  array: 'object',
  object: 'object',
  function: 'function',
};

export class Types {
  readonly #asked: [Term, Spot][] = [];

  constructor(
    readonly expressions: Expressions,
    readonly bigints: Bigints,
  ) {}

  of(value: Value, at: Spot): string {
    if (value.kind === 'live') return typeof this.expressions.entry.values[(value as LiveObject).step];
    if (!isTerm(value)) return TYPES[value.kind] ?? decline(`${quote(at)} is nothing that lanes can do`);
    if (value.kind === 'constant') return typeof value.value;
    if (value.kind === 'operation' && value.operator === 'undefined') return 'undefined';
    this.#asked.push([value, at]);
    return this.bigints.kindOf(value) === 'bigint' ? 'bigint' : 'number';
  }

  /** Once the loops are closed. */
  check(): void {
    for (const [term, at] of this.#asked)
      if (this.bigints.kindOf(term) === 'either' || !isNumber(this.expressions.of(term)))
        decline(`${quote(at)} may not have one type in all turns`);
  }
}
