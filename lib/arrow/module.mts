// The entry for `import`.

import * as imported from 'apache-arrow';
import { addCopy, type Library } from './layout/library.js';

addCopy(imported as unknown as Library);

export type { ArrowScalar } from './index.js';
export { and, compare, fillNull, filter, ifElse, isNull, not, or, take } from './index.js';
