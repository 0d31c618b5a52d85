// What the transform adds to a file's text. It takes nothing away, and adds no line.

import MagicString from 'magic-string';
import type { Range } from './tree';

interface Wrap extends Range {
  readonly before: string;
  readonly after: string;
}

export class Additions {
  readonly #insertions: (readonly [position: number, text: string])[] = [];
  readonly #wraps: Wrap[] = [];

  get isEmpty(): boolean {
    return this.#insertions.length + this.#wraps.length === 0;
  }

  /** The text comes after all wraps that end there, and before all that start there. */
  insert(position: number, text: string): void {
    this.#insertions.push([position, text]);
  }

  /** Wraps nest as their ranges do. Of two with one range, the earlier is the outer. */
  wrap({ start, end }: Range, before: string, after: string): void {
    this.#wraps.push({ start, end, before, after });
  }

  madeTo(code: string): MagicString {
    const text = new MagicString(code);
    for (const [position, inserted] of this.#insertions) text.appendLeft(position, inserted);
    for (const { start, end, before, after } of this.#wraps.toSorted((a, b) => a.start - b.start || b.end - a.end))
      text.appendRight(start, before).prependLeft(end, after);
    return text;
  }
}
