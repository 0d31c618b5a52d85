// Reduces each item's few components as a formula, which has an item in each lane.

import type { Request } from '../internal/reduction';
import { vectorize } from '../vectorize/index';
import type { TextKernel } from '../vectorize/types';

export const MAX_SHORT_COMPONENTS = 24;

function bodyOf({ name, skipsNaN }: Request, values: string[], isBig: boolean): string {
  const orElse = (neutral: string): string[] =>
    values.map((v) => (skipsNaN ? `(${v} === ${v} ? ${v} : ${neutral})` : v));
  if (name === 'sum') return `0 + ${orElse('0').join(' + ')}`;
  if (name === 'mean')
    return `(0 + ${orElse('0').join(' + ')}) / (${skipsNaN ? values.map((v) => `(${v} === ${v})`).join(' + ') : values.length})`;
  if (!isBig && !name.startsWith('arg')) return `Math.${name}(${orElse(name === 'min' ? 'Infinity' : '-Infinity')})`;
  const steps = values.slice(1).map((v, i) => {
    const byNaN = skipsNaN ? `best !== best && ${v} === ${v}` : `${v} !== ${v} && best === best`;
    return `if (${v} ${name.endsWith('min') ? '<' : '>'} best || (${byNaN})) { best = ${v}; at = ${i + 1}; }`;
  });
  return `{ let best = v0, at = 0; ${steps.join(' ')} return ${name.startsWith('arg') ? 'at' : 'best'}; }`;
}

const kernels = new Map<string, TextKernel<unknown, number>>();

function kernelFor(key: string, components: number, body: (values: string[]) => string): TextKernel<unknown, number> {
  let kernel = kernels.get(`${key} ${components}`);
  if (!kernel) {
    const values = Array.from({ length: components }, (_, i) => `v${i}`);
    kernel = vectorize(`([${values}]) => ${body(values)}`, { components }) as TextKernel<unknown, number>;
    kernels.set(`${key} ${components}`, kernel);
  }
  return kernel;
}

export function reducerOfItems(request: Request, components: number, isBig: boolean): TextKernel<unknown, number> {
  return kernelFor(`${request.key} ${isBig}`, components, (values) => bodyOf(request, values, isBig));
}

/** True for an item that has nothing but NaNs. */
export function testOfEmptyItems(components: number): TextKernel<unknown, number> {
  return kernelFor('empty', components, (values) => values.map((v) => `${v} !== ${v}`).join(' && '));
}
