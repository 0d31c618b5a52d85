import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Table, tableFromIPC, tableToIPC, type Vector, vectorFromArray } from 'apache-arrow';
import { and, compare, filter, isIn, sum, vectorize } from 'lanewise/arrow';
import polars from 'nodejs-polars';
import { random } from '../inputs';
import { type Contests, entrantOf } from './contest';

const BATCH_ROWS = 2048;
const AIRPORTS = Array.from({ length: 229 }, (_, i) => String.fromCharCode(65 + (i % 26), 65 + i / 26, 65 + (i % 7)));
const HUBS = AIRPORTS.filter((_, i) => i % 11 === 0).slice(0, 20);

const columnOf = (table: Table, name: string): Vector => table.getChild(name) as Vector;

/** The file has no airports, so each flight gets a random one, in the dictionary that Arrow makes by default. */
function readFlights(): Table {
  const table = tableFromIPC(
    readFileSync(join(dirname(require.resolve('vega-datasets')), '../data/flights-200k.arrow')),
  );
  const origin = vectorFromArray(
    Array.from({ length: table.numRows }, () => AIRPORTS[Math.floor(random() * AIRPORTS.length)]),
  );
  return table.assign(new Table({ origin }));
}

function inBatches(table: Table): Table {
  const starts = Array.from({ length: Math.ceil(table.numRows / BATCH_ROWS) }, (_, i) => i * BATCH_ROWS);
  return new Table(starts.flatMap((start) => table.slice(start, start + BATCH_ROWS).batches));
}

function sumByLoop(delay: Int16Array, distance: Int16Array, time: Float32Array): number {
  let total = 0;
  for (let i = 0; i < delay.length; i++) if (delay[i] > 15 && distance[i] < 1000 && time[i] >= 12) total += distance[i];
  return total;
}

function isInByLoop(dictionary: Vector, indices: Int32Array): Uint8Array {
  const isHub = Uint8Array.from(dictionary, (name) => Number(HUBS.includes(name)));
  const truth = new Uint8Array(indices.length);
  for (let i = 0; i < indices.length; i++) truth[i] = isHub[indices[i]];
  return truth;
}

function filterByLoop(delay: Int16Array, distance: Int16Array, time: Float32Array): ArrayLike<number>[] {
  const delays = new Int16Array(delay.length);
  const distances = new Int16Array(delay.length);
  const times = new Float32Array(delay.length);
  let kept = 0;
  for (let i = 0; i < delay.length; i++) {
    if (delay[i] <= 60) continue;
    delays[kept] = delay[i];
    distances[kept] = distance[i];
    times[kept++] = time[i];
  }
  return [delays, distances, times].map((column) => column.subarray(0, kept));
}

const shortLateMiles = vectorize(({ delay, distance, time }) =>
  delay > 15 && distance < 1000 && time >= 12 ? distance : 0,
);

function sumByConditions(table: Table): number {
  const [delay, distance, time] = ['delay', 'distance', 'time'].map((name) => columnOf(table, name));
  return sum(distance, {
    mask: and(compare(delay, '>', 15), compare(distance, '<', 1000), compare(time, '>=', 12)),
  }) as number;
}

export async function arrowContests(): Promise<Contests> {
  const arquero = await import('arquero');
  const whole = readFlights();
  const [delay, distance, time] = ['delay', 'distance', 'time'].map((name) => columnOf(whole, name).toArray());
  const [{ dictionary, values: indices }] = columnOf(whole, 'origin').data;
  const [one, ones] = [
    (total: unknown): number[] => [Number(total)],
    (truth: Iterable<unknown>): number[] => Array.from(truth, Number),
  ];
  const { col } = polars;

  const contests: Contests = {};
  for (const [form, source] of Object.entries({ 'one batch': whole, 'batches of 2,048': inBatches(whole) })) {
    const file = Buffer.from(tableToIPC(source, 'file'));
    const [table, frame, view] = [tableFromIPC(file), polars.readIPC(file), arquero.fromArrow(file)];
    const NUMBERS = ['delay', 'distance', 'time'];
    const [narrow, narrowFrame, narrowView] = [table.select(NUMBERS), frame.select(...NUMBERS), view.select(NUMBERS)];
    const isShortAndLate = col('delay').gt(15).and(col('distance').lt(1000)).and(col('time').gtEq(12));
    const loop = entrantOf(() => sumByLoop(delay, distance, time), one);
    contests[`three-condition sum, ${form}`] = {
      ours: entrantOf(() => shortLateMiles.sum(table), one),
      loop,
      'nodejs-polars': entrantOf(() => frame.select(col('distance').filter(isShortAndLate).sum()).row(0)[0], one),
      arquero: entrantOf(
        () =>
          view
            .filter('d => d.delay > 15 && d.distance < 1000 && d.time >= 12')
            .rollup({ total: arquero.op.sum('distance') })
            .get('total', 0),
        one,
      ),
    };
    contests[`the same by compare and a mask, ${form}`] = { ours: entrantOf(() => sumByConditions(table), one), loop };
    contests[`isIn of 20 strings, ${form}`] = {
      ours: entrantOf(() => isIn(columnOf(table, 'origin'), HUBS), ones),
      loop: entrantOf(() => isInByLoop(dictionary as Vector, indices), ones),
      'nodejs-polars': entrantOf(
        () => frame.select(col('origin').isIn(HUBS)),
        (result) => ones(result.getColumn('origin')),
      ),
      arquero: entrantOf(
        () => view.params({ hubs: new Set(HUBS) }).derive({ isHub: '(d, $) => op.has($.hubs, d.origin)' }),
        (result) => ones(result.array('isHub') as boolean[]),
      ),
    };
    contests[`filter of three columns, ${form}`] = {
      ours: entrantOf(
        () => filter(narrow, compare(columnOf(narrow, 'delay'), '>', 60)),
        (result) => columnOf(result, 'distance').toArray(),
      ),
      loop: entrantOf(
        () => filterByLoop(delay, distance, time),
        (columns) => columns[1],
      ),
      'nodejs-polars': entrantOf(
        () => narrowFrame.filter(col('delay').gt(60)),
        (result) => result.getColumn('distance').toArray() as number[],
      ),
      arquero: entrantOf(
        () => narrowView.filter('d => d.delay > 60').reify(),
        (result) => result.array('distance') as number[],
      ),
    };
  }
  return contests;
}
