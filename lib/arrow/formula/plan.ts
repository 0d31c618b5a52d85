// A formula as a program can run it on one mix of Arrow's types. A comparison that it cannot make, as of strings,
// becomes an input of bits.

import type { DataType, FixedSizeList, Vector } from 'apache-arrow';
import { STORED } from '../../elements/stored';
import { typeError } from '../../errors';
import {
  badFormula,
  type Formula,
  idOf,
  type Operation,
  rewrite,
  spotOf,
  type Term,
  withResults,
} from '../../formula/formula';
import { BIGINT_KINDS, type Input } from '../../formula/inputs';
import { makesBigint } from '../../formula/operators';
import type { Definition } from '../../kernels/vectorize/definition';
import type { Parameter } from '../../kernels/vectorize/parameters';
import { BoundArgument } from '../../launch/bound';
import type { Operator } from '../../types';
import { compareAs } from '../compare';
import { arrow } from '../layout/library';
import { valueTypeOf } from '../layout/types';
import { isVector } from '../vectors';
import { type Aspect, inputFor, type Reading } from './columns';
import { FALSE, type Masks, TRUE } from './masks';
import { type Kind, type Nullable, withoutNulls } from './nulls';
import type { CheckedArgument } from './operands';
import { type Supplier, withTimes } from './times';

/** One input of a program. */
export interface Feed {
  readonly input: Input;
  /** What it takes of a vector. */
  readonly aspect: Aspect;
  valueFrom(fn: string, operands: readonly CheckedArgument[]): CheckedArgument['value'];
}

/** A formula for one program, with the feed of each of its inputs. */
export interface Part {
  readonly formula: Formula;
  readonly feeds: readonly Feed[];
}

/** The results that are null in the same rows. */
export interface Cohort {
  readonly positions: readonly number[];
  readonly values: Part;
  /** Gives the rows that are not null. Without it, none is null. */
  readonly validity: Part | undefined;
}

export interface Plan {
  readonly values: Part;
  readonly cohorts: readonly Cohort[];
  /** Those of all parts. */
  readonly feeds: readonly Feed[];
  /** Whether some row might end the call with a fault. */
  readonly mayFail: boolean;
  /** The results' type, if that is a time. */
  readonly time: DataType | undefined;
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
      formula,
      spotOf(formula, culprit),
      'a string can only be compared with a string; to choose among strings, use ifElse',
    );
}

function requireStrings(formula: Formula, term: Operation, operands: readonly CheckedArgument[]): void {
  const sides = (term.args as Leaf[]).map(({ source }) => operands[source]);
  const other = sides.find(({ isText, kind }) => !isText && !/^null/i.test(kind));
  if (other) throw badFormula(formula, term.at, `${other.name} is no string, so it cannot be compared with one`);
}

