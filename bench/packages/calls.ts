// All calls of the benchmark, by the names that select them.

import { BYSTANDERS } from './bystanders';
import type { Call } from './call';
import { NUMERIC } from './numeric';

export const CALLS: Record<string, Call> = { ...NUMERIC, ...BYSTANDERS };
