import { byteswap, deinterleave, interleave, reverse, swizzle } from 'lanewise';
import { randomBytes, randomWords } from '../inputs';
import type { Rows } from './row';

export const layoutRows: Rows = {
  bgra(n) {
    const [x, out] = [randomBytes(4 * n), new Uint8Array(4 * n)];
    return {
      inputs: [x],
      outputs: [out],
      run: () => swizzle(x, [2, 1, 0, 3], { out }),
      loop() {
        for (let i = 0; i < 4 * n; i += 4) {
          out[i] = x[i + 2];
          out[i + 1] = x[i + 1];
          out[i + 2] = x[i];
          out[i + 3] = x[i + 3];
        }
      },
    };
  },

  'rgb to rgba'(n) {
    const [x, out] = [randomBytes(3 * n), new Uint8Array(4 * n)];
    return {
      inputs: [x],
      outputs: [out],
      run: () => swizzle(x, [0, 1, 2, -1], { lanes: 3, fill: 255, out }),
      loop() {
        for (let from = 0, to = 0; from < 3 * n; from += 3, to += 4) {
          out[to] = x[from];
          out[to + 1] = x[from + 1];
          out[to + 2] = x[from + 2];
          out[to + 3] = 255;
        }
      },
    };
  },

  planes(n) {
    const [x, out] = [randomBytes(3 * n), [0, 1, 2].map(() => new Uint8Array(n))];
    const [red, green, blue] = out;
    return {
      inputs: [x],
      outputs: out,
      run: () => deinterleave(x, 3, { out }),
      loop() {
        for (let i = 0; i < n; i++) {
          red[i] = x[3 * i];
          green[i] = x[3 * i + 1];
          blue[i] = x[3 * i + 2];
        }
      },
    };
  },

  stereo(n) {
    const planes = [0, 1].map(() => new Int16Array(randomWords(n / 2).buffer));
    const [[left, right], out] = [planes, new Int16Array(2 * n)];
    return {
      inputs: planes,
      outputs: [out],
      run: () => interleave(planes, { out }),
      loop() {
        for (let i = 0; i < n; i++) {
          out[2 * i] = left[i];
          out[2 * i + 1] = right[i];
        }
      },
    };
  },

  reverse(n) {
    const [x, out] = [randomWords(n), new Uint32Array(n)];
    return {
      inputs: [x],
      outputs: [out],
      run: () => reverse(x, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = x[n - 1 - i];
      },
    };
  },

  byteswap(n) {
    const [x, out] = [randomWords(n), new Uint32Array(n)];
    const view = new DataView(x.buffer);
    return {
      inputs: [x],
      outputs: [out],
      run: () => byteswap(x, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = view.getUint32(4 * i);
      },
    };
  },

  'byteswap in place'(n) {
    const x = randomWords(n);
    const [view, buffer] = [new DataView(x.buffer), Buffer.from(x.buffer)];
    return {
      inputs: [x],
      outputs: [x],
      run: () => byteswap(x, { out: x }),
      builtIn: () => buffer.swap32(),
      loop() {
        for (let i = 0; i < n; i++) x[i] = view.getUint32(4 * i);
      },
    };
  },
};
