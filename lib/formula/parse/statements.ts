// Reads statements.

import type { AnyNode, ForOfStatement, ReturnStatement, SwitchStatement, VariableDeclaration } from 'acorn';
import type { Term } from '../formula';
import { IF_BUILT } from './build-tools';
import { closureOf } from './calls';
import { readCondition } from './conditions';
import { isTimedLoop } from './guards';
import { type Loop, readLoop } from './loops';
import { applyOperator } from './operators';
import { lengthOf, partOf } from './parts';
import { bind, keyFor } from './patterns';
import type { Reader } from './reader';
import { lexicalNamesOf } from './scopes';
import { UNSET, type Value, type Variable } from './values';

const NO_SUCH_STATEMENT = 'this statement cannot be in a formula; use variables, functions, branches, loops and return';

/** Declares what belongs to the block of these statements. */
function declareAll(reader: Reader, statements: readonly (AnyNode | null | undefined)[]): void {
  for (const node of statements) {
    if (node?.type === 'FunctionDeclaration' && node.id) {
      reader.declare(node.id.name, node, 'writable');
      bind(reader, node.id, closureOf(reader, node), true);
    } else if (node?.type === 'VariableDeclaration') {
      for (const name of lexicalNamesOf(node))
        reader.declare(name.name, name, node.kind === 'let' ? 'writable' : 'constant');
    }
  }
}

function runAll(reader: Reader, statements: readonly AnyNode[]): void {
  for (const node of statements) {
    if (reader.flow.isDead) return;
    if (node.type === 'BlockStatement') reader.nested(() => reader.run(node));
    else reader.run(node);
  }
}

function readDeclaration(reader: Reader, { declarations, kind }: VariableDeclaration): void {
  for (const { id, init } of declarations)
    if (init || kind !== 'var') bind(reader, id, init ? reader.read(init) : reader.terms.undefined, true);
}

/** A case runs if its own test holds, or if the one before falls into it. */
function readSwitch(reader: Reader, node: SwitchStatement): void {
  const { terms, flow } = reader;
  const subject = reader.read(node.discriminant);
  reader.inScope(() => {
    declareAll(
      reader,
      node.cases.flatMap(({ consequent }) => consequent),
    );
    const no = terms.constant(false);
    let isFound = no;
    const matches = node.cases.map(({ test }) => {
      if (!test) return undefined;
      const compare = (): Value => terms.termOf(applyOperator(reader, '===', [subject, reader.read(test)], test), test);
      const compared = flow.branch(isFound, () => UNSET, compare, test);
      const match = compared === UNSET ? no : (compared as Term);
      isFound = terms.or(isFound, match, test);
      return match;
    });
    flow.open(['break']);
    let falls = no;
    for (const [i, each] of node.cases.entries()) {
      if (flow.isDead) break;
      const runs = terms.or(falls, matches[i] ?? terms.not(isFound, each), each);
      const readCase = (): void => {
        runAll(reader, each.consequent);
        falls = flow.isDead ? no : runs;
      };
      // With a default, every item that is left has come to the last case, or has fallen into it.
      const takesRest = i + 1 === node.cases.length && matches.includes(undefined);
      flow.when(takesRest ? terms.constant(true) : runs, readCase, each);
      // An item that starts at a later case has not declared this one's variables.
      for (const { name } of each.consequent.flatMap(lexicalNamesOf))
        reader.journal.assign(reader.place.scope.find(name) as Variable, UNSET);
    }
    flow.close(node);
  });
}

