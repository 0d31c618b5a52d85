// A marked loop, a formula and the main kernels on 200,000 real flights, each checked against the plain loop that it replaces.

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  bitselect,
  blend,
  compare,
  cyclicShiftBits,
  filter,
  logicalAnd,
  runtime,
  select,
  shuffle2,
  type TypedArray,
  vectorize,
  where,
} from 'lanewise';

interface Flight {
  /** Minutes. An early arrival is negative. */
  delay: number;
  /** Miles. */
  distance: number;
  /** The hour of the day. */
  time: number;
}

interface Job {
  fast(): TypedArray;
  plain(): TypedArray;
}

const file = join(dirname(require.resolve('vega-datasets')), '../data/flights-200k.json');
const flights: Flight[] = JSON.parse(readFileSync(file, 'utf8'));
const n = flights.length;
const delay = Float32Array.from(flights, (flight) => flight.delay);
const distance = Float32Array.from(flights, (flight) => flight.distance);
const isLate = Uint8Array.from(flights, (flight) => Number(flight.delay > 0));
const miles = Uint32Array.from(distance);

// Each flight as a point on a 24-hour dial, a complex number: at its planned time, and at its real one.
const onDial = (hour: number): number[] => [Math.cos((hour * Math.PI) / 12), Math.sin((hour * Math.PI) / 12)];
const planned = Float64Array.from(flights.flatMap((flight) => onDial(flight.time)));
const actual = Float64Array.from(flights.flatMap((flight) => onDial(flight.time + flight.delay / 60)));

const floats = new Float32Array(n);
const pairs = new Float32Array(2 * n);
const points = new Float64Array(2 * n);
const words = new Uint32Array(n);

/** A refund of up to half the fare, which grows with the delay and the distance. */
const refund = (late: number, far: number): number => (late < 15 ? 0 : Math.min(late / 240, 0.5) * (40 + 0.12 * far));
const refunds = vectorize(refund);

/** The same as a whole loop. Under `node --import lanewise/register`, it runs on lanes once it is hot. */
function payRefunds(late: Float32Array, far: Float32Array, out: Float32Array): Float32Array {
  'use lanewise';
  for (let i = 0; i < out.length; i++) out[i] = late[i] < 15 ? 0 : Math.min(late[i] / 240, 0.5) * (40 + 0.12 * far[i]);
  return out;
}

function plainRefunds(): Float32Array {
  for (let i = 0; i < n; i++) floats[i] = refund(delay[i], distance[i]);
  return floats;
}

const jobs: Record<string, Job> = {
  "'use lanewise': a refund by delay and distance": {
    fast: () => payRefunds(delay, distance, floats),
    plain: plainRefunds,
  },
  'vectorize: the same as a formula': { fast: () => refunds(delay, distance, { out: floats }), plain: plainRefunds },
  'where: miles of late flights, else 0': {
    fast: () => where(isLate, distance, 0, { out: floats }),
    plain() {
      for (let i = 0; i < n; i++) floats[i] = isLate[i] ? distance[i] : 0;
      return floats;
    },
  },
  'select: clamp early arrivals to 0': {
    fast: () => select(delay, 0, delay, { rule: 'msb', out: floats }),
    plain() {
      for (let i = 0; i < n; i++) floats[i] = Math.max(delay[i], 0);
      return floats;
    },
  },
  'bitselect: miles, signed as the delay': {
    fast: () => bitselect(distance, delay, 0x80000000, { out: floats }),
    plain() {
      for (let i = 0; i < n; i++) floats[i] = delay[i] < 0 ? -distance[i] : distance[i];
      return floats;
    },
  },
  'shuffle2: pair delay with distance': {
    fast: () => shuffle2(delay, distance, [0, 2, 1, 3], { lanes: 2, outLanes: 4, out: pairs }),
    plain() {
      for (let i = 0; i < n; i++) {
        pairs[2 * i] = delay[i];
        pairs[2 * i + 1] = distance[i];
      }
      return pairs;
    },
  },
  'blend: every other point at its real time': {
    fast: () => blend(planned, actual, 0b1010, { components: 2, out: points }),
    plain() {
      for (let i = 0; i < 2 * n; i++) points[i] = i & 2 ? actual[i] : planned[i];
      return points;
    },
  },
  'cyclicShiftBits: a hash round on miles': {
    fast: () => cyclicShiftBits(miles, 27, { out: words }),
    plain() {
      for (let i = 0; i < n; i++) words[i] = (miles[i] << 27) | (miles[i] >>> 5);
      return words;
    },
  },
  'filter: under 1,000 miles, over an hour late': {
    fast: () => filter(distance, logicalAnd(compare(delay, '>', 60), compare(distance, '<', 1000)), { out: floats }),
    plain() {
      let kept = 0;
      for (let i = 0; i < n; i++) if (delay[i] > 60 && distance[i] < 1000) floats[kept++] = distance[i];
      return floats.subarray(0, kept);
    },
  },
};

/** The bytes that `act` produces, and its best time in microseconds. */
function run(act: () => TypedArray): { bytes: Buffer; microseconds: number } {
  let best = Infinity;
  for (let round = 0; round < 300; round++) {
    const start = performance.now();
    act();
    best = Math.min(best, performance.now() - start);
  }
  for (const out of [floats, pairs, points, words]) out.fill(0);
  const { buffer, byteOffset, byteLength } = act();
  return { bytes: Buffer.from(new Uint8Array(buffer, byteOffset, byteLength)), microseconds: 1000 * best };
}

console.log(`${n.toLocaleString('en')} flights on the ${runtime().tier} tier\n`);
console.log(`${''.padEnd(48)}plain loop   lanewise`);
for (const [name, job] of Object.entries(jobs)) {
  const [plain, fast] = [run(job.plain), run(job.fast)];
  const isEqual = fast.bytes.equals(plain.bytes);
  const times = [plain, fast].map(({ microseconds }) => `${microseconds.toFixed(0)} µs`.padStart(10)).join(' ');
  const ratio = `${(plain.microseconds / fast.microseconds).toFixed(1)}x`.padStart(7);
  console.log(`${name.padEnd(48)}${times} ${ratio}  ${isEqual ? 'equal' : 'DIFFERENT'}`);
  if (!isEqual) process.exitCode = 1;
}
