// Draws the volcano Maungawhau from its heights, enlarged and lit from the north-west.
// Usage: hillshade.js [FILE.png]

import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { indexed, type Table } from 'lanewise';
import { PNG } from 'pngjs';

const volcano: { width: number; height: number; values: number[] } = JSON.parse(
  readFileSync(join(dirname(require.resolve('vega-datasets')), '../data/volcano.json'), 'utf8'),
);
const [ZOOM, METRES_PER_CELL] = [8, 10];
const [width, height] = [ZOOM * (volcano.width - 1), ZOOM * (volcano.height - 1)];

const mix = (a: number, b: number, share: number): number => a + (b - a) * share;

const enlarge = indexed(
  ([y, x]: number[], z: Table, cells: number) => {
    const at = Math.floor(y / ZOOM) * cells + Math.floor(x / ZOOM);
    const along = (from: number): number => mix(z[from], z[from + 1], (x % ZOOM) / ZOOM);
    return mix(along(at), along(at + cells), (y % ZOOM) / ZOOM);
  },
  { type: 'float32', uses: () => [ZOOM, mix] },
);

const paint = indexed(
  ([y, x]: number[], z: Table) => {
    const at = (dy: number, dx: number): number =>
      z[Math.min(Math.max(y + dy, 0), height - 1) * width + Math.min(Math.max(x + dx, 0), width - 1)];
    // Over two cells, which smooths the whole metres of the source.
    const east = (at(0, ZOOM) - at(0, -ZOOM)) / (2 * METRES_PER_CELL);
    const south = (at(ZOOM, 0) - at(-ZOOM, 0)) / (2 * METRES_PER_CELL);
    const light = (Math.SQRT1_2 + (east + south) / 2) / Math.hypot(1, east, south);
    const altitude = (at(0, 0) - 90) / 105;
    return [mix(110, 290, altitude) * light, mix(220, 250, altitude) * light, mix(110, 190, altitude) * light, 255];
  },
  { type: 'uint8clamped', uses: () => [ZOOM, METRES_PER_CELL, width, height, mix] },
);

const picture = new PNG({ width, height });
paint([height, width], enlarge([height, width], volcano.values, volcano.width), { out: picture.data });
const [file = 'hillshade.png'] = process.argv.slice(2);
writeFileSync(file, PNG.sync.write(picture));
console.log(`${file} has ${width} x ${height} pixels`);
