// Source maps. The transform moves no line, but it does move columns, and an earlier tool's map goes by those.

import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type EncodedSourceMap, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Place } from '../loops/description';

export type SourceMap = EncodedSourceMap;

/** Its declarations for CommonJS do not parse. */
const remapping: (maps: SourceMap[], load: () => null) => SourceMap = require('@jridgewell/remapping');

/** The map that a file's last comment has, or names. */
export function mapIn(code: string, filename: string): SourceMap | undefined {
  const [, address] =
    /^\/\/# sourceMappingURL=(\S+)\s*$/.exec(code.slice(code.lastIndexOf('//# sourceMappingURL='))) ?? [];
  if (!address) return undefined;
  try {
    if (address.startsWith('data:'))
      return JSON.parse(Buffer.from(address.slice(address.indexOf(',') + 1), 'base64').toString());
    const url = new URL(address, pathToFileURL(filename));
    const map = JSON.parse(readFileSync(url, 'utf8'));
    return { ...map, sourceRoot: undefined, sources: new TraceMap(map, url.href).resolvedSources };
  } catch {
    // Many packages name a map that they do not ship.
    return undefined;
  }
}

/** A map's source as a path, which is relative if `filename` is. An address of no local file, such as webpack's, stays as it is. */
function pathOf(source: string, filename: string): string {
  try {
    const path = /^[\w-]{2,}:/.test(source) ? fileURLToPath(source) : resolve(dirname(filename), source);
    return isAbsolute(filename) ? path : relative('.', path);
  } catch {
    return source;
  }
}

/** Where the author wrote what stands at a position of this file. */
export function placeFinder(
  map: SourceMap | undefined,
  filename: string,
): (position: { line: number; column: number }) => Place {
  const traced = map && new TraceMap(map);
  return (position) => {
    const { source, line } = (traced && originalPositionFor(traced, position)) ?? {};
    const file = source && pathOf(source, filename);
    return { line: line ?? position.line, ...(file && resolve(file) !== resolve(filename) && { file }) };
  };
}

export const joinMaps = (later: SourceMap, earlier: SourceMap): SourceMap => remapping([later, earlier], () => null);

/** Of several such comments, the last counts. */
export const withInlineMap = (code: string, map: SourceMap): string =>
  `${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
