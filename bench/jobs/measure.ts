// Measures one job at one size, as ../measure.ts does a row.
// Usage: measure.js JOB ITEMS [PYTHON]

import { COLUMN_JOBS } from './columns';
import { GROUP_JOBS, OTHER_GROUPS } from './groups';
import { JOBS, type Job } from './jobs';
import { OTHER_ORDERS, SORT_JOBS } from './order';
import { QUERIES } from './query';
import { measureJob } from './race';

const ALL: Record<string, (items: number) => Job> = {
  ...JOBS,
  ...GROUP_JOBS,
  ...OTHER_GROUPS,
  ...SORT_JOBS,
  ...OTHER_ORDERS,
  ...QUERIES,
  ...COLUMN_JOBS,
};

const [name, items, python] = process.argv.slice(2);
measureJob(name, ALL[name](Number(items)), python);
