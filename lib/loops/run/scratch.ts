// Memory for the columns that a loop's program writes, before they are folded or copied to their places.

import { allocate } from '../../elements/allocate';

/** New pages cost more than most loops do, so scratch is kept until the collector wants it. */
let kept: WeakRef<ArrayBufferLike> | undefined;

const LINE_BYTES = 64;

/** Columns of so many bytes each. They are good until the next call. */
export function scratchFor(sizes: readonly number[]): Uint8Array[] {
  if (sizes.length === 0) return [];
  const rounded = sizes.map((bytes) => LINE_BYTES * Math.ceil(bytes / LINE_BYTES));
  const bytes = rounded.reduce((sum, each) => sum + each);
  let buffer = kept?.deref();
  if (!buffer || buffer.byteLength < bytes) {
    buffer = allocate('Uint8Array', 2 ** Math.ceil(Math.log2(bytes))).buffer;
    kept = new WeakRef(buffer);
  }
  let end = 0;
  return sizes.map((size, i) => {
    end += rounded[i];
    return new Uint8Array(buffer, end - rounded[i], size);
  });
}
