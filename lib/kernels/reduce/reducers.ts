// A kernel's reductions: of all its items, along an axis, or by groups.

import { readArray } from '../../checks/arrays';
import { BYTE_MASK, type CheckedMask, readMask } from '../../checks/masks';
import { readFlag } from '../../checks/options';
import { readValues, type Values } from '../../checks/stored';
import { STORED } from '../../elements/stored';
import { rangeError, wrongLength } from '../../errors';
import type { CompiledGrouping, CompiledReduction } from '../../formula/compile';
import { SHORT_ROW } from '../../formula/nest';
import { addon } from '../../host/addon';
import { BoundArgument } from '../../launch/bound';
import { Programs } from '../../launch/programs';
import type { Variants } from '../../launch/variants';
import { type Job, jobOf } from '../../reduce/driver';
import { countKeys, type GroupJob, reduceGroups, requireCells, withRoomFor } from '../../reduce/groups';
import type { ReductionName } from '../../reduce/kinds';
import { countOf } from '../../reduce/masks';
import { type Request, readRequest, requestFor } from '../../reduce/request';
import type { Scalar, TypedArray } from '../../types';
import { modelOf, resultFor } from '../internal/results';
import { areWithin } from '../take';
import { Bits, type Operands, readOperands, unwrap } from '../vectorize/arguments';
import type { Definition } from '../vectorize/definition';
import type { Outside } from '../vectorize/readings';
import { Repeat } from '../vectorize/repeat';
import { matrixOfFormula, reduceAxis } from './axes';
import { identityFor } from './identity';
import { type AnyOptions, type Arrangement, readArrangement, readGroups, readMode } from './options';
import { destinationFor, reduceColumns, reduceFlat, typeOfResults } from './results';
import { bytesOf, readRows } from './rows';
import { markingStrays, strayError } from './strays';

const asValue = (mask: CheckedMask): unknown => (mask.offset === BYTE_MASK ? mask.bytes : new Bits(mask));

function groupJobOf(
  { fn, items, columns, tables, values }: Operands,
  variants: Variants<CompiledGrouping>,
): Pick<GroupJob, 'fn' | 'program' | 'tables' | 'chunks'> {
  return { fn, program: variants.programFor(values), tables, chunks: [{ items, read: () => columns }] };
}

export class Reducers {
  #last: Variants<CompiledReduction> | undefined;
  #repeat: Repeat<CompiledReduction> | undefined;
  #repeatedKey = -1;
  #strays: Reducers | undefined;
  /** Whether the last sum along rows had code for those. Short rows then cost little, and the next call is likely the same. */
  #addsUpRows = false;

  constructor(
    readonly definition: Definition,
    readonly programs = new Programs(definition),
  ) {}

  reduce(name: ReductionName, args: readonly unknown[], outside: Outside | undefined, options: AnyOptions): unknown {
    const { formula, parameters } = this.definition;
    const { mask, skipNaN, by, out } = options;
    const arrangement = readArrangement(name, options, formula.results.length);
    const request = readRequest(name, { mask, skipNaN });
    const { components, axis, groups } = arrangement;
    if (components === undefined && groups === undefined) return this.#reduceAll(request, args, outside, out);
    const values = unwrap(name, parameters, args, outside);
    if (groups !== undefined) return this.reduceGroups(request, values, arrangement, by, out);
    return this.reduceAxis(request, values, components as number, axis, out);
  }

  /** Without `items`, the first array says how many there are. */
  reduceAxis(
    request: Request,
    values: readonly unknown[],
    components: number,
    axis: number,
    out?: unknown,
    items?: number,
  ): TypedArray {
    const { name } = request;
    const rows = readRows(
      name,
      this.definition.parameters,
      values,
      components,
      !(axis === 1 && this.#addsUpRows),
      items,
    );
    const operands = this.#operandsOf(name, rows.values);
    if (rows.hasOneForAll) operands.add({ name: 'the matrix' }, rows.shape, 'matrix');
    const matrix = matrixOfFormula(operands);
    const result = reduceAxis(request, matrix, components, axis, out);
    if (axis === 1 && rows.hasOneForAll)
      this.#addsUpRows = components >= SHORT_ROW && matrix.programFor(request).addsUpRows && addon.generates() === 1;
    return result;
  }

  #operandsOf(fn: string, values: readonly unknown[]): Operands {
    return readOperands(fn, this.definition.parameters, values, this.programs);
  }

  #reduceAll(request: Request, args: readonly unknown[], outside: Outside | undefined, out: unknown): unknown {
    const repeat = request.key === this.#repeatedKey ? this.#repeat : undefined;
    const columns = repeat?.columnsOf(args, outside);
    if (!repeat || !columns) return reduceFlat(request, this.#flatJob(request, args, outside), out);
    return reduceColumns(request, repeat.variants.program(), repeat.items, repeat.inputs, columns, out);
  }

