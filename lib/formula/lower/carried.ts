// Values that cross the end of a loop's turn, each as a few lanes.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { bigOf } from './bigints';
import { bigIn, isUndefined, missingIn, numberOf, tagOf, truthOf, type Value } from './values';

/** How to get one of a value's nodes from any value that is no wider in kind. */
type Part = (value: Value) => Node;

/** A value like `model`, with `nodeFor` in the place of each of its nodes. */
export function rebuilt(g: Graph, model: Value, nodeFor: (part: Part) => Node): Value {
  if (isUndefined(model)) return model;
  if (model.kind === 'boolean') return { kind: 'boolean', truth: nodeFor((value) => truthOf(g, value)) };
  const common = {
    tag: model.tag && nodeFor((value) => tagOf(g, value)),
    missing: model.missing && nodeFor((value) => missingIn(g, value)),
  };
  if (model.kind === 'mixed') return { ...common, kind: 'mixed', truth: nodeFor((value) => truthOf(g, value)) };
  const half = (name: 'low' | 'isNegative'): Node =>
    nodeFor((value) => bigIn(g, value)?.[name] ?? g.constant(name === 'low' ? 'i64' : 'm64', 0));
  const big =
    model.big &&
    (model.big.type ? bigOf(g, half('low'), model.big.type) : { low: half('low'), isNegative: half('isNegative') });
  if (model.kind === 'bigint')
    return {
      ...common,
      kind: 'bigint',
      big: big as typeof model.big,
      types: model.types,
      truth: nodeFor((value) => truthOf(g, value)),
    };
  return { ...common, kind: 'number', number: nodeFor((value) => numberOf(g, value)), big };
}

/** The same for two values that `rebuilt` gives the same nodes. */
export function shapeOf(value: Value): string {
  const { kind, tag, missing, big, types } = { big: undefined, types: undefined, ...value };
  return `${kind} ${isUndefined(value)} ${!tag} ${!missing} ${!big} ${big?.type} ${types?.toSorted()}`;
}
