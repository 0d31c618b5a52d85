// Which files are worth parsing. This is all that a file without a directive pays for.

import { resolve, sep } from 'node:path';

const OWN_FOLDER = resolve(__dirname, '..') + sep;

/** A package's name, or a pattern in which `*` stands for any part of one. */
export function includerOf(fn: string, names: unknown = []): (filename: string) => boolean {
  if (!Array.isArray(names) || names.some((name) => typeof name !== 'string'))
    throw new TypeError(`${fn}: include must be an array of the names of packages, as in ['pngjs', '@jimp/*']`);
  const patterns = names.map(
    (name: string) =>
      new RegExp(
        `^${name
          .trim()
          .replace(/[^\w*]/g, '\\$&')
          .replaceAll('*', '.*')}$`,
      ),
  );
  return (filename) => {
    const [, name] =
      (patterns.length > 0 && /.*[/\\]node_modules[/\\]((?:@[^/\\]+[/\\])?[^/\\]+)[/\\]/.exec(filename)) || [];
    return name !== undefined && patterns.some((pattern) => pattern.test(name.replace('\\', '/')));
  };
}

export const mayBeMarked = (code: string | Buffer, filename: string, all: boolean): boolean =>
  (all || code.includes('use lanewise')) && !filename.startsWith(OWN_FOLDER);

/** Whether it has guards, probes or a directory already. */
export const isTransformed = (code: string): boolean =>
  /\.lanewise( ?< ?0|IsNew|List)|\.description ?===? ?.lanewise/.test(code);

/** The files of `lanewise/loops` and `lanewise/loops/eager`. A marked package may have no way to them by name. */
export const fileOf = (entry: 'index' | 'eager'): string => resolve(OWN_FOLDER, 'loops', `${entry}.js`);
