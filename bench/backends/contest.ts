import { deepStrictEqual, ok } from 'node:assert';
import { figure, table } from '../report';
import { race, type Side, sideOf } from '../timing';

/** One way to do a job: timed through `side`, and checked through `answer`. */
export interface Entrant {
  readonly side: Side;
  answer(): ArrayLike<number> | Promise<ArrayLike<number>>;
}

/** By job, then by library. One library is `ours`. */
export type Contests = Record<string, Record<string, Entrant>>;

/** Libraries differ in the order of their sums, and some compute in float32. */
const TOLERANCE = 1e-4;

export function entrantOf<T>(job: () => T, numbersIn: (result: T) => ArrayLike<number>): Entrant {
  return { side: sideOf(job), answer: () => numbersIn(job()) };
}

function requireAgreement(got: ArrayLike<number>, wanted: ArrayLike<number>, message: string): void {
  deepStrictEqual(got.length, wanted.length, message);
  for (let i = 0; i < got.length; i++)
    ok(Math.abs(got[i] - wanted[i]) <= TOLERANCE * Math.max(1, Math.abs(wanted[i])), message);
}

export async function hold(title: string, contests: Contests): Promise<void> {
  const lines = [];
  for (const [job, { ours, ...others }] of Object.entries(contests)) {
    const expected = await ours.answer();
    // In pairs, since whoever follows a slow side finds the caches cold and has its garbage to collect.
    for (const [i, [name, theirs]] of Object.entries(others).entries()) {
      requireAgreement(await theirs.answer(), expected, `${job}: ${name} and ours disagree`);
      const ns = await race({ ours: ours.side, theirs: theirs.side }, 3);
      lines.push([i === 0 ? job : '', name, ...[ns.theirs / 1000, ns.ours / 1000, ns.theirs / ns.ours].map(figure)]);
    }
  }
  console.log(table([title, 'Beside', 'theirs, µs', 'ours, µs', 'theirs ÷ ours'], lines));
}
