// Twelve whole jobs. Where the peers compute in float32, so may we, and the loop then agrees within a tolerance.
// A loop declares its variables one by one: V8 runs it two to three times slower after `let [a, b] = […]`.

import { argmax, convert, mean, type TypedArray, vectorize } from 'lanewise';
import { random, randomByteMask, randomBytes, randomFloats } from '../inputs';

export interface Job {
  readonly inputs: TypedArray[];
  /** Each returns the answer. */
  run(): TypedArray | number;
  loop(): TypedArray | number;
  /** The error allowed beside the loop, as a share of the largest answer. Without it, they must be equal. */
  readonly tolerance?: number;
  /** NumPy's sorts are then also timed without AVX-512, which slows them on some CPUs. */
  readonly hasSortingPeers?: boolean;
  /** Compiled loops that run in this process. Each returns the answer. */
  readonly rivals?: Record<string, () => TypedArray>;
  /** Its items, as a share of those that it was asked for. */
  readonly share?: number;
}

const spread = <T extends TypedArray>(array: T, low: number, high: number): T =>
  (array as Float64Array).map(() => low + (high - low) * random()) as TypedArray as T;

function pixels(n: number): Job {
  const [rgba, out] = [randomBytes(4 * n), new Float32Array(3 * n)];
  const kernel = vectorize(
    ([r, g, b]) => [(r / 255 - 0.485) / 0.229, (g / 255 - 0.456) / 0.224, (b / 255 - 0.406) / 0.225],
    { components: 4, planar: true },
  );
  return {
    inputs: [rgba],
    run: () => kernel(rgba, { out }),
    loop() {
      for (let i = 0; i < n; i++) {
        out[i] = (rgba[4 * i] / 255 - 0.485) / 0.229;
        out[n + i] = (rgba[4 * i + 1] / 255 - 0.456) / 0.224;
        out[2 * n + i] = (rgba[4 * i + 2] / 255 - 0.406) / 0.225;
      }
      return out;
    },
  };
}

function alpha(n: number): Job {
  const [x, out] = [spread(new Float32Array(n), -0.1, 1.1), new Uint8ClampedArray(n)];
  const kernel = vectorize((v) => v * 255);
  return {
    inputs: [x],
    run: () => kernel(x, { out }),
    loop() {
      for (let i = 0; i < n; i++) out[i] = x[i] * 255;
      return out;
    },
  };
}

function ndvi(n: number): Job {
  const [nir, red] = [0, 1].map(() => spread(new Uint16Array(n), 0, 4096));
  const out = new Float32Array(n);
  const kernel = vectorize((a, b) => (a + b === 0 ? -1 : (a - b) / (a + b)));
  return {
    inputs: [nir, red],
    run: () => kernel(nir, red, { out }),
    loop() {
      for (let i = 0; i < n; i++) out[i] = nir[i] + red[i] === 0 ? -1 : (nir[i] - red[i]) / (nir[i] + red[i]);
      return out;
    },
  };
}

function revenue(n: number): Job {
  const [shipped, quantity] = [spread(new Int32Array(n), 8000, 10500), spread(new Int32Array(n), 1, 51)];
  const [discount, price] = [spread(new Float64Array(n), 0, 0.1), spread(new Float64Array(n), 900, 100000)];
  const kernel = vectorize((day, count, off, cost) =>
    day >= 8766 && day < 9131 && count < 24 && off >= 0.05 && off <= 0.07 ? cost * off : 0,
  );
  return {
    inputs: [shipped, quantity, discount, price],
    run: () => kernel.sum(shipped, quantity, discount, price),
    loop() {
      let sum = 0;
      for (let i = 0; i < n; i++)
        if (shipped[i] >= 8766 && shipped[i] < 9131 && quantity[i] < 24 && discount[i] >= 0.05 && discount[i] <= 0.07)
          sum += price[i] * discount[i];
      return sum;
    },
    tolerance: 1e-10,
  };
}

function mixdown(n: number): Job {
  const [stereo, out, gain] = [new Int16Array(randomBytes(4 * n).buffer), new Int16Array(n), 0.7];
  const kernel = vectorize(([left, right], by) => (left + right) * by, { components: 2, saturate: true });
  return {
    inputs: [stereo],
    run: () => kernel(stereo, gain, { out }),
    loop() {
      for (let i = 0; i < n; i++)
        out[i] = Math.max(-32768, Math.min(32767, (stereo[2 * i] + stereo[2 * i + 1]) * gain));
      return out;
    },
  };
}

