// The entry for `import`.

import * as imported from 'apache-arrow';
import { addCopy, type Library } from './layout/library.js';

addCopy(imported as unknown as Library);

export type * from './index.js';
export {
  and,
  between,
  compare,
  convert,
  countTrue,
  fillNull,
  filter,
  groupBy,
  ifElse,
  isIn,
  isNull,
  max,
  mean,
  min,
  not,
  or,
  quantile,
  sortBy,
  sortIndices,
  sum,
  take,
  vectorize,
} from './index.js';
