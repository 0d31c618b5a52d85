// A formula's values, reduced to one.

import type { Columns } from '../../../binding';
import { BYTE_MASK, type CheckedMask, readMask } from '../../checks/masks';
import { readFlag } from '../../checks/options';
import { STORED } from '../../elements/stored';
import { wrongLength } from '../../errors';
import type { CompiledReduction } from '../../formula/compile';
import { RUN_ITEMS } from '../../formula/formula';
import type { Input } from '../../formula/lower/loads';
import type { Reducing, ReductionName } from '../../formula/lower/reductions';
import type { ReduceOptions, Scalar } from '../../types';
import { countOf, firstOf } from '../count';
import { Partials } from './partials';

export const REDUCTIONS: readonly ReductionName[] = ['sum', 'mean', 'min', 'max', 'argmin', 'argmax'];
export const REDUCE_OPTIONS = ['mask', 'skipNaN'];

/** A stride of the widest tier. It sets the order of a sum, so it is the same for all. */
export const PERIOD = 128;
const FLAT = { items: RUN_ITEMS, period: PERIOD, components: 1 };

/** A reduction with its options read. */
export interface Request extends Reducing {
  readonly mask: CheckedMask | undefined;
  /** What a program for it also reads. */
  readonly inputs: readonly Input[];
  /** Tells it from others in a cache. */
  readonly key: number;
}

/** For no mask, one of bytes and one of bits. */
const MASK_INPUTS: Input[][] = [[], [{ type: STORED.uint8, components: 1 }], ['bits']];

export function requestFor(name: ReductionName, mask: CheckedMask | undefined, skipsNaN: boolean): Request {
  const form = mask ? (mask.offset === BYTE_MASK ? 1 : 2) : 0;
  const key = REDUCTIONS.indexOf(name) | (form << 3) | (Number(skipsNaN) << 5);
  return { name, mask, isMasked: mask !== undefined, skipsNaN, inputs: MASK_INPUTS[form], key };
}

export function readRequest(name: ReductionName, { mask, skipNaN }: ReduceOptions): Request {
  return requestFor(
    name,
    mask === undefined ? undefined : readMask(name, 'mask', mask),
    readFlag(name, 'skipNaN', skipNaN),
  );
}

export function requireEntryPerItem({ name, mask }: Request, items: number): void {
  if (mask && mask.length !== items) throw wrongLength(name, 'mask', mask.length, `there are ${items} items`);
}

const layoutOf = ({ offset }: CheckedMask): number => (offset === BYTE_MASK ? 1 : -offset);

/** The mask's column is added to `inputs`. */
export function reduceToOne(
  program: CompiledReduction,
  request: Request,
  items: number,
  inputs: Columns,
): Scalar | undefined {
  const { name, mask } = request;
  requireEntryPerItem(request, items);
  const partials = new Partials(program, FLAT, items, true);
  if (mask) inputs.push(mask.bytes, layoutOf(mask));
  partials.fill(0, items, inputs);
  const selected = mask && name !== 'sum' ? countOf(mask) : items;
  const result = partials.result(0, Math.ceil(items / RUN_ITEMS), 0, selected, () => (mask ? firstOf(mask, 1) : 0));
  return program.isPositional ? (result ?? -1) : result;
}

/** Some consecutive items of a reduction, such as a batch of a table or a tile of a view. */
export interface Stretch {
  readonly items: number;
  /** Is called once, and may reuse the memory of the stretch before. Either all have a mask, or none. */
  read(): { readonly inputs: Columns; readonly mask: CheckedMask | undefined };
}

/** As `reduceToOne`, but undefined for a position among no entries. Each stretch starts a run of its own. */
export function reduceStretches(
  program: CompiledReduction,
  stretches: readonly Stretch[],
): { result: Scalar | undefined; entries: number } {
  const spanOf = ({ items }: Stretch): number => RUN_ITEMS * Math.ceil(items / RUN_ITEMS);
  const span = stretches.reduce((sum, stretch) => sum + spanOf(stretch), 0);
  const partials = new Partials(program, FLAT, span, true);
  let [start, selected, firstEntry] = [0, 0, 0];
  for (const stretch of stretches) {
    const { inputs, mask } = stretch.read();
    partials.fill(start, stretch.items, mask ? [...inputs, mask.bytes, layoutOf(mask)] : inputs);
    if (selected === 0 && program.isPositional) firstEntry = start + (mask ? firstOf(mask, 1) : 0);
    selected += mask ? countOf(mask) : stretch.items;
    start += spanOf(stretch);
  }

  const entries = partials.entries(0, span / RUN_ITEMS, 0, selected);
  const result = partials.result(0, span / RUN_ITEMS, 0, selected, () => firstEntry);
  if (!program.isPositional || result === undefined) return { result, entries };
  let [within, before] = [result as number, 0];
  for (let i = 0; within >= stretches[i].items; i++) {
    within -= spanOf(stretches[i]);
    before += stretches[i].items;
  }
  return { result: before + within, entries };
}
