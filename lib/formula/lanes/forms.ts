// The lanes that may hold a node of a plain graph, and the conversions between those.

import { type Facts, fitsInt32, hasIntegers, isWhole, wrappedFacts } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { bytesOf, integersOf, isFloat, isMask, masksOf, type Type } from '../graph/operations';

/**
 * The first three hold the low 8, 16 or 32 bits of what `| 0` makes of a number, and `single` what `Math.fround` does. So a
 * form says how much of a value its user needs. `wide` is the value itself, in 64 bits. A mask has any form but `single`.
 */
export const Form = { bits8: 0, bits16: 1, bits32: 2, single: 3, wide: 4 } as const;
export type Form = (typeof Form)[keyof typeof Form];

export const FORMS = Object.values(Form);
export const SHORT: readonly Form[] = [Form.bits8, Form.bits16];
export const BITS: readonly Form[] = [...SHORT, Form.bits32];
/** By form. */
export const LANE_BYTES = [1, 2, 4, 4, 8];

/** The form in which a node of this type has its very bits. */
export function formOf(type: Type): Form {
  return type === 'f32' ? Form.single : bytesOf(type) === 8 ? Form.wide : Form.bits32;
}

export function typeIn({ type }: Node, form: Form): Type {
  if (isMask(type)) return masksOf(LANE_BYTES[form]);
  if (form === Form.single) return 'f32';
  return form === Form.wide && type !== 'i64' ? 'f64' : integersOf(LANE_BYTES[form]);
}

/** The least and the greatest integer of a form's lanes. */
export function rangeOf(form: Form, isSigned: boolean): [number, number] {
  const values = 2 ** (8 * LANE_BYTES[form]);
  return isSigned ? [-values / 2, values / 2 - 1] : [0, values - 1];
}

function isWithin({ min, max }: Facts, form: Form, isSigned: boolean): boolean {
  const values = 2 ** (8 * LANE_BYTES[form]);
  return isSigned ? min >= -values / 2 && max < values / 2 : min >= 0 && max < values;
}

/** Whether the form, read so, has the node's very values, but for the sign of 0. */
export const fits = ({ facts }: Node, form: Form, isSigned: boolean): boolean =>
  isWhole(facts) && isWithin(facts, form, isSigned);

/** Whether the node can be had back from this form. */
export function isWholly(node: Node, form: Form): boolean {
  if (isMask(node.type) || form === Form.wide) return form !== Form.single;
  if (form === Form.single) return node.facts.isFloat32 && node.type !== 'i64';
  return hasIntegers(node.facts) && (isWithin(node.facts, form, true) || isWithin(node.facts, form, false));
}

/** The node behind the conversions that keep a value, but perhaps for the sign of 0. */
export function valueIn(node: Node): Node {
  for (let value = node; ; value = value.args[0]) if (!keepsValue(value)) return value;
}

function keepsValue(node: Node): boolean {
  const { op, args } = node;
  if (op === 'toInt32' || op === 'toIndex') return isWhole(args[0].facts) && fitsInt32(args[0].facts);
  return op === 'toInt64' || isAlias(node);
}

/** Whether it has its operand's very value, and so its forms too. */
function isAlias({ op, args }: Node): boolean {
  if (args.length !== 1) return false;
  const x = args[0];
  switch (op) {
    case 'widenMask':
    case 'narrowMask':
      return true;
    case 'toFloat64':
      return x.type !== 'i64';
    case 'unsignedToFloat64':
      return x.type === 'i32' && x.facts.min >= 0;
    case 'toFloat32':
    case 'toOddFloat32':
      return x.facts.isFloat32;
    case 'toInt32':
    case 'toIndex':
      return x.type !== 'i64' && hasIntegers(x.facts) && fitsInt32(x.facts);
    default:
      return false;
  }
}

/** The node that has the forms of this one. */
export function ownerOf(node: Node): Node {
  for (let owner = node; ; owner = owner.args[0]) if (!isAlias(owner)) return owner;
}

/** Between short lanes and wider ones, which also costs a longer lap, and then between all others. */
const [RESIZING, CONVERTING] = [1.5, 1.25];