function gelu(n: number): Job {
  const [x, out] = [spread(new Float32Array(n), -4, 4), new Float32Array(n)];
  const kernel = vectorize((v) => 0.5 * v * (1 + Math.tanh(0.7978845608 * (v + 0.044715 * v * v * v))), {
    precision: 'float32',
  });
  return {
    inputs: [x],
    run: () => kernel(x, { out }),
    loop() {
      for (let i = 0; i < n; i++)
        out[i] = 0.5 * x[i] * (1 + Math.tanh(0.7978845608 * (x[i] + 0.044715 * x[i] * x[i] * x[i])));
      return out;
    },
    tolerance: 1e-6,
  };
}

function formula(n: number): Job {
  const [a, b, c, out] = [0, 1, 2, 3].map(() => randomFloats(new Float64Array(n)));
  const kernel = vectorize((x, y, z) => 2 * x + 3 * y * z);
  return {
    inputs: [a, b, c],
    run: () => kernel(a, b, c, { out }),
    loop() {
      for (let i = 0; i < n; i++) out[i] = 2 * a[i] + 3 * b[i] * c[i];
      return out;
    },
  };
}

function haversine(n: number): Job {
  const [latitude, longitude, out] = [
    spread(new Float64Array(n), -1.5, 1.5),
    spread(new Float64Array(n), -3, 3),
    new Float64Array(n),
  ];
  const distance = (lat: number, lon: number): number =>
    12742 *
    Math.asin(
      Math.sqrt(Math.sin((lat - 0.9) / 2) ** 2 + Math.cos(0.9) * Math.cos(lat) * Math.sin((lon - 0.2) / 2) ** 2),
    );
  const kernel = vectorize(distance);
  return {
    inputs: [latitude, longitude],
    run: () => kernel(latitude, longitude, { out }),
    loop() {
      for (let i = 0; i < n; i++) out[i] = distance(latitude[i], longitude[i]);
      return out;
    },
    tolerance: 1e-10,
  };
}

function complex(n: number): Job {
  const [a, b, out] = [0, 1, 2].map(() => randomFloats(new Float32Array(2 * n)));
  const kernel = vectorize(([p, q], [r, s]) => [p * r - q * s, p * s + q * r], { components: 2, precision: 'float32' });
  return {
    inputs: [a, b],
    run: () => kernel(a, b, { out }),
    loop() {
      for (let i = 0; i < 2 * n; i += 2) {
        out[i] = a[i] * b[i] - a[i + 1] * b[i + 1];
        out[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
      }
      return out;
    },
    tolerance: 1e-6,
  };
}

/** The fastest loop is a table of all 65,536. */
function half(n: number): Job {
  const [bits, out] = [convert(spread(new Float32Array(n), -4, 4), 'float16'), new Float32Array(n)];
  const table = Float32Array.from({ length: 2 ** 16 }, (_, half) => {
    const exponent = (half >> 10) & 31;
    return (half >> 15 ? -1 : 1) * ((half & 1023) + (exponent ? 1024 : 0)) * 2 ** (Math.max(exponent, 1) - 25);
  });
  return {
    inputs: [bits],
    run: () => convert(bits, 'float32', { from: 'float16', out }),
    loop() {
      for (let i = 0; i < n; i++) out[i] = table[bits[i]];
      return out;
    },
  };
}

function greatest(n: number): Job {
  const x = randomFloats(new Float32Array(n));
  return {
    inputs: [x],
    run: () => argmax(x),
    loop() {
      let best = x[0];
      let at = 0;
      for (let i = 1; i < n; i++) {
        if (x[i] > best) {
          best = x[i];
          at = i;
        }
      }
      return at;
    },
  };
}

function maskedMean(n: number): Job {
  const [x, mask] = [randomFloats(new Float32Array(n)), randomByteMask(n)];
  return {
    inputs: [x, mask],
    run: () => mean(x, { mask }),
    loop() {
      let sum = 0;
      let count = 0;
      for (let i = 0; i < n; i++) {
        if (mask[i]) {
          sum += x[i];
          count++;
        }
      }
      return sum / count;
    },
    tolerance: 1e-10,
  };
}

export const JOBS: Record<string, (items: number) => Job> = {
  pixels,
  alpha,
  ndvi,
  revenue,
  mixdown,
  gelu,
  formula,
  haversine,
  complex,
  half,
  argmax: greatest,
  mean: maskedMean,
};
