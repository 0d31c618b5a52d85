export { type BlendOptions, blend } from './kernels/blend';
export { cyclicShiftBits, rotateLeft, rotateRight } from './kernels/rotate';
export { bitselect, type SelectOptions, select } from './kernels/select';
export { type ShuffleOptions, shuffle, shuffle2 } from './kernels/shuffle';
export { where } from './kernels/where';
export { configure, type Runtime, runtime, type Settings, type Tier } from './runtime';
export type * from './types';
