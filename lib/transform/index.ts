// `lanewise/transform`.

import { readChoice, readFlag, readOptions } from '../checks/options';
import { wrongKind } from '../errors';
import { mayBeMarked } from './choice';
import { type Transformed, transformFile } from './file';
import { mapIn } from './maps';

export type { Transformed };

export interface TransformOptions {
  /** For the report and the source map. */
  readonly filename?: string | undefined;
  /** Marks the whole file, as a directive at its top would. */
  readonly all?: boolean | undefined;
  /** Whether a file with no `import`, `export` or `require` is an ES module. By default only an `.mjs` or `.mts` file is. */
  readonly format?: 'module' | 'commonjs' | undefined;
}

const FORMATS = ['commonjs', 'module'] as const;

/** Gives the marked loops of some JavaScript their guards. Undefined if there is nothing to do, or if the text does not parse. */
export function transform(code: string, options?: TransformOptions): Transformed | undefined {
  const fn = 'transform';
  if (typeof code !== 'string') throw wrongKind(fn, 'code', 'a string', code);
  const {
    filename = 'unknown.js',
    all: wantsAll,
    format: named,
  } = readOptions(fn, options, ['filename', 'all', 'format']);
  if (typeof filename !== 'string') throw wrongKind(fn, 'filename', 'a string', filename);
  const [all, isModule] = [readFlag(fn, 'all', wantsAll), /\.m[jt]s$/.test(filename)];
  const format = FORMATS[readChoice(fn, 'format', named ?? FORMATS[Number(isModule)], FORMATS)];
  if (!mayBeMarked(code, filename, all)) return undefined;
  const addressOf = (entry: string): string => (entry === 'index' ? 'lanewise/loops' : 'lanewise/loops/eager');
  return transformFile(code, { filename, all, format, isModule, earlierMap: mapIn(code, filename), addressOf });
}
