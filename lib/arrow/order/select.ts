// Finds the rows that come first, without sorting the others.

import type { Vector } from 'apache-arrow';
import { isNaN as areNaN, compare } from '../../kernels/compare';
import { countTrue } from '../../kernels/count';
import { filter, nonzero } from '../../kernels/filter';
import { logicalNot } from '../../kernels/logic';
import { take } from '../../kernels/take';
import { topK } from '../../kernels/top-k';
import type { Bitmask, TypedArray } from '../../types';
import { bothValid, type Validity } from '../layout/bits';
import { takeRows } from '../rows';
import { joinArrays, planesOf, type Reader } from './columns';

export interface Key {
  readonly vector: Vector;
  readonly descends: boolean;
}

class Selection {
  /** The rows that are sure to be among the first. */
  readonly sure: Uint32Array[] = [];
  /** The rows that tie for the places that are left, in their order. Undefined stands for all. */
  tied: Uint32Array | undefined = undefined;

  constructor(public left: number) {}

  #rowsAt(places: Uint32Array): Uint32Array {
    return this.tied ? take(this.tied, places) : places;
  }

  #accept(places: Uint32Array): void {
    this.sure.push(this.#rowsAt(places));
    this.left -= places.length;
  }

  /**
   * `plane` has a value for each tied row. Gives a mask of those that still tie, or undefined if all places are taken. With
   * `isLast`, nothing but their order will tell ties apart.
   */
  narrow(plane: TypedArray, validity: Validity, descends: boolean, isLast: boolean): Bitmask | undefined {
    const { values, indices } = topK(plane, this.left, { mask: validity, smallest: !descends });
    const isShort = indices.length < this.left;
    if (isShort || isLast) {
      this.#accept(indices);
      return isShort ? (logicalNot(validity as Bitmask) as Bitmask) : undefined;
    }
    const worst = values[values.length - 1];
    const tiesIn = (array: TypedArray): Bitmask => (Number.isNaN(worst) ? areNaN(array) : compare(array, '==', worst));
    this.#accept(filter(indices, logicalNot(tiesIn(values))));
    return bothValid(tiesIn(plane), validity);
  }

  keep(ties: Bitmask): void {
    this.tied = this.#rowsAt(nonzero(ties));
  }
}

/**
 * The `limit` rows that come first by these keys, in the order of the source. There are more than that, and it is not 0.
 * `read` gives arrays with the order of the rows, where a later one counts for more.
 */
export function selectRows(fn: string, keys: readonly Key[], limit: number, read: Reader): Uint32Array {
  const selection = new Selection(limit);
  for (const [i, { vector, descends }] of keys.entries()) {
    if (selection.left === 0 || selection.tied?.length === selection.left) break;
    const column = planesOf(fn, selection.tied ? takeRows(fn, vector, selection.tied) : vector, read);
    let [planes, validity] = [[...column.planes], column.validity];
    for (let plane = planes.pop(); plane; plane = planes.pop()) {
      const { left } = selection;
      const ties = selection.narrow(plane, validity, descends, i + 1 === keys.length && planes.length === 0);
      if (!ties) break;
      selection.keep(ties);
      // Once the valid rows have run out, the nulls all tie.
      const areNull = validity && countTrue(validity) < left;
      [planes, validity] = [areNull ? [] : planes.map((each) => filter(each, ties)), undefined];
    }
  }
  const rest = selection.tied?.subarray(0, selection.left) ?? new Uint32Array(0);
  return (joinArrays([...selection.sure, rest]) as Uint32Array).sort();
}
