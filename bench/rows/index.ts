import { bitRows } from './bits';
import { choosingRows } from './choosing';
import { layoutRows } from './layout';
import { maskRows } from './masks';
import type { Rows } from './row';

export const ROWS: Rows = { ...choosingRows, ...maskRows, ...layoutRows, ...bitRows };

/** The rows that the summary figures cover, and that the peers run. */
export const HEADLINE = [
  'where',
  'select',
  'bitselect',
  'blend',
  'shuffle2',
  'rotate',
  'compare',
  'filter',
  'lookup',
  'bgra',
  'planes',
  'byteswap',
];
