// A reduction along axis 1: the formula takes the items of lists one by one, and gives a result for each row.

import type { Data, DataType, FixedSizeList, Vector } from 'apache-arrow';
import { readValues } from '../../checks/stored';
import { STORED } from '../../elements/stored';
import { classNameOf, viewAs } from '../../elements/types';
import { rangeError, typeError } from '../../errors';
import { loopsAmong } from '../../formula/formula';
import { isArray } from '../../formula/inputs';
import { convert } from '../../kernels/convert';
import { countTrue } from '../../kernels/count';
import { nonzero } from '../../kernels/filter';
import { takeBits } from '../../kernels/internal/columnar';
import { logicalNot } from '../../kernels/logic';
import { Reducers } from '../../kernels/reduce/reducers';
import { indexed } from '../../kernels/vectorize/indexed';
import type { Parameter } from '../../kernels/vectorize/parameters';
import type { TextKernel } from '../../kernels/vectorize/types';
import { KINDS, type ReductionName } from '../../reduce/kinds';
import { requestFor } from '../../reduce/request';
import type { Bitmask } from '../../types';
import { bothValid, constantBits, type Validity } from '../layout/bits';
import { build, buildBools, nulls, vectorOf } from '../layout/build';
import { truthOf, validityOf, valuesOf } from '../layout/chunks';
import { unpadded } from '../layout/gather';
import { arrow, type Library, libraryOf } from '../layout/library';
import { valueTypeOf } from '../layout/types';
import { isNull, not } from '../logic';
import { takeRows } from '../rows';
import { batchesOf, decoded, isVector, readCondition, requireSameLengths, vectorOrEmpty } from '../vectors';
import type { Planner } from './batches';
import type { Reading } from './columns';
import { reduceByGroups } from './groups';
import { type CheckedArgument, operandOf } from './operands';
import type { Part, Plan } from './plan';
import { arrowTypeOf, classOf, listOf } from './results';

/** Where each item needs its own row's number, so many are taken at a time. */
const SLICE_ITEMS = 2 ** 20;

const isList = (value: unknown): value is Vector =>
  isVector(value) && arrow.DataType.isFixedSizeList(valueTypeOf(value.type));

/** The flat reductions of each plan's values. */
const REDUCERS = new WeakMap<Part, Reducers>();
let numbering: TextKernel<Uint32Array> | undefined;

/** For each item of so many rows: the number of its row, and its place in that. */
function placesOf(rows: number, size: number): Uint32Array[] {
  numbering ??= indexed('([row, place]) => [row, place]', { type: 'uint32', planar: true });
  const out = [0, 1].map(() => new Uint32Array(rows * size));
  numbering([rows, size], { out });
  return out;
}

/** A chunk of each vector for the same rows, and those of them that are neither null in some list nor masked out. */
interface Rows {
  readonly count: number;
  readonly chunks: ReadonlyMap<unknown, Data>;
  readonly counted: Validity;
}

function itemsOf(list: Data): Data {
  const [items, length] = [unpadded(list.children[0]), list.length * list.stride];
  return items.length === length ? items : items.slice(0, length);
}

class AxisJob {
  readonly #library: Library;
  readonly #size: number;
  /** With a vector of one row for each typed array. */
  readonly #operands: readonly CheckedArgument[];
  /** By operand, whether it is one row that serves all. */
  readonly #servesAll: readonly boolean[];

