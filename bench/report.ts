// Results as Markdown, which reads well in a terminal too.

import { cpus } from 'node:os';
import { runtime } from 'lanewise';

export function figure(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return '';
  return value >= 100 ? value.toFixed(0) : value.toPrecision(value < 0.1 ? 2 : 3);
}

export function sizeName(items: number): string {
  if (items >= 2 ** 20) return `${items / 2 ** 20} Mi`;
  return items >= 2 ** 10 ? `${items / 2 ** 10} Ki` : `${items}`;
}

export function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) => Math.max(4, title.length, ...rows.map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, i) => (i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]))).join(' | ')} |`;
  const rule = widths.map((width, i) => (i ? `${'-'.repeat(width - 1)}:` : '-'.repeat(width)));
  return `${[header, rule, ...rows].map(line).join('\n')}\n`;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function machine(): string {
  return `${cpus()[0].model}, Node ${process.versions.node}, tiers ${runtime().tiers.join(', ')}`;
}

export function progress(step: number, steps: number, what: string): void {
  console.error(`[${step + 1}/${steps}] ${what}`);
}

/** Whether a row's name passes the filters on the command line. */
export function isWanted(name: string, filters: string[]): boolean {
  return filters.length === 0 || filters.some((part) => name.includes(part));
}
