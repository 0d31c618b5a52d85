// Clamps of whole numbers, as the instructions that saturate do them for nothing.

import { fitsInt32, hasIntegers, isExact } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { type Match, PATTERNS, WILDCARDS } from '../graph/patterns';
import { BITS, Form, fits, rangeOf, SHORT, valueIn } from './forms';
import { type Recipe, recipe, type Way, way, wayBy, wayThrough } from './recipes';

const { x, y, c, k } = WILDCARDS;
const { add, addSaturated, addSaturatedUnsigned, bound, maximum, minimum, subtract } = PATTERNS;
const { ceil, floor, nearest, round, subtractSaturated, subtractSaturatedUnsigned, trunc } = PATTERNS;
const { bits16, bits32 } = Form;

/** A value, and the constants that it is held between. */
interface Clamp {
  readonly value: Node;
  readonly low: number;
  readonly high: number;
}

function clampIn(node: Node, depth = 0): Clamp {
  const { op, args } = node;
  const isClamp = (op === 'minimum' || op === 'maximum' || op === 'bound') && depth < 3;
  if (!isClamp || !isExact(node.facts) || args.slice(1).some((arg) => arg.op !== 'constant' || !isExact(arg.facts)))
    return { value: node, low: -Infinity, high: Infinity };
  const [own, inner] = [args.slice(1).map(({ value }) => Number(value)), clampIn(valueIn(args[0]), depth + 1)];
  const [low, high] = [op === 'minimum' ? -Infinity : own[0], op === 'maximum' ? Infinity : (own.at(-1) as number)];
  const within = (limit: number): number => Math.min(Math.max(limit, low), high);
  return { value: inner.value, low: within(inner.low), high: within(inner.high) };
}

/** A clamp to the whole range of some lanes, and then what is left of this one. */
function throughRange(g: Graph, { node }: Match, form: Form, isSigned: boolean): Node | undefined {
  const [{ value, low, high }, [least, most]] = [clampIn(node), rangeOf(form, isSigned)];
  const isRange = node.op === 'bound' && valueIn(node.args[0]) === value && low === least && high === most;
  if (value === node || isRange || !fits(node, form, isSigned) || !fits(value, bits32, true)) return undefined;
  const number = value.type === 'f64' ? value : g.op('toFloat64', value);
  if (fits(value, form, isSigned))
    return node.op === 'bound' ? g.op('minimum', g.op('maximum', number, low), high) : undefined;
  if (valueIn(node.args[0]).op === 'bound' && clampIn(valueIn(node.args[0])).value === value) return undefined;
  const saturated = g.op('bound', number, least, most);
  const raised = low > saturated.facts.min ? g.op('maximum', saturated, low) : saturated;
  return high < raised.facts.max ? g.op('minimum', raised, high) : raised;
}

const isRange = ({ c, k }: Match, form: Form, isSigned: boolean): boolean =>
  c.value === rangeOf(form, isSigned)[0] && k.value === rangeOf(form, isSigned)[1];

const saturates = (isSigned: boolean) => (match: Match, form: Form) =>
  isRange(match, form, isSigned) && fits(match.x, form, isSigned) && fits(match.y, form, isSigned);

/** From signed lanes that are wider. */
function packed(match: Match, form: Form, from: Form): Recipe | undefined {
  const isSigned = isRange(match, form, true);
  if (from <= form || !(isSigned || isRange(match, form, false)) || !fits(match.x, from, true)) return undefined;
  const isTwice = from - form === 2;
  return recipe(isTwice ? 2.25 : 1.5, from, [[match.x, from]], (g, x) =>
    g.op(isSigned ? 'saturate' : 'saturateUnsigned', isTwice ? g.op('saturate', x) : x),
  );
}

/** An unsigned value moves by a uniform one of either sign. One of its two parts is 0. */
function moved(match: Match, form: Form, plain: Graph, sign: number): Recipe | undefined {
  const { x, y } = match;
  if (!isRange(match, form, false) || !fits(x, form, false) || !y.isUniform || !isExact(y.facts)) return undefined;
  const by = y.type === 'f64' ? y : plain.op('toFloat64', y);
  const parts = [sign, -sign].map((side) => plain.op('bound', plain.op('multiply', by, side), ...rangeOf(form, false)));
  return recipe(
    2,
    form,
    [x, ...parts].map((node) => [node, form]),
    (g, x, up, down) => g.op('subtractSaturatedUnsigned', g.op('addSaturatedUnsigned', x, up), down),
  );
}

export const SATURATIONS: readonly Way[] = [
  ...[minimum(x, c), maximum(x, c), bound(x, c, k)].flatMap((pattern) =>
    [false, true].map((isSigned) =>
      wayThrough(pattern, SHORT, (g, match, form) => throughRange(g, match, form, isSigned)),
    ),
  ),
  way(bound(add(x, y), c, k), addSaturated(x, y), SHORT, saturates(true)),
  way(bound(add(x, y), c, k), addSaturatedUnsigned(x, y), SHORT, saturates(false)),
  way(bound(subtract(x, y), c, k), subtractSaturated(x, y), SHORT, saturates(true)),
  way(bound(subtract(x, y), c, k), subtractSaturatedUnsigned(x, y), SHORT, saturates(false)),
  wayBy(bound(add(x, y), c, k), SHORT, (match, form, plain) => moved(match, form, plain, 1)),
  wayBy(bound(subtract(x, y), c, k), SHORT, (match, form, plain) => moved(match, form, plain, -1)),
  ...[bits16, bits32].map((from) => wayBy(bound(x, c, k), SHORT, (match, form) => packed(match, form, from))),

  // A read outside its table is NaN, which this bound and `| 0` both make 0.
  wayThrough(bound(x, 0, k), BITS, (g, { x, k }) =>
    x.facts.mayBeNaN && x.facts.grain >= 1 && fitsInt32({ ...x.facts, mayBeNaN: false })
      ? g.op('bound', g.op('toFloat64', g.op('toInt32', x)), 0, k)
      : undefined,
  ),
  // Rounding keeps the order, and leaves whole bounds as they are. Only a store has a bound, and it never rounds halves up.
  ...[floor, ceil, trunc, round, nearest].flatMap((rounding) =>
    [minimum(x, c), maximum(x, c), ...(rounding === round ? [] : [bound(x, c, k)])].map((clamped) =>
      wayThrough(rounding(clamped), BITS, (g, { x, c, k, node }) => {
        const limits = k ? [c, k] : [c];
        const isKept = x.type === 'f64' && !x.facts.mayBeNaN && limits.every(({ facts }) => hasIntegers(facts));
        return isKept ? g.op(clamped.op, g.op(node.op, x), ...limits) : undefined;
      }),
    ),
  ),
];
