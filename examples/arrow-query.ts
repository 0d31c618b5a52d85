// SELECT * FROM flights WHERE delay > 60 AND distance < 1000, on an Arrow file.

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tableFromIPC, type Vector } from 'apache-arrow';
import { and, compare, filter } from 'lanewise/arrow';

const flights = tableFromIPC(
  readFileSync(join(dirname(require.resolve('vega-datasets')), '../data/flights-200k.arrow')),
);
const column = (name: string): Vector => flights.getChild(name) as Vector;

const late = filter(flights, and(compare(column('delay'), '>', 60), compare(column('distance'), '<', 1000)));

console.log(`${late.numRows} of ${flights.numRows} flights; the first is ${late.get(0)}`);
