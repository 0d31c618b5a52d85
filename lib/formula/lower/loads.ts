// From a call's arguments to values.

import { ElementType } from '../../host/enums';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import {
  BIGINT_KINDS,
  type BoundInput,
  firstWordOf,
  type Input,
  isArray,
  isBound,
  isColumn,
  isShape,
  isTable,
  type Ranges,
  tableNumberOf,
} from '../inputs';
import type { Interior } from '../interior/index';
import { bigOf } from './bigints';
import { coordinateOf, type Indices, type Size, wholeNumber } from './coordinates';
import { type Loader, loadElement } from './elements';
import { read } from './tables';
import { numberOf, ofBig, ofMask, ofNumber, truthOf, type Value } from './values';

export class Loads {
  constructor(
    readonly g: Graph,
    readonly inputs: readonly Input[],
    readonly matrix: number | undefined,
    readonly ranges: Ranges,
    readonly indices: Indices,
    readonly interior: Interior | undefined,
  ) {}

  /** One of the words that a source has among the scalars. */
  wordOf(source: number, i: number): Node {
    const word = firstWordOf(this.inputs, source) + i;
    const [scalar, range] = [this.g.make('scalar', 'f64', [], [word]), this.ranges[word]];
    return range ? wholeNumber(this.g, scalar, ...range) : scalar;
  }

  #sizesOf(source: number): Size[] {
    const first = firstWordOf(this.inputs, source);
    const { words } = this.inputs[source] as BoundInput;
    return Array.from({ length: words }, (_, i) => ({
      number: this.wordOf(source, i),
      most: this.ranges[first + i]?.[1] ?? Infinity,
    }));
  }

  load(source: number, component = 0): Value {
    const { g, inputs } = this;
    const input = inputs[source];
    const column = inputs.slice(0, source).filter(isColumn).length;
    if (isArray(input)) {
      const loadOf: Loader = (type, element, offset = 0) =>
        g.input('load', type, [column, offset, ElementType[element], input.type.width * input.components]);
      return loadElement(g, loadOf, input.type, input.components, component);
    }
    if (input === 'bits') return ofMask(g.as('m64', g.input('loadBits', 'm32', [column])));
    if (isShape(input)) {
      const own = inputs.findIndex(isShape);
      const other = source === own ? undefined : this.#sizesOf(source);
      return ofNumber(coordinateOf(g, this.indices, this.#sizesOf(own), component, other));
    }
    if (isTable(input)) {
      const table = { ...ofNumber(this.wordOf(source, 0)), table: { ...input, number: tableNumberOf(inputs, source) } };
      if (!input.along) return table;
      const { axis, components, isMask } = input.along;
      const matrix = this.matrix as number;
      const at = numberOf(g, this.load(matrix, axis));
      const index = components === 1 ? at : g.op('add', g.op('multiply', at, components), component);
      const inside =
        matrix === inputs.findIndex(isShape) ? this.interior?.along(source, axis, components, component) : undefined;
      const entry = read(g, table, ofNumber(index), inside).orZero as Value;
      return isMask ? ofMask(truthOf(g, entry)) : entry;
    }
    if (input === 'number' || isBound(input)) return ofNumber(this.wordOf(source, component));
    const word = firstWordOf(inputs, source);
    const low = g.make('scalar', 'i64', [], [word]);
    if (input === 'boolean') return ofMask(g.as('m64', g.op('toInt32', low)));
    return ofBig(bigOf(low, BIGINT_KINDS[input]), []);
  }
}
