import { bitselect, blend, cyclicShiftBits, rotateLeft, select, shuffle, shuffle2, where } from 'lanewise';
import { randomByteMask, randomFloats, randomWords } from '../inputs';
import type { Rows } from './row';

const SHUFFLE2_INDICES = Uint32Array.of(17, 3, 30, 8, 21, 0, 12, 27, 5, 19, 14, 24, 1, 31, 10, 22);

export const choosingRows: Rows = {
  where(n) {
    const mask = randomByteMask(n);
    const [x, y] = [randomFloats(new Float32Array(n)), randomFloats(new Float32Array(n))];
    const out = new Float32Array(n);
    return {
      inputs: [mask, x, y],
      outputs: [out],
      run: () => where(mask, x, y, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = mask[i] ? x[i] : y[i];
      },
    };
  },

  select(n) {
    const [a, b, c] = [0, 1, 2].map(() => new Int32Array(randomWords(n).buffer));
    const out = new Int32Array(n);
    return {
      inputs: [a, b, c],
      outputs: [out],
      run: () => select(a, b, c, { rule: 'msb', out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = c[i] < 0 ? b[i] : a[i];
      },
    };
  },

  bitselect(n) {
    const [a, b, c] = [0, 1, 2].map(() => new Int32Array(randomWords(n).buffer));
    const out = new Int32Array(n);
    return {
      inputs: [a, b, c],
      outputs: [out],
      run: () => bitselect(a, b, c, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = (a[i] & ~c[i]) | (b[i] & c[i]);
      },
    };
  },

  blend(n) {
    const [a, b] = [randomFloats(new Float64Array(n / 2)), randomFloats(new Float64Array(n / 2))];
    const out = new Float64Array(n / 2);
    return {
      inputs: [a, b],
      outputs: [out],
      run: () => blend(a, b, 0b0101, { components: 2, out }),
      loop() {
        for (let i = 0; i < out.length; i++) out[i] = (0b0101 >> ((i >> 1) & 3)) & 1 ? b[i] : a[i];
      },
    };
  },

  shuffle(n) {
    const [x, indices, out] = [randomWords(n), randomWords(n), new Uint32Array(n)];
    return {
      inputs: [x, indices],
      outputs: [out],
      run: () => shuffle(x, indices, { lanes: 16, out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = x[(i & ~15) | (indices[i] & 15)];
      },
    };
  },

  shuffle2(n) {
    const [x, y, indices, out] = [randomWords(n), randomWords(n), SHUFFLE2_INDICES, new Uint32Array(n)];
    return {
      inputs: [x, y, indices],
      outputs: [out],
      run: () => shuffle2(x, y, indices, { lanes: 16, out }),
      loop() {
        for (let i = 0; i < n; i++) {
          const lane = indices[i & 15];
          out[i] = lane < 16 ? x[(i & ~15) + lane] : y[(i & ~15) + lane - 16];
        }
      },
    };
  },

  rotate(n) {
    const [x, out] = [randomWords(n), new Uint32Array(n)];
    return {
      inputs: [x],
      outputs: [out],
      run: () => cyclicShiftBits(x, 7, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = (x[i] << 7) | (x[i] >>> 25);
      },
    };
  },

  'rotate each'(n) {
    const [x, counts, out] = [randomWords(n), randomWords(n), new Uint32Array(n)];
    return {
      inputs: [x, counts],
      outputs: [out],
      run: () => rotateLeft(x, counts, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = (x[i] << counts[i]) | (x[i] >>> (32 - (counts[i] & 31)));
      },
    };
  },
};
