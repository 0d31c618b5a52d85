// Values that cross the end of a loop's turn, each as a few lanes.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { type Big, bigConstant, signOf } from './bigints';
import {
  asNumber,
  bigIn,
  isUndefined,
  missingIn,
  numberOf,
  ofBig,
  roundedIn,
  tagOf,
  truthOf,
  type Value,
} from './values';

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
  const truth = (): Node => nodeFor((value) => truthOf(g, value));
  if (model.kind === 'mixed') {
    const [number, isRounded] = model.double
      ? [asNumber, roundedIn].map((part) => nodeFor((value) => part(g, value)))
      : [];
    return { ...common, kind: 'mixed', truth: truth(), double: model.double && { number, isRounded } };
  }
  // What is undefined has no bigint, and then any will do.
  const partOfBig = (part: (big: Big) => Node): Node => nodeFor((value) => part(bigIn(g, value) ?? bigConstant(g, 0n)));
  const big = model.big && {
    ...model.big,
    low: partOfBig(({ low }) => low),
    isNegative: model.big.isNegative && partOfBig((each) => signOf(g, each)),
  };
  if (model.kind === 'bigint')
    return { ...common, ...ofBig(big as Big, model.types), isOfColumn: model.isOfColumn, truth: truth() };
  return { ...common, kind: 'number', number: nodeFor((value) => numberOf(g, value)), big };
}

/** The same for two values that `rebuilt` gives the same nodes. */
export function shapeOf(value: Value): string {
  const none = { big: undefined, types: undefined, isOfColumn: undefined, double: undefined };
  const { kind, tag, missing, big, types, isOfColumn, double } = { ...none, ...value };
  const ofBigint = `${big?.min} ${big?.max} ${!big?.isNegative} ${types?.toSorted()} ${!isOfColumn} ${!double}`;
  return `${kind} ${isUndefined(value)} ${!tag} ${!missing} ${ofBigint}`;
}
