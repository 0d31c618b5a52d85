// JavaScript's operators on values that may be no terms: null, objects, and choices among those.

import { LITERAL, type Spot } from '../formula';
import { OPERATORS } from '../operators';
import { asOperand, conditionOf, isNothing, isNumberLike, withoutNothing } from './conditions';
import { throughChoices } from './parts';
import type { Reader } from './reader';
import { isTerm, UNSET, type Value } from './values';

const EQUALITIES: Record<string, { readonly isStrict: boolean; readonly isNegated: boolean } | undefined> = {
  '==': { isStrict: false, isNegated: false },
  '!=': { isStrict: false, isNegated: true },
  '===': { isStrict: true, isNegated: false },
  '!==': { isStrict: true, isNegated: true },
};

/** For the strings and objects of a marked loop. Undefined for other values, and where one would be converted. */
function areSame(a: Value, b: Value, isStrict: boolean): boolean | undefined {
  if (a.kind === 'string' && b.kind === 'string') return a.text === b.text;
  if (a.kind === 'live' && b.kind === 'live') return a === b;
  const others = [a, b].filter(({ kind }) => kind !== 'live' && kind !== 'string');
  return isStrict && others.length < 2 && others.every(isTerm) ? false : undefined;
}

export function applyOperator(reader: Reader, operator: string, args: readonly Value[], at: Spot): Value {
  const { terms } = reader;
  if (!OPERATORS.has(operator))
    terms.refuse(
      at,
      `\`${operator.replace('unary ', '')}\` cannot be in a formula; its values are all numbers and booleans`,
    );
  if (operator === 'unary !') return terms.operation(operator, [conditionOf(reader, args[0], at)], at);
  const equality = EQUALITIES[operator];
  const side = args.findIndex((arg) => arg === terms.null || arg === terms.undefined);
  if (equality && side >= 0) {
    const nothing = !equality.isStrict ? 'either' : args[side] === terms.null ? 'null' : 'undefined';
    const holds = isNothing(reader, args[1 - side], nothing, at);
    return equality.isNegated ? terms.not(holds, at) : holds;
  }
  const same = equality && areSame(args[0], args[1], equality.isStrict);
  if (equality && same !== undefined) return terms.constant(same !== equality.isNegated);
  // No lanes hold a string, so each way of `(city ?? 'Oslo') === 'Oslo'` is compared by itself.
  const isString = (arg: Value): boolean => arg.kind === 'input' && terms.sources[arg.source].parameter === LITERAL;
  const chosen = args.findIndex(({ kind }) => kind === 'choice');
  if (chosen >= 0 && args.some(isString))
    return throughChoices(reader, args[chosen], (way) => applyOperator(reader, operator, args.with(chosen, way), at));
  const term = reader.apply(operator, equality ? args : args.map((arg) => asOperand(reader, arg)), at);
  return (equality && reader.grammar.settle?.(term)) || term;
}

function orElse(reader: Reader, left: Value, readRight: () => Value, at: Spot): Value {
  const { terms, flow } = reader;
  terms.count(1);
  const entry = left.kind === 'reference' && left.index !== undefined ? terms.termOf(left, at) : left;
  return flow.branch(
    isNothing(reader, entry, 'either', at),
    readRight,
    () => withoutNothing(reader, entry, 'either'),
    at,
  );
}

/** Any operator of two operands. The right side of `&&`, `||` and `??` is read only where it is reached. */
export function combine(reader: Reader, operator: string, left: Value, readRight: () => Value, at: Spot): Value {
  const { terms, flow } = reader;
  if (operator === '??') return orElse(reader, left, readRight, at);
  if (operator !== '&&' && operator !== '||') return applyOperator(reader, operator, [left, readRight()], at);
  const test = conditionOf(reader, left, at);
  const goesOn = operator === '&&' ? test : terms.not(test, at);
  if (!isNumberLike(reader, left))
    return flow.branch(
      goesOn,
      readRight,
      () => (operator === '&&' ? left : withoutNothing(reader, left, 'either')),
      at,
    );
  // In Arrow, the right side may settle the answer where the left is unknown.
  const mayGoOn =
    terms.dialect.isOfArrow && terms.truthOf(goesOn) === undefined ? terms.make('mayHold', [goesOn], at) : goesOn;
  const right = flow.branch(goesOn, readRight, () => UNSET, at, mayGoOn);
  if (terms.truthOf(goesOn) !== undefined) return right === UNSET ? test : right;
  const isNumber = (way: Value): boolean => isTerm(way) || (way.kind === 'reference' && !terms.mayBeTable(way));
  // In Arrow, only this operator has the logic of three values.
  const isOperand = terms.dialect.isOfArrow ? isNumberLike(reader, right) : isNumber(right);
  return isOperand ? terms.operation(operator, [test, right], at) : terms.choose(goesOn, right, test, at);
}
