// The libraries of the backends.

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** package.json accepts any version, so that none blocks an install. */
export function requirePeer(entry: string, name: string, oldestMajor: number): void {
  const main = require.resolve(name);
  // Their `exports` hide package.json, which lies beside the entry or above its dist/.
  const { version } = JSON.parse(readFileSync(main.replace(/(dist[\\/])?[^\\/]+$/, 'package.json'), 'utf8'));
  if (Number.parseInt(version, 10) >= oldestMajor) return;
  const message = `${entry} needs ${name} ${oldestMajor} or later, but ${version} is installed`;
  throw Object.assign(new Error(message), { code: 'ERR_LANEWISE_PEER_TOO_OLD' });
}

export function moduleOf(name: string, file: string): unknown {
  return process.features.require_module ? require(join(dirname(require.resolve(name)), file)) : undefined;
}
