// A kernel's reductions: of all its items, along an axis, or by groups.

import { readArray } from '../../checks/arrays';
import { BYTE_MASK, type CheckedMask, readMask } from '../../checks/masks';
import { readFlag } from '../../checks/options';
import { STORED } from '../../elements/stored';
import { rangeError, wrongLength } from '../../errors';
import type { CompiledGrouping, CompiledReduction } from '../../formula/compile';
import { identityOf } from '../../formula/formula';
import { outsideOf } from '../../formula/given';
import type { Reducing } from '../../formula/lower/reductions';
import { BoundArgument, tablesAmong } from '../../launch/bound';
import { Cache } from '../../launch/cache';
import type { Variants } from '../../launch/variants';
import { type Job, jobOf } from '../../reduce/driver';
import { countKeys, type GroupJob, reduceGroups, requireCells, withRoomFor } from '../../reduce/groups';
import type { ReductionName } from '../../reduce/kinds';
import { countOf } from '../../reduce/masks';
import { type Request, readRequest, requestFor } from '../../reduce/request';
import type { Scalar, TypedArray } from '../../types';
import { modelOf, resultFor } from '../internal/results';
import { reduceAxis } from '../reduce/axes';
import { type AnyOptions, type Arrangement, readArrangement, readGroups, readMode } from '../reduce/options';
import { compileGrouper } from '../reduce/programs';
import { destinationFor, reduceFlat, typeOfResults } from '../reduce/results';
import { areWithin } from '../take';
import { Bits, inputsOf, readArguments, unwrap } from './arguments';
import { type Definition, definitionOf } from './definition';
import type { Parameter } from './parameters';
import { matrixOfFormula, reducerFor } from './programs';
import { Repeat } from './repeat';
import { bytesOf, readRows } from './rows';
import { markingStrays, strayError } from './strays';

const asValue = (mask: CheckedMask): unknown => (mask.offset === BYTE_MASK ? mask.bytes : new Bits(mask));

export class Reducers {
  readonly #reducers = new Cache<Variants<CompiledReduction>>();
  readonly #groupers = new Cache<Variants<CompiledGrouping>>();
  #last: Variants<CompiledReduction> | undefined;
  #repeat: Repeat<CompiledReduction> | undefined;
  #repeatedKey = -1;
  #strays: Reducers | undefined;

  constructor(readonly definition: Definition) {}

