// Node, and the runtimes that imitate it. Only this folder uses what a browser lacks.

import { availableParallelism } from 'node:os';
import type { System } from '../system';
import { cpuQuota } from './cpu-quota';
import { loadLate } from './late';
import { load, prefersWasm } from './loader';
import { moduleOf, requirePeer } from './peers';

export const system: System = {
  variables: process.env,
  // A worker may have flags of its own, but under this one no thread has WebAssembly.
  isJitless: /--jitless\b/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`) || !('WebAssembly' in globalThis),
  load,
  loadLate,
  prefersWasm,
  cpus: () => Math.min(availableParallelism(), Math.floor(cpuQuota())),
  uninitialized: (bytes) => Buffer.allocUnsafeSlow(bytes).buffer,
  textReader({ buffer, byteOffset, byteLength }) {
    const bytes = Buffer.from(buffer, byteOffset, byteLength);
    return (start, end) => bytes.toString('latin1', start, end);
  },
  requirePeer,
  moduleOf,
};
