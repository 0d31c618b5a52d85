// String views. One is a length and the text itself, or else a length, a prefix, a buffer and a start in that.

import type { Data } from 'apache-arrow';
import { viewAs } from '../../elements/types';
import { type Strings, takeSpans } from '../../kernels/internal/columnar';
import { where } from '../../kernels/where';
import { totalLength, type Validity } from './bits';
import type { Parts } from './build';
import { valuesOf } from './chunks';
import type { Selection } from './selection';
import { layoutOf } from './types';

export const VIEW_BYTES = 16;
export const LONGEST_INLINE_VIEW = 12;
const MAX_BUFFER_BYTES = 2 ** 31 - 1;

/** A shared buffer stays alive, and the IPC writer writes it whole. Beyond this much of it for each row, text is copied. */
const MAX_SHARED_BYTES_PER_ROW = 64;

/** Of a chunk with views, or with offsets. */
export function stringsOf(data: Data): Strings {
  if (layoutOf(data.type) === 'views')
    return { slotBytes: VIEW_BYTES, slots: valuesOf(data), buffers: data.variadicBuffers };
  return { slotBytes: data.valueOffsets.BYTES_PER_ELEMENT, slots: data.valueOffsets, buffers: [data.values] };
}

export function gatherViews(sources: readonly Data[], selection: Selection, validity: Validity): Parts {
  const { length } = selection;
  const values = selection.take(
    sources.map((source) => source.values),
    VIEW_BYTES,
  ) as Uint8Array;
  const [{ variadicBuffers: shared }] = sources;
  if (
    sources.every((source) => source.variadicBuffers === shared) &&
    totalLength(shared) <= MAX_SHARED_BYTES_PER_ROW * length
  )
    return { values, buffers: shared };

  if (validity) where(validity, values, 0, { components: VIEW_BYTES, out: values });
  const words = viewAs<Uint32Array>('Uint32Array', values);

  const oldBuffers: Uint8Array[] = [];
  const firstBuffers = sources.map(({ variadicBuffers }) => {
    for (const buffer of variadicBuffers) oldBuffers.push(buffer);
    return oldBuffers.length - variadicBuffers.length;
  });
  const picked = sources.length > 1 ? selection.picks().chunks : 0;
  const [chunks, starts, offsets] = [new Uint32Array(length), new Int32Array(length), new Int32Array(length + 1)];
  const buffers: Uint8Array[] = [];
  for (let row = 0; row < length; ) {
    const first = row;
    let total = 0;
    for (; row < length; offsets[++row] = total) {
      const bytes = words[4 * row];
      if (bytes <= LONGEST_INLINE_VIEW) continue;
      if (total > 0 && total + bytes > MAX_BUFFER_BYTES) break;
      chunks[row] = firstBuffers[typeof picked === 'number' ? picked : picked[row]] + words[4 * row + 2];
      starts[row] = words[4 * row + 3];
      words[4 * row + 2] = buffers.length;
      words[4 * row + 3] = total;
      total += bytes;
    }
    const spans = {
      chunks: chunks.subarray(first),
      starts: starts.subarray(first, row),
      offsets: offsets.subarray(first),
      total,
    };
    if (total > 0) buffers.push(takeSpans(oldBuffers, spans, 1) as Uint8Array);
  }
  return { values, buffers };
}
