// From text to a syntax tree. Nothing is run.

import { length as utf8Length } from '@protobufjs/utf8';
import {
  type AnyNode,
  type Expression,
  type ExpressionStatement,
  type Function as FunctionNode,
  type Property,
  parse,
} from 'acorn';
import { LIMITS } from '../formula';
import { type Helper, textOf } from '../helpers';
import { restoreForOf } from './iterators';
import { pastLimit, Refusal } from './refusal';

export interface Syntax {
  readonly node: FunctionNode;
  /** The source, with blanks where the brackets that it was parsed in stood. */
  readonly text: string;
}

export const bytesIn = (text: string): number => utf8Length(text);

export function withoutParentheses(node: AnyNode): AnyNode {
  let inner = node;
  while (inner.type === 'ParenthesizedExpression') inner = inner.expression;
  return inner;
}

function parseBetween(open: string, source: string, close: string): Expression | SyntaxError {
  try {
    const options = {
      ecmaVersion: 'latest',
      preserveParens: true,
      checkPrivateFields: false,
      directSourceFile: `  ${source}`,
    } as const;
    const { body } = parse(`${open}${source}\n${close}`, options);
    return body.length === 1 ? (body[0] as ExpressionStatement).expression : new SyntaxError('It is not one function');
  } catch (error) {
    if (error instanceof RangeError || /stack space/.test(`${error}`)) throw pastLimit('nesting');
    return error as SyntaxError;
  }
}

const NO_SOURCE =
  "a function's source text is gone, as when a program is shipped as bytecode; " +
  'pass the formula as a string, with its helpers inside it and its outside values as arguments';

function sourceOf(given: string | Helper['source']): string {
  if (typeof given === 'string') return given;
  // Every function has parentheses or an arrow, and the filler that stands in for bytecode has neither.
  if (!/\(|=>/.test(textOf(given))) throw new Refusal(NO_SOURCE, { start: 0, end: 0 });
  return textOf(given);
}

export function readSyntax(formula: string | Helper['source']): Syntax {
  const given = sourceOf(formula);
  if (given.length > LIMITS.bytes || bytesIn(given) > LIMITS.bytes) throw pastLimit('bytes');
  const trimmed = given.trimEnd();
  const source = trimmed.endsWith(';') ? trimmed.slice(0, -1) : trimmed;
  const text = `  ${source}`;
  const whole = { start: 2, end: text.length };

  let parsed = parseBetween(' (', source, ')');
  if (parsed instanceof Error) {
    // A method's text is no expression, and no object has a private one.
    const object = parseBetween('({', source.replace(/^(\s*)#/, '$1_'), '})');
    const inner = object instanceof Error ? undefined : withoutParentheses(object);
    const [method, ...others] = inner?.type === 'ObjectExpression' ? (inner.properties as Property[]) : [];
    if (!method?.method || others.length > 0) {
      if (source.includes('[native code]'))
        throw new Refusal(
          'a built-in or bound function has no source; wrap it, as in (x) => Math.sqrt(x)',
          whole,
          text,
        );
      const start = Math.min((parsed as { pos?: number }).pos ?? 2, text.length);
      const problem = `the formula does not parse: ${parsed.message.replace(/ \(\d+:\d+\)$/, '')}`;
      throw new Refusal(problem, { start, end: start }, text);
    }
    parsed = method.value;
  }
  const node = withoutParentheses(parsed);
  if (node.type !== 'ArrowFunctionExpression' && node.type !== 'FunctionExpression')
    throw new Refusal('the formula must be a function, as in (x) => 2 * x', whole, text);
  if (node.async || node.generator)
    throw new Refusal('the formula must return its value at once; remove async or *', whole, text);
  restoreForOf(node, text);
  return { node, text };
}
