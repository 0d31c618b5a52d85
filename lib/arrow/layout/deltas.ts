// An IPC stream or a builder extends a dictionary by deltas: each chunk of the column then has a dictionary of its
// own, which lists the parts so far. The longest can stand in for all of them, and is read once.

import type { Data, Vector } from 'apache-arrow';
import type { Picks } from '../../kernels/internal/columnar';
import { totalLength } from './bits';

/** The first row of each part, and then the length. Arrow keeps them, and its list of parts is slow to read. */
export const startsOf = (dictionary: Vector): ArrayLike<number> =>
  (dictionary as unknown as { _offsets: number[] })._offsets;

/** Whether both have the value at `index` in the same place of the same part. Their last parts are known to agree. */
function agreeAt(own: Vector, longer: Vector, index: number): boolean {
  const starts = startsOf(own);
  const last = starts.length - 2;
  let part = index >= starts[last] ? last : 0;
  for (let left = last - part; left > 1; left -= left >> 1) if (starts[part + (left >> 1)] <= index) part += left >> 1;
  return starts[part] === startsOf(longer)[part] && (part === last || own.data[part] === longer.data[part]);
}

/** For each dictionary, the longest that has its first and its last part, in the same places. */
function guessLongest(dictionaries: readonly Vector[]): Map<Vector, Vector> {
  const longest = new Map<Vector, Vector>();
  const byFirstPart = new Map<Data, Vector>();
  for (const dictionary of [...new Set(dictionaries)].sort((a, b) => b.data.length - a.data.length)) {
    const { data } = dictionary;
    const longer = byFirstPart.get(data[0]) ?? dictionary;
    byFirstPart.set(data[0], longer);
    longest.set(dictionary, longer.data[data.length - 1] === data.at(-1) ? longer : dictionary);
  }
  return longest;
}

export function areShared(dictionaries: readonly Vector[]): boolean {
  return dictionaries.every((dictionary) => dictionary === dictionaries[0]);
}

/** For each chunk's dictionary, one that gives the same values to the rows of `uses`, which pick indices. */
export function standInsFor(dictionaries: readonly Vector[], uses: readonly Picks[]): Vector[] {
  const longest = guessLongest(dictionaries);
  // Comparing every list of parts is quadratic in the chunks. Where the rows are fewer, they are checked instead.
  const checksRows =
    [...longest.keys()].reduce((sum, { data }) => sum + data.length, 0) > totalLength(uses.map(({ rows }) => rows));
  const copies = new Map(checksRows ? [] : Array.from(new Set(longest.values()), (each) => [each, [...each.data]]));
  for (const [own, longer] of checksRows ? [] : longest) {
    const parts = copies.get(longer) as Data[];
    if (own !== longer && own.data.some((part, i) => part !== parts[i])) longest.set(own, own);
  }
  const standIns = dictionaries.map((own) => longest.get(own) as Vector);
  for (const { chunks, rows } of checksRows ? uses : []) {
    for (let i = 0; i < rows.length; i++) {
      const chunk = typeof chunks === 'number' ? chunks : chunks[i];
      const own = dictionaries[chunk];
      if (standIns[chunk] !== own && !agreeAt(own, standIns[chunk], rows[i])) standIns[chunk] = own;
    }
  }
  return standIns;
}