/** A step from one form of a node to another. The costs of all steps count bytes of lanes that an instruction goes through. */
export interface Conversion {
  readonly from: Form;
  readonly to: Form;
  /** Infinity where the one form does not give the other. */
  costFor(node: Node): number;
  convert(g: Graph, lanes: Node, node: Node): Node;
}

function narrowing(from: Form, to: Form): Conversion {
  const holds = (node: Node, isSigned: boolean): boolean => isWithin(wrappedFacts(node.facts), to, isSigned);
  return {
    from,
    to,
    costFor: (node) => (holds(node, true) || holds(node, false) ? 1 : 1.75) * RESIZING * LANE_BYTES[from],
    convert(g, lanes, node) {
      if (isMask(node.type)) return g.as(typeIn(node, to), lanes);
      if (holds(node, true)) return g.op('saturate', lanes);
      return g.op('saturateUnsigned', holds(node, false) ? lanes : g.op('and', lanes, rangeOf(to, false)[1]));
    },
  };
}

/** An index that has passed through short lanes would no longer show that its neighbours are consecutive. */
function widening(from: Form, to: Form): Conversion {
  const holds = (node: Node, isSigned: boolean): boolean => isWithin(wrappedFacts(node.facts), from, isSigned);
  const isWorthIt = (node: Node): boolean => to !== Form.bits32 || node.isOfData || node.op === 'carry';
  return {
    from,
    to,
    costFor: (node) =>
      isWorthIt(node) && (holds(node, true) || holds(node, false)) ? RESIZING * LANE_BYTES[to] : Infinity,
    convert: (g, lanes, node) =>
      isMask(node.type) ? g.as(typeIn(node, to), lanes) : g.op(holds(node, false) ? 'extendUnsigned' : 'extend', lanes),
  };
}

function wrapping(from: Form): Conversion {
  const isPlain = ({ type, facts }: Node): boolean => isMask(type) || type === 'i64' || fitsInt32(facts);
  return {
    from,
    to: Form.bits32,
    costFor: (node) => (isWholly(node, from) ? (isPlain(node) ? 1 : 3) * CONVERTING * LANE_BYTES[from] : Infinity),
    convert: (g, lanes, node) =>
      isMask(node.type)
        ? g.as('m32', lanes)
        : g.op(isFloat(lanes.type) && isPlain(node) ? 'truncToInt32' : 'toInt32', lanes),
  };
}

const isInt32 = ({ facts }: Node): boolean => hasIntegers(facts) && fitsInt32(facts);
const isNumber = ({ type }: Node): boolean => !isMask(type) && type !== 'i64';

/** In an order in which each can follow those before. */
export const CONVERSIONS: readonly Conversion[] = [
  {
    from: Form.wide,
    to: Form.single,
    costFor: (node) => (isNumber(node) ? 8 * CONVERTING : Infinity),
    convert: (g, lanes) => g.op('toFloat32', lanes),
  },
  wrapping(Form.wide),
  wrapping(Form.single),
  narrowing(Form.bits32, Form.bits16),
  narrowing(Form.bits16, Form.bits8),
  widening(Form.bits8, Form.bits16),
  widening(Form.bits16, Form.bits32),
  {
    from: Form.bits32,
    to: Form.single,
    // An unsigned one goes by way of a double. A loop may carry it in no other form.
    costFor: (node) =>
      !isNumber(node) ? Infinity : isInt32(node) ? 4 : isWholly(node, Form.bits32) ? 4 * 8 * CONVERTING : Infinity,
    convert: (g, lanes, node) => g.op('toFloat32', isInt32(node) ? lanes : g.op('unsignedToFloat64', lanes)),
  },
  {
    from: Form.bits32,
    to: Form.wide,
    costFor: (node) =>
      (isInt32(node) ? 1 : isNumber(node) && isWholly(node, Form.bits32) ? 3 : Infinity) * 8 * CONVERTING,
    convert(g, lanes, node) {
      if (!isNumber(node)) return isMask(node.type) ? g.as('m64', lanes) : g.op('toInt64', lanes);
      return g.op(fitsInt32(node.facts) ? 'toFloat64' : 'unsignedToFloat64', lanes);
    },
  },
  {
    from: Form.single,
    to: Form.wide,
    costFor: (node) => (isWholly(node, Form.single) ? 8 * CONVERTING : Infinity),
    convert: (g, lanes) => g.op('toFloat64', lanes),
  },
];
