// pyarrow.compute's kernels for Apache Arrow JS.

export { fillNull, ifElse } from './choose';
export { between, compare } from './compare';
export { type ArrowConvertOptions, convert } from './convert';
export type { ArrowTypeName } from './formula/results';
export { type Grouping, groupBy } from './group-by';
export { isIn } from './is-in';
export { and, isNull, not, or } from './logic';
export { quantile } from './quantile';
export { type ArrowGroupOptions, type ArrowReduceOptions, countTrue, max, mean, min, sum } from './reduce';
export { filter, take } from './rows';
export type { ArrowScalar } from './scalars';
export { type Direction, type SortKey, type SortOptions, sortBy, sortIndices } from './sort';
export { type ArrowAxisOptions, type ArrowKernel, type ArrowVectorizeOptions, vectorize } from './vectorize';
