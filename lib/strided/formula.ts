// A formula over strided views, which broadcast. The flat kernel does the work, a tile at a time.

import { readArray } from '../checks/arrays';
import { byteMaskOf } from '../checks/masks';
import { allocate } from '../elements/allocate';
import { type ClassName, classNameOf } from '../elements/types';
import { IDENTITY, type Source } from '../formula/formula';
import { type Matrix, matrixOf, matrixOfFormula } from '../kernels/reduce/axes';
import { reduceFlat } from '../kernels/reduce/results';
import { type Operands, readOperands } from '../kernels/vectorize/arguments';
import { type Definition, definitionOf } from '../kernels/vectorize/definition';
import { FlatKernel } from '../kernels/vectorize/kernel';
import { BoundArgument } from '../launch/bound';
import { flatJob } from '../reduce/driver';
import type { ReductionName } from '../reduce/kinds';
import { type Request, requestFor } from '../reduce/request';
import type { Scalar, TypedArray } from '../types';
import { reduceAlong, type Values } from './reduce';
import { cutIntoTiles, isDense, itemsOf, mapTiles, TILE_ITEMS, Tiles } from './tiles';
import { isSameList, mergeAxes, rowMajor, sizeOf, type View } from './view';

/** What a call gives one of the formula's sources. */
export type StridedArgument = View | Scalar | boolean | BoundArgument;

export const isView = <V extends View>(operand: V | Exclude<StridedArgument, View>): operand is V =>
  typeof operand === 'object' && !(operand instanceof BoundArgument);

const viewsAmong = (operands: readonly StridedArgument[]): View[] => operands.filter(isView);

function withTiles(operands: readonly StridedArgument[], tiles: readonly TypedArray[]): unknown[] {
  let next = 0;
  return operands.map((operand) => (isView(operand) ? tiles[next++] : operand));
}

const withNoItems = (operands: readonly StridedArgument[]): unknown[] =>
  withTiles(
    operands,
    viewsAmong(operands).map(({ data }) => data.subarray(0, 0)),
  );

/** An empty array of the class that `flat` gives. A mask is bytes. */
function modelOf(flat: FlatKernel, operands: readonly StridedArgument[]): TypedArray {
  const empty = flat.store(withNoItems(operands));
  return classNameOf(empty) ? (empty as TypedArray) : new Uint8Array(0);
}

export class StridedFormula {
  /** A call has an operand for each of these, in this order. */
  readonly sources: readonly Source[];
  readonly #definition: Definition;
  readonly #flat: FlatKernel;
  /** Gives the values as they are, whatever the options say of storing them. */
  readonly #unstored: FlatKernel;

  constructor(definition: Definition) {
    this.sources = definition.formula.sources;
    const parameters = definition.parameters.map((each, parameter) => ({ ...each, parameter, keys: [] }));
    this.#definition = {
      ...definition,
      formula: { ...definition.formula, parameters: parameters.length, lists: [] },
      parameters,
    };
    this.#flat = new FlatKernel(this.#definition);
    this.#unstored = new FlatKernel({ ...this.#definition, named: undefined, storeOptions: {} });
  }

  /** The class of a new result. */
  classFor(operands: readonly StridedArgument[]): ClassName {
    return classNameOf(modelOf(this.#flat, operands)) as ClassName;
  }

  explain(out: View | undefined, operands: readonly StridedArgument[]): string {
    return this.#flat.explain([...withNoItems(operands), { out: out?.data.subarray(0, 0) }]);
  }

  store(out: View, given: readonly StridedArgument[]): void {
    // An early tile must not change what a later one looks up.
    const operands = given.map((operand) => (operand instanceof BoundArgument ? operand.apartFrom(out.data) : operand));
    mapTiles(out, viewsAmong(operands), (flat, ...tiles) =>
      this.#flat.store([...withTiles(operands, tiles), { out: flat }]),
    );
  }

  /** Positions are row-major. Other reductions take the values in the order of the first whole operand's memory. */
  reduce(
    name: ReductionName,
    shape: readonly number[],
    operands: readonly StridedArgument[],
    mask: View | undefined,
    skipsNaN: boolean,
  ): Scalar | undefined | TypedArray {
    const views = viewsAmong(operands);
    const request = requestFor(name, mask && byteMaskOf(mask.data), skipsNaN);
    const { programs, tables } = this.#operandsOf(name, withNoItems(operands)).requireItems();

    const lead = views.find(
      (view) => request.kind.gives !== 'position' && isSameList(view.shape, shape) && !view.strides.includes(0),
    );
    const inputs = mask ? [...views, mask] : views;
    const walk = mergeAxes(lead ?? rowMajor(views[0].data, shape), inputs);
    const isInPlace = inputs.every((_, i) => isDense(walk.axes, i + 1));
    const sources = inputs.map((input, i) => new Tiles(input, i + 1));
    const chunks = (sizeOf(shape) === 0 ? [] : cutIntoTiles(walk, isInPlace ? Infinity : TILE_ITEMS)).map((tile) => ({
      items: itemsOf(tile),
      read() {
        const flats = sources.map((source) => source.read(tile));
        const columns = views.flatMap(({ data, components }, i) => [flats[i], components * data.BYTES_PER_ELEMENT]);
        return { inputs: columns, mask: mask && byteMaskOf(flats[views.length]) };
      },
    }));
    return reduceFlat(request, flatJob(request, programs.reducing(request).programFor(operands), chunks, tables));
  }

  reduceAlong(
    name: ReductionName,
    shape: readonly number[],
    operands: readonly StridedArgument[],
    axes: readonly number[],
    skipsNaN: boolean,
  ): View {
    const request = requestFor(name, undefined, skipsNaN);
    const values = { shape, inputs: viewsAmong(operands), results: this.#definition.formula.results.length };
    return reduceAlong(request, { ...values, ...this.#sourceOfValues(request, operands) }, axes);
  }

  #operandsOf(fn: string, values: readonly unknown[]): Operands {
    return readOperands(fn, this.#definition.parameters, values, this.#flat.programs);
  }

  #sourceOfValues(request: Request, operands: readonly StridedArgument[]): Pick<Values, 'areStored' | 'matrixOf'> {
    const { formula } = this.#definition;
    const results = formula.results.length;
    const ofArray = (array: unknown): Matrix => matrixOf(readArray(request.name, 'x', array), results);
    if (formula.terms === IDENTITY.terms) return { areStored: false, matrixOf: (_, [tile]) => ofArray(tile) };
    const ofFormula = (values: unknown[]): Matrix => matrixOfFormula(this.#operandsOf(request.name, values));
    // Short rows are fastest once they are stored. But no one array holds 64-bit integers and other numbers exactly.
    if (ofFormula(withNoItems(operands)).programFor(requestFor('sum', undefined, false)).wide)
      return { areStored: false, matrixOf: (_, tiles) => ofFormula(withTiles(operands, tiles)) };
    let scratch = modelOf(this.#unstored, operands);
    return {
      areStored: true,
      matrixOf: (items, tiles) => {
        const length = items * results;
        if (scratch.length < length) scratch = allocate(classNameOf(scratch) as ClassName, length);
        return ofArray(this.#unstored.store([...withTiles(operands, tiles), { out: scratch.subarray(0, length) }]));
      },
    };
  }
}

/** For reducing a view as it is. */
export const AS_IT_IS = new StridedFormula(definitionOf(IDENTITY));
