// `lanewise/loops`: what a marked file imports. It is small, and loads the engine only once a loop is hot.

import type { Description } from './description';
import { host } from './site/host';
import { noteBound, noteLists, noterFor } from './site/loader';
import { type LoopReport, reportOf, textOf } from './site/report';
import { type Globals, Site } from './site/site';

/** For eager.ts alone. The build joins this file with its imports, whose own files then have another state. */
export { provideEngine } from './site/loader';
export type { LoopReport };

const sites: Site[] = [];
const entered = (): Site[] => sites.filter(({ isEntered }) => isEntered);

/** The marked loops that this thread has entered. */
export function report(): LoopReport[] {
  return entered().map(reportOf);
}

/** For transformed code alone. */
export function mark(
  file: string,
  loops: readonly Description[],
  globals: Globals,
): { sites: object[]; lanewiseBound: unknown; lanewiseList: unknown; lanewiseNoter: unknown } {
  const own = loops.map((loop) => new Site(loop.file ?? file, loop, globals));
  for (const site of own) {
    sites.push(site);
    own[site.loop.outer ?? -1]?.addInner(site);
  }
  return { sites: own, lanewiseBound: noteBound, lanewiseList: noteLists, lanewiseNoter: noterFor };
}

const { LANEWISE_LOOPS: mode, LANEWISE_REPORT: wantsReport } = host.variables;
if (mode && mode !== 'always' && mode !== 'never')
  console.error(`lanewise: LANEWISE_LOOPS must be 'always' or 'never', but it is '${mode}', and is ignored`);
if (wantsReport && wantsReport !== '0') host.atExit(() => sites.length > 0 && console.error(textOf(entered())));
