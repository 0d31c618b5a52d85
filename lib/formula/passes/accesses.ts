// Numbers the accesses that a finished program still loads through.

import { STORED_BY_ID } from '../../elements/stored';
import type { Form } from '../form';
import type { Way } from '../interior/accesses';
import { constantOf, sumOf } from '../interior/wholes';
import type { Access } from '../nest';

/** An access, and the bytes that are loaded through it. */
interface Span {
  readonly number: number;
  readonly first: number;
  readonly end: number;
}

/** The form's loads name `ways`, at offsets of either sign. Each access starts at the first item that is loaded. */
export function withAccesses(form: Form, ways: readonly Way[]): [Form, Access[]] {
  const spans = new Map<number, Span>();
  for (const { name, args } of form.instructions) {
    if (name !== 'loadAccess') continue;
    const [way, offset, element] = args;
    const { itemBytes } = ways[way];
    const first = itemBytes === 0 ? offset : Math.floor(offset / itemBytes) * itemBytes;
    const end = first + (itemBytes || STORED_BY_ID[element].width);
    const span = spans.get(way) ?? { number: spans.size, first, end };
    spans.set(way, { number: span.number, first: Math.min(span.first, first), end: Math.max(span.end, end) });
  }
  const instructions = form.instructions.map((instruction) => {
    if (instruction.name !== 'loadAccess') return instruction;
    const [way, offset, element] = instruction.args;
    const span = spans.get(way) as Span;
    return { ...instruction, args: [span.number, offset - span.first, element] };
  });
  const used = Array.from(spans, ([way, { first, end }]) => ({
    ...ways[way],
    start: sumOf(ways[way].start, constantOf(first)),
    reach: end - first,
    counters: ways[way].counters.reduce((set, counter) => set | (1 << counter), 0),
  }));
  return [{ ...form, accesses: used, instructions }, used];
}
