import { bitwiseXor, popcount, shiftLeft, shiftRight } from 'lanewise';
import { randomBytes, randomWords } from '../inputs';
import type { Rows } from './row';

export const bitRows: Rows = {
  shiftRight(n) {
    const [x, out] = [new Int32Array(randomWords(n).buffer), new Int32Array(n)];
    return {
      inputs: [x],
      outputs: [out],
      run: () => shiftRight(x, 5, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = x[i] >> 5;
      },
    };
  },

  'shift each byte'(n) {
    const [x, counts, out] = [randomBytes(n), randomBytes(n).map((byte) => byte & 7), new Uint8Array(n)];
    return {
      inputs: [x, counts],
      outputs: [out],
      run: () => shiftLeft(x, counts, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = x[i] << counts[i];
      },
    };
  },

  bitwiseXor(n) {
    const [a, b, out] = [randomWords(n), randomWords(n), new Uint32Array(n)];
    return {
      inputs: [a, b],
      outputs: [out],
      run: () => bitwiseXor(a, b, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = a[i] ^ b[i];
      },
    };
  },

  popcount(n) {
    const [x, out] = [randomWords(n), new Uint32Array(n)];
    return {
      inputs: [x],
      outputs: [out],
      run: () => popcount(x, { out }),
      loop() {
        for (let i = 0; i < n; i++) {
          const pairs = x[i] - ((x[i] >>> 1) & 0x55555555);
          const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
          out[i] = Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
        }
      },
    };
  },
};
