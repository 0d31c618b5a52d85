// Single steps of a query on Arrow's columns.

import { Dictionary, Int32, makeData, makeVector, Table, Utf8, Vector, vectorFromArray } from 'apache-arrow';
import { countTrue, groupBy, isIn, sortIndices } from 'lanewise/arrow';
import { random, randomBytes, randomFloats } from '../inputs';
import type { Job } from './jobs';

const LIMIT = 10;
/** A stream of so many batches, each of which adds so many strings to its dictionary. */
const [BATCHES, NEW_WORDS] = [256, 16];

function firstRows(n: number): Job {
  const x = randomFloats(new Float64Array(n));
  const table = new Table({ x: makeVector(x) });
  function loop(values: Float64Array): Uint32Array {
    const best = Uint32Array.from({ length: LIMIT + 1 }, (_, i) => i);
    for (let i = 0; i < values.length; i++) {
      let at = Math.min(i, LIMIT);
      for (; at > 0 && values[best[at - 1]] < values[i]; at--) best[at] = best[at - 1];
      best[at] = i;
    }
    return best.slice(0, LIMIT);
  }
  return { inputs: [x], run: () => sortIndices(table, [['x', 'descending']], { limit: LIMIT }), loop: () => loop(x) };
}

/** As many members as rows, and half of the rows are among them. */
function amongIds(n: number): Job {
  const [ids, members] = [n, n].map((length) => new BigInt64Array(randomBytes(8 * length).buffer));
  for (let i = 0; i < n; i++) if (random() < 0.5) ids[i] = members[Math.floor(random() * n)];
  const [column, set] = [ids, members].map((array) => makeVector(array));
  function loop(values: BigInt64Array): number {
    const known = new Set(members);
    let count = 0;
    for (let i = 0; i < values.length; i++) if (known.has(values[i])) count++;
    return count;
  }
  return { inputs: [ids, members], run: () => countTrue(isIn(column, set)), loop: () => loop(ids) };
}

/** With `grows`, each batch has the dictionary so far, as Arrow's reader gives it for a stream of deltas. */
const countWords =
  (grows: boolean) =>
  (n: number): Job => {
    const [type, rows] = [new Dictionary(new Utf8(), new Int32()), n / BATCHES];
    const words = Array.from({ length: BATCHES * NEW_WORDS }, (_, i) => `word ${i}`);
    const deltas = Array.from({ length: BATCHES }, (_, i) =>
      vectorFromArray(words.slice(i * NEW_WORDS, (i + 1) * NEW_WORDS), new Utf8()),
    );
    const codes = new Int32Array(n).map((_, i) => random() * NEW_WORDS * (1 + Math.floor(i / rows)));
    const shared = vectorFromArray(words, new Utf8());
    const chunks = deltas.map((_, i) => {
      const dictionary = grows ? deltas[0].concat(...deltas.slice(1, i + 1)) : shared;
      return makeData({ type, length: rows, data: codes.subarray(i * rows, (i + 1) * rows), dictionary });
    });
    const table = new Table({ word: new Vector(chunks) });
    /** It knows that equal codes mean equal words in all batches. */
    function loop(keys: Int32Array): Uint32Array {
      const [groups, counts] = [new Int32Array(words.length).fill(-1), new Uint32Array(words.length)];
      let found = 0;
      for (let i = 0; i < keys.length; i++) {
        if (groups[keys[i]] < 0) groups[keys[i]] = found++;
        counts[groups[keys[i]]]++;
      }
      return counts.subarray(0, found);
    }
    return { inputs: [], run: () => groupBy(table, ['word']).counts, loop: () => loop(codes) };
  };

/** These count towards no mean. */
export const COLUMN_JOBS = {
  'first 10 rows': firstRows,
  'isIn, 64-bit ids': amongIds,
  'groupBy, one dictionary': countWords(false),
  'groupBy, delta dictionaries': countWords(true),
};
