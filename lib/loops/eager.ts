// `lanewise/loops/eager`: what a file with 'use lanewise approximate' imports. Its bits must not depend on when the engine arrives.

import { provideEngine } from './index';

export { mark } from './index';

try {
  provideEngine(require('./engine'));
} catch {
  // A loop then asks for the engine again, and reports the failure.
}
