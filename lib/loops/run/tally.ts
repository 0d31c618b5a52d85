// Brings the totals up to date with a chunk's turns: by a reduction where that is exact, and else from a column.

import type { Columns } from '../../../binding';
import { STORED } from '../../elements/stored';
import type { Nested } from '../../formula/compile';
import type { Variants } from '../../launch/variants';
import { chunkOf, flatJob, reduce } from '../../reduce/driver';
import type { ReductionName } from '../../reduce/kinds';
import { requestFor } from '../../reduce/request';
import { sizeOf } from '../../strided/view';
import type { Choice, Fold, Running } from '../plan/totals';
import { isNumber } from '../read/expressions';
import type { Chunk } from './chunk';
import { beats, fold, isExactSum, isOfBits, winnerAmong } from './folding';
import { valuesIn } from './one-turn';
import type { Total } from './passes';

/** The values of the totals. */
export type State = Map<Running, unknown>;

/** By a fold's operator: the reduction that gives it, and how that joins its first value. */
const REDUCTIONS: Partial<Record<Fold['operator'], { name: ReductionName; join(a: number, b: number): number }>> = {
  '+': { name: 'sum', join: (a, b) => a + b },
  'Math.max': { name: 'max', join: (a, b) => Math.max(a, b) },
  'Math.min': { name: 'min', join: (a, b) => Math.min(a, b) },
};

export class Tally {
  constructor(
    readonly chunk: Chunk,
    readonly state: State,
  ) {}

  /** Gives the totals that are left for columns. */
  reduceSome(): Total[] {
    const { folds, choices, inner } = this.chunk.passes.plan;
    const { manner, items } = this.chunk.passes.layout;
    // A total has a program to itself only if no other work would be done twice.
    const isAlone = manner !== 'scattered' && items.length === 0;
    const mayReduce = isAlone && (inner.length === 0 || (folds.length === 1 && choices.length === 0));
    const totals: Total[] = [];
    for (const total of folds) if (!mayReduce || !this.#reduceFold(total)) totals.push(total);
    for (const total of choices) if (!mayReduce || !this.#reduceChoice(total)) totals.push(total);
    return totals;
  }

  /** `column` is the `output` of the program that `variants` has chosen, for the chunk's items from `first` on. */
  fold(total: Total, column: Uint8Array, first: number, variants: Variants<Nested>, output: number): void {
    const { state } = this;
    const { buffer, byteOffset, length } = column;
    if ('key' in total) {
      const keys = new Float64Array(buffer, byteOffset, length / 8);
      const winner = winnerAmong(total, total.leader ? Number(state.get(total.leader[0])) : -1, keys);
      if (winner >= 0) this.#choose(total, first + winner, keys[winner]);
      return;
    }
    const operands = isOfBits(total)
      ? new Int32Array(buffer, byteOffset, length / 4)
      : new Float64Array(buffer, byteOffset, length / 8);
    const bound = Math.max(
      variants.chosen.wholeBounds[output],
      variants.box ? variants.checked().wholeBounds[output] : 0,
    );
    const takesAnyOrder = total.operator === '+' && this.#takesAnyOrder(total, bound);
    state.set(total.track, fold(total, state.get(total.track) as number, operands, takesAnyOrder));
  }

  #takesAnyOrder({ wrapper, operands, track }: Fold, bound: number): boolean {
    const { passes, items } = this.chunk;
    if (!wrapper && passes.plan.isApproximate) return true;
    return wrapper?.isModular !== false && isExactSum(this.state.get(track) as number, bound, items * operands.length);
  }

  /** `accepts` may refuse the program once it is known. */
  #reduction(total: Total, name: ReductionName, accepts?: (program: Nested) => boolean): Float64Array | undefined {
    const { chunk } = this;
    const { program, results } = chunk.passes.reduction(total, name);
    const tables: Columns = [];
    const { chosen } = chunk.prepare(program, tables);
    if (accepts?.(chosen) === false) return undefined;
    reduce(
      flatJob(requestFor(name, undefined, false), chosen, [chunkOf(chunk.items, [])], tables),
      results,
      STORED.float64,
    );
    return results;
  }

  /** These two are false if no reduction gives the total. */
  #reduceFold(total: Fold): boolean {
    const { operator, operands, wrapper, track } = total;
    const { areInexact } = this.chunk.passes;
    const reduction = REDUCTIONS[operator];
    if (!reduction || areInexact.has(total)) return false;
    const results = this.#reduction(total, reduction.name, ({ wholeBounds }) => {
      const bound = Math.max(...wholeBounds.slice(0, operands.length));
      if (operator !== '+' || this.#takesAnyOrder(total, bound)) return true;
      if (bound === Infinity || wrapper?.isModular === false) areInexact.add(total);
      return false;
    });
    if (!results || (wrapper && results.some(Number.isNaN))) return false;
    const joined = results.reduce((a, b) => reduction.join(a, b), this.state.get(track) as number);
    this.state.set(track, wrapper ? wrapper.apply(joined) : joined);
    return true;
  }

  #reduceChoice(choice: Choice): boolean {
    const { sign, takesTies, isNegated, leader, values } = choice;
    if (takesTies || isNegated) return false;
    const best = leader && Number(this.state.get(leader[0]));
    if (leader && values.length === 0 && (isNumber(leader[1]) || leader[1].operator === 'read')) {
      const [extreme] = this.#reduction(choice, sign > 0 ? 'max' : 'min') as Float64Array;
      const wins = beats(choice, extreme, best as number);
      if (wins && extreme !== 0) this.state.set(leader[0], extreme);
      // The first of two zeros stays, and only its position tells which that is.
      if (!wins || extreme !== 0) return true;
    }
    const [position] = this.#reduction(choice, sign > 0 ? 'argmax' : 'argmin') as Float64Array;
    if (
      position < this.chunk.items &&
      (!leader || beats(choice, Number(this.#valuesAt(position)(leader[1])), best as number))
    )
      this.#choose(choice, position, undefined);
    return true;
  }

  #valuesAt(position: number): ReturnType<typeof valuesIn> {
    const { sizes, first, passes } = this.chunk;
    const turns = sizes.map((size, axis) => Math.floor(position / sizeOf(sizes.slice(axis + 1))) % size);
    return valuesIn(passes.plan, turns.with(0, turns[0] + first));
  }

  #choose({ leader, values }: Choice, position: number, key: number | undefined): void {
    const valueIn = this.#valuesAt(position);
    for (const [track, value] of leader ? [leader, ...values] : values)
      this.state.set(track, key !== undefined && value === leader?.[1] && isNumber(value) ? key : valueIn(value));
  }
}
