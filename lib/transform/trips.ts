// A loop's trip is how far its counter has to go. A guard passes over an entry with a short one, for `i < n` by the test:
//
//   typeof i !== 'number' || typeof n !== 'number' || n - i >= site.leastTrip
//
// A loop whose entries are all short then never calls its site, and V8 compiles no call that has never run. And no
// long entry is lost among short ones. Only variables serve, since reading a property could run a getter.

import type { AnyNode } from 'acorn';
import { isCounting, limitOf } from './counts';
import { isLoop, nodesIn, type Tree } from './tree';

/** Arithmetic on variables, without what it would assign. It adds them to `names`. */
function arithmeticOf(node: AnyNode, names: Set<string>): string | undefined {
  if (node.type === 'UpdateExpression') return arithmeticOf(node.argument, names);
  if (node.type === 'Literal') return typeof node.value === 'number' ? node.raw : undefined;
  if (node.type === 'Identifier') {
    names.add(node.name);
    return node.name;
  }
  if (node.type !== 'BinaryExpression' || !/^([-+*/]|<<|>>>?)$/.test(node.operator)) return undefined;
  const [left, right] = [node.left, node.right].map((side) => arithmeticOf(side, names));
  return left && right && `(${left} ${node.operator} ${right})`;
}

/** Only an innermost loop has one. The guard may read the names that are `readable`. */
export function tripTestOf(loop: AnyNode, readable: readonly string[], site: string): string | undefined {
  const limit = isCounting(loop) && !nodesIn(loop.body).some(isLoop) && limitOf(loop);
  if (!limit) return undefined;
  const names = new Set<string>();
  const operator = limit.type === 'BinaryExpression' ? limit.operator : '';
  const sides = limit.type === 'BinaryExpression' ? [limit.left, limit.right] : [limit];
  const texts = sides.map((side) => arithmeticOf(side, names));
  if (texts.includes(undefined) || [...names].some((name) => !readable.includes(name))) return undefined;
  const trip = (operator.startsWith('>') ? texts : texts.reverse()).join(' - ');
  // A test such as `i !== n` does not show which way the counter goes.
  const trips = /^[<>]/.test(operator) ? [trip] : [trip, `-(${trip})`];
  return [
    ...Array.from(names, (name) => `typeof ${name} !== 'number'`),
    ...trips.map((each) => `${each} >= ${site}.leastTrip`),
  ].join(' || ');
}

/** Whether a turn may take far longer than its text suggests. */
export const hasCalls = (tree: Tree, loop: AnyNode): boolean =>
  nodesIn(loop).some((node) => node.type === 'CallExpression' && !tree.textOf(node).startsWith('Math.'));
