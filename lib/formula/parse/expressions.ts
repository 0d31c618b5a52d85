// Reads expressions and patterns into values.

import type {
  AnyNode,
  AssignmentExpression,
  BinaryExpression,
  CallExpression,
  Identifier,
  LogicalExpression,
  Pattern,
  UpdateExpression,
} from 'acorn';
import { LIMITS, pastLimit, type Spot } from '../formula';
import { FUNCTIONS, OPERATORS } from '../operators';
import { coverageCounterOf, withoutParentheses } from './syntax';
import { type Terms, UNSET, type Value } from './values';
import { type Changes, type Variable, Variables } from './variables';

const GLOBALS = ['Math', 'Number', 'NaN', 'Infinity', 'isNaN', 'isFinite', 'globalThis'];

const isChain = (node: AnyNode): node is BinaryExpression | LogicalExpression =>
  node.type === 'BinaryExpression' || node.type === 'LogicalExpression';

export class ExpressionReader {
  readonly variables = new Variables();
  #depth = 0;

  constructor(readonly terms: Terms) {}

  nested<Result>(read: () => Result): Result {
    if (this.#depth++ > LIMITS.nesting) throw pastLimit('nesting');
    const result = read();
    this.#depth--;
    return result;
  }

  /** Each variable gets the value from the way that `condition` takes. */
  merge(condition: Value, ifTrue: Changes, ifFalse: Changes, at: Spot): void {
    for (const variable of new Set([...ifTrue.keys(), ...ifFalse.keys()])) {
      const [a, b] = [ifTrue, ifFalse].map((changes) => changes.get(variable) ?? variable.value);
      this.variables.assign(variable, this.terms.choose(condition, a, b, at));
    }
  }

  read(node: AnyNode): Value {
    // A pair of parentheses or a coverage counter around an operation adds no level to it.
    const inner = node.type === 'ParenthesizedExpression' ? node.expression : node;
    if (inner.type === 'SequenceExpression' && inner.expressions.length === 2 && this.#isCounter(inner.expressions[0]))
      return this.read(inner.expressions[1]);
    return this.nested(() => this.#read(inner));
  }

  #read(node: AnyNode): Value {
    const { terms } = this;
    switch (node.type) {
      case 'ParenthesizedExpression':
        return this.read(node);
      case 'Literal':
        return terms.literal(node.value, node);
      case 'TemplateLiteral': // As some minifiers write a string.
        return node.expressions.length === 0 ? terms.literal(node.quasis[0].value.cooked, node) : this.#refuse(node);
      case 'Identifier':
        return this.#readName(node);
      case 'ArrayExpression':
        if (node.elements.length > LIMITS.results) throw pastLimit('results');
        return {
          kind: 'list',
          items: node.elements.map((item) => terms.termOf(item ? this.read(item) : UNSET, item ?? node)),
        };
      case 'MemberExpression':
        return terms.member(this.read(node.object), this.#readKey(node.property, node.computed), node);
      case 'UnaryExpression':
        return this.#apply(`unary ${node.operator}`, [this.read(node.argument)], node);
      case 'BinaryExpression':
      case 'LogicalExpression':
        return this.#readChain(node);
      case 'ConditionalExpression': {
        const condition = this.read(node.test);
        const [[a, ifTrue], [b, ifFalse]] = [node.consequent, node.alternate].map((way) =>
          this.variables.tentatively(() => this.read(way)),
        );
        this.merge(condition, ifTrue, ifFalse, node);
        return terms.choose(condition, a, b, node);
      }
      case 'SequenceExpression':
        return node.expressions.map((expression) => this.read(expression)).at(-1) as Value;
      case 'AssignmentExpression':
        return this.#readAssignment(node);
      case 'UpdateExpression':
        return this.#isCounter(node) ? UNSET : this.#readUpdate(node);
      case 'CallExpression':
        return this.#readCall(node);
      default:
        return this.#refuse(node);
    }
  }

  #refuse(node: AnyNode): never {
    return this.terms.refuse(
      node,
      'this cannot be in a formula; use arithmetic, comparisons and Math on its arguments',
    );
  }

  /** Gives `value` to the names of `pattern`, which are declared. */
  bind(pattern: Pattern, value: Value, isDeclaration: boolean): void {
    const { terms } = this;
    if (pattern.type === 'Identifier') {
      this.variables.assign(this.#target(pattern, isDeclaration), value);
    } else if (pattern.type === 'ArrayPattern') {
      if (value.kind === 'reference') terms.sourceOf(value, true, pattern);
      for (const [i, item] of pattern.elements.entries())
        if (item) this.nested(() => this.bind(item, terms.member(value, i, item), isDeclaration));
    } else if (pattern.type === 'ObjectPattern') {
      for (const property of pattern.properties) {
        if (property.type === 'RestElement') terms.refuse(property, 'a rest pattern has no fixed size; name each part');
        else
          this.nested(() =>
            this.bind(
              property.value,
              terms.member(value, this.#readKey(property.key, property.computed), property),
              isDeclaration,
            ),
          );
      }
    } else {
      const problems = {
        RestElement: 'a rest pattern has no fixed size; name each part',
        AssignmentPattern: 'a formula has no default values; pass the value as an argument',
        MemberExpression: 'only a variable can be assigned; declare one with let',
      };
      terms.refuse(pattern, problems[pattern.type]);
    }
  }

  #isCounter(node: AnyNode): boolean {
    const name = coverageCounterOf(node);
    return name !== undefined && !this.variables.find(name);
  }

  #refuseOutsider(node: Identifier): never {
    const { name } = node;
    if (name === 'undefined') this.terms.refuse(node, 'undefined is no number; use NaN');
    return this.terms.refuse(
      node,
      `\`${name}\` is a variable from outside the formula; pass \`${name}\` as an argument`,
    );
  }

  #readName(node: Identifier): Value {
    const variable = this.variables.find(node.name);
    if (!variable) return GLOBALS.includes(node.name) ? this.terms.builtin(node.name) : this.#refuseOutsider(node);
    if (variable.value === UNSET)
      this.terms.refuse(node, `\`${node.name}\` has no value on some path to here; give it one first`);
    return variable.value;
  }

  #target(node: Identifier, isDeclaration: boolean): Variable {
    const variable = this.variables.find(node.name);
    if (!variable)
      return this.terms.refuse(
        node,
        `\`${node.name}\` is a variable from outside the formula, which cannot change; return the value`,
      );
    if (variable.isConstant && !isDeclaration)
      this.terms.refuse(node, `\`${node.name}\` is a constant; declare it with let`);
    return variable;
  }

