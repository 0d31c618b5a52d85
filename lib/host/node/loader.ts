// Finds the binary: one built from this source if there is any, else the one that came in the package.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import bindings from 'bindings';
import type { Addon } from '../../../binding';
import { wrongValue } from '../../errors';

const root = join(__dirname, '../../..');
const platform = `${process.platform}-${process.arch}`;
// Whole paths from __dirname, which is what file tracers such as @vercel/nft can follow.
const built = join(__dirname, '../../../build/Release/lanewise.node');
const shipped = join(__dirname, `../../../prebuilds/${process.platform}-${process.arch}/lanewise.node`);

const CODE = 'ERR_LANEWISE_LOAD_FAILED';
const WARNED = 'lanewise has warned';

function remedyFor(cause: Error & { code?: string }): string {
  if (cause.code === 'ERR_DLOPEN_DISABLED')
    return 'Addons are turned off. To allow them, run without --no-addons, or with --allow-addons.';
  const bundled = 'If a bundler has moved this file, mark lanewise as external instead.';
  if (process.platform === 'win32')
    return `Only a tarball from npm pack has a binary for Windows, which needs Windows 10 on x86-64.\n${bundled}`;
  const [cmake, gain] = [
    `npx --yes cmake-js@8 compile --directory ${JSON.stringify(root)}`,
    process.arch === 'x64' ? '' : ', which has the scalar tier only',
  ];
  return [`To build one${gain}, install CMake and a C++20 compiler, and run:`, `  ${cmake}`, bundled].join('\n');
}

function isNativeRequired(): boolean {
  const text = process.env.LANEWISE_REQUIRE_NATIVE || '0';
  if (text !== '0' && text !== '1') throw wrongValue('lanewise', 'LANEWISE_REQUIRE_NATIVE', '0 or 1', text);
  return text === '1';
}

/** Off x86-64 a binary has the scalar tier only, which runs formulas slower than a loop. */
export const prefersWasm = (): boolean => process.arch !== 'x64' && !isNativeRequired();

/** Workers inherit the note that it was given. */
function warnOnce(message: string): void {
  const threads: typeof import('node:worker_threads') = require('node:worker_threads');
  if (!threads.getEnvironmentData(WARNED)) process.emitWarning(message, { code: CODE });
  threads.setEnvironmentData(WARNED, true);
}

function fallBack(cause: Error, fallback: () => Addon, isRequired: boolean): Addon {
  const problem = `no binary loads on this system (${platform}): ${cause.message.split(/ Tried:|\n/)[0]}`;
  const failure = (more: string): Error =>
    Object.assign(new Error(`lanewise: ${problem}\n${more}\n${remedyFor(cause)}`, { cause }), { code: CODE });
  if (isRequired) throw failure('LANEWISE_REQUIRE_NATIVE is set. Without it, the WebAssembly tier would run.');
  let addon: Addon;
  try {
    addon = fallback();
  } catch (second) {
    throw failure((second as Error).message);
  }
  // A bundler may have left behind a binary that the package always has.
  if (['linux-x64', 'win32-x64'].includes(platform) || existsSync(built) || existsSync(shipped))
    warnOnce(`lanewise runs on its slower WebAssembly tier, since ${problem}\n${remedyFor(cause)}`);
  return addon;
}

export function load(fallback: () => Addon): Addon {
  const isRequired = isNativeRequired();
  try {
    return bindings({ bindings: 'lanewise.node', module_root: root, try: [built, shipped].map((path) => [path]) });
  } catch (cause) {
    return fallBack(cause as Error, fallback, isRequired);
  }
}
