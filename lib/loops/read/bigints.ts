// Bigints in a marked loop. JavaScript throws where one meets a number, even if nothing needs the result, so every operation
// that the parser has met is checked. A turn that would throw for its values is left to JavaScript.

import { nextsOf, type Operation, type Term } from '../../formula/formula';
import { makesBigint, OPERATORS, PREDICATES } from '../../formula/operators';
import { leaveIf } from '../../formula/parse/hazards';
import type { Reader } from '../../formula/parse/reader';
import type { Expressions } from './expressions';
import type { Table } from './tables';
import { decline, quote } from './world';

type Kind = 'bigint' | 'other' | 'either';

/** Beyond so many places, a shift may pass the engine's limit on the size of a bigint. */
const MAX_PLACES = 4096n;
/** These take any value. */
const TOLERANT = new Set([
  'Number',
  'BigInt',
  'isUndefined',
  'asSubscript',
  'read',
  'loop',
  'again',
  'carry',
  'exit',
  '?:',
  '&&',
  '||',
  '??',
]);

export const holdsBigints = ({ type }: Table): boolean => typeof type.max === 'bigint';

const isArithmetic = (operator: string): boolean =>
  OPERATORS.has(operator) &&
  !PREDICATES.has(operator) &&
  !TOLERANT.has(operator) &&
  operator !== '>>>' &&
  operator !== 'unary +';
const kindOfEither = (a: Kind, b: Kind): Kind => (a === b ? a : 'either');

export class Bigints {
  readonly #kinds = new Map<Term, Kind>();

  constructor(readonly expressions: Expressions) {}

  kindOf(term: Term): Kind {
    if (!this.#kinds.has(term)) this.#kinds.set(term, this.#derive(term));
    return this.#kinds.get(term) as Kind;
  }

  #derive(term: Term): Kind {
    if (term.kind !== 'operation')
      return term.kind === 'constant' && typeof term.value === 'bigint' ? 'bigint' : 'other';
    const [{ operator, args }, { table, value }] = [term, this.expressions.ownOf(term)];
    if (operator === 'carry' || operator === 'exit') return this.kindOf(args[1]);
    if (['?:', '&&', '||', '??'].includes(operator))
      return args
        .slice(-2)
        .map((way) => this.kindOf(way))
        .reduce(kindOfEither);
    if (isArithmetic(operator)) return this.kindOf(args[0]);
    const isGiven = operator === 'given' && typeof this.expressions.entry.values[value as number] === 'bigint';
    return isGiven || makesBigint(operator) || (table && holdsBigints(table)) ? 'bigint' : 'other';
  }

  /** A grammar's `operation`. */
  readonly note = (reader: Reader, term: Operation): void => {
    const [{ terms }, { operator, args, at }] = [reader, term];
    const apply = (name: string, ...operands: Term[]): Term => terms.make(name, operands, at);
    const [a, b] = args;
    if (operator === 'BigInt' && this.kindOf(a) !== 'bigint')
      leaveIf(reader, terms.not(apply('Number.isInteger', a), at), at);
    if (!isArithmetic(operator) || this.kindOf(term) !== 'bigint') return;
    const constant = b?.kind === 'constant' ? (b.value as bigint) : undefined;
    if (operator === '**' && !(constant !== undefined && constant >= 0n && constant <= 64n))
      decline(`${quote(at)} is a power of bigints whose exponent is no small constant`);
    if ((operator === '/' || operator === '%') && !constant) leaveIf(reader, terms.not(b, at), at);
    if ((operator === '<<' || operator === '>>') && !(constant !== undefined && constant <= MAX_PLACES))
      leaveIf(
        reader,
        apply(operator === '<<' ? '>' : '<', b, terms.constant(operator === '<<' ? MAX_PLACES : -MAX_PLACES)),
        at,
      );
  };

  #isSound(term: Operation): boolean {
    const { operator, args } = term;
    const kinds = (): Kind[] => args.map((arg) => this.kindOf(arg));
    if (operator === 'again')
      return nextsOf(term).every(([carried, next]) => [this.kindOf(next), 'either'].includes(this.kindOf(carried)));
    if (TOLERANT.has(operator) || (PREDICATES.has(operator) && operator !== 'isNaN' && operator !== 'isFinite'))
      return true;
    if (makesBigint(operator)) return args[0].kind === 'constant' && `${kinds()}` === 'other,bigint';
    const own = isArithmetic(operator) || operator === 'stored' ? this.kindOf(term) : 'other';
    return own !== 'either' && kinds().every((kind) => kind === own);
  }

  /** Once the whole loop has been read. */
  check({ terms }: Reader): void {
    const mixing = terms.all.find((term) => term.kind === 'operation' && !this.#isSound(term));
    if (mixing) decline(`${quote((mixing as Operation).at)} mixes bigints with other values`);
  }
}
