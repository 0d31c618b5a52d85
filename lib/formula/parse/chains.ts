// Members and calls, one after another. A `?.` among them skips all the rest.

import type { AnyNode, CallExpression, MemberExpression } from 'acorn';
import { call, readUnknownCall } from './calls';
import { isNothing, withoutNothing } from './conditions';
import { partOf } from './parts';
import { readKeyOf, readOwner, unknownNameIn } from './patterns';
import type { Reader } from './reader';
import type { Value } from './values';

type Link = MemberExpression | CallExpression;

const isLink = (node: AnyNode): node is Link => node.type === 'MemberExpression' || node.type === 'CallExpression';
const startOf = (link: Link): AnyNode => (link.type === 'MemberExpression' ? link.object : link.callee);

/** `links` has the last one first. `owner` is what `value` is a member of. */
function follow(reader: Reader, value: Value, links: readonly Link[], count = links.length, owner?: Value): Value {
  if (count === 0) return value;
  const link = links[count - 1];
  const goOn = (from: Value): Value => {
    const next =
      link.type === 'CallExpression'
        ? call(reader, from, link, owner)
        : partOf(reader, from, readKeyOf(reader, from, link), link);
    const self = link.type === 'MemberExpression' ? from : undefined;
    return count === 1 ? next : reader.nested(() => follow(reader, next, links, count - 1, self));
  };
  if (!link.optional) return goOn(value);
  const skips = isNothing(reader, value, 'either', link, true);
  return reader.flow.branch(
    skips,
    () => reader.terms.undefined,
    () => goOn(withoutNothing(reader, value, 'either')),
    link,
  );
}

export function readChain(reader: Reader, last: Link): Value {
  const links: Link[] = [];
  for (let node: AnyNode = last; isLink(node); node = startOf(node)) {
    const root = node.type === 'CallExpression' && unknownNameIn(reader, node.callee);
    if (root) return follow(reader, readUnknownCall(reader, node as CallExpression, root), links);
    links.push(node);
  }
  const first = links.at(-1) as Link;
  return follow(
    reader,
    first.type === 'MemberExpression' ? readOwner(reader, first) : reader.read(first.callee),
    links,
  );
}
