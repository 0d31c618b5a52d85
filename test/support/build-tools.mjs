// The real compilers and minifiers, each as a function from a script to the script that it would ship.

import babel from '@babel/core';
import { ts } from '@ts-morph/common';
import { transformSync } from 'esbuild';
import { createInstrumenter } from 'istanbul-lib-instrument';
import { minify_sync } from 'terser';
import { build } from 'vite';

const terser = (code) => minify_sync(code, { toplevel: true, compress: { passes: 2, unsafe_arrows: true } }).code;
const esbuild = (options) => (code) => transformSync(code, options).code;
const istanbul = (code) => createInstrumenter().instrumentSync(code, 'formula.js');
const babelFor = (targets, plugins) => (code) =>
  babel.transformSync(`${code}; export {};`, { configFile: false, targets, presets: ['@babel/preset-env'], plugins })
    .code;
// The project's own TypeScript no longer writes ES5.
const tsc = (compilerOptions) => (code) =>
  ts.transpileModule(code, { compilerOptions, fileName: 'formula.js' }).outputText;

const viteFor = (target) => async (code) => {
  const source = { name: 'source', resolveId: (id) => id, load: () => code };
  const settings = { write: false, target, modulePreload: false, rolldownOptions: { input: 'formula.js' } };
  const { output } = await build({ configFile: false, logLevel: 'silent', plugins: [source], build: settings });
  return output[0].code;
};

/** Every formula works after these. */
export const TOOLS = {
  terser,
  'Vite, by default': viteFor(undefined),
  'Vite for ES2015': viteFor('es2015'),
  'esbuild, minified': esbuild({ minify: true, keepNames: true }),
  'esbuild for ES2015': esbuild({ target: 'es2015' }),
  'Babel for a new browser': babelFor('chrome 120'),
  'Babel for ES5': babelFor('ie 11'),
  'Babel for ES5, with its runtime': babelFor('ie 11', ['@babel/plugin-transform-runtime']),
  'tsc for ES2022': tsc({ target: 'es2022' }),
  'tsc for ES5': tsc({ target: 'es5' }),
  'tsc for ES5, with downlevelIteration': tsc({ target: 'es5', downlevelIteration: true }),
  Istanbul: istanbul,
  'Istanbul and terser': (code) => terser(istanbul(code)),
};

/** These rename or inline a helper that they have put into a formula. */
export const OBSCURING_TOOLS = {
  'esbuild for ES2015, minified': esbuild({ minify: true, target: 'es2015', format: 'iife' }),
  'Babel for ES5 and terser': (code) => terser(TOOLS['Babel for ES5'](code)),
  'tsc for ES5 and terser': (code) => terser(TOOLS['tsc for ES5, with downlevelIteration'](code)),
};
