import * as flat from 'lanewise';
import { compare, copy, where } from 'lanewise/ndarray';
import ndarray from 'ndarray';
import ops from 'ndarray-ops';
import { randomByteMask, randomFloats } from '../inputs';
import { sideOf } from '../timing';
import type { Contests, Entrant } from './contest';

const SHAPE = [1024, 1024];
const ITEMS = 2 ** 20;

function entrant(out: flat.TypedArray, act: () => unknown): Entrant {
  function answer(): unknown {
    new Uint8Array(out.buffer).fill(9);
    act();
    return out.slice();
  }
  return { side: sideOf(act), answer };
}

export function ndarrayContests(): Contests {
  const [x, y, out] = [0, 1, 2].map(() => ndarray(randomFloats(new Float32Array(ITEMS)), SHAPE));
  const [mask, truth] = [0, 1].map(() => ndarray(randomByteMask(ITEMS), SHAPE));
  const transposed = x.transpose(1, 0);
  return {
    'where, contiguous': {
      ours: entrant(out.data, () => where(mask, x, y, { out })),
      'the flat call': entrant(out.data, () => flat.where(mask.data, x.data, y.data, { out: out.data })),
    },
    'compare, contiguous': {
      ours: entrant(truth.data, () => compare(x, '<', y, { out: truth })),
      'the flat call': entrant(truth.data, () => flat.compare(x.data, '<', y.data, { out: truth.data })),
    },
    'compare, with a transposed operand': {
      ours: entrant(truth.data, () => compare(transposed, '<', y, { out: truth })),
      'ndarray-ops': entrant(truth.data, () => ops.lt(truth, transposed, y)),
    },
    'copy, transposing': {
      ours: entrant(out.data, () => copy(transposed, { out })),
      'ndarray-ops': entrant(out.data, () => ops.assign(out, transposed)),
    },
  };
}