  /** With every check. */
  #flatJob(request: Request, args: readonly unknown[], outside: Outside | undefined): Job {
    const { parameters } = this.definition;
    const operands = this.#operandsOf(request.name, unwrap(request.name, parameters, args, outside)).requireItems();
    const variants = operands.programs.reducing(request);
    if (variants === this.#last && variants !== this.#repeat?.variants) {
      this.#repeat = Repeat.of(parameters, variants, operands.values, 0);
      this.#repeatedKey = request.key;
    }
    this.#last = variants;
    return jobOf(request, variants.programFor(operands.values), operands.items, operands.columns, operands.tables);
  }

  /** `hasRows` says that the formula's results are the components of a row. */
  reduceGroups(
    request: Request,
    given: readonly unknown[],
    { components, groups = 0, skipsStrays }: Arrangement,
    by: unknown,
    out: unknown,
    hasRows = false,
  ): TypedArray {
    const { name, kind, mask, skipsNaN } = request;
    const { formula, parameters } = this.definition;
    const [keys, columns] = [readArray(name, 'by', by), components ?? 1];
    requireCells(name, groups, columns * formula.results.length);
    const matrix = components === undefined ? undefined : readRows(name, parameters, given, components);
    const operands = this.#operandsOf(name, matrix?.values ?? given);
    const perRow = (array: Values): BoundArgument =>
      BoundArgument.table(array, { axis: 0, components: 1, isMask: false });
    if (matrix) {
      for (const each of mask ? [keys, mask] : [keys])
        if (each.length !== matrix.rows)
          throw wrongLength(name, each.name, each.length, `there are ${matrix.rows} rows`);
      operands.add({ name: 'the matrix' }, matrix.shape, 'matrix');
    }
    operands
      .add(keys, matrix ? perRow(readValues(name, 'by', by)) : keys.array, 'keys')
      .add({ name: 'groups' }, groups, 'groups');
    if (mask) operands.add(mask, matrix ? perRow(bytesOf(name, mask)) : asValue(mask), 'mask');
    const job = {
      ...groupJobOf(operands, operands.programs.grouping(request, kind.divides)),
      groups,
      columns,
      hasRows: hasRows || columns > 1,
    };
    const { program } = job;
    const [model, length] = [modelOf(typeOfResults(kind, program)), groups * columns * program.contents.length];
    const destination = () => destinationFor(request, program, model, out, length);
    const {
      values: results,
      type,
      finish,
    } = out === undefined ? withRoomFor(name, groups, destination) : destination();
    if (!skipsStrays && (keys.type.kind === 'float' || !areWithin(keys, groups)))
      reducersOfItems(1).#requireKeys(name, request, [keys.array], undefined, groups, 'by');
    reduceGroups(job, kind, skipsNaN, results, type);
    return finish();
  }

  /** `name` is that of the one argument, if the formula gives that as it is. */
  bincount(
    args: readonly unknown[],
    outside: Outside | undefined,
    { groups: given, mask, skipNaN, mode, out }: AnyOptions,
    name?: string,
  ): Uint32Array {
    const fn = 'bincount';
    const { parameters } = this.definition;
    const [groups, skipsStrays, skipsNaN] = [
      readGroups(fn, given),
      readMode(fn, mode),
      readFlag(fn, 'skipNaN', skipNaN),
    ];
    requireCells(fn, groups, 1);
    const masks = mask === undefined ? [] : [readMask(fn, 'mask', mask)];
    const operands = this.#operandsOf(fn, unwrap(fn, parameters, args, outside));
    if (masks[0]) operands.add(masks[0], asValue(masks[0]), 'mask');
    const job = {
      ...groupJobOf(operands.requireItems(), operands.programs.counting()),
      groups,
      columns: 1,
      hasRows: false,
    };
    const total = job.chunks[0].items * job.program.keys;
    if (total >= 2 ** 32) throw rangeError(fn, `there are ${total} values, but a Uint32Array counts under 2 ** 32`);
    const destination = () => resultFor(fn, out, modelOf(STORED.uint32), groups) as Uint32Array;
    const counts = out === undefined ? withRoomFor(fn, groups, destination) : destination();
    countKeys(job, counts, (uncounted) => {
      if (skipsStrays || uncounted === (masks[0] ? total - countOf(masks[0]) * job.program.keys : 0)) return;
      this.#requireKeys(fn, { mask: masks[0], skipsNaN }, args, outside, groups, name);
    });
    return counts;
  }

  /** Throws if one of the formula's results is a stray. This takes a pass of its own, so it is for when one is likely. */
  #requireKeys(
    fn: string,
    { mask, skipsNaN }: Pick<Request, 'mask' | 'skipsNaN'>,
    args: readonly unknown[],
    outside: Outside | undefined,
    groups: number,
    name?: string,
  ): void {
    const { parameters, results } = this.definition.formula;
    const listed = (outcome: unknown): Scalar[] =>
      results.length === 1 ? [outcome as Scalar] : [...(outcome as TypedArray)];
    this.#strays ??= new Reducers(markingStrays(this.definition));
    const search = requestFor('argmax', mask, true);
    const job = this.#strays.#flatJob(search, [...args.slice(0, parameters), groups, skipsNaN], outside);
    const positions = listed(reduceFlat(search, job)) as number[];
    const position = Math.min(...positions.filter((each) => each >= 0));
    if (position === Infinity) return;

    const bytes = new Uint8Array(Math.ceil(job.length / 8));
    bytes[Math.floor(position / 8)] = 1 << (position % 8);
    const ofItem = requestFor('max', { name: 'mask', bytes, offset: 0, length: job.length }, false);
    const result = positions.indexOf(position);
    const key = listed(reduceFlat(ofItem, this.#flatJob(ofItem, args, outside)))[result];
    const ofFormula = `${results.length > 1 ? `result ${result}` : 'the result'} of item ${position}`;
    throw strayError(fn, name ? `${name}[${position}]` : ofFormula, key, groups);
  }
}

const PLAIN: Reducers[] = [];

/** The reductions of an array's own elements, so many to an item. */
export function reducersOfItems(components: number): Reducers {
  const { definition, programs } = identityFor(components);
  PLAIN[components] ??= new Reducers(definition, programs);
  return PLAIN[components];
}
