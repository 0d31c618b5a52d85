// The WebAssembly tier, behind the addon's own interface.

import type { Addon } from '../../../binding';
import { NOT_SHORT } from '../enums';
import { inBoxes } from './boxes';
import { mayShareMemory } from './overlap';
import type { Handle } from './programs';
import { WINDOW_BYTES, Windows } from './windows';

export function loadWasm(): Addon {
  const windows: Windows = new Windows((items, mask, offset) => kernels.countTrue(items, mask, offset));
  const { programs } = windows;
  const kernels = Object.fromEntries(
    windows.kernels.map((kernel) => [kernel.name, (...values: unknown[]) => windows.run(kernel, values)]),
  ) as unknown as Addon;

  // The last three run in one piece, or reach far, and so would have all of their arrays copied at once.
  return {
    ...kernels,
    tiers: ['wasm'],
    configure(_tier, _threads, wantsCode) {
      programs.wantsCode = wantsCode === 1;
    },
    generates: () => (programs.generates ? 1 : 0),
    prepare: (words): Handle => ({ words, images: [] }),
    inspect(handle) {
      const { module, prepared } = programs.imageOf(handle as Handle);
      return module ? `${prepared.lapItems} ${prepared.moduleBytes}` : '';
    },
    runShort: () => NOT_SHORT,
    adviseHugePages() {},
    distance: (from, to) => (mayShareMemory(from, to) ? to.byteOffset - from.byteOffset : Infinity),
    setPoll() {},
    setThresholds(_, parallel = WINDOW_BYTES) {
      windows.windowBytes = Math.max(parallel, 64);
    },
    copyStrided: inBoxes(kernels.copyStrided, () => 2 * windows.windowBytes),
    find(items, wanted, mask, offset) {
      for (let first = 0; first < items; first += windows.windowBytes) {
        const count = Math.min(windows.windowBytes, items - first);
        const found =
          offset < 0
            ? kernels.find(count, wanted, (mask as Uint8Array).subarray(first), offset)
            : kernels.find(count, wanted, mask, offset + first);
        if (found < count) return first + found;
      }
      return items;
    },
    countAndFilter(items, itemBytes, out, x, mask, offset) {
      const count = kernels.countTrue(items, mask, offset);
      if (count * itemBytes <= out.byteLength)
        kernels.filter(
          items,
          itemBytes,
          new Uint8Array(out.buffer, out.byteOffset, count * itemBytes),
          x,
          mask,
          offset,
        );
      return count;
    },
  };
}
