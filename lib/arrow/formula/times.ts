// Gives a formula the units and zones that `compare` has. A time is followed through choices, extremes, sums and
// differences. Any other operation, such as `Number()` or a product, leaves a plain number that is the user's to scale.

import type { DataType } from 'apache-arrow';
import { badFormula, type Formula, type Operation, spotOf, type Term, withResults } from '../../formula/formula';
import { EXACTLY, PREDICATES } from '../../formula/operators';
import { arrow } from '../layout/library';
import { valueTypeOf } from '../layout/types';
import {
  hasZone,
  isInstant,
  isTemporal,
  NANOSECONDS_PER_MILLISECOND,
  nanosecondsPerTick,
  ZONE_REMEDY,
  zonesClash,
} from '../time';
import { isVector } from '../vectors';
import type { Reading } from './columns';
import type { CheckedArgument } from './operands';
import { type Ticks, TickTerms } from './ticks';

/** The further inputs that a plan can supply. */
export interface Supplier {
  reread(source: number, reading: Reading): Term;
  /** The answer of `compare` for a comparison of two columns. */
  compare(term: Operation): Term;
}

/** What a value means as a time. A sum keeps only its units, since it may shift a zone or give a length. */
interface Time {
  /** In nanoseconds. A date or a timestamp is read in milliseconds, whatever its ticks. */
  readonly unit: bigint;
  readonly isInstant?: boolean;
  readonly hasZone?: boolean;
  /** Whether it comes from a column whose ticks are not `unit`, so that a bigint beside it could mean either. */
  readonly hasOtherTicks?: boolean;
}

/** A term in each reading that it has. */
interface Known {
  readonly value: Term;
  readonly order: Term;
  /** Of a moment, with the type of a column that has such. */
  readonly ticks?: Ticks & { readonly type: DataType };
  /** Of what is computed in milliseconds from finer ticks. Only a result that is stored as a time takes it. */
  readonly exact?: Ticks | undefined;
  readonly time?: Time;
  /** For a whole column of times. */
  readonly type?: DataType;
  /** Whether it is a bigint that no column gave, and so counts the ticks of whatever it is compared with. */
  readonly isCount?: boolean;
}

const COMPARISON = /^([<>]=?|[=!]==?)$/;
const UNIT_NAMES: Record<string, string> = {
  1: 'nanoseconds',
  1000: 'microseconds',
  1000000: 'milliseconds',
  1000000000: 'seconds',
};

const plain = (value: Term): Known => ({ value, order: value });

/** Beside a moment, a plain number counts milliseconds. */
const ticksOf = ({ ticks, exact, value, time }: Known): Ticks =>
  ticks ?? exact ?? { term: value, tick: time?.unit ?? NANOSECONDS_PER_MILLISECOND };

const hasFinerTicks = ({ ticks, exact }: Known): boolean =>
  (ticks ?? exact ?? { tick: Infinity }).tick < NANOSECONDS_PER_MILLISECOND;

/** Lengths of 64 bits stay whole through these. */
const EXACT_OPERATORS = ['+', '-', 'unary -', 'Math.abs', 'Math.min', 'Math.max'];

class TimeReader {
  readonly terms: Term[] = [];
  readonly #ticks = new TickTerms((term) => this.#add(term));

  constructor(
    readonly formula: Formula,
    readonly operands: readonly CheckedArgument[],
    readonly supplier: Supplier,
  ) {}

