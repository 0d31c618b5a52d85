// What JavaScript's operators make of bigints, and of 64-bit columns in Arrow, which act as numbers unless they meet one.

import { Fault } from '../../host/enums';
import { isUpdate, type Operation } from '../formula';
import { ANY, type Facts, sizeOf } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import { BIG_ARITHMETIC, isPlainPower, wrapTo } from './big-arithmetic';
import { type Big, BOUNDS, bigConstant, bigOfNumber, boundsAround, isBigEqual, isHeld } from './bigints';
import { Ticks } from './ticks';
import {
  asNumber,
  bigIn,
  missingIn,
  numberOf,
  ofBig,
  ofConstant,
  ofNumber,
  roundedIn,
  type Value,
  wideTypesOf,
} from './values';

export const MAY_NOT_FIT =
  'this needs all of a bigint that may have more than 64 bits; wrap that in BigInt.asIntN(64, …) or BigInt.asUintN(64, …)';
export const MIXED = 'this is a 64-bit integer for some items and a number for others; pass the integer to Number()';
const MIXES =
  'this mixes a bigint with a number; write the number as a bigint, as in 2n or BigInt(count), or pass the bigint to Number()';
const TAKES_NUMBERS = 'this takes no bigint; pass it to Number() first';
const NOT_WHOLE = 'BigInt takes only what is sure to be whole; round this first, as in BigInt(Math.trunc(x))';

/** Whether it is a bigint by its author's wish. */
export const isTrueBigint = (value: Value): boolean => value.kind === 'bigint' && !value.isOfColumn;

export interface Setting {
  readonly g: Graph;
  readonly isOfArrow: boolean;
  refuse(problem: string): never;
  raise(fault: Fault, mask: Node): void;
}

/** In Arrow, the double that a 64-bit column stands for. */
export function asDouble({ g, isOfArrow, refuse, raise }: Setting, value: Value): Value {
  if (value.kind !== 'bigint' && value.kind !== 'mixed') return value;
  if (value.kind === 'mixed' && !(isOfArrow && value.double)) refuse(MIXED);
  if (isTrueBigint(value)) refuse(TAKES_NUMBERS);
  raise(Fault.rounded, roundedIn(g, value));
  return { ...ofNumber(asNumber(g, value)), missing: value.missing };
}

function operandOf({ g, isOfArrow, refuse, raise }: Setting, value: Value): Big {
  const isInteger = value.kind === 'number' && value.big && value.constant === undefined;
  if (isOfArrow ? value.kind !== 'bigint' && !isInteger : value.kind !== 'bigint' || value.tag)
    refuse(value.kind === 'bigint' || value.kind === 'mixed' ? MIXED : MIXES);
  raise(Fault.undefined, missingIn(g, value));
  return bigIn(g, value) as Big;
}

/** For an operator with a bigint among its operands. */
export function applyToBigints(setting: Setting, term: Operation, given: readonly Value[]): Value {
  const { g, refuse, raise } = setting;
  const operator = term.operator === 'Math.pow' ? '**' : term.operator;
  if (isUpdate(term) && operator === 'unary +') return given[0];
  if (operator === '>>>') refuse('a bigint has no >>>; write BigInt.asUintN(64, x) >> n');
  const rule = BIG_ARITHMETIC[operator] ?? refuse(TAKES_NUMBERS);
  const args = isUpdate(term) ? [given[0], ofConstant(g, 1n)] : given;
  const [a, b] = args.map((arg) => operandOf(setting, arg));
  if (operator === '**' && !isPlainPower(a, b))
    refuse(
      'a power of bigints needs a constant exponent from 0n up; for the base 2n write 1n << n, and else multiply in a loop',
    );
  const result = rule(g, a, b) ?? refuse(MAY_NOT_FIT);
  if (operator === '/' || operator === '%') raise(Fault.zeroDivisor, isBigEqual(g, b, bigConstant(g, 0n)));
  // The count of a shift has no say in the result's class.
  const kin = operator === '<<' || operator === '>>' ? args.slice(0, 1) : args;
  return ofBig(result, [...new Set(kin.flatMap(wideTypesOf))]);
}

