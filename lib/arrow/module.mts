// The entry for `import`.

import * as imported from 'apache-arrow';
import { useLibrary } from './library.js';

useLibrary(imported as unknown as Parameters<typeof useLibrary>[0]);

export type { ArrowScalar } from './index.js';
export { and, compare, fillNull, filter, ifElse, isNull, not, or, take } from './index.js';