  read(term: Term, args: readonly Known[]): Known {
    if (term.kind === 'constant') return { ...plain(this.#add(term)), isCount: typeof term.value === 'bigint' };
    if (term.kind === 'input') return this.#readInput(term);
    const { operator } = term;
    this.#ticks.at = term.at;
    if (COMPARISON.test(operator)) return plain(this.#compare(term, args[0], args[1]));
    if (operator === 'again') return this.#again(term, args);
    const isExact = EXACT_OPERATORS.includes(operator) && args.some(({ time }) => time);
    const known = plain(this.#apply(isExact ? { ...term, operator: EXACTLY + operator } : term, args, 'value'));
    if (operator === 'carry' || operator === 'exit') return this.#throughLoop(term, known, args);
    if (operator === '?:') return this.#choose(term, known, [args[0].value], args.slice(1));
    if (operator === '??') return this.#choose(term, known, [], args);
    if (operator === 'Math.min' || operator === 'Math.max') return this.#extreme(term, known, args);
    if (args.length > 0 && args.every(({ isCount }) => isCount))
      return { ...known, isCount: operator !== 'Number' && !PREDICATES.has(operator) };
    if (operator === '+' || operator === '-') return this.#shifted(term, args) ?? this.#sum(term, known, args);
    const keepsTime = ['&&', '||', 'Math.abs', 'unary -'].includes(operator);
    return keepsTime ? { ...known, time: this.#commonTime(term, args) } : known;
  }

  #add(term: Term): Term {
    this.terms.push(term);
    return term;
  }

  #apply(term: Operation, args: readonly Known[], reading: 'value' | 'order'): Term {
    return this.#add({ ...term, args: args.map((arg) => arg[reading]) });
  }

  #refuse({ at }: Operation, problem: string): never {
    throw badFormula(this.formula, at, problem);
  }

  #readInput(term: Term & { kind: 'input' }): Known {
    const { value, kind } = this.operands[term.source] ?? {};
    const known = { ...plain(this.#add(term)), isCount: kind?.startsWith('bigint') };
    if (kind === 'date') return { ...known, time: { unit: NANOSECONDS_PER_MILLISECOND, isInstant: true } };
    if (!isVector(value)) return known;
    const column = valueTypeOf(value.type);
    const type: DataType = arrow.DataType.isFixedSizeList(column) ? column.valueType : column;
    if (!isTemporal(type)) return known;
    const [tick, whole] = [nanosecondsPerTick(type), type === column ? type : undefined];
    if (!isInstant(type)) return { ...known, type: whole, time: { unit: tick, isInstant: false } };
    const reread = (reading: Reading): Term => this.#add(this.supplier.reread(term.source, reading));
    return {
      ...known,
      order: tick < NANOSECONDS_PER_MILLISECOND ? reread('order') : term,
      ticks: { term: reread('ticks'), tick, type },
      time: {
        unit: NANOSECONDS_PER_MILLISECOND,
        isInstant: true,
        hasZone: hasZone(type),
        hasOtherTicks: tick !== NANOSECONDS_PER_MILLISECOND,
      },
      type: whole,
    };
  }

  #requireOneClock(term: Operation, a: Time, b: Time): void {
    if (zonesClash(a.hasZone, b.hasZone))
      this.#refuse(term, `these timestamps do not go together, since ${ZONE_REMEDY}`);
    if (a.unit !== b.unit)
      this.#refuse(
        term,
        `this mixes ${UNIT_NAMES[`${a.unit}`]} with ${UNIT_NAMES[`${b.unit}`]}; ` +
          'pass each time to Number(), and scale them to one unit',
      );
  }

  /** That of values which stand for each other. */
  #commonTime(term: Operation, args: readonly Known[]): Time | undefined {
    return args.reduce<Time | undefined>((a, { time: b }) => {
      if (!a || !b) return a ?? b;
      if (a.isInstant === !b.isInstant && b.isInstant !== undefined)
        this.#refuse(term, 'this takes a moment for a length of time; to use their numbers, pass each to Number()');
      this.#requireOneClock(term, a, b);
      return {
        unit: a.unit,
        isInstant: a.isInstant ?? b.isInstant,
        hasZone: a.hasZone ?? b.hasZone,
        hasOtherTicks: a.hasOtherTicks || b.hasOtherTicks,
      };
    }, undefined);
  }

