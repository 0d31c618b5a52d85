// pyarrow.compute's kernels for Apache Arrow JS.

export { fillNull, ifElse } from './choose';
export { between, compare } from './compare';
export { type ArrowConvertOptions, convert } from './convert';
export type { ArrowTypeName } from './formula/results';
export { isIn } from './is-in';
export { and, isNull, not, or } from './logic';
export { type ArrowReduceOptions, countTrue, max, mean, min, sum } from './reduce';
export { filter, take } from './rows';
export type { ArrowScalar } from './scalars';
export { type ArrowKernel, type ArrowVectorizeOptions, vectorize } from './vectorize';
