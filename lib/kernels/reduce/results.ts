// The array that a reduction to more than one result gives.

import type { Columns } from '../../../binding';
import { type CheckedArray, readArray } from '../../checks/arrays';
import { allocate } from '../../elements/allocate';
import { STORED, type Stored } from '../../elements/stored';
import { wrongKind, wrongLength } from '../../errors';
import type { CompiledReduction } from '../../formula/compile';
import { type Job, jobOf, reduce, reduceFew, reduceToOne } from '../../reduce/driver';
import { PASSING_DOUBLES } from '../../reduce/exact';
import type { Kind } from '../../reduce/kinds';
import type { Request } from '../../reduce/request';
import type { Scalar, TypedArray } from '../../types';
import { modelOf, resultFor } from '../internal/results';

type Contents = Pick<CompiledReduction, 'contents' | 'wide'>;

/** Among several results or groups. */
export const typeOfResults = ({ gives }: Kind, { wide }: Contents): Stored =>
  gives === 'value' && wide ? STORED[wide] : STORED.float64;

export interface Destination {
  /** What the driver fills, and its type. */
  readonly values: TypedArray;
  readonly type: Stored;
  /** Gives the call's result, once the values are there. */
  finish(): TypedArray;
}

function readTotalsOut(
  { name, kind }: Request,
  { contents, wide }: Contents,
  out: unknown,
  length: number,
): CheckedArray {
  const data = readArray(name, 'out', out);
  const exact = wide && !kind.divides && !contents.includes('floats') ? STORED[wide] : undefined;
  if (data.type.kind !== 'float' && data.className !== exact?.className)
    throw wrongKind(
      name,
      'out',
      `a Float64Array or another float array${exact ? `, or a ${exact.className}` : ''}`,
      out,
    );
  if (data.length !== length) throw wrongLength(name, 'out', data.length, `the result has ${length}`);
  return data;
}

/** A new result is like `model`. If the driver `mayFail` after writing, it gets an array of its own. */
export function destinationFor(
  request: Request,
  program: Contents,
  model: CheckedArray,
  out: unknown,
  length: number,
  mayFail = false,
): Destination {
  const totals =
    out !== undefined && request.kind.gives === 'number' ? readTotalsOut(request, program, out, length) : undefined;
  const result = totals?.array ?? resultFor(request.name, out, model, length);
  const isNarrow = totals !== undefined && totals.type.width < 8;
  const values = isNarrow || (mayFail && out !== undefined) ? allocate(model.className, length) : result;
  const finish = (): TypedArray => {
    if (values !== result) result.set(values as never);
    return result;
  };
  const isPassing = isNarrow && !request.kind.divides;
  return {
    values,
    type: isPassing ? PASSING_DOUBLES : STORED[(totals && !isNarrow ? totals : model).type.name],
    finish,
  };
}

/** A scalar for a formula with one result, and else an entry for each. */
export function reduceFlat(request: Request, job: Job, out?: unknown): Scalar | undefined | TypedArray {
  const { kind, program } = job;
  if (program.contents.length === 1) return reduceToOne(job);
  const { values, type, finish } = destinationFor(
    request,
    program,
    modelOf(typeOfResults(kind, program)),
    out,
    program.contents.length,
  );
  reduce(job, values, type);
  return finish();
}

/** The same for items that lie in one chunk. `columns` has so many inputs, and then the tables, which this may take out. */
export function reduceColumns(
  request: Request,
  program: CompiledReduction,
  items: number,
  inputs: number,
  columns: Columns,
  out?: unknown,
): Scalar | undefined | TypedArray {
  const ofFew = reduceFew(request, program, items, columns);
  if (ofFew !== undefined) return ofFew;
  const tables = columns.splice(2 * inputs);
  return reduceFlat(request, jobOf(request, program, items, columns, tables), out);
}
