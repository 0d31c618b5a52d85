// What marked loops ask of Node. package.json has bundlers for the web put host-web.ts in its place.

import { types } from 'node:util';
import { loadLate } from '../../host/node/late';
import type { Host } from '../outcome';

export const host: Host = {
  variables: process.env,
  isProxy: types.isProxy,
  load: (onLoad) => onLoad(loadLate(module, () => require('../engine'))),
  atExit: (act) => process.on('exit', act),
};
