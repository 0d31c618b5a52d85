import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeTable, type Table, tableFromIPC, type Vector } from 'apache-arrow';
import { compare, filter } from 'lanewise/arrow';
import polars from 'nodejs-polars';
import { sideOf } from '../timing';
import type { Contests, Entrant } from './contest';

function entrant<T>(query: () => T, distances: (result: T) => Iterable<unknown>): Entrant {
  return { side: sideOf(query), answer: () => [...distances(query())] };
}

export async function arrowContests(): Promise<Contests> {
  const arquero = await import('arquero');
  const file = readFileSync(join(dirname(require.resolve('vega-datasets')), '../data/flights-200k.arrow'));
  const flights = tableFromIPC(file);
  const [frame, view] = [polars.readIPC(file), arquero.fromArrow(file)];
  const distancesOf = (table: Table): Vector => table.getChild('distance') as Vector;

  function rowByRow(): Table {
    const [delay, distance, time]: number[][] = [[], [], []];
    for (const row of flights) {
      if (row.delay <= 60) continue;
      delay.push(row.delay);
      distance.push(row.distance);
      time.push(row.time);
    }
    return makeTable({
      delay: Int16Array.from(delay),
      distance: Int16Array.from(distance),
      time: Float32Array.from(time),
    });
  }

  return {
    'flights delayed over an hour': {
      ours: entrant(() => filter(flights, compare(flights.getChild('delay') as Vector, '>', 60)), distancesOf),
      'Arrow JS, row by row': entrant(rowByRow, distancesOf),
      arquero: entrant(
        () => view.filter('d => d.delay > 60').reify(),
        (table) => table.array('distance') as number[],
      ),
      'nodejs-polars': entrant(
        () => frame.filter(polars.col('delay').gt(60)),
        (table) => table.getColumn('distance').toArray(),
      ),
    },
  };
}
