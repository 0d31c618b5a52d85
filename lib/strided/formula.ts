// A formula over strided views, which broadcast. The flat kernel does the work, a tile at a time.

import { BYTE_MASK, type CheckedMask } from '../checks/masks';
import { allocate } from '../elements/allocate';
import { type ClassName, classNameOf } from '../elements/types';
import type { CompiledReduction } from '../formula/compile';
import { IDENTITY, type Source } from '../formula/formula';
import type { ReductionName } from '../formula/lower/reductions';
import { setScalars } from '../formula/run';
import { reduceStretches, requestFor } from '../kernels/internal/reduction';
import { inputsOf, readArguments } from '../kernels/vectorize/arguments';
import { Cache } from '../kernels/vectorize/cache';
import { compileReducer, type Definition, definitionOf } from '../kernels/vectorize/definition';
import { kernelOf } from '../kernels/vectorize/kernel';
import type { Scalar, TypedArray } from '../types';
import { reduceAlong, type Values } from './reduce';
import { cutIntoTiles, isDense, itemsOf, mapTiles, TILE_ITEMS, Tiles } from './tiles';
import { isSameList, mergeAxes, rowMajor, sizeOf, type View } from './view';

/** What a call gives one of the formula's sources. */
export type Operand = View | Scalar | boolean;

type Flat = (...args: unknown[]) => unknown;

const viewsAmong = (operands: readonly Operand[]): View[] => operands.filter((operand) => typeof operand === 'object');

function withTiles(operands: readonly Operand[], tiles: readonly TypedArray[]): unknown[] {
  let next = 0;
  return operands.map((operand) => (typeof operand === 'object' ? tiles[next++] : operand));
}

const withNoItems = (operands: readonly Operand[]): unknown[] =>
  withTiles(
    operands,
    viewsAmong(operands).map(({ data }) => data.subarray(0, 0)),
  );

/** An empty array of the class that `flat` gives. A mask is bytes. */
function modelOf(flat: Flat, operands: readonly Operand[]): TypedArray {
  const empty = flat(...withNoItems(operands));
  return classNameOf(empty) ? (empty as TypedArray) : new Uint8Array(0);
}

export class StridedFormula {
  /** A call has an operand for each of these, in this order. */
  readonly sources: readonly Source[];
  readonly #definition: Definition;
  readonly #flat: Flat;
  /** Gives the values as they are, whatever the options say of storing them. */
  readonly #unstored: Flat;
  readonly #reducers = new Cache<CompiledReduction>();

  constructor(definition: Definition) {
    this.sources = definition.formula.sources;
    const parameters = definition.parameters.map((each, parameter) => ({ ...each, parameter, keys: [] }));
    this.#definition = { ...definition, formula: { ...definition.formula, parameters: parameters.length }, parameters };
    this.#flat = kernelOf(this.#definition) as Flat;
    this.#unstored = kernelOf({ ...this.#definition, named: undefined, storeOptions: {} }) as Flat;
  }

  /** The class of a new result. */
  classFor(operands: readonly Operand[]): ClassName {
    return classNameOf(modelOf(this.#flat, operands)) as ClassName;
  }

  store(out: View, operands: readonly Operand[]): void {
    mapTiles(out, viewsAmong(operands), (flat, ...tiles) => this.#flat(...withTiles(operands, tiles), { out: flat }));
  }

  /** Positions are row-major. Other reductions take the values in the order of the first whole operand's memory. */
  reduce(
    name: ReductionName,
    shape: readonly number[],
    operands: readonly Operand[],
    mask: View | undefined,
    skipsNaN: boolean,
  ): Scalar | undefined {
    const { parameters } = this.#definition;
    const views = viewsAmong(operands);
    const maskOf = (bytes: TypedArray): CheckedMask => ({
      name: 'mask',
      bytes,
      offset: BYTE_MASK,
      length: bytes.length,
    });
    const request = requestFor(name, mask && maskOf(mask.data), skipsNaN);
    const { programs } = readArguments(name, parameters, withNoItems(operands), this.#reducers);
    const program =
      programs.get(request.key) ??
      programs.add(request.key, compileReducer(this.#definition, inputsOf(parameters, programs.kinds), request));
    setScalars(program, operands);

    const lead = views.find(
      (view) => !program.isPositional && isSameList(view.shape, shape) && !view.strides.includes(0),
    );
    const inputs = mask ? [...views, mask] : views;
    const walk = mergeAxes(lead ?? rowMajor(views[0].data, shape), inputs);
    const isInPlace = inputs.every((_, i) => isDense(walk.axes, i + 1));
    const sources = inputs.map((input, i) => new Tiles(input, i + 1));
    const stretches = (sizeOf(shape) === 0 ? [] : cutIntoTiles(walk, isInPlace ? Infinity : TILE_ITEMS)).map(
      (tile) => ({
        items: itemsOf(tile),
        read() {
          const flats = sources.map((source) => source.read(tile));
          const columns = views.flatMap(({ data, components }, i) => [flats[i], components * data.BYTES_PER_ELEMENT]);
          return { inputs: columns, mask: mask && maskOf(flats[views.length]) };
        },
      }),
    );
    const { result } = reduceStretches(program, stretches);
    return program.isPositional ? (result ?? -1) : result;
  }

  reduceAlong(
    name: ReductionName,
    shape: readonly number[],
    operands: readonly Operand[],
    axes: readonly number[],
    skipsNaN: boolean,
  ): View {
    return reduceAlong(requestFor(name, undefined, skipsNaN), this.#valuesOf(shape, operands), axes);
  }

  #valuesOf(shape: readonly number[], operands: readonly Operand[]): Values {
    const inputs = viewsAmong(operands);
    if (this.#definition.formula.terms === IDENTITY.terms) return { shape, inputs, model: inputs[0].data };
    let scratch = modelOf(this.#unstored, operands);
    const compute = (items: number, tiles: TypedArray[]): TypedArray => {
      if (scratch.length < items) scratch = allocate(classNameOf(scratch) as ClassName, items);
      return this.#unstored(...withTiles(operands, tiles), { out: scratch.subarray(0, items) }) as TypedArray;
    };
    return { shape, inputs, model: scratch, compute };
  }
}

/** For reducing a view as it is. */
export const AS_IT_IS = new StridedFormula(definitionOf(IDENTITY));
