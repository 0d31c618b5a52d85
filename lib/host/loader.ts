// Finds the binary: one built from this source if there is any, else the one that came in the package.

import { join } from 'node:path';
import bindings from 'bindings';
import type { Addon } from '../../binding';

const root = join(__dirname, '../..');
const platform = `${process.platform}-${process.arch}`;
// Whole paths from __dirname, which is what file tracers such as @vercel/nft can follow.
const built = join(__dirname, '../../build/Release/lanewise.node');
const shipped = join(__dirname, `../../prebuilds/${process.platform}-${process.arch}/lanewise.node`);

function load(): Addon {
  try {
    return bindings({
      bindings: 'lanewise.node',
      module_root: root,
      try: [built, shipped].map((path) => [path]),
    });
  } catch (cause) {
    const message = [
      `lanewise: no binary loads on this system (${platform}): ${(cause as Error).message.split(/ Tried:|\n/)[0]}`,
      'To build one, install CMake and a C++20 compiler, and run:',
      `  npx --yes cmake-js@8 compile --directory ${JSON.stringify(root)}`,
      'If a bundler has moved this file, mark lanewise as external instead.',
    ].join('\n');
    throw Object.assign(new Error(message, { cause }), { code: 'ERR_LANEWISE_LOAD_FAILED' });
  }
}

/** A copy, since V8 looks up the properties of the original the slow way. */
export const loaded: Addon = { ...load() };
