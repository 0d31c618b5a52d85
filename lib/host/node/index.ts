// Node, and the runtimes that imitate it. Only this folder uses what a browser lacks.

import { availableParallelism } from 'node:os';
import type { System } from '../system';
import { cpuQuota } from './cpu-quota';
import { load } from './loader';
import { moduleOf, requirePeer } from './peers';

export const system: System = {
  variables: process.env,
  load,
  cpus: () => Math.min(availableParallelism(), Math.floor(cpuQuota())),
  uninitialized: (bytes) => Buffer.allocUnsafeSlow(bytes).buffer,
  textReader({ buffer, byteOffset, byteLength }) {
    const bytes = Buffer.from(buffer, byteOffset, byteLength);
    return (start, end) => bytes.toString('latin1', start, end);
  },
  requirePeer,
  moduleOf,
};
