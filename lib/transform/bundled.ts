// The transform as all the bundlers' plugins call it.

import { relative } from 'node:path';
import { readOptions } from '../checks/options';
import { fileOf, includerOf, mayBeMarked } from './choice';
import { type Transformed, transformFile } from './file';
import { mapIn, type SourceMap } from './maps';

export interface PluginOptions {
  /** The packages that are marked whole, as in `['pngjs', '@jimp/*']`. */
  readonly include?: readonly string[] | undefined;
}

export interface Marker {
  wants(code: string, path: string): boolean;
  /** `earlierMap` is asked only for a file that may be marked. */
  mark(code: string, path: string, earlierMap?: () => SourceMap | undefined): Transformed | undefined;
}

/** With `isByName`, the bundler finds the run-time side as the package's entry, and else as a file. */
export function markerFor(fn: string, options: PluginOptions | undefined, isByName = false): Marker {
  const isIncluded = includerOf(fn, readOptions(fn, options, ['include']).include);
  const wants = (code: string, path: string): boolean => mayBeMarked(code, path, isIncluded(path));
  const addressOf = (entry: 'index' | 'eager'): string =>
    !isByName ? fileOf(entry) : entry === 'index' ? 'lanewise/loops' : 'lanewise/loops/eager';
  return {
    wants,
    mark(code, path, earlierMap = () => mapIn(code, path)) {
      if (!wants(code, path)) return undefined;
      // The report's names go into the bundle, which must not show the folders of the machine that built it.
      const [filename, format] = [relative('.', path), /\.c[jt]s$/.test(path) ? 'commonjs' : 'module'] as const;
      const result = transformFile(code, {
        filename,
        all: isIncluded(path),
        format,
        isModule: false,
        earlierMap: earlierMap(),
        addressOf,
      });
      return result && { code: result.code, map: { ...result.map, sources: [path] } };
    },
  };
}
