// What compilers, minifiers and coverage tools put into a formula that its author never wrote.

import type { AnyNode } from 'acorn';

/** Ends the message about anything that a build may have made of a sound formula. */
export const IF_BUILT =
  '. If a build tool wrote this, as it does for `**`, array patterns and for…of on old targets, ' +
  'raise its target to ES2020, or pass the formula as a string';

/** For ES5, a default value becomes a comparison with `void 0`, or a look at `arguments`. */
export const NO_DEFAULTS = 'a formula has no default values; pass the value as an argument';

export type Helper = 'power' | 'array pattern';

/**
 * Which of a compiler's helpers the text of a callee names. Bundlers add to the name, as in `__pow2`, `tslib_1.__read`
 * and `(0, _slicedToArray2.default)`. Once a minifier has renamed a helper, nothing tells it from another function.
 */
export function helperNamed(callee: string): Helper | undefined {
  if (/^__pow[$\d]*$/.test(callee)) return 'power';
  return /(\b__read[$\d]*\b|[_/]sliced_?to_?array)/i.test(callee) && !callee.includes('{')
    ? 'array pattern'
    : undefined;
}

/** Istanbul's `cov().s[3]++` or `cov().b[0][1]++`, whatever a minifier has called `cov`. Returns that name. */
export function coverageCounterOf(node: AnyNode): string | undefined {
  if (node.type !== 'UpdateExpression' || node.argument.type !== 'MemberExpression') return undefined;
  let table: AnyNode = node.argument;
  while (table.type === 'MemberExpression' && table.computed) table = table.object;
  if (table.type !== 'MemberExpression' || table === node.argument) return undefined;
  const owner = table.object.type === 'CallExpression' ? table.object.callee : table.object;
  const isTable = table.property.type === 'Identifier' && /^[sfb]$/.test(table.property.name);
  return isTable && owner.type === 'Identifier' ? owner.name : undefined;
}

/** The value of a literal. Minifiers write a string in backticks, and the key `'-1'` as a negated number. */
export function literalIn(node: AnyNode): unknown {
  if (node.type === 'Literal') return node.value;
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0].value.cooked;
  const negated = node.type === 'UnaryExpression' && node.operator === '-' && node.argument.type === 'Literal';
  return negated && typeof literalIn(node.argument) === 'number' ? -(literalIn(node.argument) as number) : undefined;
}
