// The addon as kernels get it: with the tier and the threads already set, whichever entry a program imports.

import { loaded } from './settings';

export const addon = loaded;
