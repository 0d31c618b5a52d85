// `lanewise/plugin`. Each runs after TypeScript and JSX have become JavaScript. The types name only what is used, so that
// a project needs no other bundler's.

import { readFile } from 'node:fs/promises';
import { markerFor, type PluginOptions } from './bundled';
import { joinMaps, mapIn, type SourceMap, withInlineMap } from './maps';

export type { PluginOptions };

/** A plugin of whichever bundler it is given to. */
// biome-ignore lint/suspicious/noExplicitAny: each bundler has a type of its own for the hooks.
export type Plugin = { readonly name: string } & any;

const SCRIPT = /\.[cm]?[jt]sx?$/;

interface RollupContext {
  getCombinedSourcemap(): SourceMap;
  resolve(source: string, importer: string, options: object): Promise<unknown>;
}

function rollupPlugin(fn: string, options: PluginOptions | undefined): Plugin {
  const { mark } = markerFor(fn, options, true);
  return {
    name: 'lanewise',
    /** A marked package may have no way to lanewise by itself. */
    async resolveId(this: RollupContext, source: string, importer: string, given: object) {
      if (!/^lanewise\/loops(\/eager)?$/.test(source)) return null;
      const options = { ...given, skipSelf: true };
      return (await this.resolve(source, importer, options)) ?? this.resolve(source, __filename, options);
    },
    transform(this: RollupContext, code: string, id: string) {
      return id.startsWith('\0') ? undefined : mark(code, id.replace(/\?.*/, ''), () => this.getCombinedSourcemap());
    },
  };
}

/** It goes after the plugins for TypeScript or JSX, and before that for CommonJS. */
export const rollup = (options?: PluginOptions): Plugin => rollupPlugin('rollup', options);

export function vite(options?: PluginOptions): Plugin {
  return {
    ...rollupPlugin('vite', options),
    // The server bundles packages ahead, in a pass of its own.
    config: () => ({
      optimizeDeps: {
        include: ['lanewise/loops', 'lanewise/loops/eager'],
        rolldownOptions: { plugins: [rollupPlugin('vite', options)] },
      },
      worker: { plugins: () => [rollupPlugin('vite', options)] },
    }),
  };
}

export function webpack(options?: PluginOptions): Plugin {
  markerFor('webpack', options);
  const rule = { test: SCRIPT, enforce: 'post', loader: require.resolve('./webpack-loader'), options: { ...options } };
  return {
    name: 'lanewise',
    apply: (compiler: { options: { module: { rules: object[] } } }) => void compiler.options.module.rules.push(rule),
  };
}

interface Esbuild {
  readonly initialOptions: Record<string, unknown>;
  readonly esbuild: { build(options: object): Promise<{ outputFiles: { text: string }[] }> };
  onLoad(options: object, load: (file: { path: string }) => Promise<object | undefined>): void;
}

/** esbuild hands a plugin the file as it is, so a build of that file alone takes its types out. */
async function javaScriptOf({ esbuild, initialOptions }: Esbuild, path: string): Promise<string> {
  const shared = Object.entries(initialOptions).filter(([key]) => /^(jsx|tsconfig|absWorkingDir)/.test(key));
  const own = { entryPoints: [path], outfile: `${path}.js`, write: false, sourcemap: 'inline', logLevel: 'silent' };
  return (await esbuild.build({ ...Object.fromEntries(shared), ...own })).outputFiles[0].text;
}

export function esbuild(options?: PluginOptions): Plugin {
  const { wants, mark } = markerFor('esbuild', options);
  const load = async (build: Esbuild, path: string): Promise<object | undefined> => {
    const text = await readFile(path, 'utf8');
    if (!wants(text, path)) return undefined;
    const code = /\.[cm]?js$/.test(path) ? text : await javaScriptOf(build, path).catch(() => '');
    const earlier = mapIn(code, path);
    const result = mark(code, path, () => earlier);
    return (
      result && {
        contents: withInlineMap(result.code, earlier ? joinMaps(result.map, earlier) : result.map),
        loader: 'js',
      }
    );
  };
  return {
    name: 'lanewise',
    setup: (build: Esbuild) => build.onLoad({ filter: SCRIPT, namespace: 'file' }, ({ path }) => load(build, path)),
  };
}
