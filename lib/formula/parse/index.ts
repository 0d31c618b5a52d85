// The first stage: from text to terms.

import { type Formula, LIMITS, neededBy, pastLimit } from '../formula';
import { ExpressionReader } from './expressions';
import { namesIn, type Outcome, StatementReader } from './statements';
import { readSyntax } from './syntax';
import { type Reference, Terms } from './values';

export function parseFormula(source: string, allowsStrings = false): Formula {
  const { node, text } = readSyntax(source);
  const { params, body } = node;
  if (params.length > LIMITS.inputs) throw pastLimit('inputs');
  const terms = new Terms(text, allowsStrings);
  const expressions = new ExpressionReader(terms);
  const statements = new StatementReader(expressions);
  if (params.length === 0) terms.refuse(node, 'the formula has no parameter; give it one for each array');

  const references = params.map((pattern, parameter): Reference => {
    const name = pattern.type === 'Identifier' ? pattern.name : `argument ${parameter + 1}`;
    return { kind: 'reference', name, parameter, keys: [] };
  });
  for (const name of params.flatMap(namesIn)) expressions.variables.declare(name, false);
  for (const [i, pattern] of params.entries()) expressions.bind(pattern, references[i], true);

  if (body.type === 'BlockStatement') statements.hoist(body);
  const outcome: Outcome =
    body.type === 'BlockStatement'
      ? statements.read(body)
      : { when: 'always', value: expressions.read(body), at: body };
  if (outcome?.when !== 'always')
    return terms.refuse(
      { start: body.end - 1, end: body.end },
      'a path to here returns nothing; return a value on every path',
    );
  const { value, at } = outcome;
  const results = (value.kind === 'list' ? value.items : [value]).map((result) => terms.termOf(result, at));
  if (results.length === 0) terms.refuse(at, 'this returns no components; return at least one');

  // An argument that is never read still has its say in how many items there are.
  for (const [i, pattern] of params.entries())
    if (pattern.type === 'Identifier' && !terms.sources.some(({ parameter }) => parameter === i))
      terms.sourceOf(references[i], false, pattern);

  const needed = neededBy(results, terms.all);
  for (const term of needed) {
    const read = term.kind === 'input' && terms.sources[term.source];
    if (read && read.components !== undefined) read.components = Math.max(read.components, term.component + 1);
  }
  return { text, parameters: params.length, sources: terms.sources, terms: needed, results };
}
