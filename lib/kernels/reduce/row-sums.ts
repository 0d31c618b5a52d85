// When a call is to add up a loop's turns along rows, as formula/row-sums.ts allows, and the adding itself.

import { allocate } from '../../elements/allocate';
import type { CompiledReduction } from '../../formula/compile';
import { type Input, isTable } from '../../formula/inputs';
import { SHORT_ROW } from '../../formula/nest';
import type { RowSums } from '../../formula/row-sums';
import { requestFor } from '../../reduce/request';
import type { TypedArray } from '../../types';
import { MAX_ITEMS } from '../vectorize/bound';
import { type Matrix, reduceAxis } from './axes';

/** On fewer addends, the second call costs more than the first gains. */
const LEAST_ADDENDS = 2048;
/** So many addends of 32 bits have an exact sum. */
const MOST_TURNS = 2 ** 20;
/** Allocating an array takes as long as summing 30,000 bytes, so a small one is kept. */
const MOST_KEPT_SUMS = 4096;

export const SUM = requestFor('sum', undefined, false);

export const isWorthSplitting = (items: number, turns: number): boolean =>
  turns >= SHORT_ROW && turns <= MOST_TURNS && items * turns >= LEAST_ADDENDS && items * turns <= MAX_ITEMS;

/** It spares compiling a program that is sure to be of no use. */
export const readsFloats = ({ addends }: RowSums, inputOf: (source: number) => Input | undefined): boolean =>
  addends.terms.some((term) => {
    const input = term.kind === 'input' && inputOf(term.source);
    return input && isTable(input) && input.type.kind === 'float';
  });

export const addsExactly = ({ isOfInt32s, nest }: CompiledReduction): boolean => isOfInt32s && !nest?.isFlat;

export class Summer {
  /** The sums of the last call, to be overwritten. */
  #spare: TypedArray | undefined;

  /** There are `count` sums, for all items. They are good until the next call that starts after `use` has returned. */
  withSums<T>(addends: Matrix, turns: number, count: number, use: (sums: TypedArray) => T): T {
    const sums = this.#spare?.length === count ? this.#spare : allocate('Float64Array', count);
    // A getter among the options may call the same kernel again.
    this.#spare = undefined;
    const result = use(reduceAxis(SUM, addends, turns, 1, sums));
    if (count <= MOST_KEPT_SUMS) this.#spare = sums;
    return result;
  }
}