/** `BigInt.asIntN` and `BigInt.asUintN`. */
export function wrapBigint(
  setting: Setting,
  { operator }: Operation,
  [{ constant: bits }, value]: readonly Value[],
): Value {
  if (!Number.isSafeInteger(bits) || (bits as number) < 0)
    setting.refuse(`${operator} takes a constant count of bits, as in ${operator}(64, x)`);
  if (value.kind !== 'bigint' && value.kind !== 'mixed' && !(setting.isOfArrow && bigIn(setting.g, value)))
    setting.refuse(`${operator} takes a bigint; pass this to BigInt() first`);
  const isSigned = operator === 'BigInt.asIntN';
  const big = wrapTo(setting.g, bits as number, isSigned, operandOf(setting, value));
  return ofBig(big, bits === 64 ? [isSigned ? 'int64' : 'uint64'] : wideTypesOf(value));
}

/** `BigInt(value)`. `facts` are those of a number that is no integer by its type. A scalar is checked when it is given. */
export function toBigint(setting: Setting, value: Value, facts: Facts = ANY): Value {
  const { g, refuse, raise } = setting;
  const [big, missing] = [bigIn(g, value), missingIn(g, value)];
  raise(Fault.undefined, missing);
  if (big) return ofBig(big, wideTypesOf(value));
  const number = numberOf(g, asDouble(setting, value));
  if (facts.grain < 1 && !number.isUniform) refuse(NOT_WHOLE);
  const isBounded = facts.grain >= 1 && sizeOf(facts) < Infinity;
  // An entry of integers is NaN only where it is undefined.
  if (!isBounded || (facts.mayBeNaN && !bigIn(g, value.orZero ?? value))) {
    const isWhole = g.op(
      'and',
      g.op('less', g.op('abs', number), Infinity),
      g.op('equal', g.op('trunc', number), number),
    );
    raise(Fault.notWhole, g.not(g.op('or', isWhole, missing)));
  }
  const bounds = isBounded ? boundsAround(BigInt(Math.floor(facts.min)), BigInt(Math.ceil(facts.max))) : BOUNDS.none;
  return ofBig(bigOfNumber(g, number, bounds), []);
}

const INT32 = { min: -(1n << 31n), max: (1n << 31n) - 1n };

/**
 * An operator of Arrow's times. Undefined if it is one of JavaScript's, and has no 64-bit operand or a fraction among them.
 *
 *   scaled(x, times, by, floors)     As `Ticks` has it.
 *   ticks(x, times, by, floors)      The same, but a bigint counts the new ticks already.
 *   int32(x)
 */
export function applyExactly(setting: Setting, operator: string, args: readonly Value[]): Value | undefined {
  const [{ g, refuse, raise }, ticks] = [setting, new Ticks(setting.g)];
  const [x, ...others] = args;
  const bigs = args.map((arg) => bigIn(g, arg));
  if (bigs.some((big) => big && !isHeld(big))) refuse(MAY_NOT_FIT);
  let result: Big;
  if (operator === 'scaled' || operator === 'ticks') {
    const how = others.map(({ constant }) => constant) as [bigint, bigint, boolean];
    if (!bigs[0]) result = ticks.scaledNumber(numberOf(g, asDouble(setting, x)), ...how);
    else
      result =
        operator === 'ticks' && isTrueBigint(x) ? ticks.within(bigs[0]) : ticks.within(ticks.scaled(bigs[0], ...how));
  } else if (operator === 'int32') {
    result = ticks.within(bigs[0] as Big, INT32);
  } else {
    if (bigs.includes(undefined) || !args.some(({ kind }) => kind === 'bigint')) return undefined;
    result = ticks.apply(operator, bigs as Big[]);
  }
  for (const mask of ticks.overflows) raise(Fault.timeOverflow, mask);
  for (const arg of args) raise(Fault.undefined, missingIn(g, arg));
  return { ...ofBig(result, ['int64']), isOfColumn: true };
}
