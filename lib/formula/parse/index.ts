// The first stage: from text to terms, with every function inlined.

import { type Dialect, type Formula, LIMITS, neededBy } from '../formula';
import type { Helper, List } from '../helpers';
import { inline } from './calls';
import { readExpression } from './expressions';
import { noteOperation } from './hazards';
import { Findings, Outside } from './outside';
import { itemsOf } from './parts';
import { NO_REST } from './patterns';
import { Reader } from './reader';
import { parsedFor, pastLimit, Refusal } from './refusal';
import { readStatement } from './statements';
import { readSyntax, type Syntax } from './syntax';
import { Terms } from './terms';
import type { Reference } from './values';

type Text = string | Helper['source'];

/** Throws for what no outside values could make a formula of. */
export function checkSyntax(fn: string, source: Text): void {
  parsedFor(fn, () => readSyntax(source));
}

function formulaOf(fn: string, syntax: Syntax, dialect: Dialect, lists: readonly List[], outside: Outside): Formula {
  const { node, text } = syntax;
  const { params, body } = node;
  if (params.length > LIMITS.inputs) throw pastLimit('inputs');
  const terms = new Terms(text, dialect);
  const reader = new Reader(terms, outside, {
    expression: readExpression,
    statement: readStatement,
    operation: noteOperation,
  });
  const references = params.map((pattern, parameter): Reference => {
    if (pattern.type === 'RestElement') terms.refuse(pattern, NO_REST);
    const named = pattern.type === 'AssignmentPattern' ? pattern.left : pattern;
    const name = named.type === 'Identifier' ? named.name : `argument ${parameter + 1}`;
    return { kind: 'reference', name, parameter, keys: [] };
  });

  const value = inline(
    reader,
    outside.closureFrom(syntax, lists, false),
    references.map((each) => reader.settled(each)),
    node,
  );
  if (params.length === 0)
    terms.refuse(
      node,
      `the formula has no parameter; give it one for ${dialect.isIndexed ? 'the index' : 'each array'}`,
    );
  const at = body.type === 'BlockStatement' ? (body.body.at(-1) ?? body) : body;
  const items = itemsOf(reader, value, at) ?? [value];
  if (items.length > LIMITS.results) throw pastLimit('results');
  if (items.length === 0) terms.refuse(at, 'this returns no components; return at least one');
  const results = items.map((item) => terms.termOf(item, at));

  // An argument that is never read still has its say in how many items there are.
  for (const [i, pattern] of params.entries()) {
    const counts = dialect.isIndexed ? i === 0 : pattern.type === 'Identifier';
    if (counts && !outside.mayBeAbsent(references[i]) && !terms.sources.some(({ parameter }) => parameter === i))
      terms.sourceOf(references[i], reader.subscripted.has(i) || dialect.isIndexed ? 'components' : 'number', pattern);
  }

  const worked = neededBy([...results, ...terms.loops], terms.all);
  // The choices that branches and loops leave behind are work too.
  if (worked.filter(({ kind }) => kind === 'operation').length > 2 * LIMITS.operations) throw pastLimit('operations');
  const needed = terms.hazards.length > 0 ? neededBy([...worked, ...terms.hazards], terms.all) : worked;
  for (const term of needed) {
    const read = term.kind === 'input' && terms.sources[term.source];
    if (read && read.components !== undefined) read.components = Math.max(read.components, term.component + 1);
  }
  return {
    fn,
    text,
    parameters: params.length,
    sources: terms.sources,
    terms: needed,
    results,
    lists: outside.lists,
    assumptions: outside.assumptions,
    hasComponents: reader.subscripted.size > 0,
  };
}

/** For the outside values as they are now, and for `args` as far as the formula tests them for null or undefined. */
export function parseFormula(
  fn: string,
  source: Text,
  dialect: Dialect = {},
  lists: readonly List[] = [],
  args?: readonly unknown[],
): Formula {
  return parsedFor(fn, () => {
    const [syntax, findings] = [readSyntax(source), new Findings()];
    // The formula may have used an argument before it has found out what that is.
    for (;;) {
      const known = findings.absent.size;
      const isSound = (): boolean => findings.absent.size === known && !findings.hasMistakenOwner;
      findings.tested.clear();
      try {
        const formula = formulaOf(fn, syntax, dialect, lists, new Outside(fn, dialect, args, findings));
        if (isSound()) return formula;
      } catch (error) {
        if (!(error instanceof Refusal) || isSound()) throw error;
      }
    }
  });
}
