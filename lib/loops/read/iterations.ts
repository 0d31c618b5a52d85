// Loops over all the elements of a typed array. Their source spells out what the built-in method or iterator does.

import type { BinaryExpression, ForStatement, MemberExpression } from 'acorn';
import { classNamed, lengthOf } from '../../elements/types';
import type { Spot } from '../../formula/formula';
import { isTerm, type Value, type Variable } from '../../formula/parse/values';
import type { TypedArray } from '../../types';
import { INDEX, type Iteration, RESULT } from '../description';
import { hasOwnLength, LiveTypedArray } from './arrays';
import { decline, quote, type World } from './world';

function declareNewArray(world: World, { step, className }: LiveTypedArray, at: Spot): number {
  const [{ reader, entry }, Class, { propertyOf }] = [world, classNamed(className), world.setting.services];
  const isPlain = (values: readonly unknown[]): boolean =>
    propertyOf(values[step] as object, 'constructor') === Class && !Object.hasOwn(Class, Symbol.species);
  if (!entry.assume('is of its class', isPlain)) decline(`${quote(at)} is of a subclass`);
  const result = entry.add(RESULT, (values) => new Class(lengthOf(values[step] as TypedArray)));
  reader.declare(RESULT, RESULT, 'constant', world.valueAt(result, 'the new array'));
  return result;
}

function declareTotal({ reader, entry, expressions, slots }: World, initial: Value): number {
  if (!isTerm(initial)) return decline('its initial value is no number');
  const first = expressions.stepOf(expressions.of(initial));
  const result = entry.add(RESULT, (values) => values[first]);
  reader.declare(RESULT, RESULT, 'writable', initial);
  slots.push({
    name: 'the total',
    variable: reader.place.scope.find(RESULT) as Variable,
    assign(value, values) {
      (values as unknown[])[result] = value;
    },
  });
  return result;
}

/** Gives the step that holds the result of `map` or `reduce`. */
export function declareIteration(world: World, iteration: Iteration, { init, test }: ForStatement): number | undefined {
  const { reader } = world;
  const receiver = ((test as BinaryExpression).right as MemberExpression).object;
  const array = reader.read(receiver);
  const key = iteration === 'values' ? Symbol.iterator : iteration;
  if (!(array instanceof LiveTypedArray && array.hasMethod(key, iteration) && hasOwnLength(array)))
    return decline(`${quote(receiver)} is no plain typed array`);
  reader.declare(INDEX, INDEX, 'writable', reader.terms.constant(iteration === 'reduce' && !init ? 1 : 0));
  world.slots.push({
    name: 'the index',
    variable: reader.place.scope.find(INDEX) as Variable,
    assign() {},
    isDead: true,
  });
  world.lastChecks.push(() => {
    // The source names the array in each turn, but JavaScript looks it up once.
    if (receiver.type === 'MemberExpression' && world.writtenKeys.size > 0)
      decline(`the loop may assign ${quote(receiver)}`);
  });
  if (iteration === 'reduce') return declareTotal(world, init ? reader.read(init) : array.part(0, receiver));
  return iteration === 'map' ? declareNewArray(world, array, receiver) : undefined;
}
