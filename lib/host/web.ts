// A browser. package.json has bundlers put this in the place of node/index.ts.

import type { System } from './system';

export const system: System = {
  variables: {},
  isJitless: false,
  load: (fallback) => fallback(),
  loadLate: (_, load) => load(),
  prefersWasm: () => true,
  cpus: () => 1,
  uninitialized: (bytes) => new ArrayBuffer(bytes),
  textReader({ buffer, byteOffset }) {
    // It takes no shared memory.
    const decoder = new TextDecoder('latin1');
    return (start, end) => decoder.decode(new Uint8Array(buffer, byteOffset + start, end - start).slice());
  },
  requirePeer() {},
  moduleOf: () => undefined,
};
