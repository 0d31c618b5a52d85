// Memory for the columns that a loop's program writes, before they are folded or copied to their places.

import { allocate } from '../../elements/allocate';

const LINE_BYTES = 64;

const inWholeLines = (bytes: number): number => LINE_BYTES * Math.ceil(bytes / LINE_BYTES);

class Scratch {
  /** New pages cost more than most loops do, so it is kept until the collector wants it. */
  #kept: WeakRef<ArrayBufferLike> | undefined;

  /** Columns whose items have so many bytes. They are good until the next call. */
  columnsFor(itemBytes: readonly number[], items: number): Uint8Array[] {
    let bytes = 0;
    for (let i = 0; i < itemBytes.length; i++) bytes += inWholeLines(itemBytes[i] * items);
    let buffer = this.#kept?.deref();
    if (!buffer || buffer.byteLength < bytes) {
      buffer = allocate('Uint8Array', 2 ** Math.ceil(Math.log2(bytes))).buffer;
      this.#kept = new WeakRef(buffer);
    }
    const columns: Uint8Array[] = [];
    for (let i = 0, start = 0; i < itemBytes.length; start += inWholeLines(itemBytes[i++] * items))
      columns.push(new Uint8Array(buffer, start, itemBytes[i] * items));
    return columns;
  }
}

export const [SCRATCH, SCRATCH_OF_PRELUDE] = [new Scratch(), new Scratch()];
