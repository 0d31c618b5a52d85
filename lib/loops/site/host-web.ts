// What marked loops ask of a page.

import type { Host } from '../outcome';

export const host: Host = {
  variables: {},
  isProxy: () => false,
  load(onLoad, onFailure) {
    // Bundlers differ on where a CommonJS module's exports go.
    import('../engine.js').then((engine) => onLoad(engine.default ?? engine)).catch(onFailure);
  },
  atExit() {},
};
