// The methods of Node's `Buffer` that read and write one number. They are no native functions, and their helpers cannot be
// reached, so they are known by how their text starts. One that a program has put in their place starts otherwise.

import type { CallExpression } from 'acorn';
import { asOperand } from '../../formula/parse/conditions';
import { leaveIf } from '../../formula/parse/hazards';
import type { Value } from '../../formula/parse/values';
import type { LiveTypedArray } from './arrays';
import { applierAt, type Field } from './bytes';
import type { Expression } from './expressions';
import { decline, quote } from './world';

const NAME = /^function (read|write)(?:(U?Int)(8|16|32)|(Float|Double))(LE|BE|Forwards|Backwards|)\(/;
const START =
  /^[^(]+\((offset = 0\) \{\s+validateNumber\(offset|value, offset = 0\) \{\s+return writeU_Int|val, offset = 0\) \{\s+val = \+val;\s+checkBounds\()/;

interface Method extends Field {
  readonly writes: boolean;
}

export function bufferMethodOf(text: string): Method | undefined {
  const [, verb, integer, bits, float, order] = NAME.exec(text) ?? [];
  if (!verb || !START.test(text)) return undefined;
  return {
    writes: verb === 'write',
    kind: float ? 'Float' : integer === 'Int' ? 'Int' : 'Uint',
    width: float ? (float === 'Float' ? 4 : 8) : Number(bits) / 8,
    isLittle: order === 'LE' || order === 'Forwards',
  };
}

const ROUNDING = /^(unary \+|Math\.(floor|ceil|round|trunc))$/;
const ANY = [-Infinity, Infinity];

/** Whole bounds, as far as its last few operators show. It may also be NaN, which Node lets pass. */
function boundsOf({ operator, args, value, table }: Expression, depth = 0): number[] {
  if (operator === 'constant') return [Math.floor(Number(value)), Math.ceil(Number(value))];
  if (table) return table.type.kind === 'float' ? ANY : [Number(table.type.min), Number(table.type.max)];
  const all = args.map((arg) => (depth < 4 ? boundsOf(arg, depth + 1) : ANY));
  if (ROUNDING.test(operator)) return all[0];
  if (operator === 'Math.min' || operator === 'Math.max')
    return [0, 1].map((end) => (operator === 'Math.min' ? Math.min : Math.max)(...all.map((each) => each[end])));
  const mask = operator === '&' && args[1].operator === 'constant' ? Number(args[1].value) | 0 : -1;
  if (mask >= 0) return [0, mask];
  const spare = args[1]?.operator === 'constant' ? Number(args[1].value) & 31 : 0;
  if (operator === '>>>') return [0, -1 >>> spare];
  return operator === '>>' ? [-(2 ** 31) >> spare, (2 ** 31 - 1) >> spare] : ANY;
}

export function callOnBuffer(
  buffer: LiveTypedArray,
  method: Method,
  args: readonly Value[],
  at: CallExpression,
): Value {
  const [{ world }, { writes, kind, width }] = [buffer, method];
  const [{ reader }, apply] = [world, applierAt(world, at)];
  const offset = args[Number(writes)] ?? reader.terms.constant(0);
  if (reader.grammar.typeOf?.(offset, at) !== 'number') decline(`the offset of ${quote(at)} is no number`);
  if (!writes) return buffer.bytes.read(method, offset, at);

  const value = apply('unary +', asOperand(reader, args[0] ?? reader.terms.undefined));
  const least = kind === 'Int' ? -(2 ** (8 * width - 1)) : 0;
  const [most, [low, high]] = [least + 2 ** (8 * width) - 1, boundsOf(world.expressions.of(value))];
  // Node throws for an integer that does not fit. A test for that costs a pass, and keeps a nest from being taken whole.
  if (kind !== 'Float' && !(low >= least && high <= most))
    leaveIf(reader, apply('||', apply('<', value, least), apply('>', value, most)), at);
  buffer.bytes.write(method, offset, value, at);
  return apply('+', offset, width);
}