  /** `join` of the ticks of all, if a double would round some. */
  #exactly(args: readonly Known[], join: (terms: Term[]) => Term): Ticks | undefined {
    if (!args.some(hasFinerTicks)) return undefined;
    const [terms, tick] = this.#ticks.aligned(args.map(ticksOf));
    return { term: join(terms), tick };
  }

  #sum(term: Operation, known: Known, args: readonly Known[]): Known {
    const [{ time: a }, { time: b }] = args;
    if (a && b) this.#requireOneClock(term, a, b);
    const unit = (a ?? b)?.unit;
    if (unit === undefined) return known;
    const exact = this.#exactly(args, (terms) => this.#ticks.exactly(term.operator, ...terms));
    return { ...known, exact, time: { unit, hasOtherTicks: a?.hasOtherTicks || b?.hasOtherTicks } };
  }

  /** A moment plus or less a length in the moment's own ticks, unless those are milliseconds. */
  #shifted({ operator }: Operation, args: readonly Known[]): Known | undefined {
    const [{ ticks, time }, length] = operator === '+' && !args[0].ticks ? args.toReversed() : args;
    if (!ticks || ticks.tick === NANOSECONDS_PER_MILLISECOND || length.time?.unit !== ticks.tick) return undefined;
    const term = this.#ticks.exactly(operator, ticks.term, length.value);
    const value = this.#ticks.decoded(ticks.type, term, false);
    const order = ticks.tick < NANOSECONDS_PER_MILLISECOND ? this.#ticks.decoded(ticks.type, term, true) : value;
    return { value, order, ticks: { ...ticks, term }, time };
  }

  /** A result, as an element of `type`. A plain number counts the milliseconds of a moment, or the ticks of a length. */
  storedIn(type: DataType, result: Term, known: Known): Term {
    const [{ time, value }, at] = [known, spotOf(this.formula, result)];
    this.#ticks.at = at;
    if (time?.isInstant === !isInstant(type))
      throw badFormula(
        this.formula,
        at,
        `this is ${time.isInstant ? 'a moment' : 'a length of time'}, but type is ${type}; pass it to Number() first`,
      );
    const ticks = time || isInstant(type) ? ticksOf(known) : { term: value, tick: nanosecondsPerTick(type) };
    return this.#ticks.storedIn(type, ticks, !time);
  }

  /** Those of all, if they are of one length. */
  #commonTicks(args: readonly Known[]): Term[] | undefined {
    const tick = args[0]?.ticks?.tick;
    return tick && args.every(({ ticks }) => ticks?.tick === tick)
      ? args.map(({ ticks }) => ticks?.term as Term)
      : undefined;
  }

  #choose(term: Operation, known: Known, conditions: readonly Term[], ways: readonly Known[]): Known {
    const [time, ticks] = [this.#commonTime(term, ways), this.#commonTicks(ways)];
    if (!time) return { ...known, isCount: ways.every(({ isCount }) => isCount) };
    const among = (terms: readonly Term[]): Term => this.#add({ ...term, args: [...conditions, ...terms] });
    return {
      ...known,
      time,
      order: this.#apply(term, [...conditions.map(plain), ...ways], 'order'),
      ticks: ticks && ways[0].ticks && { ...ways[0].ticks, term: among(ticks) },
      exact: this.#exactly(ways, among),
    };
  }

  /** A carried time has no ticks, since a later turn may compute it. */
  #throughLoop(term: Operation, known: Known, [loop, { time, isCount, ticks, order }]: readonly Known[]): Known {
    const through = (reading: Term): Term => this.#add({ ...term, args: [loop.value, reading] });
    const leaves = term.operator === 'exit';
    return {
      ...known,
      time,
      isCount: leaves && isCount,
      order: through(order),
      ticks: leaves && ticks ? { ...ticks, term: through(ticks.term) } : undefined,
    };
  }

  #again(term: Operation, [loop, test, ...pairs]: readonly Known[]): Known {
    for (let i = 0; i < pairs.length; i += 2) this.#commonTime(term, pairs.slice(i, i + 2));
    const readings = [...pairs.map(({ value }) => value), ...pairs.map(({ order }) => order)];
    return plain(this.#add({ ...term, args: [loop.value, test.value, ...readings] }));
  }

  #extreme(term: Operation, known: Known, args: readonly Known[]): Known {
    const time = this.#commonTime(term, args);
    if (!time) return known;
    const [best, common] = [
      (terms: Term[]): Term => this.#ticks.exactly(term.operator, ...terms),
      this.#commonTicks(args),
    ];
    const ticks = common && args[0].ticks && { ...args[0].ticks, term: best(common) };
    return { ...known, time, order: best(args.map(({ order }) => order)), ticks, exact: this.#exactly(args, best) };
  }

  #compare(term: Operation, a: Known, b: Known): Term {
    // Milliseconds cannot order two columns of finer ticks, and no lane holds seconds as nanoseconds.
    const areColumnsApart = a.type && b.type && nanosecondsPerTick(a.type) !== nanosecondsPerTick(b.type);
    const needsCompare = a.time?.isInstant
      ? a.order !== a.value && b.order !== b.value
      : a.type?.typeId === b.type?.typeId;
    if (areColumnsApart && needsCompare) return this.#add(this.supplier.compare(term));

    const time = this.#commonTime(term, [a, b]);
    const isCounted = time?.hasOtherTicks && (a.isCount || b.isCount);
    const ticks = isCounted
      ? [a, b].map((side) => (side.isCount ? side.value : side.ticks?.term))
      : this.#commonTicks([a, b]);
    if (ticks?.includes(undefined))
      this.#refuse(
        term,
        'a bigint counts ticks, but this time is computed in milliseconds; compare it with a Date or a number',
      );
    return ticks ? this.#add({ ...term, args: ticks as Term[] }) : this.#apply(term, [a, b], 'order');
  }
}

/** `reading` is that of the results, as far as they have it, unless they are stored in the time type `stored`. */
export function withTimes(
  formula: Formula,
  operands: readonly CheckedArgument[],
  supplier: Supplier,
  reading: Reading,
  stored?: DataType,
): Formula {
  const reader = new TimeReader(formula, operands, supplier);
  const known = new Map<Term, Known>();
  const knownOf = (term: Term): Known => known.get(term) as Known;
  for (const term of formula.terms)
    known.set(term, reader.read(term, term.kind === 'operation' ? term.args.map(knownOf) : []));
  const results = formula.results.map((result) => {
    const { value, order, ticks } = knownOf(result);
    return stored
      ? reader.storedIn(stored, result, knownOf(result))
      : { value, order, ticks: ticks?.term ?? order }[reading];
  });
  return withResults(formula, results, reader.terms);
}
