// What lib/transform/ puts into a marked function, in any spelling that a minifier may give it. The function's text may
// be a formula, or be inlined into a marked loop. None of these additions runs then.

import type { AnyNode, Function as FunctionNode, TryStatement } from 'acorn';
import type { Spot } from '../formula';
import { literalIn, sourceOf } from './build-tools';
import { withoutParentheses } from './syntax';
import type { Scope } from './values';

/** A comparison of `typeof name` with a string. */
interface TypeTest {
  readonly name: string;
  readonly type: string;
  answerFor(type: string): boolean;
}

const COMPARISONS: Record<string, ((a: string, b: string) => boolean) | undefined> = {
  '==': (a, b) => a === b,
  '===': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '!==': (a, b) => a !== b,
};

export function typeTestOf(node: AnyNode): TypeTest | undefined {
  if (node.type !== 'BinaryExpression') return undefined;
  const [asked, other] = node.left.type === 'UnaryExpression' ? [node.left, node.right] : [node.right, node.left];
  const [compare, type] = [COMPARISONS[node.operator], literalIn(other)];
  const isOfName = asked.type === 'UnaryExpression' && asked.operator === 'typeof';
  if (!compare || typeof type !== 'string' || !isOfName || asked.argument.type !== 'Identifier') return undefined;
  return { name: asked.argument.name, type, answerFor: (real) => compare(real, type) };
}

/** Only a guard asks a name for a property that starts so. */
const isOfGuard = (name: string, node: AnyNode): boolean =>
  ((node as Spot).sourceFile as string).split(/[^\w$.]+/).some((path) => path.startsWith(`${name}.lanewise`));

/** What the test that starts a guard or a probe gives. Undefined for any other expression. */
export function answerOfGuard(node: AnyNode, scope: Scope): boolean | undefined {
  const test = typeTestOf(node);
  // No value that lanes hold is a symbol.
  const isIdle = test && (scope.find(test.name) ? test.type === 'symbol' : isOfGuard(test.name, node));
  return isIdle ? test.answerFor('undefined') : undefined;
}

/** Whether the `try` does nothing but stop a guard's clock. */
export const isTimedLoop = ({ handler, finalizer }: TryStatement): boolean =>
  !handler && /^\{\s*[\w$]+\s*&&\s*[\w$]+\.lanewiseStop\(\);?\s*\}$/.test(sourceOf(finalizer as Spot));

/** `[test, result]` if the function starts as `if (test) return result`, or as `return test ? result : …`. */
function firstReturnOf({ body }: FunctionNode): (AnyNode | null | undefined)[] {
  const isIdle = (node: AnyNode): boolean =>
    node.type === 'EmptyStatement' ||
    (node.type === 'ExpressionStatement' && node.directive !== undefined) ||
    (node.type === 'VariableDeclaration' && node.kind === 'var' && node.declarations.every(({ init }) => !init));
  const first = body.type === 'BlockStatement' ? body.body.find((node) => !isIdle(node)) : body;
  if (first?.type === 'IfStatement') {
    const taken = first.consequent.type === 'BlockStatement' ? first.consequent.body[0] : first.consequent;
    return taken?.type === 'ReturnStatement' ? [first.test, taken.argument] : [];
  }
  const given = first?.type === 'ReturnStatement' ? first.argument : first;
  const result = given && withoutParentheses(given);
  return result?.type === 'ConditionalExpression' ? [result.test, result.consequent] : [];
}

/** What a function with a probe is called with. */
export const PROBE = Symbol('lanewise');

/** Whether a call with `PROBE` for each parameter is sure to do nothing but return a list of the function's outside values. */
export function hasProbe(node: FunctionNode): boolean {
  const names = node.params.map((param) => (param.type === 'AssignmentPattern' ? param.left : param));
  const [[first], [given, result]] = [names, firstReturnOf(node)];
  const test = given && withoutParentheses(given);
  if (first?.type !== 'Identifier' || test?.type !== 'LogicalExpression' || test.operator !== '&&') return false;
  const [asked, { right }] = [typeTestOf(test.left), test];
  const sides = right.type === 'BinaryExpression' && right.operator.startsWith('==') ? [right.left, right.right] : [];
  const statements = node.body.type === 'BlockStatement' ? node.body.body : [];
  return (
    names.every(({ type }) => type === 'Identifier') &&
    !statements.some((each) => each.type === 'FunctionDeclaration' && each.id.name === first.name) &&
    asked?.name === first.name &&
    asked.type === 'symbol' &&
    asked.answerFor('symbol') &&
    sides.some((side) => sourceOf(side) === `${first.name}.description`) &&
    sides.some((side) => literalIn(side) === PROBE.description) &&
    /Function/.test(result ? withoutParentheses(result).type : '')
  );
}
