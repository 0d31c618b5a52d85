// Operations that may throw. JavaScript throws even if nothing needs their values, so each stays among the terms, as
//
//   hazard(isReached, operation, loop?)
//
// Only the types show whether it can throw. lower/faults.ts drops it if not.

import type { Operation, Spot, Term } from '../formula';
import { OPERATORS, PREDICATES } from '../operators';
import type { Reader } from './reader';

export function addHazard({ terms, flow, place }: Reader, term: Term, at: Spot): void {
  terms.hazards.push(terms.make('hazard', [flow.isReached(at), term, ...(place.loop ? [place.loop] : [])], at));
}

/** As far as a few of its operators show. */
function mayBeBigint(term: Term, depth = 0): boolean {
  if (term.kind !== 'operation') return term.kind === 'input' || typeof term.value === 'bigint';
  const { operator, args } = term;
  if (operator === 'Number' || operator.startsWith('Math.') || PREDICATES.has(operator)) return false;
  const isArithmetic = OPERATORS.has(operator) && !['&&', '||', '?:'].includes(operator);
  return !isArithmetic || depth > 2 || args.every((arg) => mayBeBigint(arg, depth + 1));
}

/** For a formula. In Arrow, a row whose result is null throws nothing, so there only the results count. */
export function noteOperation(reader: Reader, term: Operation): void {
  const { operator, args, at } = term;
  const divides = (operator === '/' || operator === '%') && !reader.terms.truthOf(args[1]) && mayBeBigint(term);
  if ((divides || operator === 'BigInt') && !reader.terms.dialect.isOfArrow) addHazard(reader, term, at);
}

/** For a marked loop: JavaScript itself runs a turn in which `condition` holds. */
export function leaveIf({ flow }: Reader, condition: Term, at: Spot): void {
  flow.when(condition, () => flow.jump(flow.find('throw'), at), at);
}
