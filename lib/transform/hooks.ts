// What Node's module hooks do with a file.

import type { LoadFnOutput, LoadHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { fileOf, includerOf, isTransformed, mayBeMarked } from './choice';

const isIncluded = includerOf('LANEWISE_INCLUDE', process.env.LANEWISE_INCLUDE?.split(/[\s,]+/).filter(Boolean));

/** The transform's own dependencies pass through the hooks too. */
let isBusy = false;

type Transform = typeof import('./file') & typeof import('./maps');
let transform: Transform | undefined;

/** The program may be in the middle of loading one of the transform's dependencies, so the transform gets its own copy of that. */
function loadTransform(): Transform {
  const unfinished = Object.entries(require.cache).filter(([, each]) => !each?.loaded);
  for (const [filename] of unfinished) delete require.cache[filename];
  try {
    return { ...require('./file'), ...require('./maps') };
  } finally {
    Object.assign(require.cache, Object.fromEntries(unfinished));
  }
}

/** Empty if there is nothing to do. */
function transformed(code: string, filename: string, all: boolean, isModule: boolean): string {
  transform ??= loadTransform();
  const { transformFile, joinMaps, mapIn, withInlineMap } = transform;
  const [format, earlierMap] = [isModule ? 'module' : 'commonjs', mapIn(code, filename)] as const;
  const addressOf = (entry: 'index' | 'eager', isImport: boolean): string =>
    isImport ? pathToFileURL(fileOf(entry)).href : fileOf(entry);
  const result = transformFile(code, { filename, all, format, isModule, isFinal: true, earlierMap, addressOf });
  if (!result) return '';
  return earlierMap ? withInlineMap(result.code, joinMaps(result.map, earlierMap)) : result.code;
}

/** `strip` takes the types out of TypeScript. Gives `source` itself if there is nothing to do. */
export function marked<Source extends string | Buffer>(
  source: Source,
  filename: string,
  isModule: boolean,
  strip = (code: string): string => code,
): Source | string {
  const all = isIncluded(filename);
  if (isBusy || !mayBeMarked(source, filename, all)) return source;
  isBusy = true;
  try {
    const code = strip(source.toString());
    // CommonJS may pass through both hooks.
    if (isTransformed(code)) return source;
    const make = (): string => transformed(code, filename, all, isModule);
    const [packages] = /^.*?[/\\]node_modules[/\\]/.exec(filename) ?? [];
    if (!packages || process.env.LANEWISE_CACHE === '0') return make() || source;
    // Only the files of packages are kept, so only they pay for loading the cache and node:crypto.
    const { cached }: typeof import('./cache') = require('./cache');
    return cached(packages, filename, [code, `${all} ${isModule}`], make) || source;
  } catch {
    // The file then runs as written, or Node itself says what is wrong with it.
    return source;
  } finally {
    isBusy = false;
  }
}

/** Node warns whoever calls its stripper, but the unmarked program has its types stripped in silence. */
function withoutTypes(code: string): string {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return require('node:module').stripTypeScriptTypes(code);
  } finally {
    process.emitWarning = emitWarning;
  }
}

export function markedOutput(url: string, loaded: LoadFnOutput): LoadFnOutput {
  const { format, source } = loaded;
  if (!source || !url.startsWith('file:') || !/^(module|commonjs)/.test(format ?? 'commonjs')) return loaded;
  const bytes =
    typeof source === 'string'
      ? source
      : ArrayBuffer.isView(source)
        ? Buffer.from(source.buffer, source.byteOffset, source.byteLength)
        : Buffer.from(source);
  const strip = format?.endsWith('typescript') ? withoutTypes : undefined;
  const code = marked(bytes, fileURLToPath(url), format?.startsWith('module') ?? false, strip);
  return code === bytes ? loaded : { ...loaded, source: code };
}

/** For `module.register`, which runs it on a thread of its own. */
export const load: LoadHook = async (url, context, nextLoad) => markedOutput(url, await nextLoad(url, context));
