// Source maps. The transform moves no line, but it does move columns, and an earlier tool's map goes by those.

import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { type EncodedSourceMap, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';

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

/** The line that the author wrote. */
export function lineFinder(map: SourceMap | undefined): (position: { line: number; column: number }) => number {
  const traced = map && new TraceMap(map);
  return (position) => (traced && originalPositionFor(traced, position).line) ?? position.line;
}

export const joinMaps = (later: SourceMap, earlier: SourceMap): SourceMap => remapping([later, earlier], () => null);

/** Of several such comments, the last counts. */
export const withInlineMap = (code: string, map: SourceMap): string =>
  `${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
