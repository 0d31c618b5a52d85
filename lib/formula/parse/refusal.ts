// How the parser gives up. Its entry turns this into the user's error, whose stack then has no frames of the recursion.

import { rangeError } from '../../errors';
import { badFormula, LIMITS, type Spot, type Term } from '../formula';

export class Refusal {
  /** A subscript that had to be constant. Unrolling a loop may make it so. */
  subscript: Term | undefined = undefined;
  /** Whether that would only be faster, so that the loop may also stay as it is. */
  isAvoidable = false;

  /** `text` is the formula's. Without a spot, a limit was passed. */
  constructor(
    readonly problem: string,
    readonly at?: Spot,
    readonly text = '',
  ) {}
}

export function pastLimit(limit: keyof typeof LIMITS, remedy = 'split it into several'): Refusal {
  const unit =
    { bytes: 'bytes of source', nesting: 'levels of nesting', loops: 'loops within each other' }[limit as string] ??
    limit;
  return new Refusal(`the formula has more than ${LIMITS[limit]} ${unit}; ${remedy}`);
}

/** What `parse` gives. A refusal becomes an error of `fn`. */
export function parsedFor<Result>(fn: string, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw error.at ? badFormula({ fn, text: error.text }, error.at, error.problem) : rangeError(fn, error.problem);
  }
}