  constructor(
    readonly name: ReductionName,
    readonly planner: Planner,
    operands: readonly CheckedArgument[],
    readonly reading: Reading,
    readonly skipsNaN: boolean,
  ) {
    const first = operands.find(({ value }) => isList(value));
    if (!first) throw typeError(name, 'axis 1 goes along the rows of a FixedSizeList, but no argument is one');
    const type = valueTypeOf((first.value as Vector).type) as FixedSizeList;
    [this.#library, this.#size] = [libraryOf(type), type.listSize];
    this.#servesAll = operands.map(({ value }) => classNameOf(value) !== undefined);
    this.#operands = operands.map((operand, i) => {
      const parameter = planner.definition.parameters[i];
      if (parameter.components !== undefined)
        throw typeError(
          name,
          `along axis 1 the formula takes one item of ${operand.name} at a time, so drop its pattern`,
        );
      const row = this.#servesAll[i] ? this.#rowOf(parameter, operand.value) : undefined;
      const size =
        row?.length ??
        (isList(operand.value) ? (valueTypeOf(operand.value.type) as FixedSizeList).listSize : this.#size);
      if (size !== this.#size)
        throw rangeError(name, `${operand.name} has ${size} items in a row, but ${first.name} has ${this.#size}`);
      return row ? operandOf(name, operand.name, row) : operand;
    });
  }

  #rowOf({ name, from }: Parameter, value: unknown): Vector {
    const { array, type } = readValues(this.name, name, value, from);
    // Arrow has all types but these two, and the copy is aligned.
    const held = type === STORED.bfloat16 ? STORED.float32 : type === STORED.int24 ? STORED.int32 : type;
    const values = viewAs(classOf(held), convert(array, held.name, { from: type.name }));
    return vectorOf([build(arrowTypeOf(this.name, this.#library, held), values.length, undefined, { values })]);
  }

  /** The operands, with `itemsFor` each vector in its place. */
  #withItems({ chunks }: Rows, itemsFor: (vector: Vector, servesAll: boolean) => Vector): CheckedArgument[] {
    return this.#operands.map((operand, i) => {
      const [{ name, value }, chunk] = [operand, chunks.get(operand.value) as Data];
      if (!isVector(value)) return operand;
      if (isList(value)) return operandOf(this.name, name, vectorOf([itemsOf(chunk)]));
      return operandOf(this.name, name, itemsFor(this.#servesAll[i] ? value : vectorOf([chunk]), this.#servesAll[i]));
    });
  }

  /** Whether the flat reduction can take all rows, since those that do not count can do no harm. */
  #isPlain({ values, cohorts, mayFail }: Plan, { counted }: Rows): boolean {
    const { formula, feeds } = values;
    const areStored = feeds.every(({ input }) => input !== 'bits' && !(isArray(input) && input.decoder));
    const isHarmless = !counted || loopsAmong(formula.terms).length === 0;
    return areStored && isHarmless && !mayFail && !this.skipsNaN && cohorts.every(({ validity }) => !validity);
  }

  #reducersFor(part: Part): Reducers {
    if (!REDUCERS.has(part)) {
      const parameters = part.feeds.map(({ input }, parameter) => ({
        name: 'an argument',
        parameter,
        keys: [],
        size: 1,
        from: isArray(input) ? input.type : undefined,
      }));
      const formula = { ...part.formula, sources: parameters, parameters: parameters.length };
      REDUCERS.set(part, new Reducers({ ...this.planner.definition, formula, parameters }));
    }
    return REDUCERS.get(part) as Reducers;
  }

  /** Undefined unless only whole rows are null, and all but the lists serve every row. */
  #reducePlainly(rows: Rows): Data | undefined {
    const { name, planner, reading } = this;
    const lists = this.#operands.filter(({ value }) => isList(value));
    if (this.#operands.some(({ value }, i) => isVector(value) && !isList(value) && !this.#servesAll[i]))
      return undefined;
    if (lists.some(({ value }) => hasLoneNulls(rows.chunks.get(value) as Data))) return undefined;
    const operands = this.#withItems(rows, (row) => row).map(withoutNulls);
    const plan = planner.planFor(name, operands, reading);
    const values = plan.values.feeds.map((feed) => feed.valueFrom(name, operands));
    const isFlat = (value: unknown): boolean =>
      !isVector(value) || [arrow.Type.Int, arrow.Type.Float].includes(value.type.typeId);
    const args = values.map((value) => (isVector(value) ? valuesOf(value.data[0]) : value));
    const items = rows.count * this.#size;
    const hasAllItems = values.some((value) => isVector(value) && value.length === items);
    if (!this.#isPlain(plan, rows) || !values.every(isFlat) || !hasAllItems) return undefined;

    const results = plan.values.formula.results.length;
    const given = this.#reducersFor(plan.values).reduceAxis(
      requestFor(name, undefined, false),
      args,
      this.#size,
      1,
      undefined,
      items,
    );
    const all = given instanceof Float64Array ? given : convert(given, 'float64');
    const float = new this.#library.Float64();
    if (results === 1) return build(float, rows.count, rows.counted, { values: all });
    const children = [build(float, all.length, undefined, { values: all })];
    return build(listOf(this.#library, float, results), rows.count, rows.counted, { children });
  }

  /** Each row is a group of its items. */
  #reduceAsGroups(rows: Rows): Data {
    const { name, planner, reading, skipsNaN } = this;
    const [ofRow, places] = placesOf(rows.count, this.#size);
    const operands = this.#withItems(rows, (vector, servesAll) => takeRows(name, vector, servesAll ? places : ofRow));
    const mask = rows.counted && takeBits([rows.counted], { chunks: 0, rows: ofRow });
    // Without a mask, a group is taken to have entries.
    const counted = vectorOf([
      buildBools(new this.#library.Bool(), mask ?? constantBits(ofRow.length, true), undefined),
    ]);
    const by = { indices: ofRow, counts: new Uint32Array(rows.count) };
    const [chunk] = reduceByGroups(name, planner.jobFor(name, operands, reading, counted), skipsNaN, by).data;
    const { values } = chunk.children[0] ?? chunk;
    for (let i = 0; KINDS[name].gives === 'position' && i < values.length; i++) values[i] %= this.#size;
    return chunk;
  }

  #rowsOf(vectors: readonly Vector[], batch: readonly Data[]): Rows {
    const chunks = new Map(
      vectors.map((vector, i) => [vector, isList(vector) ? decoded(this.name, batch[i]) : batch[i]]),
    );
    const ofLists = vectors.flatMap((vector) => (isList(vector) ? [validityOf(chunks.get(vector) as Data)] : []));
    const masks = batch.slice(vectors.length).map(truthOf);
    return { count: batch[0].length, chunks, counted: [...ofLists, ...masks].reduce(bothValid, undefined) };
  }

  run(mask: unknown): Vector {
    const own = this.#operands.filter(({ value }, i) => isVector(value) && !this.#servesAll[i]);
    const named = own.map(({ name, value }): [string, Vector] => [name, value as Vector]);
    const condition = mask === undefined ? undefined : readCondition(this.name, 'mask', mask);
    requireSameLengths(this.name, condition ? [...named, ['mask', condition]] : named);
    const vectors = [...new Set(named.map(([, vector]) => vector))];
    // The null rows of a struct are null in its lists too.
    const parents = own.flatMap(({ nullables, value }) =>
      nullables.flatMap(({ vector }) => (vector === value ? [] : not(isNull(vector)))),
    );
    const step = Math.ceil(SLICE_ITEMS / this.#size);
    const chunks = batchesOf([...vectors, ...parents, ...(condition ? [condition] : [])]).flatMap((batch) => {
      const plain = this.#size > 0 && this.#reducePlainly(this.#rowsOf(vectors, batch));
      if (plain) return plain;
      return Array.from({ length: Math.ceil(batch[0].length / step) || 1 }, (_, i) => {
        const count = Math.min(step, batch[0].length - (i && i * step));
        return this.#reduceAsGroups(
          this.#rowsOf(
            vectors,
            batch.map((chunk) => chunk.slice(i && i * step, count)),
          ),
        );
      });
    });
    if (chunks.length > 0) return vectorOf(chunks);
    const { type } = this.#reduceAsGroups(
      this.#rowsOf(
        vectors,
        vectors.map(({ type: each }) => nulls(each, 0)),
      ),
    );
    return vectorOrEmpty(type as DataType, []);
  }
}

const withoutNulls = (operand: CheckedArgument): CheckedArgument =>
  operand.nullables.length > 0 ? { ...operand, nullables: [], kind: `${operand.kind} ignored` } : operand;

/** Whether some item is null in a row that is not. Polars makes the items of a null row null too. */
function hasLoneNulls(list: Data): boolean {
  const [items, rows] = [itemsOf(list), validityOf(list)];
  const present = validityOf(items);
  if (!present) return false;
  const absentIn = (row: number): number =>
    list.stride - countTrue({ ...present, offset: present.offset + row * list.stride, length: list.stride });
  const nullRows = rows ? nonzero(logicalNot(rows) as Bitmask) : new Uint32Array(0);
  return nullRows.reduce((left, row) => left - absentIn(row), items.length - countTrue(present)) > 0;
}

export const reduceAlongRows = (
  name: ReductionName,
  planner: Planner,
  operands: readonly CheckedArgument[],
  reading: Reading,
  skipsNaN: boolean,
  mask: unknown,
): Vector => new AxisJob(name, planner, operands, reading, skipsNaN).run(mask);
