// In a project that has lanewise installed: bundles a page with each tool's defaults, and runs it in each browser.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import * as esbuild from 'esbuild';
import { launch } from 'puppeteer-core';
import * as vite from 'vite';

const root = resolve('page');
const HTML = '<!doctype html><script type="module" src="./page.js"></script>';
cpSync(fileURLToPath(new URL('.', import.meta.url)), root, { recursive: true });
cpSync(fileURLToPath(new URL('../../support', import.meta.url)), `${root}/support`, { recursive: true });
writeFileSync(`${root}/index.html`, HTML);

const { answers } = await (await import(pathToFileURL(`${root}/checks.js`))).report();
// Vite writes into its settings, so each use gets new ones.
const settings = (more) => ({ root, logLevel: 'error', ...more });

const SERVERS = {
  async esbuild() {
    const outDir = `${root}/bundled`;
    await esbuild.build({
      entryPoints: [`${root}/page.js`, `${root}/worker.js`, `${root}/worklet.js`],
      bundle: true,
      format: 'esm',
      outdir: outDir,
    });
    writeFileSync(`${outDir}/index.html`, HTML);
    return vite.preview(settings({ build: { outDir } }));
  },
  async 'vite build'() {
    await vite.build(settings());
    return vite.preview(settings());
  },
  // Some packages are links to the checkout, which Vite would not serve.
  'vite dev': async () => (await vite.createServer(settings({ server: { fs: { strict: false } } }))).listen(),
};

const plugins = [createRequire(`${root}/`)('lanewise/plugin').vite()];
const POLICY = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
writeFileSync(`${root}/marked.html`, HTML.replace('page.js', 'marked.js'));

const MARKED_SERVERS = {
  async 'vite build'() {
    const build = { outDir: `${root}/marked`, rolldownOptions: { input: `${root}/marked.html` } };
    await vite.build(settings({ plugins, build }));
    return vite.preview(settings({ build, preview: { headers: POLICY } }));
  },
  'vite dev': async () => (await vite.createServer(settings({ plugins, server: { fs: { strict: false } } }))).listen(),
};

/** Runs in the page. */
async function throughWorklet() {
  const audio = new OfflineAudioContext(1, 128, 48_000);
  await audio.audioWorklet.addModule('./worklet.js');
  const source = new ConstantSourceNode(audio, { offset: 0.125 });
  source.connect(new AudioWorkletNode(audio, 'clip')).connect(audio.destination);
  source.start();
  return (await audio.startRendering()).getChannelData(0)[127];
}

const pathOf = (name, command) => process.env[name] ?? execFileSync('which', [command], { encoding: 'utf8' }).trim();
const BROWSERS = [
  // Its sandbox does not start for root.
  { browser: 'chrome', executablePath: pathOf('CHROMIUM', 'chromium'), args: ['--no-sandbox'] },
  { browser: 'firefox', executablePath: pathOf('FIREFOX', 'firefox-esr') },
];
const { outputFiles } = await esbuild.build({ entryPoints: [`${root}/formulas.js`], bundle: true, write: false });

for (const options of BROWSERS) {
  const browser = await launch(options);
  const version = await browser.version();
  for (const [name, serve] of Object.entries(SERVERS)) {
    const [server, page] = [await serve(), await browser.newPage()];
    page.on('pageerror', (error) => console.error(`${name}: ${error.stack}`));
    assert.ok((await page.goto(server.resolvedUrls.local[0])).ok(), `${name} serves no page`);
    // By default it would poll at each frame, and a tab that is not shown may have none.
    await page.waitForFunction(() => 'reports' in globalThis, { polling: 100, timeout: 120_000 });
    assert.deepEqual(await page.evaluate(() => globalThis.reports), Array(2).fill({ tiers: ['wasm'], answers }), name);
    if (name === 'esbuild') assert.equal(await page.evaluate(throughWorklet), 0.5, 'in an AudioWorklet');
    console.log(`${name}: ${version} gives Node's answers, on the main thread and in a worker`);
    await page.close();
    await server.close();
  }

  for (const [name, serve] of Object.entries(MARKED_SERVERS)) {
    const [server, page] = [await serve(), await browser.newPage()];
    const said = new Promise((resolve, reject) => {
      page.on('console', (message) => message.text().startsWith('marked') && resolve(message.text()));
      page.on('pageerror', reject);
    });
    await page.goto(`${server.resolvedUrls.local[0]}marked.html`);
    assert.equal(await said, `marked: right, on lanes, ${name === 'vite dev' ? 'with' : 'without'} eval`, name);
    console.log(`${name}: ${version} runs a marked loop on lanes`);
    await page.close();
    await server.close();
  }

  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  assert.deepEqual(await page.evaluate(() => globalThis.checkFormulas()), [[true], [false]]);
  console.log(`Random formulas have the bits of the loops of ${version}, generated and interpreted`);
  await browser.close();
}
