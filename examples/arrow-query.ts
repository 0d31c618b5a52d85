// The flights WHERE delay > 60 AND distance < 1000 in an Arrow file, and their miles.

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { filter, vectorize } from 'lanewise/arrow';

const flights = tableFromIPC(
  readFileSync(join(dirname(require.resolve('vega-datasets')), '../data/flights-200k.arrow')),
);

const isShortAndLate = vectorize(({ delay, distance }) => delay > 60 && distance < 1000);
const late = filter(flights, isShortAndLate(flights));
const miles = vectorize(({ delay, distance }) => (delay > 60 && distance < 1000 ? distance : 0)).sum(flights);

console.log(`${late.numRows} of ${flights.numRows} flights, with ${miles} miles; the first is ${late.get(0)}`);
