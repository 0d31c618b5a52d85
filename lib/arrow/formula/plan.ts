// A formula as a program can run it on one mix of Arrow's types. A comparison that it cannot make, as of strings,
// becomes an input of bits.

import type { DataType, FixedSizeList } from 'apache-arrow';
import { typeError } from '../../errors';
import { Fixed } from '../../formula/fixed';
import { badFormula, type Formula, type Operation, rewrite, spotOf, type Term } from '../../formula/formula';
import type { Input } from '../../formula/lower/inputs';
import type { Definition } from '../../kernels/vectorize/definition';
import type { Parameter } from '../../kernels/vectorize/parameters';
import type { Operator } from '../../types';
import { compareAs } from '../compare';
import { arrow } from '../layout/library';
import { valueTypeOf } from '../layout/types';
import { isVector } from '../vectors';
import { inputFor, type Reading } from './columns';
import type { CheckedArgument } from './operands';
import { type Supplier, withTimes } from './times';

/** One input of the program. */
export interface Feed {
  readonly input: Input;
  /** The positions of the operands that it depends on. */
  readonly sources: readonly number[];
  valueFrom(fn: string, operands: readonly CheckedArgument[]): CheckedArgument['value'];
}

export interface Plan {
  readonly formula: Formula;
  readonly feeds: readonly Feed[];
}

type Leaf = Extract<Term, { kind: 'input' }>;

const MIRRORED: Record<string, Operator | undefined> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
  '==': '==',
  '!=': '!=',
};
const relationOf = (operator: string): Operator => operator.replace(/^([=!]=)=$/, '$1') as Operator;

/** `isText` says which sources are strings. */
export function requireOnlyCompared(formula: Formula, isText: (source: number) => boolean): void {
  const isString = (term: Term): boolean => term.kind === 'input' && isText(term.source);
  const misuses = (term: Term): boolean =>
    term.kind === 'operation' &&
    term.args.some(isString) &&
    !(MIRRORED[relationOf(term.operator)] && term.args.every(({ kind }) => kind === 'input'));
  const culprit = formula.terms.find(misuses) ?? formula.results.find(isString);
  if (culprit)
    throw badFormula(
      formula.text,
      spotOf(formula, culprit),
      'a string can only be compared with a string; to choose among strings, use ifElse',
    );
}

function requireStrings(formula: Formula, term: Operation, operands: readonly CheckedArgument[]): void {
  const sides = (term.args as Leaf[]).map(({ source }) => operands[source]);
  const other = sides.find(({ isText, kind }) => !isText && !/^null/i.test(kind));
  if (other) throw badFormula(formula.text, term.at, `${other.name} is no string, so it cannot be compared with one`);
}

function comparisonOf(op: Operator, sources: readonly number[], operands: readonly CheckedArgument[]): Feed {
  return {
    input: sources.some((source) => isVector(operands[source].value)) ? 'bits' : 'boolean',
    sources,
    valueFrom(fn, given) {
      const [a, b] = sources.map((source) => given[source]);
      if (isVector(a.value)) return compareAs(fn, b.name, a.value, op, b.value);
      if (isVector(b.value)) return compareAs(fn, a.name, b.value, MIRRORED[op] as Operator, a.value);
      if (a.value === null || b.value === null) return null;
      const one = arrow.vectorFromArray([a.value], new arrow.Utf8());
      return compareAs(fn, b.name, one, op, b.value).get(0);
    },
  };
}

function columnInput(fn: string, { name, size, components }: Parameter, type: DataType, reading: Reading): Input {
  const [input, isList] = [inputFor(type, reading), arrow.DataType.isFixedSizeList(type)];
  if (components !== undefined && !(isList && (type as FixedSizeList).listSize === size))
    throw typeError(fn, `${name} must be a FixedSizeList of ${size} components, but it is of type ${type}`);
  if (!input) throw typeError(fn, `${name} must be of numbers, booleans, times or strings, but it is of type ${type}`);
  if (isList && components === undefined)
    throw typeError(fn, `${name} is of type ${type}; take it apart with an array pattern`);
  return input;
}

function feedOf(
  fn: string,
  parameter: Parameter,
  source: number,
  { value, kind }: CheckedArgument,
  reading: Reading,
): Feed {
  const valueFrom: Feed['valueFrom'] = (_, operands) => operands[source].value;
  if (value instanceof Fixed) return { input: value.input, sources: [source], valueFrom };
  if (!isVector(value) && parameter.components !== undefined)
    throw typeError(
      fn,
      `${parameter.name} must be a FixedSizeList of ${parameter.size} components, but it is a scalar`,
    );
  const input = isVector(value)
    ? columnInput(fn, parameter, valueTypeOf(value.type), reading)
    : kind === 'null' || kind === 'date'
      ? 'number'
      : (kind as Input);
  return { input, sources: [source], valueFrom };
}

/** `reading` is that of the results, where they are dates or timestamps. */
export function planFor(
  fn: string,
  { formula, parameters }: Definition,
  operands: readonly CheckedArgument[],
  reading: Reading,
): Plan {
  const isText = (term: Term): boolean => term.kind === 'input' && operands[term.source].isText;
  requireOnlyCompared(formula, (source) => operands[source].isText);
  const feedFor = (source: number, how: Reading): Feed => feedOf(fn, parameters[source], source, operands[source], how);

  // Further inputs are numbered after the sources at first, and then whatever is still read from 0 on.
  const further: (() => Feed)[] = [];
  const inputOf = (feed: () => Feed): Term => ({
    kind: 'input',
    source: operands.length + further.push(feed) - 1,
    component: 0,
  });
  const supplier: Supplier = {
    reread: (source, how) => inputOf(() => feedFor(source, how)),
    compare: ({ operator, args }) =>
      inputOf(() =>
        comparisonOf(
          relationOf(operator),
          (args as Leaf[]).map(({ source }) => source),
          operands,
        ),
      ),
  };
  const withBits = rewrite(formula, (term) => {
    if (term.kind !== 'operation' || !term.args.some(isText)) return undefined;
    requireStrings(formula, term, operands);
    return supplier.compare(term);
  });
  const timed = withTimes(withBits, operands, supplier, reading);

  const read = [...new Set(timed.terms.flatMap((term) => (term.kind === 'input' ? [term.source] : [])))];
  const renumbered = rewrite(timed, (term) =>
    term.kind === 'input' ? { ...term, source: read.indexOf(term.source) } : undefined,
  );
  return {
    formula: { ...renumbered, bigintsAreNumbers: true },
    feeds: read.map((source) => further[source - operands.length]?.() ?? feedFor(source, 'value')),
  };
}
