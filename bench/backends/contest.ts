import { deepStrictEqual } from 'node:assert';
import { figure, table } from '../report';
import { race, type Side } from '../timing';

/** One way to do a job: timed through `side`, and checked through `answer`. */
export interface Entrant {
  readonly side: Side;
  answer(): unknown;
}

/** By job, then by library. One library is `ours`. */
export type Contests = Record<string, Record<string, Entrant>>;

export async function hold(title: string, contests: Contests): Promise<void> {
  const lines = [];
  for (const [job, entrants] of Object.entries(contests)) {
    const expected = await entrants.ours.answer();
    for (const [name, { answer }] of Object.entries(entrants))
      deepStrictEqual(await answer(), expected, `${job}: ${name} and ours disagree`);
    const { ours, ...others } = await race(
      Object.fromEntries(Object.entries(entrants).map(([name, { side }]) => [name, side])),
      1,
    );
    lines.push(
      ...Object.entries(others).map(([name, ns]) => [job, name, ...[ns / 1000, ours / 1000, ns / ours].map(figure)]),
    );
  }
  console.log(table([title, 'Beside', 'theirs, µs', 'ours, µs', 'theirs ÷ ours'], lines));
}
