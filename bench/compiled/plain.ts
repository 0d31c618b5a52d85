// A formula as the JavaScript loop that a careful user would write: no calls, and no arrays for an item's components.

import { type ArrowFunctionExpression, type ExpressionStatement, type Node, parse, type ReturnStatement } from 'acorn';
import type { Formula } from './formulas';
import type { Loop } from './rivals';

/** It works in doubles whatever the precision, since `Math.fround` at every step would slow it down. */
export function plainLoop({ text, inputs, options, out }: Formula): Loop {
  const { params, body } = (parse(text, { ecmaVersion: 'latest' }).body[0] as ExpressionStatement)
    .expression as ArrowFunctionExpression;
  const textOf = (node: Node | null): string => text.slice(node?.start, node?.end);
  const reads = params.flatMap((pattern, i) => {
    if (i === inputs.length) return `let ${textOf(pattern)} = $scalar;`;
    const names = pattern.type === 'ArrayPattern' ? pattern.elements : [pattern];
    return names.map((name, component) => `let ${textOf(name)} = $${i}[${inputs[i][1]} * $i + ${component}];`);
  });
  const statements = body.type === 'BlockStatement' ? body.body : [];
  const result = (statements.at(-1) as ReturnStatement | undefined)?.argument ?? body;
  const results = (result.type === 'ArrayExpression' ? result.elements : [result]).map(textOf);
  const writes = results.map((value, component) => {
    const stored = options?.saturate ? `Math.max(-128, Math.min(127, Math.floor(${value} + 0.5)))` : value;
    return out ? `$out[${out[1]} * $i + ${component}] = ${stored};` : `$sum += ${value};`;
  });
  const steps = [...reads, ...statements.slice(0, -1).map(textOf), ...writes].join('\n');
  const loop = `let $sum = 0; for (let $i = 0; $i < $items; $i++) { ${steps} } ${out ? '' : '$out[0] = $sum;'}`;
  return new Function('$items', '$scalar', '$out', '$0', '$1', loop) as Loop;
}
