// A user's project in a folder of its own, with lanewise installed.

import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** It lies within the checkout, so that the tools are found. */
export function projectOf(files) {
  const folder = mkdtempSync(join(ROOT, 'build', 'project-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries({ 'package.json': '{}', 'node_modules/.keep': '', ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const installed = join(folder, 'node_modules/lanewise');
  // Wine has no links.
  if (process.platform !== 'win32') symlinkSync(ROOT, installed);
  else
    for (const part of ['package.json', 'dist', 'build/Release'])
      cpSync(ROOT + part, join(installed, part), { recursive: true });
  const node = (args, env = {}) =>
    spawnSync(process.execPath, args, {
      cwd: folder,
      encoding: 'utf8',
      env: { ...process.env, ...env },
      timeout: 100_000,
    });
  return { folder, node, remove: () => rmSync(folder, { recursive: true }) };
}

/** A marked function with a helper, whose loop is on its fourth line. With `types`, it is TypeScript. */
export const scaleOf = (types) => `const half = (v${types ? ': number' : ''}) => Math.floor(v / 2);
function scale(x${types ? ': Int32Array' : ''}) {
  'use lanewise';
  for (let i = 0; i < x.length; i++) x[i] = half(x[i] + i);
  if (x.length === 1) throw new Error('too few');
  return x[99];
}`;
