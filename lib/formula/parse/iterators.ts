// Turns back into `for…of` what Babel and tsc make of one for ES5. That is a `for` alone in a `try`, in one of two forms:
//
//   var it = _createForOfIteratorHelper(table), step;
//   try { for (it.s(); !(step = it.n()).done; ) { … step.value … } } catch …
//
//   try { for (var it = __values(table), step = it.next(); !step.done; step = it.next()) { … step.value … } } catch …

import type { AnyNode, CallExpression, ForStatement, Identifier, VariableDeclarator } from 'acorn';

const HELPER = /(\b__values[$\d]*\b|createForOfIteratorHelper)/;

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === 'string';

/** `root` and all within it, the outer ones first. */
function* nodesIn(root: AnyNode): Generator<AnyNode> {
  const pending = [root];
  for (const node of pending) {
    yield node;
    for (const inner of Object.values(node).flat()) if (isNode(inner)) pending.push(inner);
  }
}

/** The one that stands first in the text. */
const firstIn = <Found extends AnyNode>(root: AnyNode, isWanted: (node: AnyNode) => boolean): Found | undefined =>
  [...nodesIn(root)].filter(isWanted).sort((a, b) => a.start - b.start)[0] as Found | undefined;

function loopIn(node: AnyNode): ForStatement | undefined {
  let inner: AnyNode | undefined =
    node.type === 'TryStatement' && node.block.body.length === 1 ? node.block.body[0] : undefined;
  while (inner?.type === 'LabeledStatement') inner = inner.body;
  return inner?.type === 'ForStatement' ? inner : undefined;
}

/** Takes the call of the helper out of a declaration, and gives its argument. */
function takeSequence(declaration: AnyNode | null | undefined, text: string): AnyNode | undefined {
  if (declaration?.type !== 'VariableDeclaration') return undefined;
  const callsHelper = (node: AnyNode): boolean =>
    node.type === 'CallExpression' && HELPER.test(text.slice(node.callee.start, node.callee.end));
  const call = firstIn<CallExpression>(declaration, callsHelper);
  const isOther = ({ start, end }: VariableDeclarator): boolean => !call || end <= call.start || start > call.start;
  declaration.declarations = declaration.declarations.filter(isOther);
  return call?.arguments[0];
}

/** Gives the name of each step, which then holds the item itself. */
function restoreLoops(statements: AnyNode[], text: string): string[] {
  return statements.flatMap((statement, i) => {
    const loop = loopIn(statement);
    const id = loop?.test && firstIn<Identifier>(loop.test, ({ type }) => type === 'Identifier');
    const right = id && (takeSequence(loop.init, text) ?? takeSequence(statements[i - 1], text));
    if (!right || statement.type !== 'TryStatement') return [];
    const left = {
      ...id,
      type: 'VariableDeclaration',
      kind: 'const',
      declarations: [{ ...id, type: 'VariableDeclarator', id }],
    };
    Object.assign(loop, { type: 'ForOfStatement', left, right, init: null, test: null, update: null });
    statements[i] = statement.block.body[0];
    return id.name;
  });
}

export function restoreForOf(root: AnyNode, text: string): void {
  if (!HELPER.test(text)) return;
  const steps = new Set<string>();
  for (const node of nodesIn(root)) {
    const statements = node.type === 'BlockStatement' ? node.body : node.type === 'SwitchCase' ? node.consequent : [];
    for (const name of restoreLoops(statements, text)) steps.add(name);
    if (node.type === 'MemberExpression' && node.object.type === 'Identifier' && steps.has(node.object.name))
      Object.assign(node, { type: 'Identifier', name: node.object.name });
  }
}