  #readKey(key: AnyNode, isComputed: boolean): string | number {
    if (key.type === 'Identifier' && !isComputed) return key.name;
    const value = key.type === 'Literal' ? key.value : undefined;
    if (typeof value === 'string' || Number.isSafeInteger(value)) return value as string | number;
    return this.terms.refuse(key, 'an index must be a literal; to look values up in a table, use take');
  }

  #apply(operator: string, args: Value[], at: Spot): Value {
    if (OPERATORS.has(operator)) return this.terms.operation(operator, args, at);
    return this.terms.refuse(
      at,
      `\`${operator.replace('unary ', '')}\` cannot be in a formula; its values are all numbers and booleans`,
    );
  }

  /** The right side of `&&` and `||` assigns only where it is reached. */
  #combine(operator: string, left: Value, readRight: () => Value, at: Spot): Value {
    if (operator !== '&&' && operator !== '||') return this.#apply(operator, [left, readRight()], at);
    const [right, changes] = this.variables.tentatively(readRight);
    this.merge(left, operator === '&&' ? changes : new Map(), operator === '||' ? changes : new Map(), at);
    // As a statement, which is how a minifier writes `if`, it needs no value.
    return right === UNSET || right.kind === 'list' ? UNSET : this.#apply(operator, [left, right], at);
  }

  /** `a + b + c` leans left in the tree, but is no nesting. */
  #readChain(last: BinaryExpression | LogicalExpression): Value {
    const links = [last];
    for (let node: AnyNode = last.left; isChain(node); node = node.left) links.push(node);
    const first = this.read((links.at(-1) as BinaryExpression).left);
    return links.reduceRight(
      (left, link) => this.#combine(link.operator, left, () => this.read(link.right), link),
      first,
    );
  }

  #readAssignment(node: AssignmentExpression): Value {
    const { operator, left, right } = node;
    const target = withoutParentheses(left) as Pattern;
    const value =
      operator === '='
        ? this.read(right)
        : this.#combine(operator.slice(0, -1), this.read(target), () => this.read(right), node);
    this.bind(target, value, false);
    return value;
  }

  #readUpdate(node: UpdateExpression): Value {
    const before = this.#apply('unary +', [this.read(node.argument)], node);
    const after = this.#apply(node.operator[0], [before, this.terms.constant(1)], node);
    this.bind(withoutParentheses(node.argument) as Pattern, after, false);
    return node.prefix ? after : before;
  }

  #readCall(node: CallExpression): Value {
    const { callee } = node;
    const isOutsider =
      callee.type === 'Identifier' && !this.variables.find(callee.name) && !GLOBALS.includes(callee.name);
    // esbuild writes `**` as a call of this, for older targets.
    const called = isOutsider ? (callee.name === '__pow' ? this.terms.builtin('Math.pow') : UNSET) : this.read(callee);
    const name = called.kind === 'builtin' ? called.name : '';
    const { arity } =
      FUNCTIONS.get(name) ??
      this.terms.refuse(callee, 'this function cannot be called in a formula; write out what it computes');
    if (arity !== Infinity && node.arguments.length !== arity)
      this.terms.refuse(
        node,
        `${name} takes ${arity === 1 ? 'one argument' : 'two arguments'}, but it is given ${node.arguments.length}`,
      );
    return this.terms.operation(
      name,
      node.arguments.map((argument) => this.read(argument)),
      node,
    );
  }
}
