// Memory for the columns that a loop's program writes, before they are folded or copied to their places.

import { allocate } from '../../elements/allocate';

/** New pages cost more than most loops do, so scratch is kept until the collector wants it. */
let kept: WeakRef<ArrayBufferLike> | undefined;

const LINE_BYTES = 64;

const inWholeLines = (bytes: number): number => LINE_BYTES * Math.ceil(bytes / LINE_BYTES);

/** Columns whose items have so many bytes. They are good until the next call. */
export function scratchFor(itemBytes: readonly number[], items: number): Uint8Array[] {
  let bytes = 0;
  for (let i = 0; i < itemBytes.length; i++) bytes += inWholeLines(itemBytes[i] * items);
  let buffer = kept?.deref();
  if (!buffer || buffer.byteLength < bytes) {
    buffer = allocate('Uint8Array', 2 ** Math.ceil(Math.log2(bytes))).buffer;
    kept = new WeakRef(buffer);
  }
  const columns: Uint8Array[] = [];
  for (let i = 0, start = 0; i < itemBytes.length; start += inWholeLines(itemBytes[i++] * items))
    columns.push(new Uint8Array(buffer, start, itemBytes[i] * items));
  return columns;
}
