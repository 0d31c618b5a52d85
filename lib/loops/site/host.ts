// What marked loops ask of Node. package.json has bundlers for the web put host-web.ts in its place.

// The engine needs it. If a `vm` timeout ended its loading then, Node would keep it unfinished for the whole program.
import 'node:os';
import { types } from 'node:util';
import { loadLate } from '../../host/node/late';
import type { Host } from '../outcome';

export const host: Host = {
  variables: process.env,
  isProxy: types.isProxy,
  load: (onLoad) => onLoad(loadLate(module, () => require('../engine'))),
  atExit: (act) => process.on('exit', act),
};