  reduce(name: ReductionName, args: readonly unknown[], options: AnyOptions): unknown {
    const { formula, parameters } = this.definition;
    const { mask, skipNaN, by, out } = options;
    const arrangement = readArrangement(name, options, formula.results.length);
    const request = readRequest(name, { mask, skipNaN });
    const { components, axis, groups } = arrangement;
    if (components === undefined && groups === undefined) return reduceFlat(request, this.#flatJob(request, args), out);
    const values = unwrap(name, parameters, args, outsideOf(formula));
    if (groups !== undefined) return this.reduceGroups(request, values, arrangement, by, out);
    const rows = readRows(name, parameters, values, components as number, true);
    const all = rows.hasOneForAll ? [...rows.values, rows.shape] : values;
    const matrix = matrixOfFormula(name, this.definition, this.#parametersFor(all), all, this.#reducers);
    return reduceAxis(request, matrix, components as number, axis, out);
  }

  #flatJob(request: Request, args: readonly unknown[]): Job {
    const repeat = request.key === this.#repeatedKey ? this.#repeat : undefined;
    const repeated = repeat?.arraysOf(args);
    if (repeat && repeated)
      return jobOf(
        request,
        repeat.variants.program(),
        repeat.items,
        repeat.inputsAmong(repeated),
        repeat.tablesAmong(repeated),
      );

    const { formula, parameters } = this.definition;
    const values = unwrap(request.name, parameters, args, outsideOf(formula));
    const { items, columns, programs } = readArguments(request.name, parameters, values, this.#reducers);
    const variants = reducerFor(this.definition, request, parameters, programs);
    const program = variants.programFor(values);
    if (variants === this.#last && variants !== this.#repeat?.variants) {
      this.#repeat = Repeat.of(parameters, variants, values);
      this.#repeatedKey = request.key;
    }
    this.#last = variants;
    return jobOf(request, program, items, columns, tablesAmong(values));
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
    let values = [...given, keys.array, groups, ...(mask ? [asValue(mask)] : [])];
    if (components !== undefined) {
      const { rows, values: own, shape } = readRows(name, parameters, given, components);
      for (const each of mask ? [keys, mask] : [keys])
        if (each.length !== rows) throw wrongLength(name, each.name, each.length, `there are ${rows} rows`);
      const along = { axis: 0, components: 1, isMask: false } as const;
      values = [
        ...own,
        shape,
        BoundArgument.table(keys, along),
        groups,
        ...(mask ? [BoundArgument.table(bytesOf(name, mask), along)] : []),
      ];
    }
    const reducing = { ending: kind.ending, skipsNaN, counts: kind.divides };
    const job = {
      ...this.#groupJob(name, values, mask !== undefined, request.key, reducing),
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
      identityFor(1).#requireKeys(name, request, [keys.array], groups, 'by');
    reduceGroups(job, kind, skipsNaN, results, type);
    return finish();
  }

  /** `name` is that of the one argument, if the formula gives that as it is. */
  bincount(
    args: readonly unknown[],
    { groups: given, mask, skipNaN, mode, out }: AnyOptions,
    name?: string,
  ): Uint32Array {
    const fn = 'bincount';
    const { formula, parameters } = this.definition;
    const [groups, skipsStrays, skipsNaN] = [
      readGroups(fn, given),
      readMode(fn, mode),
      readFlag(fn, 'skipNaN', skipNaN),
    ];
    requireCells(fn, groups, 1);
    const masks = mask === undefined ? [] : [readMask(fn, 'mask', mask)];
    const values = [...unwrap(fn, parameters, args, outsideOf(formula)), ...masks.map(asValue)];
    const job = {
      ...this.#groupJob(fn, values, masks.length > 0, -1 - masks.length),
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
      this.#requireKeys(fn, { mask: masks[0], skipsNaN }, args, groups, name);
    });
    return counts;
  }

  /** Throws if one of the formula's results is a stray. This takes a pass of its own, so it is for when one is likely. */
  #requireKeys(
    fn: string,
    { mask, skipsNaN }: Pick<Request, 'mask' | 'skipsNaN'>,
    args: readonly unknown[],
    groups: number,
    name?: string,
  ): void {
    const { parameters, results } = this.definition.formula;
    const listed = (outcome: unknown): Scalar[] =>
      results.length === 1 ? [outcome as Scalar] : [...(outcome as TypedArray)];
    this.#strays ??= new Reducers(markingStrays(this.definition));
    const search = requestFor('argmax', mask, true);
    const job = this.#strays.#flatJob(search, [...args.slice(0, parameters), groups, skipsNaN]);
    const positions = listed(reduceFlat(search, job)) as number[];
    const position = Math.min(...positions.filter((each) => each >= 0));
    if (position === Infinity) return;

    const bytes = new Uint8Array(Math.ceil(job.length / 8));
    bytes[Math.floor(position / 8)] = 1 << (position % 8);
    const ofItem = requestFor('max', { name: 'mask', bytes, offset: 0, length: job.length }, false);
    const result = positions.indexOf(position);
    const key = listed(reduceFlat(ofItem, this.#flatJob(ofItem, args)))[result];
    const ofFormula = `${results.length > 1 ? `result ${result}` : 'the result'} of item ${position}`;
    throw strayError(fn, name ? `${name}[${position}]` : ofFormula, key, groups);
  }

  /** The formula's parameters, and one for each value that follows theirs. A message can name only keys or a mask. */
  #parametersFor(values: readonly unknown[], isMasked = false): readonly Parameter[] {
    const { parameters } = this.definition;
    if (values.length === parameters.length) return parameters;
    const nameAt = (i: number): string => (isMasked && i === values.length - 1 ? 'mask' : 'by');
    return values.map((_, i) => parameters[i] ?? { name: nameAt(i), parameter: i, keys: [], size: 1 });
  }

  #groupJob(
    fn: string,
    values: readonly unknown[],
    isMasked: boolean,
    key: number,
    reducing?: Reducing,
  ): Pick<GroupJob, 'fn' | 'program' | 'tables' | 'chunks'> {
    const parameters = this.#parametersFor(values, isMasked);
    const { items, columns, programs } = readArguments(fn, parameters, values, this.#groupers);
    const variants =
      programs.get(key) ??
      programs.add(key, compileGrouper(this.definition, inputsOf(parameters, programs.kinds), isMasked, reducing));
    return {
      fn,
      program: variants.programFor(values),
      tables: tablesAmong(values),
      chunks: [{ items, read: () => columns }],
    };
  }
}

const identities: Reducers[] = [];

/** The reductions of the formula that returns an item's components as they are. */
export const identityFor = (components: number): Reducers =>
  (identities[components] ??= new Reducers(definitionOf(identityOf(components), components)));
