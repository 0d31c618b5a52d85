// What compilers, minifiers and coverage tools put into a formula that its author never wrote.

import type { AnyNode, CallExpression } from 'acorn';
import type { Spot } from '../formula';

/** Ends the message about anything that a build may have made of a sound formula. */
export const IF_BUILT =
  '. If a build tool wrote this, as it does for `**`, array patterns and for…of on old targets, ' +
  'raise its target to ES2020, or pass the formula as a string';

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

export const sourceOf = ({ sourceFile = '', start, end }: Spot): string => sourceFile.slice(start, end);

/**
 * The name `cov` in Istanbul's `cov().s[3]++` or `cov().b[0][1]++`, whatever a minifier has made of it. A user may write
 * one such line too, but only that tool counts both the calls and the statements of a function.
 */
export function coverageCounterOf(node: AnyNode): string | undefined {
  if (node.type !== 'UpdateExpression') return undefined;
  const [, owner] = /^(cov_\w+|[\w$]+\(\))\.(?:[sf]|b\[\d+\])\[\d+\]\+\+$/.exec(sourceOf(node)) ?? [];
  const text = (node as Spot).sourceFile as string;
  return owner && ['f', 's'].every((table) => text.includes(`${owner}.${table}[`))
    ? owner.replace('()', '')
    : undefined;
}

/**
 * Whether this is how esbuild's keepNames passes a function and its name to a helper: as `__name(f, "f")`, or minified
 * as `n(f,"square")`, in a text that has no blank beside any punctuation.
 */
export function isNameHelper(node: CallExpression): boolean {
  const [{ callee }, [, name, ...others]] = [node, node.arguments];
  if (callee.type !== 'Identifier' || !name || others.length > 0 || typeof literalIn(name) !== 'string') return false;
  const isMinified = !/[=,;{}()]\s|\s[=,;{}(]/.test(((node as Spot).sourceFile as string).trim());
  return (
    /^__name[$\d]*$/.test(callee.name) || (isMinified && callee.name.length <= 3 && /^"[\w$]+"$/.test(sourceOf(name)))
  );
}

/** The value of a literal. Minifiers write a string in backticks, and the key `'-1'` as a negated number. */
export function literalIn(node: AnyNode): unknown {
  if (node.type === 'Literal') return node.value;
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0].value.cooked;
  const negated = node.type === 'UnaryExpression' && node.operator === '-' && node.argument.type === 'Literal';
  return negated && typeof literalIn(node.argument) === 'number' ? -(literalIn(node.argument) as number) : undefined;
}
