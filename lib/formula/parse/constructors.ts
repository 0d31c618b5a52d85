// Local arrays that a call makes: `new Float32Array(4)`, `Uint8Array.of(a, b)` and `Array(4).fill(0)`.

import type { CallExpression, NewExpression } from 'acorn';
import { STORED, type Stored } from '../../elements/stored';
import { ARRAY_CLASSES } from '../operators';
import { converted } from './entries';
import { assignPart, itemsOf, literalOf } from './parts';
import type { Reader } from './reader';
import type { Value } from './values';

const MAX_ENTRIES = 256;

/** Undefined for `Array`. */
const typeIn = (className: string): Stored | undefined =>
  className === 'Float16Array' ? STORED.float16 : Object.values(STORED).find((type) => type.className === className);

/** Whether a built-in function of this name makes an array. */
export const makesArray = (name: string): boolean => ARRAY_CLASSES.includes(name.replace(/\.of$/, ''));

function blanksFor(
  { terms }: Reader,
  type: Stored | undefined,
  count: Value,
  node: CallExpression | NewExpression,
): Value[] {
  const length = count.kind === 'constant' ? count.value : undefined;
  if (!Number.isInteger(length) || (length as number) < 0 || (length as number) > MAX_ENTRIES)
    terms.refuse(
      node,
      `a local array needs a constant length from 0 to ${MAX_ENTRIES}; write the greatest that it may need as a literal`,
      count.kind === 'operation' ? count : undefined,
    );
  const zero = terms.constant(typeof type?.max === 'bigint' ? 0n : 0);
  return Array<Value>(length as number).fill(type ? zero : terms.undefined);
}

export function makeArray(
  reader: Reader,
  name: string,
  args: readonly Value[],
  node: CallExpression | NewExpression,
): Value {
  const { terms } = reader;
  const [className, method] = name.split('.');
  const [type, isNew] = [typeIn(className), node.type === 'NewExpression'];
  if (method ? isNew : type && !isNew) terms.refuse(node, `this would throw; write ${method ? '' : 'new '}${name}(…)`);
  if (type && !method && args.length > 1) terms.refuse(node, 'a local array has no buffer; give it a length alone');
  const array = { ...literalOf(reader, 'array', [], node), type, isMade: true };
  const items = method || args.length !== 1 ? args : type && itemsOf(reader, args[0], node);
  const entries = items?.map((item) => converted(reader, array, item, node)) ?? blanksFor(reader, type, args[0], node);
  return { ...array, parts: literalOf(reader, 'array', entries.entries(), node).parts };
}

/** `array.fill(value, start, end)`. */
export function fill(reader: Reader, array: Value | undefined, args: readonly Value[], node: CallExpression): Value {
  const { terms } = reader;
  const [value = terms.undefined, ...ends] = args;
  const items = (array && itemsOf(reader, array, node)) ?? terms.refuse(node, 'fill must be called on its array');
  const constants = ends.map((end) =>
    end.kind === 'constant' && typeof end.value === 'number'
      ? end.value
      : terms.refuse(
          node,
          'fill takes a constant start and end; write a loop',
          end.kind === 'operation' ? end : undefined,
        ),
  );
  for (const i of [...items.keys()].slice(...constants)) assignPart(reader, array as Value, i, value, node);
  return array as Value;
}
