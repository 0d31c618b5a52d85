// Runs the op specs in TensorFlow.js's own package on each of our backends and on its host. None may fail on ours alone.

import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { ROOT } from '../support/expect.mjs';

const CORE = '@tensorflow/tfjs-core/dist';
const BUNDLE = `${ROOT}build/tfjs-suite/specs.cjs`;
const specs = readdirSync(`${ROOT}node_modules/${CORE}/ops`, { recursive: true }).filter((file) =>
  file.endsWith('_test.js'),
);

// The specs are modules that only a bundler can load, and the backend has to share their copy of the core.
const imports = [
  `${CORE}/index`,
  `${CORE}/public/chained_ops/register_all_chained_ops`,
  `${CORE}/register_all_gradients`,
  './dist/tfjs/index.js',
  './dist/tfjs/wasm.js',
  './test/tfjs-suite/environment.mjs',
  ...specs.sort().map((file) => `${CORE}/ops/${file}`),
];
await build({
  stdin: { contents: imports.map((path) => `import '${path}';`).join('\n'), resolveDir: ROOT },
  outfile: BUNDLE,
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
  ignoreAnnotations: true,
  logLevel: 'error',
  // The WebAssembly backend finds its binaries beside its own file.
  define: { __dirname: JSON.stringify(`${ROOT}node_modules/@tensorflow/tfjs-backend-wasm/dist`) },
  plugins: [
    {
      name: 'keep-the-addon-outside',
      setup: (bundler) =>
        bundler.onResolve({ filter: /\/host\/(addon|node\/index)$/ }, ({ path }) => ({
          path: `${ROOT}dist/host/${path.split('/host/')[1]}.js`,
          external: true,
        })),
    },
  ],
});

async function resultsOn(backend) {
  const options = { env: { ...process.env, BACKEND: backend }, maxBuffer: 2 ** 28 };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [`${ROOT}test/tfjs-suite/report.mjs`, BUNDLE],
    options,
  );
  const results = JSON.parse(stdout.trim().split('\n').at(-1));
  console.log(
    `${backend}: ${results.filter(({ status }) => status === 'passed').length} of ${results.length} specs pass`,
  );
  return results;
}

for (const pair of [
  ['cpu', 'lanewise'],
  ['wasm', 'lanewise-wasm'],
]) {
  const [theirs, ours] = await Promise.all(pair.map(resultsOn));
  const broken = ours.filter(({ status }, i) => status !== 'passed' && theirs[i].status === 'passed');
  for (const { name, message } of broken) console.error(`${name}: ${message}`);
  const ranEnough = ours.length === theirs.length && ours.filter(({ status }) => status === 'passed').length > 3000;
  if (broken.length > 0 || !ranEnough) process.exitCode = 1;
}
