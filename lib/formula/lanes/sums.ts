// The addends of exact sums. Code that adds up rows takes short lanes and their products as they are, which
// native/program/addends.h explains, so their extension to 32 bits costs it nothing.

import { isExact } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { type Match, PATTERNS, WILDCARDS } from '../graph/patterns';
import { Form, fits, LANE_BYTES, valueIn } from './forms';
import { isShortItem, loadAs } from './memory';
import { type Need, type Recipe, recipe, type Way, wayBy, wayThrough } from './recipes';

const { x, y, c } = WILDCARDS;
const { add, addend, and, multiply, shiftRight, shiftRightSigned } = PATTERNS;
const { bits8, bits16, bits32 } = Form;

/** A sum of several terms is taken apart so many levels deep. */
const MAX_DEPTH = 3;

/** The product of one or two values, each of which fits `form`: unsigned for bytes, and signed for 16 bits. */
function ofShorts(factors: readonly Node[], form: Form): Recipe | undefined {
  if (!factors.every((factor) => fits(factor, form, form === bits16))) return undefined;
  const isLoaded = (factor: Node): boolean => isShortItem(factor) && factor.args.length === 0;
  const computed = [...new Set(factors)].filter((factor) => !isLoaded(factor));
  const needs = computed.map((factor): Need => [factor, form]);
  return recipe(1 + factors.filter(isLoaded).length, form, needs, (g, ...lanes) => {
    const extended = (short: Node): Node =>
      form === bits16 ? g.op('extend', short) : g.op('extendUnsigned', g.op('extendUnsigned', short));
    const long = factors.map((factor) =>
      isLoaded(factor) ? loadAs(g, factor, 'i32') : extended(lanes[computed.indexOf(factor)]),
    );
    return long.length === 1 ? long[0] : g.op('multiply', long[0], long[1]);
  });
}

function apart(g: Graph, { x, y, node }: Match): Node | undefined {
  const [depth] = node.numbers;
  if (depth >= MAX_DEPTH || !isExact(x.facts) || !isExact(y.facts)) return undefined;
  return g.op('add', g.typed('addend', 'f64', [x], [depth + 1]), g.typed('addend', 'f64', [y], [depth + 1]));
}

/** The node behind the conversions that keep its low 32 bits. */
function bitsIn(node: Node): Node {
  const value = valueIn(node);
  const [inner] = value.args;
  const isKept =
    value.op === 'toInt32' ? isExact(inner.facts) : value.op === 'unsignedToFloat64' && inner.type === 'i32';
  return isKept ? bitsIn(inner) : value;
}

/** The first operand of `node`, if that has one of these operations and this constant. */
function operandOf(node: Node | undefined, ops: readonly string[], constant: number): Node | undefined {
  const bits = node && bitsIn(node);
  const isKept = bits && ops.includes(bits.op) && (bits.type === 'i32' || isExact(bits.facts));
  return isKept && bits.args[1].op === 'constant' && bits.args[1].value === constant ? bitsIn(bits.args[0]) : undefined;
}

const unshifted = (node: Node | undefined, count: number): Node | undefined =>
  operandOf(node, ['shiftRight', 'shiftRightSigned'], count);
const unmasked = (node: Node | undefined, mask?: number): Node | undefined =>
  mask ? operandOf(node, ['and'], mask) : node && bitsIn(node);

/** `v`, if `node` is `(v & mask) + ((v >> count) & mask)`, or without a mask `v + (v >> count)`. */
function unfolded(node: Node | undefined, count: number, mask?: number): Node | undefined {
  const sum = node && bitsIn(node);
  if (sum?.op !== 'add' || !isExact(sum.facts)) return undefined;
  const sides = sum.args.map((side) => unmasked(side, mask));
  return sides.find((side, i) => side && side === unshifted(sides[1 - i], count));
}

/** `v`, if each byte of `node` counts the ones in that byte of it, by the usual steps through pairs of bits and halves of bytes. */
function countedInBytes(node: Node | undefined): Node | undefined {
  const pairs = unfolded(unfolded(unmasked(node, 0x0f0f0f0f), 4) ?? unfolded(node, 4, 0x0f0f0f0f), 2, 0x33333333);
  if (pairs?.op !== 'subtract') return unfolded(pairs, 1, 0x55555555);
  const whole = bitsIn(pairs.args[0]);
  return isExact(pairs.facts) && whole === unshifted(unmasked(pairs.args[1], 0x55555555), 1) ? whole : undefined;
}

const counting = (bits: Node | undefined): Recipe | undefined =>
  bits && recipe(4, bits32, [[bits, bits32]], (g, lanes) => g.op('countOnes', lanes));

export const SUMS: readonly Way[] = [
  wayBy(addend(x), [bits32], ({ x }) => ({
    cost: LANE_BYTES[bits32],
    needs: [[x, bits32]],
    build: (_, [lanes]) => lanes,
  })),
  ...[bits8, bits16].map((form) => wayBy(addend(x), [bits32], ({ x }) => ofShorts([x], form))),
  wayBy(addend(multiply(x, y)), [bits32], ({ x, y }) => ofShorts([x, y], bits16)),
  wayThrough(addend(add(x, y)), [bits32], apart),

  // The counts of a word's bytes are added up by a multiplication, or by two more shifts.
  ...[shiftRight, shiftRightSigned].map((shift) =>
    wayBy(shift(x, 24), [bits32], ({ x }) => counting(countedInBytes(operandOf(x, ['multiply'], 0x01010101)))),
  ),
  wayBy(and(x, c), [bits32], ({ x, c }) =>
    [63, 127, 255].includes(Number(c.value)) ? counting(countedInBytes(unfolded(unfolded(x, 16), 8))) : undefined,
  ),
];
