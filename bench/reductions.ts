// Reductions along each axis beside their plain loops, from a few long rows to many short ones.

import { argmax, max, mean, sum } from 'lanewise';
import { random } from './inputs';
import { figure, isWanted, progress, sizeName, table } from './report';
import { race, sideOf } from './timing';

type Numbers = Float32Array | Float64Array | Uint8Array;
type Loop = (x: Numbers, width: number, out: Numbers | Uint32Array, best: Numbers) => void;

const CLASSES = [Float32Array, Float64Array, Uint8Array];
const COMPONENTS = [2, 3, 4, 8, 16, 24, 25, 40, 64, 129, 384, 600, 1000, 4096, 10_000, 2 ** 16, 2 ** 21];
/** In the cache and beyond it. A shape has two rows at least. */
const ELEMENTS = [2 ** 13, 2 ** 16, 2 ** 22];

/** By axis. They take no care of NaN, and `best` is scratch. */
const LOOPS: Record<'sum' | 'mean' | 'max' | 'argmax', [Loop, Loop]> = {
  sum: [
    (x, width, out) => {
      out.fill(0);
      for (let row = 0; row < x.length; row += width) for (let i = 0; i < width; i++) out[i] += x[row + i];
    },
    (x, width, out) => {
      for (let row = 0, at = 0; row < out.length; row++) {
        let total = 0;
        for (const end = at + width; at < end; at++) total += x[at];
        out[row] = total;
      }
    },
  ],
  mean: [
    (x, width, out) => {
      out.fill(0);
      for (let row = 0; row < x.length; row += width) for (let i = 0; i < width; i++) out[i] += x[row + i];
      for (let i = 0, rows = x.length / width; i < width; i++) out[i] /= rows;
    },
    (x, width, out) => {
      for (let row = 0, at = 0; row < out.length; row++) {
        let total = 0;
        for (const end = at + width; at < end; at++) total += x[at];
        out[row] = total / width;
      }
    },
  ],
  max: [
    (x, width, out) => {
      out.set(x.subarray(0, width));
      for (let row = width; row < x.length; row += width)
        for (let i = 0; i < width; i++) if (x[row + i] > out[i]) out[i] = x[row + i];
    },
    (x, width, out) => {
      for (let row = 0, at = 0; row < out.length; row++) {
        let best = x[at++];
        for (const end = at + width - 1; at < end; at++) if (x[at] > best) best = x[at];
        out[row] = best;
      }
    },
  ],
  argmax: [
    (x, width, out, best) => {
      out.fill(0);
      best.set(x.subarray(0, width));
      for (let row = 1, at = width; at < x.length; row++) {
        for (let i = 0; i < width; i++, at++) {
          if (x[at] <= best[i]) continue;
          best[i] = x[at];
          out[i] = row;
        }
      }
    },
    (x, width, out) => {
      for (let row = 0, start = 0; row < out.length; row++, start += width) {
        let best = x[start];
        let position = 0;
        for (let i = 1; i < width; i++) {
          if (x[start + i] <= best) continue;
          best = x[start + i];
          position = i;
        }
        out[row] = position;
      }
    },
  ],
};

let copies = 0;

/** V8 slows a loop down once it has met arrays of several classes, so each shape gets a copy of its own. */
const copyOf = (loop: Loop): Loop => new Function(`return ${loop} // ${copies++}`)();

async function gainOver(
  loop: Loop,
  name: keyof typeof LOOPS,
  x: Numbers,
  components: number,
  axis: 0 | 1,
): Promise<number> {
  const reduce = { sum, mean, max, argmax }[name] as (x: Numbers, options: object) => Numbers;
  const out = reduce(x, { components, axis });
  const [theirs, best] = [out.map(() => 0), x.slice(0, components)];
  const sides = {
    loop: sideOf(() => loop(x, components, theirs, best)),
    ours: sideOf(() => reduce(x, { components, axis, out })),
  };
  let ns = await race(sides, 0);
  // A short race is easily upset, so a close one is run again.
  if (ns.loop < 1.2 * ns.ours) ns = await race(sides, 0.15);
  if (out.some((value, i) => value !== theirs[i])) throw new Error(`${name} differs from its loop`);
  return ns.loop / ns.ours;
}

export async function acrossAxes(filters: string[]): Promise<void> {
  const pool = Uint8Array.from({ length: Math.max(...ELEMENTS) }, () => 256 * random());
  const arrays = CLASSES.map((Class) => new Class(pool));
  const rows = Object.entries(LOOPS).flatMap(([name, loops]) =>
    ([0, 1] as const).map((axis) => ({ name: name as 'sum', axis, loop: loops[axis], title: `${name}, axis ${axis}` })),
  );
  const wanted = rows.filter(({ title }) => isWanted(title, filters));
  const lines = COMPONENTS.map((components) => [components % 1024 ? `${components}` : sizeName(components)]);
  for (const [step, { name, axis, loop, title }] of wanted.entries()) {
    progress(step, wanted.length, title);
    for (const [line, components] of COMPONENTS.entries()) {
      const gains = [];
      for (const length of new Set(ELEMENTS.map((n) => components * Math.max(2, Math.floor(n / components)))))
        for (const x of arrays) gains.push(await gainOver(copyOf(loop), name, x.subarray(0, length), components, axis));
      lines[line].push(figure(Math.min(...gains)));
    }
  }
  if (wanted.length > 0)
    console.log(table(['Components: the least loop ÷ ours', ...wanted.map(({ title }) => title)], lines));
}