function forOf(reader: Reader, node: ForOfStatement): Pick<Loop, 'test' | 'body' | 'update'> {
  const { terms, journal } = reader;
  const { left, right } = node;
  // The loop's own names hide the outer ones here already.
  const sequence = reader.inScope(() => {
    declareAll(reader, [left]);
    return reader.read(right);
  });
  const length = lengthOf(reader, sequence, right) ?? terms.refuse(right, 'for…of takes a table or an array literal');
  const counter = journal.create(node, 'writable', terms.constant(0));
  const body = (): void => {
    declareAll(reader, [left]);
    const item = partOf(reader, sequence, keyFor(counter.value as Term), right);
    if (left.type === 'VariableDeclaration') bind(reader, left.declarations[0].id, item, true);
    else bind(reader, left, item, false);
    reader.run(node.body);
  };
  return {
    test: () => terms.operation('<', [counter.value, length], right),
    body: () => reader.inScope(body),
    update: () => journal.assign(counter, terms.operation('+', [counter.value, terms.constant(1)], right)),
  };
}

function loopOf(reader: Reader, node: AnyNode): Omit<Loop, 'node' | 'labels'> | undefined {
  if (node.type === 'ForOfStatement') return forOf(reader, node);
  if (node.type !== 'ForStatement' && node.type !== 'WhileStatement' && node.type !== 'DoWhileStatement')
    return undefined;
  const { test, init, update } = { init: undefined, update: undefined, ...node };
  declareAll(reader, [init]);
  if (init?.type === 'VariableDeclaration') readDeclaration(reader, init);
  else if (init) reader.read(init);
  reader.place = { ...reader.place, scope: reader.copyOfScope() };
  return {
    startsUntested: node.type === 'DoWhileStatement',
    test: () => (test ? readCondition(reader, test) : reader.terms.constant(true)),
    body: () => reader.run(node.body),
    update: () => update && reader.read(update),
  };
}

/** A marked loop lies in no call. JavaScript itself runs the turn that leaves it, and so finds the result. */
function readReturn(reader: Reader, node: ReturnStatement): void {
  const [{ terms, flow }, { call }] = [reader, reader.place];
  if (!node.argument && !call?.caller && !terms.dialect.isMarked)
    terms.refuse(node, 'this path returns nothing; return a value');
  if (call) reader.journal.assign(call.result, node.argument ? reader.read(node.argument) : terms.undefined);
  flow.jump(flow.find('return'), node);
}

export function readStatement(reader: Reader, node: AnyNode, labels: readonly string[] = []): void {
  const { terms, flow } = reader;
  switch (node.type) {
    case 'EmptyStatement':
    case 'FunctionDeclaration':
      break;
    case 'ExpressionStatement':
      if (!node.directive) reader.read(node.expression);
      break;
    case 'VariableDeclaration':
      readDeclaration(reader, node);
      break;
    case 'BlockStatement':
      reader.inScope(() => {
        declareAll(reader, node.body);
        runAll(reader, node.body);
      });
      break;
    case 'IfStatement': {
      const [a, b] = [node.consequent, node.alternate].map((way) => (): Value => {
        if (way) reader.run(way);
        return UNSET;
      });
      reader.nested(() => flow.branch(readCondition(reader, node.test), a, b, node.test));
      break;
    }
    case 'SwitchStatement':
      reader.nested(() => readSwitch(reader, node));
      break;
    case 'LabeledStatement': {
      const read = (): void => readStatement(reader, node.body, [...labels, node.label.name]);
      reader.nested(() => flow.within([`break ${node.label.name}`], read, node));
      break;
    }
    case 'BreakStatement':
    case 'ContinueStatement': {
      const name = node.type === 'BreakStatement' ? 'break' : 'continue';
      flow.jump(flow.find(node.label ? `${name} ${node.label.name}` : name), node);
      break;
    }
    case 'ReturnStatement':
      readReturn(reader, node);
      break;
    case 'ThrowStatement':
      flow.jump(flow.find('throw') ?? terms.refuse(node, NO_SUCH_STATEMENT), node);
      break;
    case 'TryStatement':
      if (!isTimedLoop(node)) terms.refuse(node, NO_SUCH_STATEMENT + IF_BUILT);
      reader.run(node.block);
      break;
    default:
      reader.inScope(() => {
        const loop = loopOf(reader, node) ?? terms.refuse(node, NO_SUCH_STATEMENT);
        reader.nested(() => readLoop(reader, { ...loop, node, labels }));
      });
  }
}
