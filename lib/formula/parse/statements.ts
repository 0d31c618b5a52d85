// Reads statements. Both ways of an `if` are read, and whatever differs between them becomes a choice.

import type { AnyNode, IfStatement, Pattern, Statement } from 'acorn';
import type { Spot } from '../formula';
import type { ExpressionReader } from './expressions';
import type { Value } from './values';

/** What a statement returns, and when: always, or where a condition holds. Undefined if it never does. */
export type Outcome = { readonly when: Value | 'always'; readonly value: Value; readonly at: Spot } | undefined;

export function namesIn(pattern: Pattern): string[] {
  if (pattern.type === 'Identifier') return [pattern.name];
  if (pattern.type === 'ArrayPattern') return pattern.elements.flatMap((item) => (item ? namesIn(item) : []));
  if (pattern.type !== 'ObjectPattern') return [];
  return pattern.properties.flatMap((property) => (property.type === 'Property' ? namesIn(property.value) : []));
}

export class StatementReader {
  constructor(readonly expressions: ExpressionReader) {}

  /** A `var` belongs to the whole function, wherever it stands. */
  hoist(body: Statement): void {
    const pending = [body];
    for (const node of pending) {
      if (node.type === 'BlockStatement') for (const inner of node.body) pending.push(inner);
      if (node.type === 'IfStatement') pending.push(node.consequent, ...(node.alternate ? [node.alternate] : []));
      if (node.type === 'VariableDeclaration' && node.kind === 'var') this.#declare(node.declarations, false);
    }
  }

  read(node: AnyNode): Outcome {
    const { expressions } = this;
    switch (node.type) {
      case 'EmptyStatement':
        return undefined;
      case 'ExpressionStatement':
        if (!node.directive) expressions.read(node.expression);
        return undefined;
      case 'VariableDeclaration':
        for (const { id, init } of node.declarations) if (init) expressions.bind(id, expressions.read(init), true);
        return undefined;
      case 'ReturnStatement':
        if (!node.argument) return expressions.terms.refuse(node, 'this path returns nothing; return a value');
        return { when: 'always', value: expressions.read(node.argument), at: node };
      case 'BlockStatement':
        return expressions.variables.inScope(() => this.#readBlock(node.body));
      case 'IfStatement':
        return expressions.nested(() => this.#readIf(node));
      default: {
        const isLoop = /^(For|While|DoWhile)/.test(node.type);
        const problem = isLoop
          ? 'a formula has no loops; write each step out'
          : 'this statement cannot be in a formula; use const, let, if and return';
        return expressions.terms.refuse(node, problem);
      }
    }
  }

  #declare(declarations: readonly { id: Pattern }[], isConstant: boolean): void {
    for (const name of declarations.flatMap(({ id }) => namesIn(id)))
      this.expressions.variables.declare(name, isConstant);
  }

  #readBlock(statements: readonly Statement[]): Outcome {
    for (const node of statements)
      if (node.type === 'VariableDeclaration' && node.kind !== 'var')
        this.#declare(node.declarations, node.kind === 'const');
    const outcomes: Outcome[] = [];
    for (const node of statements) {
      outcomes.push(node.type === 'BlockStatement' ? this.expressions.nested(() => this.read(node)) : this.read(node));
      if (outcomes.at(-1)?.when === 'always') break;
    }
    return outcomes.reduceRight(
      (later, first) =>
        first && later ? this.#either(first.when as Value, { ...first, when: 'always' }, later) : (first ?? later),
      undefined,
    );
  }

  #readIf(node: IfStatement): Outcome {
    const { expressions } = this;
    const condition = expressions.read(node.test);
    const [[a, ifTrue], [b, ifFalse]] = [node.consequent, node.alternate].map((way) =>
      expressions.variables.tentatively(() => (way ? this.read(way) : undefined)),
    );
    // What a way assigns before it returns is never seen.
    const survivor = a?.when === 'always' ? ifFalse : b?.when === 'always' ? ifTrue : undefined;
    if (survivor) for (const [variable, value] of survivor) expressions.variables.assign(variable, value);
    else expressions.merge(condition, ifTrue, ifFalse, node.test);
    return this.#either(condition, a, b);
  }

  #either(condition: Value, a: Outcome, b: Outcome): Outcome {
    const { terms } = this.expressions;
    const some = a ?? b;
    if (!some) return undefined;
    const { at } = some;
    const value = a && b ? terms.choose(condition, a.value, b.value, at) : some.value;
    if (a?.when === 'always' && b?.when === 'always') return { when: 'always', value, at };
    if (a?.when === 'always' && !b) return { when: condition, value, at };
    const [ifTrue, ifFalse] = [a, b].map((way) =>
      way && way.when !== 'always' ? way.when : terms.constant(Boolean(way)),
    );
    return { when: terms.choose(condition, ifTrue, ifFalse, at), value, at };
  }
}
