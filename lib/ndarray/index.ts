// Formulas, reductions and lane operations on strided views, with NumPy's broadcasting.

export { convert, type NdConvertOptions } from './convert';
export { compare, copy, where } from './elementwise';
export type { Dense, NdArray, NdResult } from './operands';
export { argmax, argmin, max, mean, min, type NdAxisOptions, type NdReduceOptions, sum } from './reduce';
export { type NdKernel, type NdVectorizeOptions, vectorize } from './vectorize';
