import {
  isNaN as areNaN,
  type Bitmask,
  between,
  compare,
  countTrue,
  expand,
  filter,
  logicalAnd,
  nonzero,
  packMask,
  take,
  unpackMask,
} from 'lanewise';
import { randomBitmask, randomByteMask, randomBytes, randomFloats, randomWords } from '../inputs';
import type { Rows, Work } from './row';

const blankBitmask = (length: number): Bitmask => ({ bits: new Uint8Array(Math.ceil(length / 8)), offset: 0, length });

function filterAt(density: number): (n: number) => Work {
  return (n) => {
    const [x, mask] = [randomFloats(new Float32Array(n)), randomBitmask(n, density)];
    const [{ bits }, out] = [mask, new Float32Array(mask.count)];
    return {
      inputs: [x, bits],
      outputs: [out],
      run: () => filter(x, mask, { out }),
      loop() {
        for (let i = 0, kept = 0; i < n; i++) if ((bits[i >> 3] >> (i & 7)) & 1) out[kept++] = x[i];
      },
    };
  };
}

export const maskRows: Rows = {
  compare(n) {
    const [x, out] = [randomFloats(new Float32Array(n)), blankBitmask(n)];
    const { bits } = out;
    return {
      inputs: [x],
      outputs: [bits],
      run: () => compare(x, '>', 0.5, { out }),
      loop() {
        bits.fill(0);
        for (let i = 0; i < n; i++) bits[i >> 3] |= Number(x[i] > 0.5) << (i & 7);
      },
    };
  },

  'compare arrays'(n) {
    const [a, b, out] = [randomFloats(new Float32Array(n)), randomFloats(new Float32Array(n)), new Uint8Array(n)];
    return {
      inputs: [a, b],
      outputs: [out],
      run: () => compare(a, '<', b, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = Number(a[i] < b[i]);
      },
    };
  },

  between(n) {
    const [x, out] = [randomWords(n), new Uint8Array(n)];
    return {
      inputs: [x],
      outputs: [out],
      run: () => between(x, 1e9, 3e9, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = Number(x[i] >= 1e9 && x[i] <= 3e9);
      },
    };
  },

  isNaN(n) {
    const [x, out] = [new Float32Array(randomWords(n).buffer), new Uint8Array(n)];
    return {
      inputs: [x],
      outputs: [out],
      run: () => areNaN(x, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = Number(Number.isNaN(x[i]));
      },
    };
  },

  logicalAnd(n) {
    const [a, b, out] = [randomByteMask(n), randomByteMask(n), new Uint8Array(n)];
    return {
      inputs: [a, b],
      outputs: [out],
      run: () => logicalAnd(a, b, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = a[i] & b[i];
      },
    };
  },

  packMask(n) {
    const [mask, out] = [randomByteMask(n), blankBitmask(n)];
    const { bits } = out;
    return {
      inputs: [mask],
      outputs: [bits],
      run: () => packMask(mask, { out }),
      loop() {
        bits.fill(0);
        for (let i = 0; i < n; i++) bits[i >> 3] |= mask[i] << (i & 7);
      },
    };
  },

  unpackMask(n) {
    const [mask, out] = [randomBitmask(n), new Uint8Array(n)];
    const { bits } = mask;
    return {
      inputs: [bits],
      outputs: [out],
      run: () => unpackMask(mask, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = (bits[i >> 3] >> (i & 7)) & 1;
      },
    };
  },

  countTrue(n) {
    const [mask, total] = [randomByteMask(n), new Uint32Array(1)];
    return {
      inputs: [mask],
      outputs: [total],
      run: () => total.fill(countTrue(mask)),
      loop() {
        let count = 0;
        for (let i = 0; i < n; i++) count += mask[i];
        total[0] = count;
      },
    };
  },

  filter: filterAt(0.5),
  'filter 1%': filterAt(0.01),
  'filter 99%': filterAt(0.99),

  expand(n) {
    const mask = randomBitmask(n);
    const [x, { bits }, out] = [randomFloats(new Float32Array(mask.count)), mask, new Float32Array(n)];
    return {
      inputs: [x, bits],
      outputs: [out],
      run: () => expand(x, mask, { out }),
      loop() {
        for (let i = 0, used = 0; i < n; i++) out[i] = (bits[i >> 3] >> (i & 7)) & 1 ? x[used++] : 0;
      },
    };
  },

  nonzero(n) {
    const mask = randomBitmask(n);
    const [{ bits }, out] = [mask, new Uint32Array(mask.count)];
    return {
      inputs: [bits],
      outputs: [out],
      run: () => nonzero(mask, { out }),
      loop() {
        for (let i = 0, kept = 0; i < n; i++) if ((bits[i >> 3] >> (i & 7)) & 1) out[kept++] = i;
      },
    };
  },

  lookup(n) {
    const [table, indices, out] = [randomFloats(new Float32Array(256)), randomBytes(n), new Float32Array(n)];
    return {
      inputs: [table, indices],
      outputs: [out],
      run: () => take(table, indices, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = table[indices[i]];
      },
    };
  },

  take(n) {
    const [x, indices, out] = [
      randomFloats(new Float32Array(n)),
      randomWords(n).map((word) => word % n),
      new Float32Array(n),
    ];
    return {
      inputs: [x, indices],
      outputs: [out],
      run: () => take(x, indices, { out }),
      loop() {
        for (let i = 0; i < n; i++) out[i] = x[indices[i]];
      },
    };
  },
};
