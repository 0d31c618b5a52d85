// Sorts beside the built-in one, and running totals beside their loops.

import { argsort, cumsum, quantile, sort, topK } from 'lanewise';
import { random, randomBytes } from '../inputs';
import type { Job } from './jobs';

type Numbers = Float32Array | Float64Array | Int32Array | Int16Array | Uint8Array;
type Class = new (length: number) => Numbers;

function randomOf(Type: Class, n: number): Numbers {
  const [x, scale] = [new Type(n), Type.name.startsWith('Float') ? 1 : 2 ** 32];
  for (let i = 0; i < n; i++) x[i] = (random() + random() / 2 ** 32 - 0.5) * scale;
  return x;
}

const sorting =
  (Type: Class) =>
  (n: number): Job => {
    const [x, out] = [randomOf(Type, n), new Type(n)];
    function loop(): Numbers {
      out.set(x);
      return out.sort();
    }
    return { inputs: [x], run: () => sort(x, { out }), loop, hasSortingPeers: true };
  };

const positions =
  (Type: Class) =>
  (n: number): Job => {
    const [x, out] = [randomOf(Type, n), new Uint32Array(n)];
    function loop(): Uint32Array {
      for (let i = 0; i < n; i++) out[i] = i;
      return out.sort((a, b) => x[a] - x[b]);
    }
    return { inputs: [x], run: () => argsort(x, { out }), loop, hasSortingPeers: true };
  };

const median =
  (Type: Class) =>
  (n: number): Job => {
    const x = randomOf(Type, n);
    function loop(): number {
      const sorted = x.toSorted();
      return sorted[n / 2 - 1] + (sorted[n / 2] - sorted[n / 2 - 1]) / 2;
    }
    return { inputs: [x], run: () => quantile(x, 0.5), loop, hasSortingPeers: true };
  };

function topHalf(n: number): Job {
  const x = randomOf(Float32Array, n);
  return {
    inputs: [x],
    run: () => topK(x, n / 2).values,
    loop: () =>
      x
        .toSorted()
        .subarray(n / 2)
        .reverse(),
  };
}

function undoDeltas(x: Numbers, out: Numbers): Numbers {
  for (let i = 0, total = 0; i < x.length; i++) out[i] = total = (total + x[i]) | 0;
  return out;
}

function undoStereo(x: Numbers, out: Numbers): Numbers {
  for (let i = 0, left = 0, right = 0; i < x.length; i += 2) {
    out[i] = left = (left + x[i]) | 0;
    out[i + 1] = right = (right + x[i + 1]) | 0;
  }
  return out;
}

function addUp(x: Numbers, out: Numbers): Numbers {
  for (let i = 0, total = 0; i < x.length; i++) out[i] = total += x[i];
  return out;
}

const totals =
  (From: Class, To: Class, loop: typeof addUp, components = 1) =>
  (n: number): Job => {
    const [x, out] = [From === Uint8Array ? randomBytes(n) : randomOf(From, n), new To(n)];
    return {
      inputs: [x, out, Int32Array.of(components)],
      run: () => cumsum(x, { components, out }),
      loop: () => loop(x, out),
    };
  };

const TYPES = Object.entries({ float32: Float32Array, float64: Float64Array, int32: Int32Array });

export const SORT_JOBS = Object.fromEntries(
  Object.entries({ sort: sorting, argsort: positions, median }).flatMap(([verb, job]) =>
    TYPES.map(([type, Type]) => [`${verb} ${type}`, job(Type)]),
  ),
);

/** These count towards no mean. */
export const OTHER_ORDERS = {
  'topK of half': topHalf,
  'cumsum bytes': totals(Uint8Array, Uint8Array, undoDeltas),
  'cumsum int16': totals(Int16Array, Int16Array, undoDeltas),
  'cumsum int16 stereo': totals(Int16Array, Int16Array, undoStereo, 2),
  'cumsum int32 to float64': totals(Int32Array, Float64Array, addUp),
  'cumsum float32': totals(Float32Array, Float32Array, addUp),
  'cumsum float64': totals(Float64Array, Float64Array, addUp),
};
