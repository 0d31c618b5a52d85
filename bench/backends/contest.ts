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
  for (const [job, entrants] of Object.entries(contests)) {
    const expected = await entrants.ours.answer();
    for (const [name, { answer }] of Object.entries(entrants))
      requireAgreement(await answer(), expected, `${job}: ${name} and ours disagree`);
    const { ours, ...others } = await race(
      Object.fromEntries(Object.entries(entrants).map(([name, { side }]) => [name, side])),
      2,
    );
    lines.push(
      ...Object.entries(others).map(([name, ns], i) => [
        i === 0 ? job : '',
        name,
        ...[ns / 1000, ours / 1000, ns / ours].map(figure),
      ]),
    );
  }
  console.log(table([title, 'Beside', 'theirs, µs', 'ours, µs', 'theirs ÷ ours'], lines));
}