function comparisonOf(op: Operator, sources: readonly number[], operands: readonly CheckedArgument[]): Feed {
  return {
    input: sources.some((source) => isVector(operands[source].value)) ? 'bits' : 'boolean',
    aspect: 'values',
    valueFrom(fn, given) {
      const [a, b] = sources.map((source) => given[source]);
      if (isVector(a.value)) return compareAs(fn, b.name, a.value, op, b.value);
      if (isVector(b.value)) return compareAs(fn, a.name, b.value, MIRRORED[op] as Operator, a.value);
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
    throw typeError(
      fn,
      `${name} is of type ${type}; take it apart with an array pattern, or reduce its rows with { axis: 1 }`,
    );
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
  if (value instanceof BoundArgument) return { input: value.input, aspect: 'values', valueFrom };
  if (!isVector(value) && parameter.components !== undefined)
    throw typeError(
      fn,
      `${parameter.name} must be a FixedSizeList of ${parameter.size} components, but it is a scalar`,
    );
  const input = isVector(value)
    ? columnInput(fn, parameter, valueTypeOf(value.type), reading)
    : kind === 'date'
      ? 'number'
      : (kind as Input);
  return { input, aspect: 'values', valueFrom };
}

function kindOf({ value }: CheckedArgument): Kind {
  const type = isVector(value) ? valueTypeOf(value.type) : undefined;
  if (value === null || arrow.DataType.isNull(type)) return undefined;
  return typeof value === 'boolean' || arrow.DataType.isBool(type) ? 'boolean' : 'other';
}

/** Something that a program may read. Its feed is made only if one does. */
interface Supply {
  /** The positions of the operands whose nulls it has. */
  readonly sources: readonly number[];
  readonly kind: Kind;
  feed(): Feed;
}

/** Numbers the inputs of a plan: first the formula's own sources, and then whatever the passes ask for. */
class Supplies implements Supplier {
  readonly feeds = new Map<number, Feed>();
  readonly #all: Supply[] = [];
  readonly #validities = new Map<string, number>();

  constructor(
    readonly fn: string,
    readonly parameters: readonly Parameter[],
    readonly operands: readonly CheckedArgument[],
  ) {
    for (const source of operands.keys()) this.reread(source, 'value');
  }

  #add(supply: Supply): Leaf {
    return { kind: 'input', source: this.#all.push(supply) - 1, component: 0 };
  }

  reread(source: number, reading: Reading): Term {
    const feed = (): Feed => feedOf(this.fn, this.parameters[source], source, this.operands[source], reading);
    return this.#add({ sources: [source], kind: kindOf(this.operands[source]), feed });
  }

  compare({ operator, args }: Operation): Term {
    const sources = (args as Leaf[]).map(({ source }) => source);
    return this.#add({
      sources,
      kind: 'boolean',
      feed: () => comparisonOf(relationOf(operator), sources, this.operands),
    });
  }

  /** An input that is true where the vector that `key` names is not null, or where one of its items is not. */
  #validity(masks: Masks, key: string, feed: Feed, component = 0): Term {
    if (!this.#validities.has(key))
      this.#validities.set(key, this.#add({ sources: [], kind: 'boolean', feed: () => feed }).source);
    return masks.input(
      { kind: 'input', source: this.#validities.get(key) as number, component },
      feed.input === 'bits',
    );
  }

  #validitiesOf(masks: Masks, source: number, component: number): Term[] {
    const { nullables, hasNullItems } = this.operands[source];
    const { parameter, keys, role, size } = this.parameters[source];
    // A struct's nulls are those of all its fields, and a presence has those of the column itself.
    const ofRows = nullables.map(({ depth }, i) => {
      const valueFrom: Feed['valueFrom'] = (_, operands) => operands[source].nullables[i].vector;
      return this.#validity(masks, idOf({ parameter, keys: keys.slice(0, depth) }), {
        input: 'bits',
        aspect: 'validity',
        valueFrom,
      });
    });
    if (!hasNullItems || role === 'presence') return ofRows;
    const valueFrom: Feed['valueFrom'] = (_, operands) => operands[source].value as Vector;
    const input = { type: STORED.uint8, components: size };
    return [
      ...ofRows,
      this.#validity(masks, `items ${source}`, { input, aspect: 'itemValidity', valueFrom }, component),
    ];
  }

  nullsOf({ source: position, component }: Leaf, masks: Masks): Nullable {
    const { sources, kind } = this.#all[position];
    if (sources.some((source) => !kindOf(this.operands[source]))) return { kind, isNull: TRUE };
    const validities = sources.flatMap((source) => this.#validitiesOf(masks, source, component));
    return { kind, isNull: validities.reduce((any, validity) => masks.or(any, masks.not(validity)), FALSE) };
  }

  /** `formula`, with the inputs that it reads numbered from 0. */
  partOf(formula: Formula): Part {
    const read = [...new Set(formula.terms.flatMap((term) => (term.kind === 'input' ? [term.source] : [])))];
    for (const source of read) if (!this.feeds.has(source)) this.feeds.set(source, this.#all[source].feed());
    const renumbered = rewrite(formula, (term) =>
      term.kind === 'input' ? { ...term, source: read.indexOf(term.source) } : undefined,
    );
    return {
      formula: { ...renumbered, bigintsAreNumbers: true },
      feeds: read.map((source) => this.feeds.get(source) as Feed),
    };
  }
}

/** Only bigints and local arrays have faults. */
function mayRaise({ formula, feeds }: Part): boolean {
  const isWide = ({ input }: Feed): boolean =>
    typeof input === 'string'
      ? input in BIGINT_KINDS
      : 'type' in input && typeof input.type.max === 'bigint' && !('decoder' in input);
  const operators = formula.terms.flatMap((term) => (term.kind === 'operation' ? term.operator : []));
  const hasBigints =
    feeds.some(isWide) || formula.terms.some((term) => term.kind === 'constant' && typeof term.value === 'bigint');
  return operators.some((operator) => hasBigints || makesBigint(operator) || operator === 'outsideArray');
}

/** `reading` is that of the results, where they are dates or timestamps. */
export function planFor(
  fn: string,
  { formula, parameters }: Definition,
  operands: readonly CheckedArgument[],
  reading: Reading,
  time?: DataType,
): Plan {
  const isText = (term: Term): boolean => term.kind === 'input' && operands[term.source].isText;
  requireOnlyCompared(formula, (source) => operands[source].isText);
  const supplies = new Supplies(fn, parameters, operands);
  const withBits = rewrite(formula, (term) => {
    if (term.kind !== 'operation' || !term.args.some(isText)) return undefined;
    requireStrings(formula, term, operands);
    return supplies.compare(term);
  });
  const timed = withTimes(withBits, operands, supplies, reading, time);
  const { terms, values, validities } = withoutNulls(timed, (leaf, masks) => supplies.nullsOf(leaf, masks));

  const partFor = (results: readonly Term[]): Part => supplies.partOf(withResults(formula, results, terms));
  const all = partFor(values);
  const mayFail = [all, partFor(validities)].some(mayRaise);
  // A reduction masks the null rows out. Their faults must not count where all rows are stored, either.
  const guarded = values.map(
    (value, i): Term =>
      mayFail && validities[i] !== TRUE
        ? { kind: 'operation', operator: 'unlessNull', args: [value, validities[i]], at: spotOf(formula, value) }
        : value,
  );
  const guards = guarded.filter((each, i) => each !== values[i]);
  const stored = guards.length > 0 ? supplies.partOf(withResults(formula, guarded, [...terms, ...guards])) : all;
  const cohorts = [...new Set(validities)].map((validity): Cohort => {
    const positions = [...validities.keys()].filter((i) => validities[i] === validity);
    return {
      positions,
      values: positions.length === values.length ? all : partFor(positions.map((i) => values[i])),
      validity: validity === TRUE ? undefined : partFor([validity]),
    };
  });
  return { values: stored, cohorts, feeds: [...supplies.feeds.values()], mayFail, time };
}
