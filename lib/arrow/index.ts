// pyarrow.compute's kernels for Apache Arrow JS.

export { fillNull, ifElse } from './choose';
export { compare } from './compare';
export { and, isNull, not, or } from './logic';
export { filter, take } from './rows';
export type { ArrowScalar } from './scalars';
